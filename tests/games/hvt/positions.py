"""Hand-made HVT positions."""

import ot_envs
from ot_envs.games.hvt.rules.state import ACTIVE
from tests.support import arranging, state_of

DIFFICULTY = {1: "impossible", 2: "hard", 3: "medium", 4: "easy"}
NEXT_CARD = ["Breach and Clear", 1]  # the reveal that follows a deployment


def facing(card, variable, team, statuses=(), target="Vanchev", name="hvt", **options):
    """The first challenge of a mission."""
    game = ot_envs.new_game(
        name,
        difficulty=DIFFICULTY[len(team)],
        team=team,
        target=target,
        dice=["Hostage Rescue", card, variable],
        **options,
    )
    with arranging(game) as state:
        for operator, status in zip(state.team, statuses, strict=False):
            operator.status, operator.deployed = status, status != ACTIVE
    return game


def confronting(team, statuses=(), target="Vanchev", attack_die=1, **options):
    """The first turn of the confrontation."""
    game = facing("Ambush", 1, team, target=target, **options)
    with arranging(game) as state:
        state.cleared = 4
        for operator in state.team[: len(team)]:
            operator.deployed = True
    game.apply("deploy_0", dice=[6, attack_die])
    with arranging(game) as state:
        for operator, status in zip(state.team, statuses, strict=False):
            operator.status = status
    return game


def statuses(game):
    return state_of(game).team["status"][: game.config.setups[0].team_size].tolist()


def chance(game, action, holds):
    """The probability that something is true after an action."""
    return sum(p for p, after in game.outcomes(action) if holds(after))
