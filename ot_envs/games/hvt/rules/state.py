"""Everything that changes during a mission.

Its numbers are narrow because a move is so quick that fetching the state is much of its cost.
"""

from typing import Annotated

from ot_envs.core.records import Array, Int8, Int16, Record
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
    card: Int16
    archetype: Int16
    status: Int16
    heals: Int16  # attempts left
    init: bool
    deployed: bool  # at least once
    acted: bool  # in this turn of the confrontation


class State(GameState):
    phase: Int16
    team: Annotated[Array[Operator], MAX_TEAM]
    scenario: Int16
    target: Int16

    # Solo, a challenge is drawn when it is revealed, so the state holds no future.
    revealed: int  # a set of cards
    cleared: Int16
    challenge: Int16
    variable: Int16

    # The HVT player's secrets.
    hand: int  # a set of cards: all eight, lined up or not
    lined_up: Int16
    line_up: Annotated[Array[Int16], CHALLENGES]
    places: Annotated[Array[Int8], HAND]  # of the hand's cards in the line-up, from 1; else 0

    hp: Int16
    attack: Int16  # which of the target's three
    turn: Int16  # from 0
    counterattacks: Int16  # still to come in this turn
