"""Profiles, equipment and scenarios, as a pack file gives them."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from ...core.models import Name, Threshold, require_distinct
from ...core.names import find_name
from ...core.spec import Component, Pack
from . import catalog
from .state import MAX_CONTACTS, SIDE_SLOTS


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
MotivationName = Annotated[str, _one_of("motivation", catalog.MOTIVATIONS)]
Surrender = Annotated[str, _one_of("surrenders", catalog.SURRENDERS)]
Supply = Annotated[str, _one_of("supply", catalog.SUPPLY_STATES)]

Points = Annotated[int, Field(ge=0, le=1200)]
Inches = Annotated[int, Field(ge=0, le=60)]
Small = Annotated[int, Field(ge=0, le=3)]
Modifier = Annotated[int, Field(ge=-3, le=3)]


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
    fw: int = Field(ge=1, le=3)
    mw: int = Field(0, ge=0, le=2)
    modifier: Modifier = 0
    weapons: tuple[Name, ...] = Field((), max_length=2)  # none for a noncombatant
    specializations: tuple[Spec, ...] = ()
    items: tuple[ItemName, ...] = ()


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


class Scenario(Component):
    name: ScenarioName
    rounds: int = Field(ge=1, le=30)
    alert: int = Field(0, ge=0, le=catalog.BLOWN)
    marks: int = Field(0, ge=0, le=SIDE_SLOTS)
    guards: tuple[Guard, ...]
    patrols: tuple[Guard, ...] = ()
    extra_guards: tuple[Guard, ...] = ()  # against 1,000 points or more
    contacts: int = Field(0, ge=0, le=MAX_CONTACTS)
    events: tuple[Happening, ...] = Field(min_length=6, max_length=6)

    @model_validator(mode="after")
    def _fits_a_side(self) -> Self:
        force = len(self.guards + self.patrols + self.extra_guards)
        if force >= SIDE_SLOTS:
            raise ValueError(f"{self.name} has {force} NPCs; the limit is {SIDE_SLOTS - 1}")
        return self


class Job(Component):
    scenarios: tuple[ScenarioName, ...] = Field(min_length=1)
    supply: Supply


class Preset(Component):
    name: Name
    operators: tuple[str, ...] = Field(min_length=1)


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


class Reinforcements(Component):
    staged: Guard
    hot: Guard
    blown: Guard


class TacticsPack(Pack):
    classes: tuple[OperatorClass, ...]
    npcs: tuple[Npc, ...]
    weapons: tuple[Weapon, ...] = Field(min_length=1, max_length=catalog.MAX_WEAPONS)
    armor: tuple[Armor, ...] = Field(min_length=4, max_length=catalog.ARMOR_LEVELS)  # by AR
    items: tuple[Item, ...]
    motivations: tuple[Motivation, ...]
    scenarios: tuple[Scenario, ...]
    jobs: tuple[Job, ...] = Field(min_length=catalog.JOBS, max_length=catalog.JOBS)
    presets: tuple[Preset, ...] = ()
    reinforcements: Reinforcements
    house_rules: HouseRules

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        _one_of_each("classes", self.classes, catalog.CLASSES)
        _one_of_each("npcs", self.npcs, catalog.TIERS + catalog.MACHINES)
        _one_of_each("items", self.items, catalog.ITEMS)
        _one_of_each("motivations", self.motivations, catalog.MOTIVATIONS)
        _one_of_each("scenarios", self.scenarios, catalog.SCENARIOS)
        equipment = [*(weapon.name for weapon in self.weapons), *(a.name for a in self.armor)]
        require_distinct("name", [*equipment, *catalog.ITEMS, *catalog.SPECIALIZATIONS])
        require_distinct("preset", (preset.name for preset in self.presets))
        if not any(weapon.sidearm for weapon in self.weapons):
            raise ValueError("no weapon has sidearm = true, and every operator needs one")
        for name in [c.usual_weapon for c in self.classes] + [
            w for n in self.npcs for w in n.weapons
        ]:
            self.weapon_number(name)
        return self

    def weapon_number(self, name: str) -> int:
        return find_name("weapon", name, [weapon.name for weapon in self.weapons], partial=False)


def _one_of_each(what: str, entries: Sequence[Any], names: Sequence[str]) -> None:
    require_distinct(f"{what}:", (entry.name for entry in entries))
    if missing := [name for name in names if all(entry.name != name for entry in entries)]:
        raise ValueError(f"{what} has no entry for: {', '.join(missing)}")
