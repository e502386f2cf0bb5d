"""Following a card's instructions in order (§12). `data/setup.py` links each to the next."""

from ot_envs.core.jit import rule

from ..data.setup import Setup
from .state import EFFECT, State


@rule
def go_to(state: State, setup: Setup, step: int) -> None:
    """Make this effect the one at hand (§12)."""
    state.phase, state.step, state.repeats = EFFECT, step, setup.steps[step].amount


@rule
def go_on(state: State, setup: Setup, success: bool) -> None:
    """Leave the effect at hand. Only a check, a challenge or a combat has two ways out (§12)."""
    step = setup.steps[state.step]
    go_to(state, setup, step.then if success else step.otherwise)
