"""The state machine's stages.

Whatever is still to happen is a `Task` on a stack, so that a reaction, an Overwatch shot or an
Edge reroll can interrupt anything. `rules.step` pops tasks until one is a question for a seat.
What is pushed last happens first.
"""

import numpy as np

from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from ..state import State, Task

NAMES: list[str] = []
_personal: list[bool] = []


def _add(name: str, *, personal: bool = True) -> int:
    """A personal task is dropped if its unit has left the table."""
    NAMES.append(name)
    _personal.append(personal)
    return len(NAMES) - 1


# Questions, for the side of the task's unit. The first few ask where.
DEPLOYMENT = _add("deployment", personal=False)
THROW = _add("throw")  # value: the item
LAUNCH = _add("drone")
WIDEN = _add("breach")  # target: the cell that has been opened; value: its terrain
MOVEMENT = _add("movement")  # value: the allowance, here and in the next three
CHARGE = _add("charge")
SLIP = _add("free move")
COVER = _add("cover")  # target: the shooter
REACTION = _add("reaction")  # target: the shooter, whose SHOT is next on the stack
ACTIVATION = _add("activation", personal=False)
ACTION = _add("action")
TARGET = _add("target")  # value: the action
SECOND_SHOT = _add("second shot")  # value: the hand
WATCH = _add("overwatch")
EDGE = _add("edge", personal=False)  # its roll is next on the stack
DISCIPLINE = _add("line of sight discipline")
CALM = _add("calm under fire")
PRESERVE = _add("preserve life")  # target: the ally; value: who wounded it
COUNTER = _add("counter-intelligence")  # value: the cause
PRIORITY = _add("priority", personal=False)
RAPID = _add("rapid deployment")
ZONE = _add("zone", personal=False)
SECTOR = _add("sector", personal=False)
MOTIVATION = _add("motivation", personal=False)
RECRUIT = _add("recruit", personal=False)
SPECIALIZATION = _add("specialization", personal=False)
PRIMARY = _add("primary weapon", personal=False)
SIDEARM = _add("sidearm", personal=False)
KIT = _add("kit", personal=False)  # value: 1 for a single purchase
OBLIGATION = _add("obligation", personal=False)
BORROWED_GEAR = _add("borrowed gear", personal=False)
OLD_WOUND = _add("old wound", personal=False)
PATIENT = _add("patient", personal=False)
DOWNTIME = _add("downtime", personal=False)
REQUISITION = _add("requisition", personal=False)
EVOLUTION = _add("evolution", personal=False)
ADVANCEMENT = _add("advancement", personal=False)
QUESTIONS = len(NAMES)
# Those that are not about their unit, which only stands for its side.
SIDE_WIDE = (
    ACTIVATION,
    PRIORITY,
    ZONE,
    MOTIVATION,
    RECRUIT,
    OBLIGATION,
    BORROWED_GEAR,
    OLD_WOUND,
    REQUISITION,
)

# Rolls. The die is rolled, and Edge offered, before the stage's own rule sees it.
SHOT_ROLL = _add("Shoot")
ATTACK_ROLL = _add("Fight")
DEFENCE_ROLL = _add("Fight back")
THROW_ROLL = _add("Throw")
GUTS_ROLL = _add("GUTS")
SUSTAIN_ROLL = _add("Sustain")
TOXIN_ROLL = _add("Contamination")
BREAK_FREE_ROLL = _add("Break Free")
CLIMB_ROLL = _add("Climb")
JAM_ROLL = _add("Clear Jam")
HIDE_ROLL = _add("Hide")
SEARCH_ROLL = _add("Search")
SPOT_ROLL = _add("Spot Weakness")
CALL_ROLL = _add("Call Target")
READ_ROLL = _add("Read the Room")
STABILIZE_ROLL = _add("Field Stabilize")
IMPROVISE_ROLL = _add("Improvise Kit")
BREACH_ROLL = _add("Breach")
OVERRIDE_ROLL = _add("Circuit Override")
OBJECTIVE_ROLL = _add("Interact")
ALARM_ROLL = _add("Raise Alarm")
FATE_ROLL = _add("Survival", personal=False)
HEALING_ROLL = _add("Wound Recovery", personal=False)
DOWNTIME_ROLL = _add("Downtime", personal=False)
ROLLS = len(NAMES)

# Steps that need no decision.
PERFORM = _add("perform")  # value: the action
SHOT = _add("shot")  # value: the hand and the manner
MELEE = _add("melee")
BLAST = _add("blast", personal=False)  # target: the victims that are left; value: 1 if mortal
WOUND = _add("wound")  # target: who dealt it; value: 1 if mortal
OUT = _add("out of action")  # target: who did it
WITNESS = _add("witness", personal=False)  # target: the units that have yet to check GUTS
LOOK = _add("look", personal=False)
ALERT = _add("alert", personal=False)  # value: the cause
ARRIVAL = _add("arrival", personal=False)  # target: the cell; value: the kind
CHART = _add("chart", personal=False)  # target: the goal; value: the field
BEGIN = _add("begin activation")
FINISH = _add("finish activation")  # value: 1 after a single free action
NEXT = _add("next activation", personal=False)
ROUND = _add("round", personal=False)
END_PHASE = _add("end phase", personal=False)
SCORE = _add("score", personal=False)
BRIEFING = _add("briefing", personal=False)
MUSTER = _add("muster", personal=False)
DEPLOY = _add("deploy", personal=False)
RECOVERY = _add("recovery", personal=False)

PERSONAL = np.array(_personal)


@rule
def push(state: State, stage: int, unit: int, target: int, value: int) -> None:
    task = state.stack[state.depth]
    state.depth += 1
    task.stage, task.unit, task.target, task.value = stage, unit, target, value
    task.attribute, task.need, task.bonus, task.face = NONE, 0, 0, 0


@rule
def top(state: State) -> Task:
    return state.stack[state.depth - 1]
