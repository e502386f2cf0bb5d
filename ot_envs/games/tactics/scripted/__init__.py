"""A player that hides, fights from cover, clears the objective and then works it.

It weighs each place that it can reach by ground gained, the fire that it would draw there and the
shot that it would have. It reads only what its seat can see.
"""

from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from ..data.setup import Setup
from ..rules import actions
from ..rules.flow import stages
from ..rules.state import State
from . import battle, places, preparation
from .picks import first_legal


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    task = state.task
    unit, stage = state.units[task.unit], task.stage
    if stage < stages.REACTION:
        choice = places.choose(state, setup, unit)
    elif stage == stages.ACTION:
        choice = battle.deed(state, setup, unit, mask)
    elif stage == stages.TARGET or stage == stages.SECOND_SHOT:
        choice = battle.target(state, setup, unit, mask)
    elif stage < stages.ZONE:
        choice = battle.respond(state, setup, unit, mask)
    else:
        choice = preparation.choose(state, setup, unit, mask, noise)
    if choice != NONE and mask[choice]:
        return choice
    return actions.PASS if mask[actions.PASS] else first_legal(mask, 0, len(mask))
