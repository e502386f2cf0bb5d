"""Random Placement, and the sites on the map: installations and the TAZ (§19, S2, S3, S5)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import MAX_SITES
from ..data.setup import TAZ, Setup
from . import events
from .state import State


@rule
def random_cell(setup: Setup, table: Table) -> int:
    """Random Placement: two dice are the digits of a cell's number (S2, S3)."""
    tens = roll(table)
    ones = roll(table)
    return setup.placements[tens - 1, ones - 1]


@rule
def place_installations(state: State, setup: Setup, table: Table) -> None:
    """Each goes in a vacant cell, rolled again if need be (S2)."""
    for site in range(MAX_SITES):
        state.sites[site] = NONE
    taken = 0
    for site in bits.members(setup.installations):
        cell = random_cell(setup, table)
        while bits.has(taken, cell):
            cell = random_cell(setup, table)
        taken |= bits.only(cell)
        state.sites[site] = cell
        report(table, events.PLACED, site, cell)


@rule
def site_in(state: State, cell: int) -> int:
    """The site in a cell, as a set of at most one (S2, S5)."""
    found = 0
    for site in range(MAX_SITES):
        if state.sites[site] == cell:
            found = bits.only(site)
    return found


@rule
def cells_of(state: State, sites: int) -> int:
    """Where these sites lie (S2)."""
    cells = 0
    for site in bits.members(sites):
        cells |= bits.only(wide(state.sites[site]))
    return cells


@rule
def hostile(state: State, setup: Setup) -> int:
    """The installations that the OPFOR controls (§19)."""
    return setup.installations & ~state.friendly


@rule
def installations_held(state: State, setup: Setup) -> int:
    """How many the Team controls (§19). The TAZ is not one that can be taken."""
    return bits.count(state.friendly & setup.installations)


@rule
def garrison(state: State, setup: Setup, cell: int) -> int:
    """The units that an OPFOR installation adds to a combat in its cell (§15)."""
    site = site_in(state, cell) & hostile(state, setup)
    return setup.sites[bits.lowest(site)].garrison if site else 0


@rule
def may_capture(state: State, setup: Setup) -> bool:
    """The Team must be in an OPFOR installation's cell (§19)."""
    return site_in(state, state.cell) & hostile(state, setup) != 0


@rule
def capture(state: State, table: Table) -> None:
    """§19."""
    site = site_in(state, state.cell)
    state.friendly |= site
    report(table, events.CAPTURED, bits.lowest(site))


@rule
def revert(state: State, table: Table, site: int) -> None:
    """A card gives an installation back to the OPFOR (§19)."""
    state.friendly = bits.without(state.friendly, site)
    report(table, events.REVERTED, site)


@rule
def in_taz(state: State) -> bool:
    """There the Team may skip a card, and may lift the TAZ (S5)."""
    return state.sites[TAZ] == state.cell


@rule
def may_build(state: State) -> bool:
    """There is one TAZ, and it goes in a cell without an installation (S5)."""
    return state.sites[TAZ] == NONE and not site_in(state, state.cell)


@rule
def build_taz(state: State, table: Table) -> None:
    """It counts as a friendly installation (S5, ruling 17)."""
    state.sites[TAZ] = state.cell
    state.friendly |= bits.only(TAZ)
    report(table, events.PLACED, TAZ, state.cell)


@rule
def lift_taz(state: State, table: Table) -> None:
    """It may then be built elsewhere (S5)."""
    state.sites[TAZ] = NONE
    state.friendly = bits.without(state.friendly, TAZ)
    report(table, events.LIFTED)
