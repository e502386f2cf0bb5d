"""The state machine's stages.

Whatever is still to happen is a `Task` on a stack, so that a reaction, an Overwatch shot or an
Edge reroll can interrupt anything. `loop.step` pops tasks until one is a question for a seat.
What is pushed last happens first. A comment names the fields that a stage uses besides `unit`.
"""

import numpy as np

from ot_envs.core.jit import rule
from ot_envs.core.records import clear
from ot_envs.core.spec import NONE

from ..state import State, Task

NAMES: list[str] = []
_personal: list[bool] = []


def _add(name: str, *, personal: bool = True) -> int:
    """A personal task is dropped if its unit has left the board."""
    NAMES.append(name)
    _personal.append(personal)
    return len(NAMES) - 1


# Questions, for the side of the task's unit. The first few ask where.
DEPLOYMENT = _add("deployment", personal=False)
THROW = _add("throw")  # action
LAUNCH = _add("drone")
WIDEN = _add("breach")  # cell, terrain
MOVEMENT = _add("movement")  # allowance
CHARGE = _add("charge")  # allowance, target
SLIP = _add("free move")  # allowance
COVER = _add("cover")  # allowance, target
REACTION = _add("reaction")  # target, whose SHOT is next on the stack
ACTIVATION = _add("activation", personal=False)
ACTION = _add("action")
TARGET = _add("target")  # action
SECOND_SHOT = _add("second shot")  # target, hand
WATCH = _add("overwatch")  # target
EDGE = _add("edge", personal=False)  # its roll is next on the stack
DISCIPLINE = _add("line of sight discipline")  # target
CALM = _add("calm under fire")
PRESERVE = _add("preserve life")  # target, source
COUNTER = _add("counter-intelligence")  # cause
PRIORITY = _add("priority", personal=False)
RAPID = _add("rapid deployment")
ZONE = _add("zone", personal=False)
SECTOR = _add("sector", personal=False)
MOTIVATION = _add("motivation", personal=False)
RECRUIT = _add("recruit", personal=False)
SPECIALIZATION = _add("specialization", personal=False)
PRIMARY = _add("primary weapon", personal=False)
SIDEARM = _add("sidearm", personal=False)
KIT = _add("kit", personal=False)  # one_purchase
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
# Each uses `need`, `bonus`, `face` and `attribute`.
SHOT_ROLL = _add("Shoot")  # target, hand, manner
ATTACK_ROLL = _add("Fight")  # target
DEFENCE_ROLL = _add("Fight back")  # target, attacker_face
THROW_ROLL = _add("Throw")  # action, cell
GUTS_ROLL = _add("GUTS")
SUSTAIN_ROLL = _add("Sustain")
TOXIN_ROLL = _add("Contamination")
BREAK_FREE_ROLL = _add("Break Free")
CLIMB_ROLL = _add("Climb")  # cell
JAM_ROLL = _add("Clear Jam")  # hand
HIDE_ROLL = _add("Hide")
SEARCH_ROLL = _add("Search")
SPOT_ROLL = _add("Spot Weakness")  # target
CALL_ROLL = _add("Call Target")  # target
READ_ROLL = _add("Read the Room")
STABILIZE_ROLL = _add("Field Stabilize")  # target
IMPROVISE_ROLL = _add("Improvise Kit")
BREACH_ROLL = _add("Breach")  # cell
OVERRIDE_ROLL = _add("Circuit Override")  # action, and its target or cell
OBJECTIVE_ROLL = _add("Interact")
ALARM_ROLL = _add("Raise Alarm")
FATE_ROLL = _add("Survival", personal=False)
HEALING_ROLL = _add("Wound Recovery", personal=False)  # target
DOWNTIME_ROLL = _add("Downtime", personal=False)  # action
ROLLS = len(NAMES)

# Steps that need no decision.
PERFORM = _add("perform")  # action, and its target, direction or cell
SHOT = _add("shot")  # target, hand, manner, shielded
MELEE = _add("melee")  # target, bonus
BLAST = _add("blast", personal=False)  # waiting, mortal
WOUND = _add("wound")  # source, mortal
OUT = _add("out of action")  # source
WITNESS = _add("witness", personal=False)  # waiting
LOOK = _add("look", personal=False)  # start, radius
ALERT = _add("alert", personal=False)  # cause
ARRIVAL = _add("arrival", personal=False)  # cell, kind, patrols
CHART = _add("chart", personal=False)  # cell, field
BEGIN = _add("begin activation")
FINISH = _add("finish activation")  # granted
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
def push(state: State, stage: int, unit: int) -> Task:
    """Returns the new task, for the caller to fill in."""
    task = state.stack[state.depth]
    state.depth += 1
    clear(task)
    task.stage, task.unit = stage, unit
    task.target = task.source = task.attribute = NONE
    return task


@rule
def top(state: State) -> Task:
    return state.stack[state.depth - 1]


@rule
def push_move(state: State, stage: int, unit: int, target: int, allowance: int) -> None:
    task = push(state, stage, unit)
    task.target, task.allowance = target, allowance


@rule
def push_wound(state: State, unit: int, source: int, mortal: bool) -> None:
    task = push(state, WOUND, unit)
    task.source, task.mortal = source, mortal


@rule
def push_blast(state: State, unit: int, victims: int, mortal: bool) -> None:
    task = push(state, BLAST, unit)
    task.waiting, task.mortal = victims, mortal


@rule
def push_arrival(state: State, cell: int, kind: int) -> Task:
    task = push(state, ARRIVAL, 0)
    task.cell, task.kind = cell, kind
    return task


@rule
def push_chart(state: State, goal: int, field: int) -> None:
    task = push(state, CHART, 0)
    task.cell, task.field = goal, field
