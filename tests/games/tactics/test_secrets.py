"""Random play seldom hides, so these games start with everybody in Stealth."""

import numpy as np
import pytest

import ot_envs
from ot_envs.games.tactics.rules.units import hidden_from
from tests.games.tactics.cases import check_invariants
from tests.games.tactics.positions import GM, SKIRMISH
from tests.support import arranging, random_walk, state_of


def scripted(game):
    return game._batch.scripted_actions(game._batch.rows)[0]


def view(game, seat):
    seen = game.observe(seat)
    choice = scripted(game) if game.to_move == seat else None
    return seen["observation"].tobytes(), seen["action_mask"].tobytes(), game.describe(seat), choice


@pytest.mark.parametrize(("name", "scenario"), [(SKIRMISH, "elimination"), (GM, "extraction")])
@pytest.mark.many_games
def test_nothing_shows_where_the_stealthed_are(name, scenario):
    game, rng = (
        ot_envs.new_game(name, seed=1, scenario=scenario, budget="standard"),
        np.random.default_rng(1),
    )
    while state_of(game).mission.turn == 0:
        game.apply(scripted(game))
    with arranging(game) as state:
        state.stealthed = state.fighters
    secrets = 0
    for move in range(80):
        if game.is_over:
            break
        seat = move % 2
        if hidden_from(state_of(game), seat):
            secrets += 1
            world = game.resample(game.seats[seat], seed=move)
            assert view(world, game.seats[seat]) == view(game.clone(seed=move), game.seats[seat])
            for later in random_walk(world, move, limit=2):
                check_invariants(later)
                assert later.is_over or later.legal_actions()
        game.apply(scripted(game) if rng.random() < 0.7 else rng.choice(game.legal_actions()))
    assert secrets > 20
