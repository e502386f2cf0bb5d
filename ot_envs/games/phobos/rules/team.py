"""The Team's counters: their values, recruiting, damage and repair (§4, §10, §17, §18)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.pack import COSTS
from ..data.setup import Setup
from . import events
from .state import WIPED_OUT, State

CADRE_COST = COSTS["cadre"]
FLIP_COST = 1
OP_COST = 2


@rule
def face_of(flipped: int, unit: int) -> int:
    """The side that a unit shows, as an index into `Setup.faces`."""
    return 2 * unit + (flipped >> unit & 1)


@rule
def troops(state: State, setup: Setup) -> int:
    return state.team & ~setup.gear


@rule
def crashed(state: State, setup: Setup) -> int:
    return state.flipped & ~setup.gear


@rule
def one_shots(setup: Setup, team: int, flipped: int) -> int:
    return team & (setup.one_shot_fronts & ~flipped | setup.one_shot_backs & flipped)


@rule
def values_of(setup: Setup, units: int, flipped: int) -> int:
    values = 0
    for unit in bits.members(units):
        values += setup.faces[face_of(flipped, unit)].values
    return values


@rule
def own_values(state: State, setup: Setup, units: int) -> int:
    """What these units of the Team always have, with the skills and missions that it has won."""
    lasting = units & ~one_shots(setup, units, state.flipped)
    values = values_of(setup, lasting, state.flipped)
    for mission in bits.members(state.accomplished):
        values += setup.missions[mission].enhancer
    return values + state.skills


@rule
def full_values(state: State, setup: Setup) -> int:
    """The Team's values with those of friendly installations, wherever they are (§16)."""
    values = own_values(state, setup, state.team)
    for site in bits.members(state.friendly):
        values += setup.sites[site].values
    return values


@rule
def recruit_pool(state: State, setup: Setup) -> int:
    return (setup.cadres | setup.vehicles | setup.gear) & ~state.team & ~state.eliminated


@rule
def spare_points(state: State, setup: Setup) -> int:
    """A Team with no cadre must keep the price of one."""
    return state.team_points - (0 if state.team & setup.cadres else CADRE_COST)


@rule
def affordable(state: State, setup: Setup, on_offer: int) -> int:
    units, spare = (
        on_offer & recruit_pool(state, setup) & ~setup.special,
        spare_points(state, setup),
    )
    for unit in bits.members(units):
        if setup.costs[unit] > (state.team_points if bits.has(setup.cadres, unit) else spare):
            units &= ~(1 << unit)
    return units


@rule
def join(state: State, table: Table, unit: int, side: int) -> None:
    state.team |= 1 << unit
    state.flipped |= side << unit
    report(table, events.JOINED, 2 * unit + side)


@rule
def buy(state: State, setup: Setup, table: Table, unit: int, side: int) -> None:
    state.team_points -= setup.costs[unit]
    join(state, table, unit, side)


@rule
def flip(state: State, table: Table, unit: int) -> None:
    state.team_points -= FLIP_COST
    old = face_of(state.flipped, unit)
    state.flipped ^= 1 << unit
    report(table, events.FLIPPED, old, old ^ 1)


@rule
def leave(state: State, setup: Setup, table: Table, unit: int, event: int) -> None:
    """Put a unit back in the recruit pool."""
    report(table, event, face_of(state.flipped, unit))
    state.team &= ~(1 << unit)
    state.flipped &= state.team
    if not state.team & setup.cadres:
        state.ending = WIPED_OUT


@rule
def eliminate(state: State, setup: Setup, table: Table, unit: int) -> None:
    """It is out for the rest of the mission, unless it is a special unit (scenario §5)."""
    state.eliminated |= 1 << unit & ~setup.special
    leave(state, setup, table, unit, events.ELIMINATED)


@rule
def hit(state: State, setup: Setup, table: Table, unit: int) -> None:
    if bits.has(state.flipped, unit):
        eliminate(state, setup, table, unit)
    else:
        state.flipped |= 1 << unit
        report(table, events.CRASHED, 2 * unit)


@rule
def repair(state: State, table: Table, unit: int) -> None:
    state.flipped &= ~(1 << unit)
    report(table, events.REPAIRED, 2 * unit)
