"""The map, counters, charts and cards, as a pack file gives them."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from ot_envs.config.documents import Place
from ot_envs.config.models import Model, Name, Problem, names_in, refusals, repeats
from ot_envs.config.names import find_name
from ot_envs.core.spec import Component, Pack

from .vocabulary import MAX_AMOUNT, Effect, Effects, Symbol, flattened

# The action table and the observation have room for this much.
MAX_CELLS = 48
MAX_UNITS = 20
MAX_OPFOR = 6  # kinds of counter
MAX_STACKS = 2 * MAX_OPFOR  # each kind, effective and crashed
MAX_INSTALLATIONS = 8
MAX_SITES = 1 + MAX_INSTALLATIONS  # with the TAZ
MAX_MISSIONS = 4
MAX_OPS = 14
MAX_EFFECTS = 400
MAX_ROW_EFFECTS = 40  # each die may repeat them, and the log holds Team Points in 32 bits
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

    def conflicts(self) -> Iterator[Problem]:
        cells: dict[Place, Cell] = {("cells", i): cell for i, cell in enumerate(self.cells)}
        yield from repeats("cell", {place: str(cell.number) for place, cell in cells.items()})
        yield from repeats(
            "place", {p: f"row {c.row}, column {c.column}" for p, c in cells.items()}
        )
        if missing := sorted(set(PLACEMENTS) - {cell.number for cell in self.cells}):
            text = f"Random Placement needs cells 11 to 66; {missing[0]} is missing"
            yield Problem(("cells",), text)
            return
        reached, first = self.distances()[0], self.cells[0]
        for i, cell in enumerate(self.cells):
            if i not in reached:
                yield Problem(("cells", i), f"no path joins cell {cell.number} to {first.number}")

    def distances(self) -> list[dict[int, int]]:
        """For each cell, the steps to every cell that a path joins it to."""
        neighbours = [[i for i, b in enumerate(self.cells) if a.touches(b)] for a in self.cells]
        distances = [{start: 0} for start in range(len(self.cells))]
        for steps in distances:
            queue = list(steps)
            for here in queue:
                new = [there for there in neighbours[here] if there not in steps]
                steps.update(dict.fromkeys(new, steps[here] + 1))
                queue += new
        return distances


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
    positive: Effects = Field(min_length=1, max_length=MAX_ROW_EFFECTS)
    each_positive: bool = False
    burnout: Effects = Field((), max_length=MAX_ROW_EFFECTS)

    def conflicts(self) -> Iterator[Problem]:
        if (effects := len(flattened(self.positive + self.burnout))) > MAX_ROW_EFFECTS:
            yield Problem((), f"it has {effects} effects; at most {MAX_ROW_EFFECTS} fit")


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
    # Mission Resolution. A card with `captures` may do without it.
    opfor: Rating | None = None  # the number after "NET +"
    symbols: Symbols = ()
    positives: int | None = Field(None, ge=1, le=MAX_AMOUNT)
    enhancer: Symbols = ()
    captures: int = Field(0, ge=0, le=MAX_INSTALLATIONS)  # more installations to take

    def conflicts(self) -> Iterator[Problem]:
        keys = {"opfor": self.opfor, "symbols": self.symbols or None, "positives": self.positives}
        missing = [key for key, value in keys.items() if value is None]
        if missing and not (self.captures and len(missing) == len(keys)):
            text = "a mission needs opfor, symbols and positives, or captures, or all four"
            yield Problem((), f"{text}; {missing[0]} is missing")


class OpsCard(Component):
    name: Name
    starts_in_reserve: bool = False
    effects: Effects = Field(max_length=MAX_EFFECTS)


class Scenario(Component):
    team_points: int = Field(ge=COSTS["cadre"], le=MAX_TEAM_POINTS)
    net_top: int = Field(ge=2, le=MAX_NET)


class PhobosPack(Pack):
    scenario: Scenario
    terrain: tuple[Terrain, ...] = Field(min_length=1, max_length=MAX_CELLS)
    map: Map
    troops: tuple[Troop, ...] = Field(max_length=MAX_UNITS)
    gear: tuple[Gear, ...] = Field((), max_length=MAX_UNITS)
    opfor: tuple[OpforCounter, ...] = Field(min_length=1, max_length=MAX_OPFOR)
    installations: tuple[Installation, ...] = Field(max_length=MAX_INSTALLATIONS)
    taz: Installation
    special_actions: SpecialActions
    missions: tuple[MissionCard, ...] = Field(min_length=2, max_length=MAX_MISSIONS)
    ops: tuple[OpsCard, ...] = Field(min_length=1, max_length=MAX_OPS)

    def conflicts(self) -> Iterator[Problem]:
        if (units := len(self.troops) + len(self.gear)) > MAX_UNITS:
            text = f"troops and gear are {units} counters; at most {MAX_UNITS} fit"
            yield Problem(("gear",), text)
        if not any(troop.kind == "cadre" and not troop.special for troop in self.troops):
            yield Problem(("troops",), "there must be a cadre that is not special")
        if (finals := sum(card.final for card in self.missions)) != 1:
            yield Problem(("missions",), f"exactly one mission is final, not {finals}")
        for i, card in enumerate(self.missions):
            if card.captures > (installations := len(self.installations)):
                text = f"it takes {card.captures} installations, but the pack has {installations}"
                yield Problem(("missions", i, "captures"), text)
        if (effects := len(self._effects())) > MAX_EFFECTS:
            yield Problem(("ops",), f"the pack has {effects} effects; at most {MAX_EFFECTS} fit")
        else:
            yield from list(self._repeated_names()) or self._unknown_names()

    def _repeated_names(self) -> Iterator[Problem]:
        yield from repeats("terrain", names_in(self, "terrain"))
        yield from repeats("OPFOR counter", names_in(self, "opfor"))
        sites = {("taz",): self.taz.name, **names_in(self, "installations")}
        yield from repeats("installation", sites)
        yield from repeats("card", names_in(self, "missions", "ops"))
        units = {(group,): group for group in _GROUPS} | names_in(self, "troops")
        for i, gear in enumerate(self.gear):
            units |= {("gear", i, "front"): gear.front.name, ("gear", i, "back"): gear.back.name}
        yield from repeats("unit", units)

    def _unknown_names(self) -> Iterator[Problem]:
        for i, cell in enumerate(self.map.cells):
            yield from refusals(("map", "cells", i, "terrain"), self.terrain_of, cell)
        yield from refusals(("taz", "recruits"), self.units_named, self.taz.recruits)
        for i, site in enumerate(self.installations):
            yield from refusals(("installations", i, "recruits"), self.units_named, site.recruits)
        for place, effect in self._effects():
            yield from refusals(place, self.units_named, effect.units)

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

    def special_action_rows(self) -> list[SpecialAction]:
        return [getattr(self.special_actions, name) for name in SPECIAL_ACTIONS]

    def _effects(self) -> list[tuple[Place, Effect]]:
        """Each effect, with the place of its card or its special action."""
        lists: dict[Place, Effects] = {("ops", i): card.effects for i, card in enumerate(self.ops)}
        for name, row in zip(SPECIAL_ACTIONS, self.special_action_rows(), strict=True):
            lists["special_actions", name] = row.positive + row.burnout
        return [(place, e) for place, effects in lists.items() for e in flattened(effects)]
