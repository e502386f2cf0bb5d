"""What the mission asks of a unit: where to go, how urgently, and whom to attack.

Its numbers were fitted by playing the built-in pack. `places` adds them up.
"""

from ot_envs.core import bits
from ot_envs.core.bits import members, only_if
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from ..data import catalog
from ..data.options import SKIRMISH
from ..data.setup import Setup
from ..rules.mission.objectives import aim, at_extraction, at_hand, goal_of, round_limit
from ..rules.state import CHARGES_SET, TO_EXTRACTION, UNARMED, State, Unit
from ..rules.terrain.board import distance, sees
from ..rules.terrain.charts import way
from ..rules.terrain.paths import INCH
from ..rules.units import (
    foes,
    in_sight,
    is_armed,
    is_cornered,
    is_machine,
    side_of,
    targets,
    vip,
    within,
)

# What an inch of ground is worth.
_DEPLOYING, _DEFENDING, _ADVANCING, _SNEAKING = 2, 6, 10, 15
_RACING, HURRYING, _RUNNING = 30, 40, 100
_FOR_EACH_ROUND_SHORT = 4
_ROUNDS_IN_HAND = 4  # that it wants for the work itself
_ROUND_IN, _ROUND_OUT = 7 * INCH, 5 * INCH  # the ground that it expects to cover in a round
# What each face that hits a foe is worth.
_HARMLESS, _EMPLACED, _ORDINARY, _IN_THE_ZONE, _VITAL = 1, 2, 4, 6, 30
_WORTH_A_BLAST = 2  # foes


@rule
def worker(state: State, side: int) -> int:
    """The side's unit that carries the objective, escorts the VIP or sets the charges; or NONE."""
    for slot in members(state.present & side_of(side)):
        if state.units[slot].burdened or slot == state.mission.carrier:
            return slot
    return NONE


@rule
def goal(state: State, unit: Unit) -> int:
    """Which of `state.fields` it follows. An escort's friends go ahead, to open the way."""
    if state.mission.scenario == catalog.EXTRACTION and worker(state, unit.side) != NONE:
        return TO_EXTRACTION
    return goal_of(state, unit)


@rule
def to_go(state: State, unit: Unit) -> int:
    return way(state.fields[goal(state, unit)], unit.cell)


@rule
def is_running(state: State, setup: Setup, unit: Unit) -> bool:
    """Whether the mission needs this unit's legs more than its gun."""
    mission = state.mission
    if mission.armed == CHARGES_SET and unit.side == mission.attacker:
        return distance(unit.cell, mission.prize) <= catalog.BLAST_RADIUS
    if is_cornered(unit) or unit.slot == mission.carrier:
        return not at_extraction(state, setup, unit.cell)
    return False


@rule
def is_racing(state: State, setup: Setup, unit: Unit) -> bool:
    """Whether it means to stand on the objective first, and keep the other side off it."""
    if setup.mode == SKIRMISH:
        return True
    hunted = state.mission.scenario in (catalog.ELIMINATION, catalog.FIREFIGHT)
    return unit.side != state.mission.attacker and not hunted


@rule
def is_undetected(state: State, setup: Setup) -> bool:
    """Whether there is an alarm still to be avoided."""
    return setup.mode != SKIRMISH and not state.mission.alarm


@rule
def wants_stealth(state: State, setup: Setup, unit: Unit) -> bool:
    """It is worth an action to those who can keep it: by shooting silently, or by not shooting."""
    if not foes(state, unit) & state.fighters or is_machine(unit):
        return False
    if unit.kind == catalog.HVT:
        return not is_cornered(unit)
    if setup.mode == SKIRMISH:  # the action loses it the race, and a rival soon finds it
        return False
    hand = catalog.SIDEARM if unit.weapons[catalog.PRIMARY] == NONE else catalog.PRIMARY
    if unit.weapons[hand] != NONE and setup.weapons[unit.weapons[hand]].silent:
        return True
    sneaking = is_undetected(state, setup) or state.mission.scenario == catalog.SURVEILLANCE
    return sneaking and unit.side == state.mission.attacker


