"""The map: placement, installations and movement (§3, §11, §19, scenario §3 and §5)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import Setup
from ..data.vocabulary import MAX_AMOUNT
from . import events
from .state import MAX_SITES, MOVE_PART, TAZ, State
from .team import face_of


@rule
def random_cell(setup: Setup, table: Table) -> int:
    tens = roll(table) - 1
    return setup.placements[6 * tens + roll(table) - 1]


@rule
def place_installations(state: State, setup: Setup, table: Table) -> None:
    taken = 0
    for site in range(MAX_SITES):
        state.sites[site] = NONE
        while bits.has(setup.installations, site) and state.sites[site] == NONE:
            cell = random_cell(setup, table)
            if not bits.has(taken, cell):
                taken |= 1 << cell
                state.sites[site] = cell
                report(table, events.PLACED, site, cell)


@rule
def site_in(state: State, cell: int) -> int:
    """The site in a cell, as a set of at most one."""
    found = 0
    for site in range(MAX_SITES):
        found |= (1 if state.sites[site] == cell else 0) << site
    return found


@rule
def cells_of(state: State, sites: int) -> int:
    cells = 0
    for site in bits.members(sites):
        cells |= 1 << wide(state.sites[site])
    return cells


@rule
def hostile(state: State, setup: Setup) -> int:
    return setup.installations & ~state.friendly


@rule
def garrison(state: State, setup: Setup, cell: int) -> int:
    site = site_in(state, cell) & hostile(state, setup)
    return setup.sites[bits.lowest(site)].garrison if site else 0


@rule
def recruits_here(state: State, setup: Setup) -> int:
    site = site_in(state, state.cell) & state.friendly
    return setup.sites[bits.lowest(site)].recruits if site else 0


@rule
def in_taz(state: State) -> bool:
    return state.sites[TAZ] == state.cell


@rule
def may_build(state: State) -> bool:
    return state.sites[TAZ] == NONE and site_in(state, state.cell) == 0


@rule
def build_taz(state: State, table: Table) -> None:
    state.sites[TAZ] = state.cell
    state.friendly |= 1 << TAZ
    report(table, events.PLACED, TAZ, state.cell)


@rule
def lift_taz(state: State, table: Table) -> None:
    state.sites[TAZ] = NONE
    state.friendly &= ~(1 << TAZ)
    report(table, events.LIFTED)


@rule
def pace(setup: Setup, team: int, flipped: int) -> tuple[int, bool]:
    """The movement value of the slowest vehicle or else cadre, and whether terrain is ignored."""
    vehicles = team & setup.vehicles
    movers = vehicles if vehicles else team & setup.cadres
    speed, airborne = MAX_AMOUNT if movers else 0, True
    for unit in bits.members(movers):
        face = setup.faces[face_of(flipped, unit)]
        speed, airborne = min(speed, face.move), airborne and face.air
    return speed, airborne or vehicles != 0


@rule
def overland(state: State, setup: Setup) -> int:
    """The cells that a surface or vehicle move can end in, the Team's own included."""
    speed, ignores_terrain = pace(setup, state.team, state.flipped)
    stops = cells_of(state, hostile(state, setup)) | (0 if ignores_terrain else setup.stops)
    reached = frontier = 1 << state.cell
    for _ in range(speed):
        entered = 0
        for cell in bits.members(frontier):
            entered |= setup.neighbours[cell]
        frontier = entered & ~reached & ~stops
        reached |= entered
    return reached


@rule
def hops(state: State, setup: Setup) -> int:
    """From a friendly Spaceport to anywhere, or back. An extra move is never a hop."""
    ports, sites = 0, state.friendly if state.part == MOVE_PART else 0
    for site in bits.members(sites):
        if setup.sites[site].hop:
            ports |= 1 << wide(state.sites[site])
    return setup.cells if bits.has(ports, state.cell) else ports


@rule
def needs_hop(state: State, setup: Setup, cell: int) -> bool:
    return bits.has(hops(state, setup), cell) and not bits.has(overland(state, setup), cell)


@rule
def move(state: State, setup: Setup, table: Table, cell: int) -> None:
    if needs_hop(state, setup, cell):
        state.hopped = True
        report(table, events.HOPPED, cell)
    elif cell != state.cell:
        report(table, events.MOVED, cell)
    state.cell = cell
