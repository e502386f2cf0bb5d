"""The scripted player: what it does in plain positions, and small runs of the balance targets."""

import numpy as np
import pytest

from experiments.bounds import head_to_head, results
from experiments.tactics_balance import hider, wins
from ot_envs.engine.config import configure
from ot_envs.games.tactics.data.catalog import SCENARIOS
from ot_envs.games.tactics.rules.terrain import board
from tests.games.tactics.positions import SKIRMISH, SOLO, Position, at, duel


def choice(p):
    (action,) = p.game._batch.scripted_actions(p.game._batch.rows)
    return p.game.actions[action]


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
        p, me, foe = duel(inches=16)
        p.lay(terrain, (8, 10)).activate(me).do("move")
        ends.append(at(p.do(choice(p)).unit(me)))
    assert ends[0] != ends[1]
    assert board.cover(p.state.board, me.cell, foe.cell) == 2


def test_it_goes_for_the_objective_and_takes_it():
    p = Position(scenario="recovery")
    me = p.add(0, "Commando", (24, 4))
    p.activate(me)
    assert choice(p.do(choice(p)).do(choice(p))) == "interact_by_tact"


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.many_games
def test_solo_scenarios_are_neither_hopeless_nor_free(scenario):
    assert 0.2 < wins(SOLO, "scripted", 150, scenario=scenario) < 0.8
    assert wins(SOLO, "random", 150, scenario=scenario) < 0.1


@pytest.mark.many_games
def test_it_beats_random_play_and_hiding_in_a_skirmish():
    assert head_to_head(configure(SKIRMISH), "scripted", "random", 150) >= 0.9
    firefight = configure(SKIRMISH, {"scenario": "firefight"})
    assert head_to_head(firefight, "scripted", hider, 60) >= 0.9


@pytest.mark.many_games
def test_neither_colour_has_the_better_of_a_skirmish():
    red = results(configure(SKIRMISH), "scripted", 400)
    assert 0.42 < np.mean(red[red != 0] > 0) < 0.58
