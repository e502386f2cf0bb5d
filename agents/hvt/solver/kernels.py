"""The solver's inner loops. Values are by position, with a column for each state of the deck.

A move is a place to deploy or, from the team's size on, a heal: `size + medic * size + patient`.
"""

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.jit import inlined, rule
from ot_envs.games.hvt.rules.state import ACTIVE, KIA, WOUNDED

from .matchups import Chances
from .positions import ILLEGAL, Indices, Stage

TILE = 128  # columns at a time, so that the work stays in the processor's cache

# The values after the challenge, the values facing it, and the best move in the first column.
Buffers = tuple[Chances, Chances, Indices]


@inlined
def _improve(best: Chances, odds: Chances, to: Indices, values: Chances, columns: int) -> bool:
    """Raise `best` wherever this move is worth more. Returns whether the first column rose."""
    before = best[0]
    active, wounded, kia = values[to[ACTIVE]], values[to[WOUNDED]], values[to[KIA]]
    if_active, if_wounded, if_kia = odds[ACTIVE], odds[WOUNDED], odds[KIA]
    for k in range(columns):
        value = if_active * active[k] + if_wounded * wounded[k] + if_kia * kia[k]
        best[k] = np.fmax(best[k], value)  # unlike an `if`, this needs no masked store
    return bool(best[0] > before)


@rule
def _back_up(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    buffers: Buffers,
    positions: range,
    columns: int,
) -> None:
    """The Bellman backup of these positions, at one variable of one card."""
    after, best, moves = buffers
    size = stage.statuses.shape[1]
    for position in positions:
        row, lost = best[position], True
        for k in range(columns):
            row[k] = -1
        for place in range(size):
            to = stage.deploys[position, place]
            if to[0] != ILLEGAL:
                lost = False
                if _improve(row, odds[place, stage.statuses[position, place]], to, after, columns):
                    moves[position] = place
            for patient in range(size):
                to = stage.heals[position, place, patient]
                if to[0] != ILLEGAL and _improve(row, heal_odds, to, best, columns):
                    moves[position] = size + place * size + patient
        for k in range(columns if lost else 0):
            row[k] = 0


def sum_over_reveals(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    reveals: tuple[Indices, Indices, Chances],
    children: Indices,
    values: Chances,
    buffers: Buffers,
    span: tuple[int, int],
    out: Chances,
) -> None:
    """A chance node: add to a span of `out`'s columns the value of each (card, variable, weight).

    `children[card, column]` is the column of `values` that follows that card, or ILLEGAL.
    """
    (cards, variables, weights), (after, best, _), (start, stop) = reveals, buffers, span
    for first in range(start, stop, TILE):
        columns = min(TILE, stop - first)
        for reveal in range(len(cards)):
            card, weight = cards[reveal], weights[reveal]
            if reveal == 0 or card != cards[reveal - 1]:
                follows = children[card, first:]
                for position in range(len(values)):
                    source, target = values[position], after[position]
                    for k in range(columns):
                        target[k] = 0 if follows[k] == ILLEGAL else source[follows[k]]
            chances = odds[card, variables[reveal]]
            _back_up(stage, chances, heal_odds, buffers, range(len(out)), columns)
            for position in range(len(out)):
                source, target = best[position], out[position, first:]
                for k in range(columns):
                    target[k] += weight * source[k]


def min_over_reveals(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    reveals: tuple[Indices, Indices, Indices],
    values: Chances,
    buffers: Buffers,
    span: tuple[int, int],
    out: Chances,
) -> None:
    """A min node: lower `out[position, group, span]` to each (card, variable, group)'s value."""
    (cards, variables, groups), (after, best, _), (start, stop) = reveals, buffers, span
    for first in range(start, stop, TILE):
        columns = min(TILE, stop - first)
        for position in range(len(values)):
            source, target = values[position, first:], after[position]
            for k in range(columns):
                target[k] = source[k]
        for reveal in range(len(cards)):
            chances = odds[cards[reveal], variables[reveal]]
            _back_up(stage, chances, heal_odds, buffers, range(len(out)), columns)
            for position in range(len(out)):
                source, target = best[position], out[position, groups[reveal], first:]
                for k in range(columns):
                    target[k] = np.fmin(target[k], source[k])


def move_values(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    queries: Indices,
    values: Chances,
    buffers: Buffers,
    out: Chances,
) -> None:
    """Raise `out` to each legal move's value, for each (position, card, variable, column)."""
    (_, best, moves), size = buffers, stage.statuses.shape[1]
    for row in range(len(queries)):
        position, card, variable, column = queries[row]
        after, chances = values[column], odds[card, variable]
        if stage.may_heal[position]:  # a heal's worth rests on earlier positions
            _back_up(stage, chances, heal_odds, (after, best, moves), range(position), 1)
        for place in range(size):
            to = stage.deploys[position, place]
            if to[0] != ILLEGAL:
                own = chances[place, stage.statuses[position, place]]
                _improve(out[row, place:], own, to, after, 1)
            for patient in range(size):
                to = stage.heals[position, place, patient]
                if to[0] != ILLEGAL:
                    _improve(out[row, size + place * size + patient :], heal_odds, to, best, 1)


def greedy_policy(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    reveals: tuple[Indices, Indices],
    children: Indices,
    values: Chances,
    buffers: Buffers,
    out: NDArray[np.int8],
) -> None:
    """The best move by column of `children`, (card, variable) and position."""
    (cards, variables), (_, best, moves) = reveals, buffers
    for column in range(len(out)):
        for reveal in range(len(cards)):
            child = children[cards[reveal], column]
            if child != ILLEGAL:
                chances, these = (
                    odds[cards[reveal], variables[reveal]],
                    (values[child], best, moves),
                )
                _back_up(stage, chances, heal_odds, these, range(len(moves)), 1)
                for position in range(len(moves)):
                    out[column, reveal, position] = moves[position]


SUM_OVER_REVEALS = Kernel("solver", sum_over_reveals)
MIN_OVER_REVEALS = Kernel("solver", min_over_reveals)
MOVE_VALUES = Kernel("solver", move_values)
GREEDY_POLICY = Kernel("solver", greedy_policy)
