"""Building a squad (§6): a class, a specialization, two weapons, then armor and items."""

from ot_envs.core import bits
from ot_envs.core.bits import members, only, only_if, without
from ot_envs.core.events import confide
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, clear, wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ...data import catalog
from ...data.setup import Setup
from .. import events
from ..checks import pick
from ..flow import stages
from ..flow.stages import push
from ..state import MAX_OPERATORS, SIDE_SLOTS, State, Unit
from ..units import roster, side_of

_OUT_OF_REACH = 1 << 20  # points


@rule
def _role(kind: int) -> int:
    return wide(catalog.ROLE_OF[kind])


@rule
def _reserve(state: State, setup: Setup, side: int, kind: int) -> int:
    """The fewest points that make the squad legal, once it has one more of `kind` (or NONE)."""
    count, missing = bits.count(roster(state, side)), setup.roles
    for slot in members(roster(state, side)):
        missing = without(missing, _role(state.units[slot].kind))
    if kind != NONE:
        count, missing = count + 1, without(missing, _role(kind))
    count += bits.count(missing)
    if count > MAX_OPERATORS:
        return _OUT_OF_REACH
    points = max(setup.minimum - count, 0) * min(
        setup.cheapest[0], setup.cheapest[1], setup.cheapest[2]
    )
    for role in members(missing):
        points += setup.cheapest[role]
    return points


@rule
def is_complete(state: State, setup: Setup, side: int) -> bool:
    """It has the format's minimum, and its roles (§6)."""
    roles = 0
    for slot in members(roster(state, side)):
        roles |= only(_role(state.units[slot].kind))
    return bits.count(roster(state, side)) >= setup.minimum and not setup.roles & ~roles


@rule
def spare(state: State, setup: Setup, unit: Unit) -> int:
    """The points that may be spent on this operator."""
    if state.campaign.job:
        return state.funds[unit.side]
    sidearm = setup.cheapest_sidearm if unit.weapons[catalog.SIDEARM] == NONE else 0
    return state.funds[unit.side] - _reserve(state, setup, unit.side, NONE) - sidearm


@rule
def price(state: State, setup: Setup, points: int) -> int:
    """Between jobs, the worse the Supply State, the dearer things are (§27)."""
    markup = setup.house.scarcity_markup * state.mission.supply if state.campaign.job else 0
    return points * (100 + markup) // 100


@rule
def classes_for(state: State, setup: Setup, side: int) -> int:
    """Those that the budget and the format still allow (§6)."""
    classes = 0
    for kind in range(catalog.CLASS_COUNT):
        alike = 0
        for slot in members(roster(state, side)):
            if state.units[slot].kind == kind:
                alike += 1
        cost = setup.profiles[kind].model.points + setup.cheapest_sidearm
        affordable = cost + _reserve(state, setup, side, kind) <= state.funds[side]
        classes |= only_if(affordable and alike < setup.per_class, kind)
    return classes


@rule
def weapons_for(state: State, setup: Setup, unit: Unit, hand: int) -> int:
    """One primary and one sidearm, within the budget (§6, ruling 3)."""
    points = spare(state, setup, unit) + (setup.cheapest_sidearm if hand == catalog.SIDEARM else 0)
    weapons = 0
    for number in range(setup.weapon_count):
        weapon = setup.weapons[number]
        if weapon.sidearm == (hand == catalog.SIDEARM) and weapon.cost <= points:
            weapons |= only(number)
    return weapons


@rule
def upgrade_price(state: State, setup: Setup, unit: Unit, level: int) -> int:
    """The difference from the armor that it has (ruling 3)."""
    return price(state, setup, max(setup.armor[level].cost - setup.armor[unit.ar].cost, 0))


@rule
def armor_for(state: State, setup: Setup, unit: Unit) -> int:
    """The upgrades that it can afford (§23, ruling 3)."""
    levels, points = 0, spare(state, setup, unit)
    for level in range(unit.ar + 1, catalog.ARMOR_LEVELS):
        levels |= only_if(upgrade_price(state, setup, unit, level) <= points, level)
    return levels


