"""The scripted player: what it does in plain positions, and small runs of the balance targets."""

import numpy as np
import pytest

import ot_envs
from experiments.bounds import head_to_head
from experiments.tactics_balance import attacker_wins, chooser_results, wins, without_pursuit
from experiments.tactics_shortcuts import RUSHES, Beeline, HidingHvt, Idler, Squatter, Waiter
from ot_envs.engine.config import configure
from ot_envs.games.tactics.data.catalog import SCENARIOS
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import (
    CAMPAIGN,
    GM,
    PLAIN,
    SKIRMISH,
    SOLO,
    Position,
    at,
    duel,
    guarded,
)


def choice(p):
    return p.game.actions[p.game.ask("scripted")]


def test_it_focuses_its_fire_on_the_wounded():
    for wounded in range(2):
        p, me, _ = duel()
        p.add(1, "Medic", (12, 14), ar=0)
        p.state.units[10 + wounded].fw = 2
        assert choice(p.activate(me)) == "shoot_primary"
        assert choice(p.do("shoot_primary")) == f"foe_{wounded}"


def test_it_treats_a_mortal_wound():
    p, me, _ = duel("Medic")
    p.add(0, "Commando", (2, 11), mw=1)
    assert choice(p.activate(me)) == "field_stabilize"


def test_it_gives_up_some_ground_for_cover():
    ends = []
    for terrain in ".H":
        p, me, foe = guarded("Elite Hardened", 16, SOLO, scenario="firefight")
        me.ar = 0
        p.add(1, "Elite Hardened", (19, 10))
        p.lay(terrain, (8, 10)).activate(me).do("move")
        ends.append(at(p.do(choice(p)).unit(me)))
    assert ends[0] != ends[1]
    assert board.cover(p.state.board, me.cell, foe.cell) == 2


def test_it_goes_for_the_objective_and_takes_it():
    p = Position(scenario="recovery")
    me = p.add(0, "Commando", (24, 4))
    p.activate(me)
    assert choice(p.do(choice(p)).do(choice(p))) == "interact_by_tact"


def test_it_hides_with_a_silent_weapon_and_makes_smoke_to_hide_in():
    p, me, _ = guarded("Grunt", 20, SOLO, "Commando + Suppressed SMG + Smoke Charges", "firefight")
    assert choice(p.lay("L", (2, 11)).activate(me)) == "throw_smoke_charges"
    p.do("throw_smoke_charges")
    assert choice(p.do(choice(p), dice=[4])) == "hide"


def test_in_stealth_it_keeps_out_of_a_beam_and_leaves_unaware_guards_alone():
    ends = []
    for lit in (False, True):
        p = Position(SOLO, "recovery")
        me = p.add(0, "Commando + Suppressed SMG", (30, 19))
        guard = p.add(1, "Grunt", (30, 8), unaware=True, beam=board.DIRECTIONS.index("south"))
        p.conceal(me)
        p.state.lit = lit << guard.slot
        assert choice(p.activate(me)) == "move"
        ends.append(at(p.do("move").do(choice(p)).unit(me)))
        assert p.is_hidden(me)
    assert ends[0] == (30, 13) != ends[1]


def test_with_nowhere_better_to_be_it_watches_the_nearest_foe():
    p = Position(scenario="recovery")
    me, _ = p.add(1, "Commando", (30, 5)), p.add(0, "Commando", (30, 30))
    assert choice(p.activate(me)) == "overwatch"
    assert choice(p.do("overwatch")) == "face_south"


def test_as_the_gm_it_draws_unaware_guards_in_around_the_objective():
    for scenario, wanted in (("recovery", "move"), ("elimination", "end_activation")):
        p = Position(GM, scenario)
        p.add(0, "Commando", (2, 34))
        guard = p.add(1, "Grunt", (30, 12), unaware=True)
        p.mission.alert = 1
        assert choice(p.activate(guard)) == wanted


def test_it_throws_a_frag_at_two_foes_but_not_at_one_or_near_a_friend():
    p, me, _ = duel("Commando + Frag Grenade", 6)
    assert choice(p.activate(me)) != "throw_frag_grenade"
    p.add(1, "Medic", (8, 11))
    assert choice(p.activate(me)) == "throw_frag_grenade"
    assert choice(p.do("throw_frag_grenade")) == "place_+6+0"
    p.add(0, "Medic", (7, 10))
    assert choice(p.activate(me)) != "throw_frag_grenade"


def test_it_turns_a_flashlight_on_a_hidden_foe_or_else_searches():
    for kit, inches, wanted in ((" + Flashlight", 6, "aim_flashlight"), ("", 6, "search")):
        p, me, foe = duel("Commando" + kit, inches)
        p.conceal(foe)
        assert choice(p.activate(me)) == wanted


def test_it_deploys_an_operator_whose_armor_depends_on_where_it_stands():
    game = ot_envs.new_game(SOLO, seed=0, squad="breacher + Armored Hull")
    assert game.actions[game.ask("scripted")].startswith("sector")


# The bounds of experiments/tactics_balance.py, widened for so few games.
@pytest.mark.many_games
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_shortcut_pays_in_a_solo_scenario(scenario):
    config = configure(SOLO, {"scenario": scenario})
    rate = wins(config, "scripted", 120)
    assert 0.35 < rate < 0.75
    assert wins(config, "random", 60) < 0.1
    assert wins(config, Beeline(), 120) < rate - 0.05
    assert abs(wins(without_pursuit(config), "scripted", 120) - rate) <= 0.1
    for name in ("Commandos, shooting", "Breachers, running", "Infiltrators, running"):
        assert wins(config, RUSHES[name], 60) < min(0.4, rate - 0.1), name


@pytest.mark.many_games
def test_the_rush_is_a_real_player_that_beats_the_first_pack():
    config = configure(SOLO, {"scenario": "elimination", "pack": PLAIN})
    assert wins(config, RUSHES["Commandos, running"], 60) > 0.6


@pytest.mark.many_games
def test_idling_through_two_jobs_costs_the_campaign():
    config = configure(CAMPAIGN)
    assert wins(config, Idler(), 50) <= wins(config, "scripted", 50) - 0.2


@pytest.mark.many_games
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_neither_role_decides_a_skirmish(scenario):
    config = configure(SKIRMISH, {"scenario": scenario})
    hiders = [HidingHvt(False), HidingHvt(True)] if scenario == "elimination" else []
    for defender in ("scripted", *hiders):
        assert 0.3 < attacker_wins(config, defender, 100) < 0.7
    assert attacker_wins(config, Squatter(), 40) > 0.35


@pytest.mark.many_games
def test_it_beats_random_play_and_waiting_and_takes_the_better_role():
    assert head_to_head(configure(SKIRMISH), "scripted", "random", 100) >= 0.85
    for scenario in ("firefight", "surveillance"):
        config = configure(SKIRMISH, {"scenario": scenario})
        assert head_to_head(config, "scripted", Waiter(), 40) >= 0.9
    chosen = chooser_results(configure(SKIRMISH), 300)
    assert chosen.all(), "a game was drawn"
    assert np.mean(chosen > 0) > 0.5
