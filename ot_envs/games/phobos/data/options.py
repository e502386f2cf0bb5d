"""What a user may set."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ot_envs.core.spec import Options, Seat

from .pack import COSTS, MAX_OPS, MAX_TEAM_POINTS

TEAM_SIDE, OPFOR_SIDE = 0, 1
TEAM_SEAT = 0


class PhobosOptions(Options):
    campaign: bool = Field(
        False, description="play every mission in the order drawn, the final one last"
    )
    mission: str | None = Field(
        None,
        description="a single mission's name, in place of a draw; a NET Run still places its Nexus",
    )
    team_points: int | None = Field(
        None,
        ge=COSTS["cadre"],
        le=MAX_TEAM_POINTS,
        description="starting Team Points, in place of the pack's",
    )
    ops_cards: int = Field(
        8,
        ge=1,
        le=MAX_OPS,
        description="the Ops deck at the start of a mission; the built-in pack can deal 13",
    )
    every_positive_counts: bool = Field(
        False, description="a NET Run gives an outcome for each positive, not just for one"
    )
    burnout_cancelling: Literal["off", "required", "optional"] = Field(
        "off", description="whether a positive must or may be spent to cancel a Burnout"
    )
    team: tuple[str, ...] | None = Field(
        None,
        description="units' names, paid for in Team Points, in place of recruiting; gear is "
        "named by the side wanted",
    )
    campaign_failures: int = Field(
        3, ge=1, le=20, description="the number of failed missions that loses a campaign"
    )
    max_operations: int = Field(
        100, ge=1, le=1000, description="a mission that outlasts this many Operations is lost"
    )

    @model_validator(mode="after")
    def _one_mission_or_all(self) -> Self:
        if self.campaign and self.mission is not None:
            raise ValueError("a campaign draws its missions; give campaign or mission, not both")
        return self

    def seating(self) -> tuple[Seat, ...]:
        return (Seat("team", TEAM_SIDE, "team"),)
