"""The cards, as a pack file gives them."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from ...core.models import Model, Name, Threshold, require_distinct
from ...core.spec import Component, Pack

Archetype = Literal[
    "sniper", "hacker", "demo", "medic", "spy",
    "fighter", "commando", "recon", "driver", "technician",
]  # fmt: skip
ARCHETYPES: tuple[Archetype, ...] = get_args(Archetype)

GOOD, ORDINARY, BAD = 2, 4, 5  # §3: a tier is the face that it needs
ATTACKS = 3
VARIABLES = 6
HAND = 8

# The action table and the observation have room for the box's targets and challenges.
MAX_TARGETS = 30
MAX_CHALLENGES = 18
MAX_OPERATORS = 60
MAX_SCENARIOS = 60

VariableNumber = Annotated[int, Field(ge=1, le=VARIABLES)]


class OperatorCard(Component):
    name: Name
    archetype: Archetype
    init: bool = False
    generic: bool = False


class Attack(Model):
    name: Name
    threshold: Threshold


class TargetCard(Component):
    name: Name
    vulnerable_to: tuple[Archetype, ...]
    threshold: Threshold
    attacks: tuple[Attack, ...] = Field(min_length=ATTACKS, max_length=ATTACKS)

    @model_validator(mode="after")
    def _threshold_is_a_tier(self) -> Self:
        # A Wounded attacker drops one tier, which means nothing for any other number.
        if self.threshold not in (GOOD, ORDINARY, BAD):
            raise ValueError(f"threshold {self.threshold} is no tier; choose from: 2, 4, 5")
        return self


class ChallengeCard(Component):
    name: Name
    initiative: bool = False
    good: tuple[Archetype, ...] = ()
    ordinary: tuple[Archetype, ...] = ()
    variables: tuple[Threshold, ...] = Field(min_length=VARIABLES, max_length=VARIABLES)
    crit_fail: tuple[VariableNumber, ...] = ()
    crit_success: tuple[VariableNumber, ...] = ()

    @model_validator(mode="after")
    def _one_tier_each(self) -> Self:
        require_distinct("archetype", self.good + self.ordinary)
        return self

    def tier(self, archetype: Archetype) -> int:
        return GOOD if archetype in self.good else ORDINARY if archetype in self.ordinary else BAD


class HvtPack(Pack):
    scenarios: tuple[Name, ...] = Field(min_length=1, max_length=MAX_SCENARIOS)
    operators: tuple[OperatorCard, ...] = Field(min_length=1, max_length=MAX_OPERATORS)
    targets: tuple[TargetCard, ...] = Field(min_length=1, max_length=MAX_TARGETS)
    challenges: tuple[ChallengeCard, ...] = Field(min_length=HAND, max_length=MAX_CHALLENGES)

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        require_distinct("scenario", self.scenarios)
        require_distinct("operator", (card.name for card in self.operators))
        require_distinct("target", (card.name for card in self.targets))
        require_distinct("challenge", (card.name for card in self.challenges))
        return self
