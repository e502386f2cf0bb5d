"""§19, die for die."""

import ot_envs
from ot_envs.games.hvt.rules.state import ACTIVE, WOUNDED
from tests.support import state_of

A, W = ACTIVE, WOUNDED

TEAM = "Murtagh", "Vasquez", "Diallo"
DEAL = ["Arms Shipment Interception", "Gregor Vanchev", *TEAM, "Security Patrol", 4]
# The move, its dice, then Murtagh, Vasquez and Diallo, and the target's HP.
MOVES = [
    ("deploy Murtagh", [5, "System Failure", 2], [A, A, A], 3),
    ("deploy Vasquez", [5, "Disinformation", 6], [A, A, A], 3),
    ("deploy Diallo", [2, "Rigged Entry Points", 1], [A, A, W], 3),
    ("deploy Vasquez", [6, "Hostile Contact", 3], [A, A, W], 3),
    ("heal Diallo by Diallo", [4], [A, A, A], 3),
    ("deploy Murtagh", [5, 5], [A, A, A], 3),
    ("attack with Murtagh", [3], [A, A, A], 2),
    ("attack with Vasquez", [4], [A, A, A], 1),
    ("attack with Diallo", [3, "Murtagh", 5], [W, A, A], 1),
    ("attack with Murtagh", [5], [W, A, A], 0),
]


def test_the_solo_walkthrough_replays():
    game = ot_envs.new_game("hvt", dice=DEAL)
    for move, dice, statuses, hp in MOVES:
        assert not game.is_over
        game.apply(move, dice=dice)
        assert state_of(game).team["status"][:3].tolist() == statuses
        assert state_of(game).hp == hp
    assert game.returns == {"operators": 1.0}
    assert "The target rolls 5 and fights with Belt-Veteran Mercenaries, 3+." in game.log()
