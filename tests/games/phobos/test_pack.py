"""The built-in pack keeps to what is printed; other packs play; bad ones are refused."""

import pytest

import ot_envs
from experiments.phobos_balance import (
    BEST_THROWS,
    CAMPING,
    IDLERS,
    LEADERS,
    VARIANTS,
    Forgoing,
    win_rate,
)
from experiments.phobos_soak import faults, soak
from ot_envs.engine.config import configure
from ot_envs.games.phobos import RULES
from tests.games.phobos.arrange import (
    DEIMOS,
    put,
    start,
)
from tests.support import edited_pack, refusal


def test_the_built_in_pack_has_the_printed_numbers_of_pieces_and_cards():
    pack = configure("phobos").pack
    markers = ("Team", "Nexus", "NET")
    counters = len(pack.troops) + len(pack.gear) + sum(kind.count for kind in pack.opfor)
    assert counters + len(pack.sites()) + len(markers) == 40
    assert (len(pack.missions), len(pack.ops), len(pack.opfor)) == (4, 14, 4)
    assert len(pack.units_named(["vehicle"])) == 3
    assert pack.scenario.team_points < 15
    assert {"Spaceport", "Lab", "NET Control"} <= {site.name for site in pack.installations}
    assert [gear.front.combat for gear in pack.gear if gear.front.name == "Survival Kit"] == [1]
    (exohuman,) = (troop for troop in pack.troops if troop.special)
    assert "nano" in exohuman.crashed.symbols
    made_up = [pack.scenario, pack.map, *pack.terrain, *pack.troops, *pack.gear, *pack.opfor]
    made_up += [*pack.sites(), *pack.special_action_rows(), *pack.missions, *pack.ops]
    assert all(component.stand_in for component in made_up)


@pytest.mark.parametrize("pack", [None, DEIMOS], ids=["built-in", "Deimos"])
@pytest.mark.parametrize("player", ["random", "scripted"])
@pytest.mark.many_games
def test_pieces_and_cards_are_conserved(pack, player):
    for episodes, campaign in ((1000, False), (100, True)):
        assert soak(episodes, player, pack=pack, campaign=campaign)[:2] == ([], 0)


def test_the_audit_notices_a_missing_card_and_a_net_off_its_track():
    game = put(start("Gunner"), net=7)
    game._batch.states["decks"]["left"] -= 1
    assert {"every card is somewhere", "the NET is on its track"} <= set(
        faults(game._batch.states, game.config.pack)
    )


@pytest.mark.many_games
def test_a_second_pack_is_played_and_won_with_the_same_code():
    assert win_rate(500, pack=DEIMOS) > 0.5 > win_rate(500, "random", pack=DEIMOS)
    assert win_rate(100, pack=DEIMOS, campaign=True) > 0
    game, usual = ot_envs.new_game("phobos", pack=DEIMOS), ot_envs.new_game("phobos")
    assert (game.actions, game.picture().shape) == (usual.actions, usual.picture().shape)


@pytest.mark.many_games
def test_the_stand_ins_make_a_tense_game():
    usual = win_rate(4000)
    assert 0.40 <= usual <= 0.70
    assert win_rate(4000, "random") < 0.10
    for card in configure("phobos").pack.missions:  # the final one is meant for a seasoned Team
        assert win_rate(300, mission=card.name) > (0 if card.final else 0.5)
    assert all(win_rate(4000, **variant) > usual for variant in VARIANTS)
    assert usual > win_rate(1000, ops_cards=5) > win_rate(1000, ops_cards=2)
    assert all(win_rate(1000, (habits, 5)) < usual for habits in IDLERS.values())
    assert 0.40 <= win_rate(1000, campaign=True) <= 0.70


@pytest.mark.many_games
@pytest.mark.parametrize("plan", BEST_THROWS.values(), ids=list(BEST_THROWS))
def test_throwing_a_mission_does_not_pay(plan):
    assert 0.3 < win_rate(2500, plan, campaign=True) < win_rate(2500, campaign=True)


@pytest.mark.many_games
@pytest.mark.parametrize("action", ["special_build", "special_recruit"])
def test_scripted_gains_by_the_taz_and_by_recruit(action):
    assert win_rate(1000, Forgoing(action), campaign=True) < win_rate(1000, campaign=True) - 0.05


@pytest.mark.many_games
def test_recruiting_on_and_on_in_the_taz_does_not_win_campaigns():
    camper = win_rate(300, (CAMPING, 20), campaign=True, team=LEADERS)
    assert camper < win_rate(300, campaign=True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("number = 11,", "number = 77,", ["11 is missing"]),
        ("number = 12,", "number = 11,", ["cell '11' appears twice"]),
        ("row = 0, column = 1", "row = 0, column = 0", ["row 0, column 0", "twice"]),
        ("row = 5, column = 5", "row = 9, column = 9", ["no path", "66"]),
        ('terrain = "crater"', 'terrain = "lava"', ["'lava'", "regolith"]),
        ('recruits = ["vehicle"]', 'recruits = ["tank"]', ["'tank'", "vehicle"]),
        ('name = "Survival Kit"', 'name = "Hot Pilot"', ["'Hot Pilot' appears twice"]),
        ('name = "Survival Kit"', 'name = "Gear"', ["'Gear' appears twice"]),
        ("final = true", "final = false", ["exactly one mission is final"]),
        ('do = "reveal"', 'do = "revel"', ["'revel'", "'reveal'"]),
        ('do = "reveal"', 'do = "reveal", amount = 2', ["reveal takes no amount"]),
        ('do = "reveal"', 'do = "capture"', ["each starting with another effect"]),
        ('do = "reveal"', 'do = "challenge"', ["challenge needs symbols"]),
        ('{ do = "combat", stakes = 1 }', '{ do = "combat", stakes = 1 },' * 60, ["at most 400"]),
        (
            "[[gear]]",
            '[[gear]]\nfront.name = "a"\nback.name = "b"\n' * 3 + "[[gear]]",
            ["21 counters"],
        ),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_pack_is_refused_in_one_line(tmp_path, old, new, words):
    with refusal(*words):
        ot_envs.new_game("phobos", pack=edited_pack(RULES, tmp_path, (old, new)))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mission": "Delta"}, ["'Delta'", "Alpha"]),
        ({"mission": "Alpha", "campaign": True}, ["not both"]),
        ({"ops_cards": 10}, ["at most 9"]),
        ({"team": ["Skiff"]}, ["needs a cadre", "Captain"]),
        ({"team": ["Mutant"]}, ["'Mutant'", "Captain"]),
        ({"team": ["Ace", "Knife", "Modem"]}, ["Modem", "twice"]),
        ({"team": ["Ace", "Skiff"], "team_points": 4}, ["costs 5 TP"]),
    ],
)
def test_bad_options_are_refused_in_one_line(options, words):
    with refusal(*words):
        ot_envs.new_game("phobos", pack=DEIMOS, **options)
