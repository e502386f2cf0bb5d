"""Everything that changes during a mission."""

from typing import Annotated

from ot_envs.core.records import Array, Int8, Record
from ot_envs.core.spec import GameState

from ..data.pack import HAND

MAX_TEAM = 4
CHALLENGES = 5
TURNS = 3
HEALS = 2

STATUSES = ("Active", "Wounded", "KIA")
ACTIVE, WOUNDED, KIA = range(len(STATUSES))

# What the seat to move is asked for.
PHASES = ("target", "line_up", "variable", "deployment", "attack", "victim")
TARGET, LINE_UP, VARIABLE, DEPLOYMENT, ATTACK, VICTIM = range(len(PHASES))


class Operator(Record):
    card: int
    archetype: int
    status: int
    heals: int  # attempts left
    init: bool
    deployed: bool  # at least once
    acted: bool  # in this turn of the confrontation


class State(GameState):
    phase: int
    team: Annotated[Array[Operator], MAX_TEAM]
    scenario: int
    target: int

    # Solo, a challenge is drawn when it is revealed, so the state holds no future.
    revealed: int  # a set of cards
    cleared: int
    challenge: int
    variable: int

    # The HVT player's secrets.
    hand: int  # a set of cards: all eight, lined up or not
    lined_up: int
    line_up: Annotated[Array[int], CHALLENGES]
    places: Annotated[Array[Int8], HAND]  # of the hand's cards in the line-up, from 1; else 0

    hp: int
    attack: int  # which of the target's three
    turn: int  # from 0
    counterattacks: int  # still to come in this turn
