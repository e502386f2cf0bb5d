"""Profiles, equipment and scenarios, as a pack file gives them."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from ot_envs.config.documents import Place
from ot_envs.config.models import Model, Name, Problem, Threshold, names_in, refusals, repeats
from ot_envs.config.names import find_name
from ot_envs.core.spec import Component, Pack
from ot_envs.errors import InputError

from ..rules.state import MAX_CONTACTS, MAX_OPERATORS, SIDE_SLOTS
from ..rules.terrain.board import MAX_POSTS
from ..rules.terrain.maps import COMPOUND, POST_MARGIN, SPARE_BLOCKS
from . import catalog


def _one_of(what: str, names: Sequence[str]) -> AfterValidator:
    return AfterValidator(lambda typed: names[find_name(what, typed, names, partial=False)])


ClassName = Annotated[str, _one_of("class", catalog.CLASSES)]
NpcName = Annotated[str, _one_of("NPC", catalog.TIERS + catalog.MACHINES)]
Guard = Annotated[str, _one_of("guard", catalog.TIERS[:-1] + catalog.MACHINES)]  # not the HVT
Spec = Annotated[str, _one_of("specialization", catalog.SPECIALIZATIONS)]
ItemName = Annotated[str, _one_of("item", catalog.ITEMS)]
Band = Annotated[str, _one_of("band", catalog.BANDS)]
Property = Annotated[str, _one_of("property", catalog.PROPERTIES)]
ScenarioName = Annotated[str, _one_of("scenario", catalog.SCENARIOS)]
Happening = Annotated[str, _one_of("event", catalog.HAPPENINGS)]
Drill = Annotated[str, _one_of("drill", catalog.DRILLS)]
MotivationName = Annotated[str, _one_of("motivation", catalog.MOTIVATIONS)]
Surrender = Annotated[str, _one_of("surrenders", catalog.SURRENDERS)]
Supply = Annotated[str, _one_of("supply", catalog.SUPPLY_STATES)]

MAX_ROUNDS = 30

Points = Annotated[int, Field(ge=0, le=1200)]
Inches = Annotated[int, Field(ge=0, le=60)]
Small = Annotated[int, Field(ge=0, le=3)]
Modifier = Annotated[int, Field(ge=-3, le=3)]
Rounds = Annotated[int, Field(ge=1, le=MAX_ROUNDS)]
Marks = Annotated[int, Field(ge=0, le=SIDE_SLOTS)]
Offset = Annotated[int, Field(ge=-POST_MARGIN, le=COMPOUND - 1 + POST_MARGIN)]
Post = Annotated[tuple[Offset, ...], Field(min_length=2, max_length=2)]


class Profile(Component):
    name: str
    ratings: tuple[Threshold, ...] = Field(min_length=5, max_length=5)
    mobi: int = Field(ge=0, le=8)
    ar: Small
    cost: Points


class OperatorClass(Profile):
    name: ClassName
    usual_weapon: Name  # for a squad list that names none


class Npc(Profile):
    name: NpcName
    # Some 80 can fall in a mission, and the observation holds their sum in 16 bits.
    cost: int = Field(ge=0, le=300)
    fw: int = Field(ge=1, le=3)
    mw: int = Field(0, ge=0, le=2)
    modifier: Modifier = 0
    weapons: tuple[Name, ...] = Field((), max_length=2)  # none for a noncombatant
    specializations: tuple[Spec, ...] = ()
    items: tuple[ItemName, ...] = ()
    drills: tuple[Drill, ...] = ()


class Weapon(Component):
    name: Name
    bands: tuple[Band, ...] = Field(min_length=1)
    cost: Points
    properties: tuple[Property, ...] = ()
    sidearm: bool = False


class Armor(Component):
    name: Name
    cost: Points
    mobi: int = Field(0, ge=-3, le=0)


class Item(Component):
    name: ItemName
    cost: Points = 0
    slots: int = Field(1, ge=0, le=catalog.GEAR_SLOTS)
    only: ClassName | None = None


class Motivation(Component):
    name: MotivationName
    guts: Modifier = 0
    fearless: bool = False
    surrenders: Surrender = "never"


class Terms(Model):
    """What replaces a scenario's own values when a seat plays the defence."""

    rounds: Rounds | None = None
    lockdown: Rounds | None = None
    marks: Marks | None = None
    clearance: Inches | None = None
    sustained: bool | None = None
    locked: bool | None = None
    centred: bool | None = None


class Scenario(Component):
    name: ScenarioName
    rounds: Rounds
    alert: int = Field(0, ge=0, le=catalog.BLOWN)
    marks: Marks = 0
    guards: tuple[Guard, ...]
    patrols: tuple[Guard, ...] = ()
    extra_guards: tuple[Guard, ...] = ()  # against 1,000 points or more
    contacts: int = Field(0, ge=0, le=MAX_CONTACTS)
    events: tuple[Happening, ...] = Field(min_length=6, max_length=6)
    clearance: Inches = 0  # around the objective, within which an enemy stops all work on it
    sustained: bool = False  # carrying, escorting and setting charges are Sustaining
    radios: bool = False  # every guard can raise the alarm
    lockdown: Rounds = MAX_ROUNDS  # the rounds that are left after the alarm, at most
    locked: bool = False  # the compound has no gateways
    centred: bool = False  # the compound is midway between the edges, as a firefight's always is
    posts: tuple[Post, ...] = Field((), max_length=MAX_POSTS)
    skirmish: Terms = Terms()
    gm: Terms = Terms()

    def conflicts(self) -> Iterator[Problem]:
        force = len(self.guards + self.patrols + self.extra_guards)
        if force >= SIDE_SLOTS:
            yield Problem((), f"{self.name} has {force} NPCs; the limit is {SIDE_SLOTS - 1}")


