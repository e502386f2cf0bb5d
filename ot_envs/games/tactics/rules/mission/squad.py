"""Building a squad (§6): a class, a specialization, two weapons, then armor and items."""

from ot_envs.core import bits
from ot_envs.core.bits import members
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
def _reserve(state: State, setup: Setup, side: int, kind: int) -> int:
    """The fewest points that make the squad legal, once it has one more of `kind` (or NONE)."""
    count, missing = bits.count(roster(state, side)), setup.roles
    for slot in members(roster(state, side)):
        missing &= ~(1 << wide(catalog.ROLE_OF[state.units[slot].kind]))
    if kind != NONE:
        count, missing = count + 1, missing & ~(1 << wide(catalog.ROLE_OF[kind]))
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
    roles = 0
    for slot in members(roster(state, side)):
        roles |= 1 << wide(catalog.ROLE_OF[state.units[slot].kind])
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
    """Between jobs, the worse the Supply State, the dearer things are."""
    markup = setup.house.scarcity_markup * state.mission.supply if state.campaign.job else 0
    return points * (100 + markup) // 100


@rule
def classes_for(state: State, setup: Setup, side: int) -> int:
    classes = 0
    for kind in range(catalog.CLASS_COUNT):
        alike = 0
        for slot in members(roster(state, side)):
            alike += wide(state.units[slot].kind == kind)
        cost = setup.profiles[kind].model.points + setup.cheapest_sidearm
        affordable = cost + _reserve(state, setup, side, kind) <= state.funds[side]
        classes |= wide(affordable and alike < setup.per_class) << kind
    return classes


@rule
def weapons_for(state: State, setup: Setup, unit: Unit, hand: int) -> int:
    points = spare(state, setup, unit) + (setup.cheapest_sidearm if hand == catalog.SIDEARM else 0)
    weapons = 0
    for number in range(setup.weapon_count):
        weapon = setup.weapons[number]
        weapons |= (
            wide(weapon.sidearm == (hand == catalog.SIDEARM) and weapon.cost <= points) << number
        )
    return weapons


@rule
def upgrade_price(state: State, setup: Setup, unit: Unit, level: int) -> int:
    return price(state, setup, max(setup.armor[level].cost - setup.armor[unit.ar].cost, 0))


@rule
def armor_for(state: State, setup: Setup, unit: Unit) -> int:
    levels, points = 0, spare(state, setup, unit)
    for level in range(unit.ar + 1, catalog.ARMOR_LEVELS):
        levels |= wide(upgrade_price(state, setup, unit, level) <= points) << level
    return levels


@rule
def items_for(state: State, setup: Setup, unit: Unit) -> int:
    items, points, slots = 0, spare(state, setup, unit), catalog.GEAR_SLOTS
    for item in members(unit.items):
        slots -= setup.items[item].slots
    for item in members(setup.profiles[unit.kind].may_take & ~unit.items):
        goods = setup.items[item]
        items |= wide(goods.slots <= slots and price(state, setup, goods.cost) <= points) << item
    # Nobody becomes Gene-Forged between jobs.
    return items & ~(wide(state.campaign.job > 0) << catalog.GENE_FORGED)


@rule
def _pay(state: State, unit: Unit, points: int) -> None:
    state.funds[unit.side] -= points
    unit.points += points


@rule
def recruit(state: State, setup: Setup, table: Table, side: int, kind: int) -> int:
    slot = side * SIDE_SLOTS + bits.count(roster(state, side))
    unit = state.units[slot]
    assign(unit, setup.profiles[kind].model)
    unit.slot, unit.side = slot, side
    state.operators |= 1 << slot
    state.funds[side] -= unit.points
    confide(table, side, events.RECRUITED, slot, kind)
    return slot


@rule
def specialize(table: Table, unit: Unit, number: int) -> None:
    specialization = unit.kind * catalog.SPECS_PER_CLASS + number
    unit.specs = 1 << specialization
    confide(table, unit.side, events.SPECIALIZED, unit.slot, specialization)


@rule
def arm(state: State, setup: Setup, table: Table, unit: Unit, number: int) -> None:
    unit.weapons[wide(setup.weapons[number].sidearm)] = number
    _pay(state, unit, setup.weapons[number].cost)
    confide(table, unit.side, events.ARMED, unit.slot, number)


@rule
def armor_up(state: State, setup: Setup, table: Table, unit: Unit, level: int) -> None:
    _pay(state, unit, upgrade_price(state, setup, unit, level))
    unit.mobi += setup.armor[level].mobi - setup.armor[unit.ar].mobi
    unit.ar = level
    confide(table, unit.side, events.ARMORED, unit.slot, level)


@rule
def equip(state: State, setup: Setup, table: Table, unit: Unit, item: int) -> None:
    _pay(state, unit, price(state, setup, setup.items[item].cost))
    unit.items |= 1 << item
    unit.carried |= 1 << item
    confide(table, unit.side, events.EQUIPPED, unit.slot, item)


@rule
def outfit(state: State, slot: int) -> None:
    """Ask the rest of a recruit's questions, and then for the next recruit."""
    push(state, stages.RECRUIT, slot, NONE, 0)
    for stage in range(stages.KIT, stages.RECRUIT, -1):
        push(state, stage, slot, NONE, 0)


@rule
def enlist(state: State, setup: Setup, side: int) -> None:
    """Take the squad that the options list."""
    for slot in members(setup.listed & side_of(side)):
        assign(state.units[slot], setup.squads[slot])
        state.operators |= 1 << slot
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
