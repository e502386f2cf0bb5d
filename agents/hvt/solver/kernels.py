"""The solver's inner loops. Values are by position, with a column for each outlook."""

import numpy as np

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.jit import inlined, rule
from ot_envs.games.hvt.rules.state import ACTIVE, KIA, WOUNDED

from .matchups import Chances
from .positions import ILLEGAL, Indices, Stage

TILE = 128  # columns at a time, so that the work stays in the processor's cache

# The values after the challenge, the values facing it, and the best action in the first column.
Work = tuple[Chances, Chances, Indices]


@inlined
def _improve(best: Chances, odds: Chances, to: Indices, values: Chances, columns: int) -> bool:
    """Raise `best` wherever this action is worth more. Returns whether the first column rose."""
    before = best[0]
    active, wounded, kia = values[to[ACTIVE]], values[to[WOUNDED]], values[to[KIA]]
    if_active, if_wounded, if_kia = odds[ACTIVE], odds[WOUNDED], odds[KIA]
    for k in range(columns):
        value = if_active * active[k] + if_wounded * wounded[k] + if_kia * kia[k]
        best[k] = np.fmax(best[k], value)  # unlike an `if`, this needs no masked store
    return bool(best[0] > before)


@rule
def _face(
    stage: Stage, odds: Chances, heal_odds: Chances, work: Work, positions: range, columns: int
) -> None:
    """These positions' best replies to one variable."""
    after, best, choice = work
    size = stage.statuses.shape[1]
    for position in positions:
        row, lost = best[position], True
        for k in range(columns):
            row[k] = -1
        for slot in range(size):
            to = stage.deploys[position, slot]
            if to[0] != ILLEGAL:
                lost = False
                if _improve(row, odds[slot, stage.statuses[position, slot]], to, after, columns):
                    choice[position, 0], choice[position, 1] = slot, ILLEGAL
            for patient in range(size):
                to = stage.heals[position, slot, patient]
                if to[0] != ILLEGAL and _improve(row, heal_odds, to, best, columns):
                    choice[position, 0], choice[position, 1] = slot, patient
        for k in range(columns if lost else 0):
            row[k] = 0


def turn_card(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    cases: tuple[Indices, Indices, Chances],
    children: Indices,
    values: Chances,
    work: Work,
    out: Chances,
) -> None:
    """Add up, over the cards that could come next, the value of facing each.

    `children[card, column]` is the column of `values` that follows that card, or ILLEGAL.
    """
    (cards, variables, weights), (after, best, _) = cases, work
    for first in range(0, out.shape[1], TILE):
        columns = min(TILE, out.shape[1] - first)
        for case in range(len(cards)):
            card, weight = cards[case], weights[case]
            if case == 0 or card != cards[case - 1]:
                follows = children[card, first:]
                for position in range(len(values)):
                    source, target = values[position], after[position]
                    for k in range(columns):
                        target[k] = 0 if follows[k] == ILLEGAL else source[follows[k]]
            _face(stage, odds[card, variables[case]], heal_odds, work, range(len(out)), columns)
            for position in range(len(out)):
                source, target = best[position], out[position, first:]
                for k in range(columns):
                    target[k] += weight * source[k]


def lay_card(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    cases: tuple[Indices, Indices, Indices],
    values: Chances,
    work: Work,
    out: Chances,
) -> None:
    """Lower `out[position, group, column]` to the value of facing each (card, variable, group)."""
    (cards, variables, groups), (after, best, _) = cases, work
    for first in range(0, values.shape[1], TILE):
        columns = min(TILE, values.shape[1] - first)
        for position in range(len(values)):
            source, target = values[position, first:], after[position]
            for k in range(columns):
                target[k] = source[k]
        for case in range(len(cards)):
            chances = odds[cards[case], variables[case]]
            _face(stage, chances, heal_odds, work, range(len(out)), columns)
            for position in range(len(out)):
                source, target = best[position], out[position, groups[case], first:]
                for k in range(columns):
                    target[k] = np.fmin(target[k], source[k])


def choose(
    stage: Stage,
    odds: Chances,
    heal_odds: Chances,
    questions: Indices,
    values: Chances,
    work: Work,
    out: Indices,
) -> None:
    """The best (place, patient) for each (position, card, variable, index of `values`)."""
    _, best, choice = work
    for row in range(len(questions)):
        position, card, variable, column = questions[row]
        # A heal's worth rests on earlier positions. Without one, this position stands alone.
        first = 0 if stage.may_heal[position] else position
        these = (values[column], best, choice)
        _face(stage, odds[card, variable], heal_odds, these, range(first, position + 1), 1)
        out[row, 0], out[row, 1] = choice[position, 0], choice[position, 1]


TURN_CARD = Kernel("solver", turn_card)
LAY_CARD = Kernel("solver", lay_card)
CHOOSE = Kernel("solver", choose)
