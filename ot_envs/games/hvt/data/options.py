"""What a user may set, and who sits at the table."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ot_envs.core.spec import Options, Seat

OPERATORS_SIDE, HVT_SIDE = 0, 1
HVT_SEAT, OPERATORS_SEAT = 0, 1  # in the duel


class Difficulty(NamedTuple):
    operators: int
    hp: int
    counterattacks: int
    specialists: int  # that a balanced draw guarantees (§13)


DIFFICULTIES = {  # §2
    "easy": Difficulty(operators=4, hp=2, counterattacks=1, specialists=2),
    "medium": Difficulty(operators=3, hp=3, counterattacks=1, specialists=1),
    "hard": Difficulty(operators=2, hp=3, counterattacks=1, specialists=0),
    "impossible": Difficulty(operators=1, hp=2, counterattacks=2, specialists=0),
}


class SoloOptions(Options):
    difficulty: Literal["medium", "easy", "hard", "impossible"] = Field(
        "medium",
        description="3, 4, 2 or 1 operators against 3, 2, 3 or 2 HP; on impossible the target "
        "fires twice a turn",
    )
    pool: Literal["named", "generic", "all"] = Field(
        "named", description="the cards that the team is drawn from: 20, 10 or all 30"
    )
    balanced_draw: bool = Field(
        False, description="deal a Commando or Fighter and the specialists first (Easy, Medium)"
    )
    team: tuple[str, ...] | None = Field(
        None,
        description="operators' names or archetypes, in place of a draw; an archetype is its "
        "generic card, and may repeat",
    )
    target: str | None = Field(
        None, description="a target's name, or enough of it, in place of a draw or choice"
    )
    criticals: Literal["always", "tagged"] = Field(
        "always", description="whether a 1 kills and a 6 heals on every variable, or only if tagged"
    )
    wounded_deploy: Literal["last_resort", "free"] = Field(
        "last_resort", description="whether the Wounded may deploy while somebody is Active"
    )

    @model_validator(mode="after")
    def _fits_the_difficulty(self) -> Self:
        level = DIFFICULTIES[self.difficulty]
        if self.team is not None and len(self.team) != level.operators:
            sizes = ", ".join(f"{name} {row.operators}" for name, row in DIFFICULTIES.items())
            raise ValueError(
                f"team {list(self.team)} does not fit {self.difficulty}; team sizes are: {sizes}"
            )
        if self.balanced_draw and not level.specialists:
            raise ValueError(f"balanced_draw is for easy and medium, not {self.difficulty}")
        if self.balanced_draw and self.team is not None:
            raise ValueError("balanced_draw draws the team; give it or team, not both")
        return self

    def seating(self) -> tuple[Seat, ...]:
        return (Seat("operators", OPERATORS_SIDE, "operators"),)


class DuelOptions(SoloOptions):
    hvt_picks_target: bool = Field(
        False, description="the HVT player picks whom each counterattack is aimed at"
    )

    def seating(self) -> tuple[Seat, ...]:
        return (Seat("hvt", HVT_SIDE, "hvt"), *super().seating())


class CoopOptions(SoloOptions):
    players: int = Field(2, ge=2, le=4, description="the number of seats")

    def seating(self) -> tuple[Seat, ...]:
        return tuple(Seat(f"player_{i}", OPERATORS_SIDE, "operators") for i in range(self.players))
