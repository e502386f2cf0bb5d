"""The Team's counters: their values, damage and repair (§4, §10, §16, §18)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.setup import Setup, Side
from ..data.sides import BACK, front_of, showing, side_number
from ..data.values import value_of, values_with
from ..data.vocabulary import MAX_AMOUNT
from . import events
from .state import WIPED_OUT, State


@rule
def side_up(setup: Setup, unit: int, flipped: int) -> Side:
    """What a unit's counter shows (§4)."""
    return setup.unit_sides[showing(unit, flipped)]


@rule
def troops(state: State, setup: Setup) -> int:
    """The Team's cadres and vehicles: the units that take hits (ruling 2)."""
    return state.team & ~setup.gear


@rule
def crashed(state: State, setup: Setup) -> int:
    """The troops that lie on their backs (§4)."""
    return state.flipped & ~setup.gear


@rule
def has_cadre(state: State, setup: Setup) -> bool:
    """A mission can neither begin (ruling 1) nor go on (§6) without one."""
    return state.team & setup.cadres != 0


@rule
def one_shots(setup: Setup, units: int, flipped: int) -> int:
    """Those of these units that show a one-shot side (S4)."""
    fronts, backs = units & ~flipped, units & flipped
    return (fronts & setup.one_shot_fronts) | (backs & setup.one_shot_backs)


@rule
def values_of(setup: Setup, units: int, flipped: int) -> int:
    """The symbols and strength on these counters, added up (§16)."""
    values = 0
    for unit in bits.members(units):
        values += side_up(setup, unit, flipped).values
    return values


@rule
def own_values(state: State, setup: Setup, units: int) -> int:
    """These units' values but for one-shot gear (ruling 8), with won missions' (§20) and skills."""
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
def gain_skill(state: State, table: Table, symbol: int, amount: int) -> None:
    """More of a symbol for the rest of the mission (S7)."""
    gain = min(amount, MAX_AMOUNT - value_of(state.skills, symbol))
    state.skills += values_with(symbol, gain)
    report(table, events.SKILLED, gain, symbol)


@rule
def join(state: State, table: Table, unit: int, side: int) -> None:
    """Troops join on their fronts, and gear on either side (§17)."""
    state.team |= bits.only(unit)
    if side == BACK:
        state.flipped |= bits.only(unit)
    report(table, events.JOINED, side_number(unit, side))


@rule
def leave(state: State, setup: Setup, table: Table, unit: int, event: int) -> None:
    """Take a unit out of the Team. The mission is lost with the last cadre (§6)."""
    report(table, event, showing(unit, state.flipped))
    state.team = bits.without(state.team, unit)
    state.flipped = bits.without(state.flipped, unit)
    if not has_cadre(state, setup):
        state.ending = WIPED_OUT


@rule
def eliminate(state: State, setup: Setup, table: Table, unit: int) -> None:
    """It is out for the rest of the mission, unless it is a special unit (S5, ruling 10)."""
    if not bits.has(setup.special, unit):
        state.eliminated |= bits.only(unit)
    leave(state, setup, table, unit, events.ELIMINATED)


@rule
def hit(state: State, setup: Setup, table: Table, unit: int) -> None:
    """A hit crashes an effective troop, and eliminates a crashed one (ruling 2)."""
    if bits.has(state.flipped, unit):
        eliminate(state, setup, table, unit)
    else:
        state.flipped |= bits.only(unit)
        report(table, events.CRASHED, front_of(unit))


@rule
def repair(state: State, table: Table, unit: int) -> None:
    """§18."""
    state.flipped = bits.without(state.flipped, unit)
    report(table, events.REPAIRED, front_of(unit))
