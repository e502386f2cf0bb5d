"""The cards, as a pack file gives them."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from ot_envs.config.models import Model, Name, Problem, Threshold, names_in, repeats
from ot_envs.core.spec import Component, Pack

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

    def conflicts(self) -> Iterator[Problem]:
        # A Wounded attacker drops one tier, which means nothing for any other number.
        if self.threshold not in (GOOD, ORDINARY, BAD):
            yield Problem(("threshold",), f"{self.threshold} is no tier; choose from: 2, 4, 5")


class ChallengeCard(Component):
    name: Name
    initiative: bool = False
    good: tuple[Archetype, ...] = ()
    ordinary: tuple[Archetype, ...] = ()
    variables: tuple[Threshold, ...] = Field(min_length=VARIABLES, max_length=VARIABLES)
    crit_fail: tuple[VariableNumber, ...] = ()
    crit_success: tuple[VariableNumber, ...] = ()

    def conflicts(self) -> Iterator[Problem]:
        return repeats("archetype", names_in(self, "good", "ordinary"))

    def tier(self, archetype: Archetype) -> int:
        return GOOD if archetype in self.good else ORDINARY if archetype in self.ordinary else BAD


class HvtPack(Pack):
    scenarios: tuple[Name, ...] = Field(min_length=1, max_length=MAX_SCENARIOS)
    operators: tuple[OperatorCard, ...] = Field(min_length=1, max_length=MAX_OPERATORS)
    targets: tuple[TargetCard, ...] = Field(min_length=1, max_length=MAX_TARGETS)
    challenges: tuple[ChallengeCard, ...] = Field(min_length=HAND, max_length=MAX_CHALLENGES)

    def conflicts(self) -> Iterator[Problem]:
        for what in ("scenario", "operator", "target", "challenge"):
            yield from repeats(what, names_in(self, f"{what}s"))
