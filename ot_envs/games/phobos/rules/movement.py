"""Surface, vehicle and hop moves (§11)."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.table import Table

from ..data.setup import Setup
from ..data.vocabulary import MAX_AMOUNT
from . import events, sites
from .state import MOVE_PART, State
from .team import side_up


@rule
def speed(setup: Setup, team: int, flipped: int) -> int:
    """The movement value of the slowest vehicle or, with none, of the slowest cadre (§11)."""
    vehicles = team & setup.vehicles
    movers = vehicles if vehicles else team & setup.cadres
    slowest = MAX_AMOUNT if movers else 0
    for unit in bits.members(movers):
        slowest = min(slowest, side_up(setup, unit, flipped).move)
    return slowest


@rule
def ignores_terrain(state: State, setup: Setup) -> bool:
    """A vehicle does (§11), and so do cadres if they all move by air (S4, ruling 11)."""
    if state.team & setup.vehicles:
        return True
    airborne = True
    for unit in bits.members(state.team & setup.cadres):
        airborne = airborne and side_up(setup, unit, state.flipped).air
    return airborne


@rule
def overland(state: State, setup: Setup) -> int:
    """The cells that a surface or vehicle move can end in, the Team's own included (§11)."""
    stops = sites.cells_of(state, sites.hostile(state, setup))
    if not ignores_terrain(state, setup):
        stops |= setup.stops
    reached = frontier = bits.only(state.cell)
    for _ in range(speed(setup, state.team, state.flipped)):
        entered = 0
        for cell in bits.members(frontier):
            entered |= setup.neighbours[cell]
        frontier = entered & ~reached & ~stops
        reached |= entered
    return reached


@rule
def hops(state: State, setup: Setup) -> int:
    """From a friendly Spaceport to anywhere, or back (§11). No extra move is a hop (ruling 11)."""
    if state.part != MOVE_PART:
        return 0
    spaceports = sites.cells_of(state, state.friendly & setup.spaceports)
    return setup.cells if bits.has(spaceports, state.cell) else spaceports


@rule
def destinations(state: State, setup: Setup) -> int:
    """§11."""
    return overland(state, setup) | hops(state, setup)


@rule
def needs_hop(state: State, setup: Setup, cell: int) -> bool:
    """A hop rules out an Enhanced Move (ruling 11), so a move is one only if it has to be."""
    return bits.has(hops(state, setup), cell) and not bits.has(overland(state, setup), cell)


@rule
def move(state: State, setup: Setup, table: Table, cell: int) -> None:
    """The whole Team moves together (§10, §11)."""
    if needs_hop(state, setup, cell):
        state.hopped = True
        report(table, events.HOPPED, cell)
    elif cell != state.cell:
        report(table, events.MOVED, cell)
    state.cell = cell


@rule
def scatter(state: State, setup: Setup, table: Table, distance: int) -> None:
    """A card throws the Team to a random cell that far away, or as far as there is (ruling 20)."""
    distance = min(distance, _farthest(setup, state.cell))
    distant = 0
    for cell in bits.members(setup.cells):
        if setup.distances[state.cell, cell] >= distance:
            distant |= bits.only(cell)
    state.cell = draw(table, events.MAP_CELLS, distant)
    report(table, events.SCATTERED, state.cell)


@rule
def _farthest(setup: Setup, start: int) -> int:
    """The greatest distance from a cell (§3)."""
    farthest = 0
    for cell in bits.members(setup.cells):
        farthest = max(farthest, wide(setup.distances[start, cell]))
    return farthest