class Job(Component):
    scenarios: tuple[ScenarioName, ...] = Field(min_length=1)
    supply: Supply
    # What failing it does to the last job.
    added_guards: tuple[Guard, ...] = Field((), max_length=SIDE_SLOTS)
    lost_rounds: int = Field(0, ge=0, le=MAX_ROUNDS)


class Preset(Component):
    name: Name
    operators: tuple[str, ...] = Field(min_length=1, max_length=MAX_OPERATORS)


class HouseRules(Component):
    """Numbers for what the rulebook names without a figure."""

    objective_radius: int = Field(ge=1, le=12)
    extraction_radius: int = Field(ge=1, le=12)
    notice_range: Inches
    read_range: Inches
    rally_range: Inches
    rally_bonus: Small
    call_bonus: Small
    command_bonus: Small
    specialist_gear_bonus: Small
    untrained_demolition: Small
    gene_forged_mobi: Small
    pursuit_alert: int = Field(ge=0, le=catalog.BLOWN + 1)
    transport_rounds: Small
    black_budget: Points
    scarcity_markup: int = Field(ge=0, le=500)
    xp_for_survival: Small
    xp_for_success: Small
    xp_for_distinction: Small
    xp_cost: int = Field(ge=1, le=30)
    hold_range: Inches = 0
    extra_light_cover: int = Field(0, ge=0, le=SPARE_BLOCKS)
    hvt_is_tracked: bool = False
    zone_stays_held: bool = False


class Reinforcements(Component):
    staged: Guard
    hot: Guard
    blown: Guard
    # The Threat Phases in which they arrive. Left out, there is no limit.
    reserve: int | None = Field(None, ge=0, le=MAX_ROUNDS)


class Order(NamedTuple):
    """An operator of a squad list, in numbers."""

    kind: int
    specialization: int  # of its class's four
    weapons: list[int]
    armor: list[int]
    items: list[int]


_ONE_OF_EACH = {
    "classes": catalog.CLASSES,
    "npcs": catalog.TIERS + catalog.MACHINES,
    "items": catalog.ITEMS,
    "motivations": catalog.MOTIVATIONS,
    "scenarios": catalog.SCENARIOS,
}


class TacticsPack(Pack):
    classes: tuple[OperatorClass, ...]
    npcs: tuple[Npc, ...]
    weapons: tuple[Weapon, ...] = Field(min_length=1, max_length=catalog.MAX_WEAPONS)
    armor: tuple[Armor, ...] = Field(min_length=4, max_length=catalog.ARMOR_LEVELS)  # by AR
    items: tuple[Item, ...]
    motivations: tuple[Motivation, ...]
    scenarios: tuple[Scenario, ...]
    jobs: tuple[Job, ...] = Field(min_length=catalog.JOBS, max_length=catalog.JOBS)
    presets: tuple[Preset, ...] = Field((), max_length=100)
    reinforcements: Reinforcements
    house_rules: HouseRules

    def conflicts(self) -> Iterator[Problem]:
        for key, needed in _ONE_OF_EACH.items():
            names = names_in(self, key)
            yield from repeats("name", names)
            if missing := [name for name in needed if name not in names.values()]:
                yield Problem((key,), f"there is no entry for: {', '.join(missing)}")
        if not any(weapon.sidearm for weapon in self.weapons):
            yield Problem(("weapons",), "none has sidearm = true, and every operator needs one")
        if self.jobs[-1].added_guards or self.jobs[-1].lost_rounds:
            yield Problem(("jobs", catalog.JOBS - 1), "failing the last job changes no later one")
        yield from repeats("preset", names_in(self, "presets"))
        taken: dict[Place, str] = {(n,): n for n in catalog.ITEMS + catalog.SPECIALIZATIONS}
        repeated = list(repeats("name", taken | names_in(self, "weapons", "armor")))
        yield from repeated or self._unknown_names()

    def _unknown_names(self) -> Iterator[Problem]:
        for i, kind in enumerate(self.classes):
            yield from refusals(
                ("classes", i, "usual_weapon"), self.weapon_number, kind.usual_weapon
            )
        for i, npc in enumerate(self.npcs):
            for place, name in names_in(npc, "weapons").items():
                yield from refusals(("npcs", i, *place), self.weapon_number, name)
        for i, preset in enumerate(self.presets):
            for place, entry in names_in(preset, "operators").items():
                yield from refusals(("presets", i, *place), self.order, entry)

    def weapon_number(self, name: str) -> int:
        return find_name("weapon", name, [weapon.name for weapon in self.weapons], partial=False)

    def order(self, entry: str) -> Order:
        """Read a class and then anything else by name, joined by "+"."""
        name, *extras = entry.split("+")
        kind = find_name("class", name.strip(), catalog.CLASSES)
        first = kind * catalog.SPECS_PER_CLASS
        shelves = (
            catalog.SPECIALIZATIONS[first : first + catalog.SPECS_PER_CLASS],
            [weapon.name for weapon in self.weapons],
            [armor.name for armor in self.armor],
            catalog.ITEMS,
        )
        names = [name for shelf in shelves for name in shelf]
        wanted = [names[find_name("equipment", extra.strip(), names)] for extra in extras]
        specs, weapons, armor, items = ([s.index(n) for n in wanted if n in s] for s in shelves)
        if len(specs) > 1:
            raise InputError(f"squad {entry!r} has {len(specs)} specializations; choose one")
        return Order(kind, specs[0] if specs else 0, weapons, armor, items)
