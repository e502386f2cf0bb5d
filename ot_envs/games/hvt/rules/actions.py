"""Every decision. Operators are numbered by their place in the team, from 0."""

from ot_envs.core.actions import ActionTable
from ot_envs.core.jit import inlined

from ..data.pack import HAND, MAX_TARGETS, VARIABLES
from .state import MAX_TEAM

ACTIONS = ActionTable()
_TEAM = range(MAX_TEAM)

# The operators' side.
DEPLOY = ACTIONS.add("deploy", _TEAM)
HEAL = ACTIONS.add("medic", (f"{medic}_heals_{patient}" for medic in _TEAM for patient in _TEAM))
STRIKE = ACTIONS.add("attack_with", _TEAM)
RECOVER = ACTIONS.add("recover", _TEAM)

# The HVT player. A hand is in the pack's order, and keeps its places as cards are lined up.
CHOOSE_TARGET = ACTIONS.add("target", range(MAX_TARGETS))
CHOOSE_CARD = ACTIONS.add("line_up", range(HAND))
CHOOSE_VARIABLE = ACTIONS.add("variable", range(1, VARIABLES + 1))
COUNTERATTACK = ACTIONS.add("counterattack", _TEAM)


@inlined
def each(verb: int, arguments: int) -> int:
    """The set of actions that a verb makes with a set of arguments. It holds none past 62."""
    return arguments << verb
