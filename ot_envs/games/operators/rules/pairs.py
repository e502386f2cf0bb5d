"""Who fights whom ("Combat", ruling 1).

A pair has the number of a place in the teams' order: that of its two characters at first, and later
that of the one who needed a new opposite.
"""

from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from ..data.options import BLUE, RED
from .state import State, Team
from .team import other


@rule
def pair_up(team: Team) -> None:
    """Each character faces the enemy in the same place ("Gear up" 2)."""
    for place in range(team.joined):
        team.paired[place] = place


@rule
def call_pair(state: State, pair: int) -> None:
    """That pair's characters are the fighters."""
    state.pair = pair
    for side in range(2):
        state.teams[side].place = state.teams[side].paired[pair]


@inlined
def call_next_pair(state: State) -> None:
    """The pairs fight in order, once everybody who has lost their opposite has a new one."""
    red, blue = state.teams[RED], state.teams[BLUE]
    if _break_up(red, blue):
        for place in range(red.joined):
            for side in range(2):
                _find_opposite(state.teams[side], state.teams[other(side)], place)
    pair = _after(red, state.pair)
    while red.paired[pair] == NONE:
        pair = _after(red, pair)
    call_pair(state, pair)


@rule
def _after(team: Team, place: int) -> int:
    return place + 1 if place + 1 < team.joined else 0


@rule
def _break_up(red: Team, blue: Team) -> bool:
    """A pair stays while both live. Returns whether any has ended."""
    ended = False
    for pair in range(red.joined):
        if red.paired[pair] != NONE and not (_lives_in(red, pair) and _lives_in(blue, pair)):
            red.paired[pair] = blue.paired[pair] = NONE
            ended = True
    return ended


@rule
def _lives_in(team: Team, pair: int) -> bool:
    return team.members[wide(team.paired[pair])].life > 0


@rule
def _pairs_of(team: Team, place: int) -> int:
    count = 0
    for pair in range(team.joined):
        if team.paired[pair] == place:
            count += 1
    return count


@rule
def _find_opposite(team: Team, enemies: Team, place: int) -> None:
    """A survivor in no pair takes the enemy who is in the fewest, and the next in order on a tie.

    An enemy who has lost their own opposite is in none, and so comes first.
    """
    if not team.members[place].life or _pairs_of(team, place):
        return
    best, enemy = NONE, place
    for _ in range(enemies.joined):
        enemy = _after(enemies, enemy)
        if enemies.members[enemy].life and (
            best == NONE or _pairs_of(enemies, enemy) < _pairs_of(enemies, best)
        ):
            best = enemy
    team.paired[place], enemies.paired[place] = place, best
