"""What Team Points buy: units, the other side of gear, and Ops (§7, §17, S4, S8)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.pack import COSTS
from ..data.setup import RECRUIT, Setup
from ..data.sides import showing, turned_over
from . import cards, events, sites, team
from .state import State

GEAR_COST, CADRE_COST, VEHICLE_COST = COSTS["gear"], COSTS["cadre"], COSTS["vehicle"]
FLIP_COST = 1  # S4
OP_COST = 2  # S8


@rule
def recruit_pool(state: State, setup: Setup) -> int:
    """The units that are neither in the Team nor out for this mission (§7, ruling 10)."""
    return (setup.cadres | setup.vehicles | setup.gear) & ~state.team & ~state.eliminated


@rule
def offered_here(state: State, setup: Setup) -> int:
    """The units that a friendly site in the Team's cell recruits (§17, S5)."""
    site = sites.site_in(state, state.cell) & state.friendly
    return setup.sites[bits.lowest(site)].recruits if site else 0


@rule
def spare_points(state: State, setup: Setup) -> int:
    """A Team with no cadre must keep the price of one (ruling 1)."""
    return state.team_points if team.has_cadre(state, setup) else state.team_points - CADRE_COST


@rule
def affordable(state: State, setup: Setup) -> int:
    """The units of the pool that the Team can pay for (§7). A special unit has no price (S5)."""
    spare, units = spare_points(state, setup), 0
    if state.team_points >= CADRE_COST:
        units |= setup.cadres
    if spare >= GEAR_COST:
        units |= setup.gear
    if spare >= VEHICLE_COST:
        units |= setup.vehicles
    return units & recruit_pool(state, setup) & ~setup.special


@rule
def for_sale(state: State, setup: Setup) -> int:
    """What can be bought in a Special Actions Phase (§17, ruling 9)."""
    return affordable(state, setup) & offered_here(state, setup)


@rule
def buy(state: State, setup: Setup, table: Table, unit: int, side: int) -> None:
    """§7, §17."""
    state.team_points -= setup.costs[unit]
    team.join(state, table, unit, side)


@rule
def flippable(state: State, setup: Setup) -> int:
    """Gear changes sides by a Recruit action and a Team Point (S4, ruling 9)."""
    may_flip = state.action == RECRUIT and state.team_points >= FLIP_COST
    return state.team & setup.gear if may_flip else 0


@rule
def flip(state: State, table: Table, unit: int) -> None:
    """S4."""
    state.team_points -= FLIP_COST
    old = showing(unit, state.flipped)
    state.flipped = turned_over(state.flipped, unit)
    report(table, events.FLIPPED, old, showing(unit, state.flipped))


@rule
def may_buy_op(state: State, setup: Setup) -> bool:
    """At set-up or in any Special Actions Phase, while a card is left to gain (S8, ruling 9)."""
    return spare_points(state, setup) >= OP_COST and cards.can_gain(state.decks)


@rule
def buy_op(state: State, setup: Setup, table: Table) -> None:
    """S8."""
    state.team_points -= OP_COST
    cards.gain_ops(state, setup, table, 1)


@rule
def change_points(state: State, table: Table, points: int) -> None:
    """A card or a special action gives or takes Team Points (§12, §17). None are ever owed."""
    state.team_points = max(state.team_points + points, 0)
    report(table, events.POINTS_CHANGED, state.team_points)
