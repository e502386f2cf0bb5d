"""What a user may set, and who has a seat."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ot_envs.core.spec import Options, Seat

TEAMS = ("red", "blue")
RED, BLUE = range(len(TEAMS))
MAX_TEAM = 5

Variant = Literal["renegades", "commanders", "jungle", "perfect_soldiers"]

_CLASHES: dict[tuple[str, str], str] = {
    ("renegades", "commanders"): "one turns every board to Elite, the other one a team",
    ("renegades", "casual"): "it is played on the Elite boards",
    ("commanders", "elite"): "only the commanders' boards are Elite",
    ("perfect_soldiers", "jungle"): "no gear is left on the boards to buy",
}


class OperatorsOptions(Options):
    mission: Literal["skirmish", "capture_the_point", "hostage_rescue"] = Field(
        "skirmish", description="one combat, the first to three cards, or five combats for hostages"
    )
    mode: Literal["casual", "elite"] = Field(
        "casual",
        description="the side of the boards: casual starts with $2, elite with $0 and two "
        "abilities to develop",
    )
    team_size: int = Field(
        2, ge=1, le=MAX_TEAM, description="the characters of each team; a red or blue list sets it"
    )
    red: tuple[str, ...] | None = Field(
        None, description="red's characters in fighting order, in place of a draw"
    )
    blue: tuple[str, ...] | None = Field(
        None, description="blue's characters in fighting order, in place of a draw"
    )
    variants: tuple[Variant, ...] = Field((), description="the Special Operations in force")
    seats: Literal["teams", "characters"] = Field(
        "teams",
        description="a seat for each team, or for each character, who shares its team's reward",
    )

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        """A team's list implies `team_size`, and a variant `mode`, unless they are given."""
        implied: dict[str, object] = {}
        if (listed := self.red or self.blue) and len(listed) <= MAX_TEAM:
            implied["team_size"] = len(listed)
        variants = set(self.variants)
        if variants & {"renegades", "perfect_soldiers"} and "commanders" not in variants:
            implied["mode"] = "elite"
        options = self.model_copy(
            update={
                key: value for key, value in implied.items() if key not in self.model_fields_set
            }
        )
        options.model_fields_set.intersection_update(self.model_fields_set)  # implied is not given
        for (one, other), reason in _CLASHES.items():
            if {one, other} <= {options.mode, *variants}:
                raise ValueError(f"{one} does not mix with {other}: {reason}")
        for team, names in zip(TEAMS, (self.red, self.blue), strict=True):
            if names is not None and len(names) != options.team_size:
                raise ValueError(
                    f"{team} {list(names)} does not fit team_size {options.team_size}; "
                    f"the teams are of one size, from 1 to {MAX_TEAM}"
                )
        return options

    def seating(self) -> tuple[Seat, ...]:
        if self.seats == "teams":
            return tuple(Seat(team, side, "team") for side, team in enumerate(TEAMS))
        return tuple(
            Seat(f"{team}_{i}", side, "team")
            for side, team in enumerate(TEAMS)
            for i in range(self.team_size)
        )