@rule
def urgency(state: State, setup: Setup, unit: Unit) -> int:
    """What an inch of ground is worth. It grows as the rounds to spare run out."""
    mission = state.mission
    if is_running(state, setup, unit) or unit.escorting:
        unseen = bits.has(state.stealthed, unit.slot) and is_undetected(state, setup)
        return _SNEAKING if unseen else _RUNNING
    if is_racing(state, setup, unit):
        return _RACING
    if unit.side != mission.attacker:
        return _DEFENDING
    if not mission.turn:
        return _DEPLOYING
    needed = _ROUNDS_IN_HAND + to_go(state, unit) // _ROUND_IN
    if _has_to_fetch(state, unit):
        needed += way(state.fields[TO_EXTRACTION], mission.prize) // _ROUND_OUT
    short = needed - (round_limit(state, setup) - mission.turn)
    return min(_ADVANCING + _FOR_EACH_ROUND_SHORT * max(short, 0), _RUNNING // 2)


@rule
def _has_to_fetch(state: State, unit: Unit) -> bool:
    fetching = state.mission.scenario in (catalog.EXTRACTION, catalog.RECOVERY)
    return fetching and worker(state, unit.side) == NONE


@rule
def has_work(state: State, setup: Setup, unit: Unit) -> bool:
    """Whether it needs to touch its goal, and not just to be near."""
    mission = state.mission
    if is_running(state, setup, unit) or unit.escorting:
        return True
    if unit.side != mission.attacker:
        return mission.armed != UNARMED
    return _has_to_fetch(state, unit) or mission.scenario == catalog.SABOTAGE


@rule
def priority(state: State, setup: Setup, unit: Unit, foe: Unit) -> int:
    """What each face that hits this foe is worth: most for those who decide the mission."""
    mission = state.mission
    if foe.slot == mission.quarry or foe.slot == mission.carrier or foe.burdened:
        return _VITAL
    inches = distance(foe.seen_at, state.board.objective)
    if foe.unaware and not _is_in_the_way(state, setup, unit, foe):
        return 0  # a wound would wake it, and a body raise Alert
    if not is_armed(foe):
        return _HARMLESS
    if inches <= setup.house.objective_radius + 1:
        return _IN_THE_ZONE + foe.fw + 2 * foe.mw
    return _ORDINARY + foe.fw + 2 * foe.mw if foe.mobi else _EMPLACED


@rule
def _is_in_the_way(state: State, setup: Setup, unit: Unit, foe: Unit) -> bool:
    if not is_armed(foe):
        return False
    if state.mission.alarm:
        return True
    if state.mission.scenario == catalog.FIREFIGHT:
        return distance(foe.seen_at, state.board.objective) <= setup.house.objective_radius
    blocking = bits.has(at_hand(state, setup, unit, aim(state)), foe.slot)
    return blocking and worker(state, unit.side) == NONE


@rule
def suspects(state: State, unit: Unit) -> int:
    """The foes in Stealth whose last known place it can see."""
    found = 0
    for slot in members(foes(state, unit) & state.stealthed):
        found |= only_if(sees(state.board, unit.cell, state.units[slot].seen_at), slot)
    return found


@rule
def nearest_known(state: State, among: int, cell: int) -> int:
    """The last known cell of the nearest of these, or NONE."""
    best = NONE
    for slot in members(among):
        seen_at = state.units[slot].seen_at
        if best == NONE or distance(cell, seen_at) < distance(cell, best):
            best = seen_at
    return best


@rule
def blast_value(state: State, unit: Unit, cell: int) -> int:
    """The foes that a blast here would catch, the HVT twice; 0 if a friend or the VIP is near."""
    spared, quarry = state.present & side_of(unit.side) | vip(state), state.mission.quarry
    if within(state, spared, cell, catalog.BLAST_RADIUS):
        return 0
    caught = within(state, targets(state, unit), cell, catalog.BLAST_RADIUS)
    return bits.count(caught) + (1 if quarry != NONE and bits.has(caught, quarry) else 0)


@rule
def best_blast(state: State, setup: Setup, unit: Unit, reach: int) -> int:
    """The cell of a foe that is worth a grenade or an air strike, or NONE."""
    best, most = NONE, _WORTH_A_BLAST - 1
    near = within(state, targets(state, unit), unit.cell, reach)
    for slot in members(in_sight(state, near, unit.cell)):
        foe = state.units[slot]
        value = blast_value(state, unit, foe.cell)
        if value > most and priority(state, setup, unit, foe):
            best, most = foe.cell, value
    return best
