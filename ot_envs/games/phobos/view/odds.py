"""What a player can work out from the counters."""

from math import comb

import numpy as np

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import wide

from ..data.setup import Setup
from ..data.sides import back_of, counter_of, is_front
from ..data.values import total
from ..data.vocabulary import MAX_AMOUNT
from ..rules import team
from ..rules.combat import HITS_TO_ELIMINATE
from ..rules.state import State

_MAX_DICE = 40
_PERCENT = np.array(
    [
        [
            100 * sum(comb(dice, k) * 2 ** (dice - k) for k in range(needed, dice + 1)) // 3**dice
            for needed in range(MAX_AMOUNT + 1)
        ]
        for dice in range(_MAX_DICE + 1)
    ],
    np.int8,
)


@rule
def percent(dice: int, needed: int) -> int:
    """The chance of at least `needed` positives."""
    return wide(_PERCENT[min(dice, _MAX_DICE), needed])


@rule
def objective_dice(state: State, setup: Setup, values: int) -> int:
    return total(values, setup.missions[state.mission].symbols) + state.net


@rule
def hits_to_lose(state: State, setup: Setup) -> int:
    """The hits that would eliminate every troop."""
    troops, crashed = team.troops(state, setup), team.crashed(state, setup)
    return HITS_TO_ELIMINATE * bits.count(troops) - bits.count(crashed)


@rule
def strength_removed(setup: Setup, stack: int) -> int:
    """The dice that a hit takes from an OPFOR counter."""
    left = setup.opfor_combat[back_of(counter_of(stack))] if is_front(stack) else 0
    return setup.opfor_combat[stack] - left
