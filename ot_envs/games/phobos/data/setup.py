"""The components and options as one read-only record."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from ot_envs.config.names import find_name
from ot_envs.core import bits
from ot_envs.core.records import Array, Grid, Int8, Record
from ot_envs.core.spec import GameSetup
from ot_envs.errors import InputError

from . import vocabulary
from .face_values import FAR, FaceValues, copy_face_values
from .options import PhobosOptions
from .pack import (
    COSTS,
    MAX_CELLS,
    MAX_EFFECTS,
    MAX_MISSIONS,
    MAX_OPFOR,
    MAX_OPS,
    MAX_SITES,
    MAX_STACKS,
    MAX_UNITS,
    PLACEMENTS,
    SPECIAL_ACTIONS,
    PhobosPack,
)
from .sides import BACK, back_of, front_of
from .values import packed
from .vocabulary import SYMBOLS, VERBS, Effect, Effects

NET_RUN, RECRUIT, REPAIR, ENHANCED_MOVE, BUILD = range(len(SPECIAL_ACTIONS))
_SYMBOLS_ROLLED = (["cyber"], ["leader"], ["nano"], ["pilot"], ["cyber", "nano"])  # §16

TAZ = 0  # the first site; the installations follow it

END = 0  # the step that follows a list of effects
_MAX_STEPS = 1 + MAX_EFFECTS + 3 * MAX_MISSIONS


class Side(Record):
    values: int
    symbols: int  # how many
    move: int
    air: bool


class Opfor(Record):
    count: int
    edge: int


class Site(Record):
    garrison: int
    values: int
    recruits: int


class Nearness(Record):
    cells: Annotated[Array[Int8], MAX_CELLS]  # FAR less the distance to each


class Step(Record):
    """One effect, linked to the steps that follow it."""

    verb: int
    amount: int
    stakes: int
    units: int
    symbols: int
    then: int
    otherwise: int
    next_option: int  # if this step starts an option of a choice


class Action(Record):
    symbols: int
    positive: int  # steps
    burnout: int
    each_positive: bool


class Mission(Record):
    opfor: int
    symbols: int
    positives: int  # 0 if it has no Mission Resolution
    captures: int
    enhancer: int
    resolution: int  # a step


class Setup(GameSetup):
    cells: int
    stops: int
    neighbours: Annotated[Array[int], MAX_CELLS]
    distances: Annotated[Grid[Int8], MAX_CELLS, MAX_CELLS]
    nearness: Annotated[Array[Nearness], MAX_CELLS]  # for the observation
    placements: Annotated[Grid[int], 6, 6]  # the cell that two dice name
    sites: Annotated[Array[Site], MAX_SITES]
    installations: int
    spaceports: int

    unit_sides: Annotated[Array[Side], 2 * MAX_UNITS]
    costs: Annotated[Array[int], MAX_UNITS]
    cadres: int
    vehicles: int
    gear: int
    special: int
    one_shot_fronts: int
    one_shot_backs: int
    opfor: Annotated[Array[Opfor], MAX_OPFOR]
    opfor_combat: Annotated[Array[int], MAX_STACKS]
    opfor_counters: int

    steps: Annotated[Array[Step], _MAX_STEPS]
    actions: Annotated[Array[Action], len(SPECIAL_ACTIONS)]
    cards: Annotated[Array[int], MAX_OPS]  # each one's first step
    every_card: int
    reserved: int
    missions: Annotated[Array[Mission], MAX_MISSIONS]
    first_missions: int  # those that the first mission is drawn from
    final_mission: int
    face_values: FaceValues  # for the observation

    net_top: int
    team_points: int
    ops_cards: int
    team: int  # the units that the options name
    team_flipped: int
    campaign: bool
    must_cancel: bool
    may_cancel: bool
    campaign_failures: int
    max_operations: int


def prepare(setup: Setup, pack: PhobosPack, options: PhobosOptions) -> None:
    setup.net_top = pack.scenario.net_top
    setup.team_points = options.team_points or pack.scenario.team_points
    setup.campaign = options.campaign
    setup.must_cancel = options.burnout_cancelling == "required"
    setup.may_cancel = options.burnout_cancelling == "optional"
    setup.campaign_failures = options.campaign_failures if options.campaign else 1
    setup.max_operations = options.max_operations
    _copy_map(setup, pack)
    _copy_counters(setup, pack)
    _copy_cards(setup, pack)
    copy_face_values(setup.face_values, pack)
    setup.actions[NET_RUN].each_positive |= options.every_positive_counts

    setup.ops_cards = options.ops_cards
    if options.ops_cards > (dealt := bits.count(setup.every_card & ~setup.reserved)):
        raise InputError(f"ops_cards is {options.ops_cards}, but the pack can deal at most {dealt}")
    if options.mission is not None:
        names = [card.name for card in pack.missions]
        setup.first_missions = bits.only(find_name("mission", options.mission, names))
    if options.team is not None:
        _prepare_team(setup, pack, options.team)


def _copy_map(setup: Setup, pack: PhobosPack) -> None:
    cells = pack.map.cells
    setup.cells = bits.first(len(cells))
    setup.stops = _set_where(pack.terrain_of(cell).stop for cell in cells)
    for here, (cell, steps) in enumerate(zip(cells, pack.map.distances(), strict=True)):
        setup.neighbours[here] = bits.of(there for there in steps if steps[there] == 1)
        for there, distance in steps.items():
            setup.distances[here, there] = distance
            setup.nearness[here].cells[there] = max(FAR - distance, 0)
        if cell.number in PLACEMENTS:
            tens, ones = divmod(cell.number, 10)
            setup.placements[tens - 1, ones - 1] = here
    setup.installations = bits.without(bits.first(len(pack.sites())), TAZ)
    setup.spaceports = _set_where(site.hop for site in pack.sites())
    for site, printed in zip(setup.sites, pack.sites(), strict=False):
        site.garrison = printed.garrison
        site.values = packed(printed.symbols)
        site.recruits = bits.of(pack.units_named(printed.recruits, joining=True))


def _copy_counters(setup: Setup, pack: PhobosPack) -> None:
    for unit, troop in enumerate(pack.troops):
        setup.costs[unit] = COSTS[troop.kind]
        for number, printed in enumerate((troop.effective, troop.crashed), front_of(unit)):
            side = setup.unit_sides[number]
            side.values = packed(printed.symbols, printed.combat)
            side.symbols = len(printed.symbols)
            side.move, side.air = printed.move, printed.air
    for unit, gear in enumerate(pack.gear, len(pack.troops)):
        setup.costs[unit] = COSTS["gear"]
        for number, item in enumerate((gear.front, gear.back), front_of(unit)):
            setup.unit_sides[number].values = packed(item.symbols, item.combat)
            setup.unit_sides[number].symbols = len(item.symbols)
    all_gear = dict(enumerate(pack.gear, len(pack.troops)))
    setup.gear = bits.of(all_gear)
    setup.one_shot_fronts = bits.of(unit for unit in all_gear if all_gear[unit].front.one_shot)
    setup.one_shot_backs = bits.of(unit for unit in all_gear if all_gear[unit].back.one_shot)
    setup.cadres = _set_where(troop.kind == "cadre" for troop in pack.troops)
    setup.vehicles = _set_where(troop.kind == "vehicle" for troop in pack.troops)
    setup.special = _set_where(troop.special for troop in pack.troops)
    for kind, counter in enumerate(pack.opfor):
        setup.opfor[kind].count, setup.opfor[kind].edge = counter.count, counter.edge
        setup.opfor_combat[front_of(kind)] = counter.combat
        setup.opfor_combat[back_of(kind)] = counter.crashed_combat
    setup.opfor_counters = sum(counter.count for counter in pack.opfor)


def _copy_cards(setup: Setup, pack: PhobosPack) -> None:
    linker = _Linker(setup, pack)
    rows = pack.special_action_rows()
    for action, row, symbols in zip(setup.actions, rows, _SYMBOLS_ROLLED, strict=True):
        action.symbols, action.each_positive = _symbol_set(symbols), row.each_positive
        action.positive, action.burnout = linker.link(row.positive), linker.link(row.burnout)
    for card, ops in enumerate(pack.ops):
        setup.cards[card] = linker.link(ops.effects)
    setup.every_card = bits.first(len(pack.ops))
    setup.reserved = _set_where(card.starts_in_reserve for card in pack.ops)
    for mission, printed in zip(setup.missions, pack.missions, strict=False):
        mission.opfor, mission.positives = printed.opfor or 0, printed.positives or 0
        mission.captures = printed.captures
        mission.symbols, mission.enhancer = _symbol_set(printed.symbols), packed(printed.enhancer)
        # §9: a combat, then the objective.
        success = linker.add(vocabulary.MEET_OBJECTIVE, 0, END)
        objective = linker.add(vocabulary.OBJECTIVE, mission.positives, success)
        setup.steps[objective].symbols = mission.symbols
        mission.resolution = linker.add(vocabulary.COMBAT, mission.opfor, objective)
    setup.final_mission = _set_where(card.final for card in pack.missions)
    setup.first_missions = bits.first(len(pack.missions)) & ~setup.final_mission


class _Linker:
    """Turns nested effects into steps that point at one another, so the rules need no stack."""

    def __init__(self, setup: Setup, pack: PhobosPack) -> None:
        self._setup, self._pack = setup, pack
        self._last = END

    def add(self, verb: int, amount: int, then: int) -> int:
        self._last += 1
        step = self._setup.steps[self._last]
        step.verb, step.amount, step.then = verb, amount, then
        return self._last

    def link(self, effects: Effects, after: int = END) -> int:
        """The first step of these effects, which go on to `after`."""
        for effect in reversed(effects):
            then, otherwise = (self.link(branch, after) for branch in effect.branches())
            later = END
            for option in reversed(effect.between):
                then = self.link(option, after)
                self._setup.steps[then].next_option, later = later, then
            amount = effect.extra if effect.do in ("combat", "swarm") else effect.amount
            after = self.add(VERBS.index(effect.do), amount, then)
            step = self._setup.steps[after]
            step.otherwise, step.stakes = otherwise, effect.stakes
            step.symbols, step.units = _symbol_set(effect.symbols), self._units(effect)
        return after

    def _units(self, effect: Effect) -> int:
        """The units that an effect names and, if it has symbols, that show one on their front."""
        pack = self._pack
        fronts = [t.effective.symbols for t in pack.troops] + [g.front.symbols for g in pack.gear]
        named = pack.units_named(
            effect.units or COSTS, joining=effect.do in ("reinforce", "recruit")
        )
        wanted = set(effect.symbols)
        return bits.of(unit for unit in named if not wanted or wanted & set(fronts[unit]))


def _prepare_team(setup: Setup, pack: PhobosPack, team: Sequence[str]) -> None:
    sides, cost = pack.sides(), 0
    names = [name for name, (unit, _) in sides.items() if not bits.has(setup.special, unit)]
    for typed in team:
        name = names[find_name("unit", typed, names)]
        unit, side = sides[name]
        if bits.has(setup.team, unit):
            raise InputError(f"the counter of {name} is in the team twice")
        setup.team |= bits.only(unit)
        if side == BACK:
            setup.team_flipped |= bits.only(unit)
        cost += setup.costs[unit]
    if not setup.team & setup.cadres:
        cadres = (name for name in names if bits.has(setup.cadres, sides[name][0]))
        raise InputError(f"team {list(team)} needs a cadre; choose from: {', '.join(cadres)}")
    if cost > setup.team_points:
        raise InputError(f"team {list(team)} costs {cost} TP; team_points is {setup.team_points}")


def _set_where(flags: Iterable[bool]) -> int:
    return bits.of(member for member, flag in enumerate(flags) if flag)


def _symbol_set(symbols: Iterable[str]) -> int:
    return _set_where(symbol in symbols for symbol in SYMBOLS)