@rule
def items_for(state: State, setup: Setup, unit: Unit) -> int:
    """Up to four slots of gear (§24), and one of each item (ruling 3)."""
    items, points, slots = 0, spare(state, setup, unit), catalog.GEAR_SLOTS
    for item in members(unit.items):
        slots -= setup.items[item].slots
    for item in members(setup.profiles[unit.kind].may_take & ~unit.items):
        goods = setup.items[item]
        items |= only_if(goods.slots <= slots and price(state, setup, goods.cost) <= points, item)
    # Nobody becomes Gene-Forged between jobs.
    return without(items, catalog.GENE_FORGED) if state.campaign.job else items


@rule
def _pay(state: State, unit: Unit, points: int) -> None:
    state.funds[unit.side] -= points
    unit.points += points


@rule
def recruit(state: State, setup: Setup, table: Table, side: int, kind: int) -> int:
    """A class's price includes its armor (§5, ruling 3)."""
    slot = side * SIDE_SLOTS + bits.count(roster(state, side))
    unit = state.units[slot]
    assign(unit, setup.profiles[kind].model)
    unit.slot, unit.side = slot, side
    state.operators |= only(slot)
    state.funds[side] -= unit.points
    confide(table, side, events.RECRUITED, slot, kind)
    return slot


@rule
def specialize(table: Table, unit: Unit, number: int) -> None:
    """One of the class's four (§5)."""
    specialization = unit.kind * catalog.SPECS_PER_CLASS + number
    unit.specs = only(specialization)
    confide(table, unit.side, events.SPECIALIZED, unit.slot, specialization)


@rule
def arm(state: State, setup: Setup, table: Table, unit: Unit, number: int) -> None:
    """Weapons count against the budget (§6)."""
    unit.weapons[catalog.SIDEARM if setup.weapons[number].sidearm else catalog.PRIMARY] = number
    _pay(state, unit, setup.weapons[number].cost)
    confide(table, unit.side, events.ARMED, unit.slot, number)


@rule
def armor_up(state: State, setup: Setup, table: Table, unit: Unit, level: int) -> None:
    """Heavy Plate costs an inch of MOBI (§23)."""
    _pay(state, unit, upgrade_price(state, setup, unit, level))
    unit.mobi += setup.armor[level].mobi - setup.armor[unit.ar].mobi
    unit.ar = level
    confide(table, unit.side, events.ARMORED, unit.slot, level)


@rule
def equip(state: State, setup: Setup, table: Table, unit: Unit, item: int) -> None:
    """Take an item (§24)."""
    _pay(state, unit, price(state, setup, setup.items[item].cost))
    unit.items |= only(item)
    unit.carried |= only(item)
    confide(table, unit.side, events.EQUIPPED, unit.slot, item)


@rule
def outfit(state: State, slot: int) -> None:
    """Ask the rest of a recruit's questions, and then for the next recruit."""
    push(state, stages.RECRUIT, slot)
    for stage in range(stages.KIT, stages.RECRUIT, -1):
        push(state, stage, slot)


@rule
def enlist(state: State, setup: Setup, side: int) -> None:
    """Take the squad that the options list."""
    for slot in members(setup.listed & side_of(side)):
        assign(state.units[slot], setup.squads[slot])
        state.operators |= only(slot)
        state.funds[side] -= state.units[slot].points


@rule
def disband(state: State, setup: Setup, side: int) -> None:
    for slot in range(side * SIDE_SLOTS, side * SIDE_SLOTS + MAX_OPERATORS):
        clear(state.units[slot])
        state.units[slot].slot, state.units[slot].side = slot, side
    state.operators &= ~side_of(side)
    state.funds[side] = setup.budget


@rule
def improvise(state: State, setup: Setup, table: Table, side: int) -> None:
    """A legal squad at random, in place of one that a seat has not seen."""
    while classes_for(state, setup, side):
        classes = classes_for(state, setup, side)
        unit = state.units[recruit(state, setup, table, side, pick(table, classes))]
        specialize(table, unit, pick(table, bits.first(catalog.SPECS_PER_CLASS)))
        for hand in range(2):
            weapons = weapons_for(state, setup, unit, hand)
            if weapons:
                arm(state, setup, table, unit, pick(table, weapons))
        for _ in range(catalog.GEAR_SLOTS):
            items = items_for(state, setup, unit)
            if items:
                equip(state, setup, table, unit, pick(table, items))
