"""What a user may set, and the seats of each mode."""

from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from ot_envs.core.spec import Options, Seat

from .catalog import Scenario, SupplyState, Visibility
from .mapfile import GENERATED, load_map

SOLO, CAMPAIGN, SKIRMISH, GM = range(4)
MODES = ("solo", "campaign", "skirmish", "gm")


class Format(NamedTuple):
    points: int
    minimum: int  # operators
    every_role: bool = False
    per_class: int = 6


FORMATS = {  # §6
    "solo": Format(400, 1),
    "skirmish": Format(400, 2),
    "standard": Format(1000, 3, every_role=True),
    "advanced": Format(1200, 3, per_class=3),
}

Budget = Literal["solo", "skirmish", "standard", "advanced"]
_BUDGET = "the format: 400 points (solo, skirmish), 1,000 (standard) or 1,200 (advanced)"


class SoloOptions(Options):
    mode: ClassVar[int] = SOLO

    scenario: Literal["random", Scenario] = Field(
        "random",
        description="the objective; in a campaign, that of all three jobs, which random leaves to "
        "the pack",
    )
    budget: Budget = Field("solo", description=_BUDGET)
    squad: tuple[str, ...] = Field(
        ("build",),
        min_length=1,
        description="build, a preset such as fireteam, or operators: 'commando + LMG + medkit'",
    )
    visibility: Visibility = Field("normal", description="the light on the table")
    supply: SupplyState = Field(
        "operational", description="the Supply State; in a campaign, the best that it can be"
    )
    fixed_checks: Literal["stated", "attribute"] = Field(
        "stated", description="whether 'TACT 4+' needs a 4, or the operator's own rating"
    )
    pressure: int = Field(
        0, ge=0, le=9, description="Pressure tokens for each operator; nothing else earns any"
    )
    map: Annotated[str, BeforeValidator(load_map)] = Field(
        GENERATED, description="generated, or a map: its file's path, or its text"
    )

    def seating(self) -> tuple[Seat, ...]:
        return (Seat("squad", 0, "squad"),)

    def squads(self) -> tuple[tuple[str, ...], ...]:
        return (self.squad,)


class CampaignOptions(SoloOptions):
    mode: ClassVar[int] = CAMPAIGN

    budget: Budget = Field("standard", description=_BUDGET)


class SkirmishOptions(SoloOptions):
    mode: ClassVar[int] = SKIRMISH

    budget: Budget = Field("skirmish", description=_BUDGET)
    blue_squad: tuple[str, ...] | None = Field(
        None, min_length=1, description="blue's squad, if it is not to be the same as red's"
    )

    def seating(self) -> tuple[Seat, ...]:
        return (Seat("red", 0, "squad"), Seat("blue", 1, "squad"))

    def squads(self) -> tuple[tuple[str, ...], ...]:
        return (self.squad, self.blue_squad or self.squad)


class GmOptions(SoloOptions):
    mode: ClassVar[int] = GM

    budget: Budget = Field("standard", description=_BUDGET)

    def seating(self) -> tuple[Seat, ...]:
        return (*super().seating(), Seat("gm", 1, "gm"))
