"""What the registry-wide suite needs to know about Operators."""

import numpy as np

from ot_envs.games.operators.data.tokens import FIRST_GEAR, TOKENS
from tests.support import setup_of

# The defaults first, then settings that between them use every option.
OPTION_GRID = {
    "operators": [
        {},
        {"mode": "elite"},
        {"mode": "elite", "team_size": 1},
        {"mode": "elite", "team_size": 5, "seats": "characters"},
        {"red": ["Fox", "Hammer", "Dozer"], "blue": ["Stalker", "Goliat", "Hawk"], "mode": "elite"},
        {"mission": "capture_the_point"},
        {"mission": "capture_the_point", "mode": "elite", "team_size": 3},
        {"mission": "hostage_rescue", "team_size": 1},
        {"mission": "hostage_rescue", "mode": "elite", "seats": "characters"},
        {"variants": ["renegades"]},
        {"variants": ["renegades", "perfect_soldiers"], "red": ["Coyote"]},
        {"variants": ["renegades", "jungle"], "team_size": 4, "seats": "characters"},
        {"variants": ["commanders"], "team_size": 3, "mission": "hostage_rescue"},
        {"variants": ["commanders", "perfect_soldiers"], "team_size": 4},
        {"variants": ["jungle"], "team_size": 5, "mission": "capture_the_point"},
        {"variants": ["perfect_soldiers"], "mission": "hostage_rescue"},
    ]
}

HIDDEN_INFORMATION = set()


def check_invariants(game):
    """Called at every position of random games."""
    check_states(game._batch.states, setup_of(game))


def check_states(states, setup):
    """Tokens are conserved and the tracks hold, in every state of an array."""
    teams = states["teams"]
    members, bags = teams["members"], np.diff(teams["bag"]["totals"][..., :TOKENS], prepend=0)
    for track in ("life", "armor", "money"):
        assert ((members[track] >= 0) & (members[track] <= 10)).all()
    assert not ((members["life"] == 0) & (members["armor"] + members["money"] > 0)).any()
    assert not (members["developed"] & ~members["abilities"]).any()

    assert (bags >= 0).all()
    assert (bags.sum(-1) == teams["in_bag"]).all()
    owned = bags.copy()
    for index in range(teams["drawn"].max()):
        games, sides = np.nonzero(index < teams["drawn"])
        owned[games, sides, teams["row"]["token"][games, sides, index]] += 1
    by_kind = np.eye(FIRST_GEAR, dtype=np.float32)[setup.kinds]
    assert (bags @ by_kind == teams["kinds"]).all()
    assert (owned @ by_kind == teams["owned"]).all()

    # Each piece of gear is in one place at most, and only the trashed tokens are in none.
    on_boards = states["boards"][:, None] >> np.arange(TOKENS - FIRST_GEAR) & 1
    gear = owned[..., FIRST_GEAR:].sum(1) + on_boards
    starting, hostages = owned[..., : FIRST_GEAR - 1], owned[..., FIRST_GEAR - 1]
    assert (gear <= 1).all()
    assert (starting <= setup.starting_bag[:-1]).all()
    accounted = gear.sum(1) + starting.sum((1, 2)) + teams["trashed"].sum(1)
    assert (accounted == 2 * 15 + 6 * teams["joined"].sum(1)).all()
    assert (hostages == teams["hostages"]).all()
    turned = setup.hostage_cards - states["hostage_cards"]
    assert (turned @ np.arange(turned.shape[1]) == hostages.sum(1)).all()
    assert (teams["cards"].sum(1) == states["combats"]).all()
