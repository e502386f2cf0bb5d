"""The order of play ("Battle", "Evaluation").

Each stage comes twice in the order: for the attacker and for the defender. The agenda is the set of
those steps that are still to happen, and its first member is next.
"""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from .sets import only, only_if, without
from .state import State
from .team import in_turn

# Those with a question mark are decisions.
STAGES = (
    "ban?", "pick_character?", "pick_commander?", "pick_ability?", "draft",
    "draw", "surveillance?", "scout?", "camouflage?", "bullet_storm?", "guerilla_tactics",
    "aim?", "sacrifice?", "damage", "award",
    "recipient?", "split?", "recover", "adrenalin?", "collect", "grenade?", "press?",
    "purchase?", "sledgehammer?", "end_battle",
    "regroup", "swap?", "start_combat", "start_battle", "result?",
)  # fmt: skip
(
    BAN, PICK_CHARACTER, PICK_COMMANDER, PICK_ABILITY, DRAFT,
    DRAW, SURVEILLANCE, SCOUT, CAMOUFLAGE, BULLET_STORM, GUERILLA_TACTICS,
    AIM, SACRIFICE, DAMAGE, AWARD,
    RECIPIENT, SPLIT, RECOVER, ADRENALIN, COLLECT, GRENADE, PRESS,
    PURCHASE, SLEDGEHAMMER, END_BATTLE,
    REGROUP, SWAP, START_COMBAT, START_BATTLE, RESULT,
) = range(len(STAGES))  # fmt: skip

PHASES = tuple(stage.removesuffix("?") for stage in STAGES if stage.endswith("?"))
DECISIONS = bits.of(i for i, stage in enumerate(STAGES) if stage.endswith("?"))

ATTACKER, DEFENDER = _ROLES = range(2)
# At each stage the attacker goes first ("Character abilities", ruling 10).
_ORDER = [(stage, role) for stage in range(len(STAGES)) for role in _ROLES]
_STAGE_AT, _ROLE_AT = np.array(_ORDER).T.copy()
_STEP_OF = np.array([[_ORDER.index((s, role)) for role in _ROLES] for s in range(len(STAGES))])


@rule
def _step(state: State, stage: int, side: int) -> int:
    return wide(_STEP_OF[stage, ATTACKER if side == state.attacker else DEFENDER])


@rule
def schedule(state: State, stage: int) -> None:
    """A stage that happens once, for everybody or for the attacker."""
    state.agenda |= only(wide(_STEP_OF[stage, ATTACKER]))


@rule
def schedule_both(state: State, stage: int) -> None:
    state.agenda |= only(wide(_STEP_OF[stage, ATTACKER])) | only(wide(_STEP_OF[stage, DEFENDER]))


@rule
def schedule_for(state: State, stage: int, side: int) -> None:
    state.agenda |= only(_step(state, stage, side))


@rule
def schedule_if(state: State, stage: int, side: int, wanted: bool) -> None:
    state.agenda |= only_if(_step(state, stage, side), wanted)


@rule
def open_next(state: State) -> None:
    step = bits.lowest(state.agenda)
    state.stage, state.side = _STAGE_AT[step], in_turn(state.attacker, wide(_ROLE_AT[step]))


@rule
def close(state: State) -> None:
    """The open stage is done. One that is not closed asks again."""
    state.agenda = without(state.agenda, only(_step(state, state.stage, state.side)))
    state.used, state.kind = 0, NONE


@rule
def phase(state: State) -> int:
    """The open decision's place in PHASES."""
    return bits.count(DECISIONS & bits.first(state.stage))
