"""The map, counters, charts and cards, as a pack file gives them."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...core.models import Model, Name, require_distinct
from ...core.names import find_name
from ...core.spec import Component, Pack
from .vocabulary import MAX_AMOUNT, Effect, Effects, Symbol, flattened

# The action table and the observation have room for this much.
MAX_CELLS = 48
MAX_UNITS = 20
MAX_OPFOR = 6  # kinds of counter
MAX_INSTALLATIONS = 8
MAX_MISSIONS = 4
MAX_OPS = 14
MAX_EFFECTS = 400
MAX_NET = 12
MAX_TEAM_POINTS = 99

COSTS = {"gear": 1, "cadre": 2, "vehicle": 3}  # §7
PLACEMENTS = tuple(10 * tens + ones for tens in range(1, 7) for ones in range(1, 7))
_GROUPS = (*COSTS, "special")

Rating = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Symbols = Annotated[tuple[Symbol, ...], Field(max_length=4)]  # a repeated symbol counts again


class Terrain(Component):
    name: Name
    stop: bool = False


class Cell(Model):
    """Odd rows lie half a cell to the right."""

    number: int = Field(ge=1, le=999)
    row: int = Field(ge=0, le=15)
    column: int = Field(ge=0, le=15)
    terrain: Name

    def touches(self, other: "Cell") -> bool:
        across = abs(2 * (self.column - other.column) + self.row % 2 - other.row % 2)
        return (abs(self.row - other.row), across) in ((0, 2), (1, 1))


class Map(Component):
    cells: tuple[Cell, ...] = Field(max_length=MAX_CELLS)

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        require_distinct("cell", (str(cell.number) for cell in self.cells))
        require_distinct("place", (f"row {cell.row}, column {cell.column}" for cell in self.cells))
        if missing := sorted(set(PLACEMENTS) - {cell.number for cell in self.cells}):
            raise ValueError(f"Random Placement needs cells 11 to 66; {missing[0]} is missing")
        reached = self.distances()[0]
        for i, cell in enumerate(self.cells):
            if i not in reached:
                raise ValueError(f"no path joins cell {cell.number} to {self.cells[0].number}")
        return self

    def distances(self) -> list[dict[int, int]]:
        """For each cell, the steps to every cell that a path joins it to."""
        neighbours = [[i for i, b in enumerate(self.cells) if a.touches(b)] for a in self.cells]
        table = [{start: 0} for start in range(len(self.cells))]
        for steps in table:
            queue = list(steps)
            for here in queue:
                new = [there for there in neighbours[here] if there not in steps]
                steps.update(dict.fromkeys(new, steps[here] + 1))
                queue += new
        return table


class TroopSide(Model):
    combat: Rating
    move: Rating
    air: bool = False
    symbols: Symbols = ()


class Troop(Component):
    """A cadre or a vehicle."""

    name: Name
    kind: Literal["cadre", "vehicle"]
    special: bool = False
    effective: TroopSide
    crashed: TroopSide


class GearSide(Model):
    name: Name
    combat: Rating = 0
    symbols: Symbols = ()
    one_shot: bool = False


class Gear(Component):
    front: GearSide
    back: GearSide


class OpforCounter(Component):
    name: Name
    count: int = Field(ge=1, le=20)
    combat: Rating
    crashed_combat: Rating
    edge: Rating


class Installation(Component):
    name: Name
    garrison: Rating = 0  # extra OPFOR units, while they hold it
    symbols: Symbols = ()
    recruits: tuple[Name, ...] = ()  # kinds or names of units
    hop: bool = False


class SpecialAction(Component):
    positive: Effects = Field(min_length=1)
    each_positive: bool = False
    burnout: Effects = ()


class SpecialActions(Model):
    net_run: SpecialAction
    recruit: SpecialAction
    repair: SpecialAction
    enhanced_move: SpecialAction
    build: SpecialAction


SPECIAL_ACTIONS = tuple(SpecialActions.model_fields)


class MissionCard(Component):
    name: Name
    final: bool = False
    opfor: Rating  # the number after "NET +"
    symbols: Symbols = Field(min_length=1)
    positives: int = Field(ge=1, le=MAX_AMOUNT)
    enhancer: Symbols = ()


class OpsCard(Component):
    name: Name
    starts_in_reserve: bool = False
    effects: Effects


class Scenario(Component):
    team_points: int = Field(ge=COSTS["cadre"], le=MAX_TEAM_POINTS)
    net_top: int = Field(ge=2, le=MAX_NET)


class PhobosPack(Pack):
    scenario: Scenario
    terrain: tuple[Terrain, ...] = Field(min_length=1, max_length=MAX_CELLS)
    map: Map
    troops: tuple[Troop, ...]
    gear: tuple[Gear, ...] = ()
    opfor: tuple[OpforCounter, ...] = Field(min_length=1, max_length=MAX_OPFOR)
    installations: tuple[Installation, ...] = Field(max_length=MAX_INSTALLATIONS)
    taz: Installation
    special_actions: SpecialActions
    missions: tuple[MissionCard, ...] = Field(min_length=2, max_length=MAX_MISSIONS)
    ops: tuple[OpsCard, ...] = Field(min_length=1, max_length=MAX_OPS)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if (units := len(self.troops) + len(self.gear)) > MAX_UNITS:
            raise ValueError(f"troops and gear are {units} counters; at most {MAX_UNITS} fit")
        require_distinct("terrain", (terrain.name for terrain in self.terrain))
        require_distinct("OPFOR counter", (counter.name for counter in self.opfor))
        require_distinct("installation", (site.name for site in self.sites()))
        require_distinct("card", [c.name for c in self.missions] + [c.name for c in self.ops])
        if not self.units_named(["cadre"], joining=True):
            raise ValueError("troops needs a cadre that is not special")
        if (finals := sum(card.final for card in self.missions)) != 1:
            raise ValueError(f"exactly one mission is final, not {finals}")
        if len(effects := self.every_effect()) > MAX_EFFECTS:
            raise ValueError(f"the pack has {len(effects)} effects; at most {MAX_EFFECTS} fit")
        # Each look-up refuses a name that the pack does not have.
        for cell in self.map.cells:
            self.terrain_of(cell)
        for names in [site.recruits for site in self.sites()] + [e.units for e in effects]:
            self.units_named(names)
        return self

    def sites(self) -> tuple[Installation, ...]:
        return (self.taz, *self.installations)

    def terrain_of(self, cell: Cell) -> Terrain:
        names = [terrain.name for terrain in self.terrain]
        return self.terrain[find_name("terrain", cell.terrain, names, partial=False)]

    def sides(self) -> dict[str, tuple[int, int]]:
        """For each name, its unit's number and its side. Troops come before gear."""
        named = [(troop.name, (unit, 0)) for unit, troop in enumerate(self.troops)]
        for unit, gear in enumerate(self.gear, len(self.troops)):
            named += [(gear.front.name, (unit, 0)), (gear.back.name, (unit, 1))]
        require_distinct("unit", (*_GROUPS, *(name for name, _ in named)))
        return dict(named)

    def units_named(self, names: Iterable[str], *, joining: bool = False) -> set[int]:
        """By name or by kind. A kind leaves out its special units if they would be `joining`."""
        kinds = [troop.kind for troop in self.troops] + ["gear"] * len(self.gear)
        special = {unit for unit, troop in enumerate(self.troops) if troop.special}
        barred = special if joining else set()
        groups = {kind: {u for u, k in enumerate(kinds) if k == kind} - barred for kind in COSTS}
        groups |= {"special": special} | {name: {unit} for name, (unit, _) in self.sides().items()}
        known = list(groups)
        meant = (known[find_name("unit", name, known, partial=False)] for name in names)
        return {unit for name in meant for unit in groups[name]}

    def table(self) -> list[SpecialAction]:
        return [getattr(self.special_actions, name) for name in SPECIAL_ACTIONS]

    def every_effect(self) -> list[Effect]:
        lists = [card.effects for card in self.ops]
        lists += [row.positive + row.burnout for row in self.table()]
        return [effect for effects in lists for effect in flattened(effects)]
