"""What a player can work out from the cards, counted in faces of a die."""

from ...core.branchless import where
from ...core.jit import inlined
from .confrontation import attack_tier
from .gauntlet import face_needed
from .setup import Challenge, Target
from .state import KIA, Operator, State


@inlined
def faces_from(need: int) -> int:
    return 7 - need


@inlined
def faces_to_clear(operator: Operator, challenge: Challenge, variable: int) -> int:
    """At that variable or, while it is not known, at the card's hardest."""
    need = face_needed(operator, challenge, challenge.hardest if variable < 0 else variable)
    return where(operator.status == KIA, 0, faces_from(need))


@inlined
def firepower(state: State, target: Target, alive: int) -> int:
    """The faces that would hit, summed over the living operators as if all were Active."""
    faces = 0
    for operator in state.team:
        if operator.status != KIA:
            faces += faces_from(attack_tier(operator.archetype, target, alive))
    return faces
