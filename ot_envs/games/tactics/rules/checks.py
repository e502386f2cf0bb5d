"""The core mechanic (§2), Edge (§7) and the SITREP Oracle (§28)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.events import confide, report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ..data import catalog
from ..data.setup import Setup
from . import events
from .flow import stages
from .flow.stages import push, top
from .state import State, Task, Unit
from .units import is_cornered, is_operator

STATED = 4  # every fixed challenge in the rules is a 4+
HURT = 3  # Flesh Wounds
UNLIKELY, EVEN, LIKELY = range(3)
YES = 4  # or more, from the Oracle


@rule
def all_rolls(state: State, setup: Setup, unit: Unit) -> int:
    """The modifier to every roll that a unit makes during a mission (§17, §20, §21, §27)."""
    if not bits.has(state.present, unit.slot):
        return 0
    bonus = setup.profiles[unit.kind].modifier
    if unit.mw:
        bonus -= unit.mw
    elif unit.fw >= HURT:
        bonus -= 1
    if is_cornered(unit):
        bonus += 1
    if unit.inspired:
        bonus += 1
    newly_evolved = unit.evolved_after == state.campaign.job and state.mission.turn == 1
    if unit.evolution == catalog.NOTHING_TO_LOSE and newly_evolved:
        bonus += 1
    return bonus


@rule
def threshold(setup: Setup, unit: Unit, attribute: int) -> int:
    """An NPC's profile covers all its checks, and no rule states a number for FIGHT (ruling 5)."""
    if setup.own_ratings or not is_operator(unit) or attribute == catalog.FIGHT:
        return wide(unit.ratings[attribute])
    return STATED


@rule
def call_for(state: State, stage: int, unit: Unit, need: int, bonus: int) -> Task:
    """Put a roll on the stack."""
    task = push(state, stage, unit.slot)
    task.need, task.bonus = need, bonus
    return task


@rule
def check(state: State, setup: Setup, stage: int, unit: Unit, attribute: int, bonus: int) -> Task:
    """Call for a roll such as "TACT 4+" (§2)."""
    need = threshold(setup, unit, attribute)
    task = call_for(state, stage, unit, need, bonus + all_rolls(state, setup, unit))
    task.attribute = attribute
    return task


@rule
def succeeds(face: int, bonus: int, need: int) -> bool:
    """A natural 6 always succeeds, and a natural 1 always fails (§2)."""
    return face == 6 or (face > 1 and face + bonus >= need)


@rule
def passed(task: Task) -> bool:
    return succeeds(task.face, task.bonus, task.need)


@rule
def hits(face: int, bonus: int, need: int) -> bool:
    """Against a threshold above 6, no modifier helps (§2, ruling 5)."""
    return face == 6 if need > 6 else succeeds(face, bonus, need)


@rule
def repels(defence: Task) -> bool:
    """Whether the defender wins a Fight (§12).

    A natural 6 wins and a natural 1 loses, unless both roll it (§2, ruling 6).
    """
    face, against = defence.face, wide(defence.attacker_face)
    if face != against and (face in (1, 6) or against in (1, 6)):
        return face > against
    return face + defence.bonus >= defence.need


@rule
def stands(roll: Task) -> bool:
    """Whether a roll that may still be rerolled is a success. An attacker in a Fight wants a 4."""
    if roll.stage == stages.SHOT_ROLL:
        return hits(roll.face, roll.bonus, roll.need)
    if roll.stage == stages.DEFENCE_ROLL:
        return repels(roll)
    return roll.face >= 4 if roll.stage == stages.ATTACK_ROLL else passed(roll)


@rule
def throw_die(state: State, table: Table) -> None:
    """Roll for the task on top of the stack, and offer Edge (§7, ruling 9)."""
    task = top(state)
    unit, task.face = state.units[task.unit], roll(table)
    bonus = task.bonus + events.SIGNED_ZERO
    if task.stage == stages.ATTACK_ROLL or task.stage == stages.DEFENCE_ROLL:
        report(table, events.FOUGHT, task.unit, task.face, task.stage, bonus, 0)
    else:
        tell(table, unit, events.ROLLED, task.face, task.stage, bonus, task.need)
    if unit.edge and task.face != 6:
        push(state, stages.EDGE, task.unit)


@rule
def spend_edge(state: State, table: Table, unit: Unit) -> None:
    """The new result stands (§7)."""
    unit.edge -= 1
    top(state).face = roll(table)
    tell(table, unit, events.REROLLED, top(state).face)


@rule
def roll_off(table: Table) -> int:
    """The side that rolls higher (§9, §25). Ties roll again."""
    while True:
        first, second = roll(table), roll(table)
        report(table, events.ROLLED_OFF, first, second)
        if first != second:
            return 0 if first > second else 1


@rule
def oracle(table: Table, odds: int) -> int:
    """Unlikely is the lower of two dice, and Likely the higher (§28)."""
    face = roll(table)
    if odds != EVEN:
        face = max(face, roll(table)) if odds == LIKELY else min(face, roll(table))
    report(table, events.ORACLE, face, face - 1)
    return face


@rule
def pick(table: Table, among: int) -> int:
    """A member of a set, by a die with as many sides."""
    count = bits.count(among)
    return bits.nth(among, roll(table, count) - 1 if count > 1 else 0)


@rule
def tell(
    table: Table, unit: Unit, kind: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0
) -> None:
    """Report what a unit does; only to its own side while it is unseen (ruling 15)."""
    if unit.unseen:
        confide(table, unit.side, kind, unit.slot, a, b, c, d)
    else:
        report(table, kind, unit.slot, a, b, c, d)
