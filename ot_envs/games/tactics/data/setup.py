"""The pack and the options as one read-only record."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.records import Array, Record
from ot_envs.core.spec import NONE, GameSetup

from ..rules.state import MAX_UNITS, SIDE_SLOTS, Unit
from ..rules.terrain.board import Board
from ..rules.terrain.maps import POSTS, Layout
from . import catalog
from .mapfile import GENERATED, lay_out
from .options import CAMPAIGN, FORMATS, GM, SKIRMISH, SoloOptions
from .pack import MAX_ROUNDS, HouseRules, Npc, TacticsPack

_CAMPAIGN_MINIMUM = 3  # operators (§26)
_LARGE_BUDGET = 1000


class Weapon(Record):
    bands: int  # a set
    farthest: int
    cost: int
    sidearm: bool
    silent: bool
    heavy: bool
    suppressive: bool
    rapid: bool
    scatter: bool


class Profile(Record):
    modifier: int  # to every roll
    fw: int  # an NPC's line
    mw: int
    may_take: int  # a set of items
    drills: int  # a set
    model: Unit  # as it enters play


class Goods(Record):
    cost: int
    slots: int
    mobi: int


class Motivation(Record):
    guts: int
    fearless: bool
    surrenders: int


class Scenario(Record):
    rounds: int
    alert: int
    marks: int
    contacts: int
    guards: int  # how many of the force keep to their posts; the others patrol
    strength: int
    force: Annotated[Array[int], SIDE_SLOTS]
    events: Annotated[Array[int], 6]
    clearance: int
    sustained: bool
    radios: bool
    lockdown: int
    layout: Layout


class Setback(Record):
    """What a failed job does to the last one."""

    lost_rounds: int
    strength: int
    force: Annotated[Array[int], SIDE_SLOTS]


class House(Record):
    objective_radius: int
    extraction_radius: int
    notice_range: int
    read_range: int
    rally_range: int
    rally_bonus: int
    call_bonus: int
    command_bonus: int
    specialist_gear_bonus: int
    untrained_demolition: int
    gene_forged_mobi: int
    pursuit_alert: int
    transport_rounds: int
    black_budget: int
    scarcity_markup: int
    xp_for_survival: int
    xp_for_success: int
    xp_for_distinction: int
    xp_cost: int
    hold_range: int
    extra_light_cover: int
    hvt_is_tracked: bool
    zone_stays_held: bool


class Setup(GameSetup):
    mode: int
    visibility: int
    own_ratings: bool  # fixed_checks=attribute
    pressure: int
    house: House

    budget: int
    minimum: int
    roles: int  # those that a squad must have, as a set
    per_class: int
    cheapest_sidearm: int
    cheapest: Annotated[Array[int], len(catalog.ROLES)]  # operator of each role, sidearm included

    weapon_count: int
    weapons: Annotated[Array[Weapon], catalog.MAX_WEAPONS]
    armor: Annotated[Array[Goods], catalog.ARMOR_LEVELS]
    items: Annotated[Array[Goods], catalog.ITEM_COUNT]
    profiles: Annotated[Array[Profile], len(catalog.KINDS)]
    motivations: Annotated[Array[Motivation], catalog.MOTIVATION_COUNT]
    scenarios: Annotated[Array[Scenario], len(catalog.SCENARIOS)]
    reinforcements: Annotated[Array[int], 3]  # for Elevated, Hot and Blown
    reserve: int  # the Threat Phases in which they arrive, at most

    # For each job; a single mission is job 0.
    scenario_sets: Annotated[Array[int], catalog.JOBS]
    supplies: Annotated[Array[int], catalog.JOBS]
    setbacks: Annotated[Array[Setback], catalog.JOBS]
    best_supply: int

    listed: int  # the operators that the options give, as a set
    squads: Annotated[Array[Unit], MAX_UNITS]
    drawn: bool
    board: Board


def copy_values(setup: Setup, pack: TacticsPack, options: SoloOptions) -> None:
    setup.mode = options.mode
    setup.visibility = catalog.VISIBILITIES.index(options.visibility)
    setup.own_ratings = options.fixed_checks == "attribute"
    setup.pressure = options.pressure
    for name in HouseRules.model_fields.keys() - {"stand_in"}:
        setattr(setup.house, name, getattr(pack.house_rules, name))
    _copy_equipment(setup, pack)
    _copy_profiles(setup, pack)
    _copy_format(setup, pack, options)
    _copy_scenarios(setup, pack, options)
    _copy_jobs(setup, pack, options)
    setup.drawn = options.map != GENERATED
    if setup.drawn:
        lay_out(setup.board, options.map.split())


def _set_of(names: Iterable[str], among: Sequence[str]) -> int:
    return bits.of(map(among.index, names))


def _copy_equipment(setup: Setup, pack: TacticsPack) -> None:
    setup.weapon_count = len(pack.weapons)
    for weapon, printed in zip(setup.weapons, pack.weapons, strict=False):
        weapon.bands = _set_of(printed.bands, catalog.BANDS)
        weapon.farthest = catalog.BAND_ENDS[int(weapon.bands).bit_length() - 1]
        weapon.cost, weapon.sidearm = printed.cost, printed.sidearm
        for name in printed.properties:
            setattr(weapon, name, True)
    for goods, armor in zip(setup.armor, pack.armor, strict=True):
        goods.cost, goods.mobi = armor.cost, armor.mobi
    for item in pack.items:
        number = catalog.ITEMS.index(item.name)
        setup.items[number].cost, setup.items[number].slots = item.cost, item.slots
        for kind, name in enumerate(catalog.CLASSES):
            setup.profiles[kind].may_take |= (item.only in (None, name)) << number


def _copy_profiles(setup: Setup, pack: TacticsPack) -> None:
    for printed in (*pack.classes, *pack.npcs):
        kind = catalog.KINDS.index(printed.name)
        profile = setup.profiles[kind]
        model = profile.model
        model.kind, model.mobi, model.ar, model.points = (
            kind,
            printed.mobi,
            printed.ar,
            printed.cost,
        )
        model.weapons[0] = model.weapons[1] = NONE
        model.evolution = model.attacker = model.drone = model.post = NONE
        for attribute, rating in enumerate(printed.ratings):
            model.ratings[attribute] = rating
        if isinstance(printed, Npc):
            profile.modifier, profile.fw, profile.mw = printed.modifier, printed.fw, printed.mw
            profile.drills = _set_of(printed.drills, catalog.DRILLS)
            model.specs = _set_of(printed.specializations, catalog.SPECIALIZATIONS)
            model.items = model.carried = _set_of(printed.items, catalog.ITEMS)
            for hand, name in enumerate(printed.weapons):
                model.weapons[hand] = pack.weapon_number(name)
    for given in pack.motivations:
        motivation = setup.motivations[catalog.MOTIVATIONS.index(given.name)]
        motivation.guts, motivation.fearless = given.guts, given.fearless
        motivation.surrenders = catalog.SURRENDERS.index(given.surrenders)


def _copy_format(setup: Setup, pack: TacticsPack, options: SoloOptions) -> None:
    limits = FORMATS[options.budget]
    setup.budget, setup.per_class = limits.points, limits.per_class
    setup.minimum = _CAMPAIGN_MINIMUM if options.mode == CAMPAIGN else limits.minimum
    setup.roles = _set_of(catalog.ROLES, catalog.ROLES) * limits.every_role
    setup.cheapest_sidearm = min(weapon.cost for weapon in pack.weapons if weapon.sidearm)
    for role in range(len(catalog.ROLES)):
        kinds = [kind for kind, its in enumerate(catalog.ROLE_OF) if its == role]
        cost = min(setup.profiles[kind].model.points for kind in kinds)
        setup.cheapest[role] = cost + setup.cheapest_sidearm


def _copy_scenarios(setup: Setup, pack: TacticsPack, options: SoloOptions) -> None:
    for given in pack.scenarios:
        if terms := {SKIRMISH: given.skirmish, GM: given.gm}.get(options.mode):
            given = given.model_copy(update=terms.model_dump(exclude_none=True))
        scenario = setup.scenarios[catalog.SCENARIOS.index(given.name)]
        scenario.rounds, scenario.alert = given.rounds, given.alert
        scenario.marks, scenario.contacts = given.marks, given.contacts
        scenario.clearance, scenario.sustained = given.clearance, given.sustained
        scenario.radios, scenario.lockdown = given.radios, given.lockdown
        layout, posts = scenario.layout, given.posts or POSTS
        layout.centred = given.centred or given.name == "firefight"
        layout.locked, layout.post_count = given.locked, len(posts)
        for i, (east, south) in enumerate(posts):
            layout.posts[i, 0], layout.posts[i, 1] = east, south
        guards = given.guards + given.extra_guards * bool(setup.budget >= _LARGE_BUDGET)
        scenario.guards, scenario.strength = len(guards), len(guards + given.patrols)
        for i, name in enumerate(guards + given.patrols):
            scenario.force[i] = catalog.KINDS.index(name)
        for i, name in enumerate(given.events):
            scenario.events[i] = catalog.HAPPENINGS.index(name)
    waves = pack.reinforcements
    for i, name in enumerate((waves.staged, waves.hot, waves.blown)):
        setup.reinforcements[i] = catalog.KINDS.index(name)
    setup.reserve = MAX_ROUNDS if waves.reserve is None else waves.reserve


def _copy_jobs(setup: Setup, pack: TacticsPack, options: SoloOptions) -> None:
    setup.best_supply = catalog.SUPPLY_STATES.index(options.supply)
    for i, job in enumerate(pack.jobs):
        names = job.scenarios if options.mode == CAMPAIGN else catalog.SCENARIOS
        chosen = names if options.scenario == "random" else [options.scenario]
        setup.scenario_sets[i] = _set_of(chosen, catalog.SCENARIOS)
        setup.supplies[i] = catalog.SUPPLY_STATES.index(job.supply) * (options.mode == CAMPAIGN)
        setback = setup.setbacks[i]
        setback.lost_rounds, setback.strength = job.lost_rounds, len(job.added_guards)
        for rank, name in enumerate(job.added_guards):
            setback.force[rank] = catalog.KINDS.index(name)
