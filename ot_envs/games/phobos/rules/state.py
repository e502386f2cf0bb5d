"""Everything that changes during a mission or a campaign.

Units, cells, cards, missions and sites are numbered in the pack's order and held in sets of bits.
"""

from typing import Annotated

from ot_envs.core.records import Array, Int8, Int16, Record
from ot_envs.core.spec import GameState

from ..data.pack import MAX_OPS, MAX_SITES, MAX_STACKS

# What the player is asked for.
PHASES = (
    "base", "deployment", "movement", "drawing", "choice", "one_shot", "hit_opfor", "hit_team",
    "breakoff", "special_action", "cancelling", "resolution",
    "reinforcing", "repairing", "losing", "reverting",
)  # fmt: skip
(
    BASE, DEPLOYMENT, MOVEMENT, DRAWING, CHOICE, ONE_SHOT, HIT_OPFOR, HIT_TEAM,
    BREAKOFF, SPECIAL_ACTION, CANCELLING, RESOLUTION,
    REINFORCING, REPAIRING, LOSING, REVERTING,
    EFFECT, VOLLEY, ROLL,  # nobody is asked: `flow.step` runs these
) = range(len(PHASES) + 3)  # fmt: skip

# How far the Operation has come (§8). Combat belongs to the part that caused it.
PARTS = ("set_up", "move", "card", "action", "mission")
SET_UP, MOVE_PART, CARD_PART, ACTION_PART, MISSION_PART = range(len(PARTS))

# What the Team is about to roll for.
FOR_WEAPONS, FOR_ACTION, FOR_CHALLENGE = range(3)

ENDINGS = (
    "under way",
    "accomplished",
    "lost: the Ops deck has run out",
    "lost: no cadre is left",
    "lost: it has lasted too many Operations",
)
UNDER_WAY, ACCOMPLISHED, OUT_OF_OPS, WIPED_OUT, OUT_OF_TIME = range(len(ENDINGS))


class Decks(Record):
    # Hidden, apart from their sizes.
    ops: Annotated[Array[Int8], MAX_OPS]  # from the top
    reserve: int
    lost: int  # the discards that nobody saw

    left: int  # in the Ops deck
    card: int  # the one being played
    seen: int  # the other discards
    removed: int

    # The player's memory: the cards that each hidden place could hold.
    suspects: Annotated[Array[Int16], MAX_OPS]
    reserve_suspects: int
    lost_suspects: int


class Battle(Record):
    opfor: Annotated[Array[Int8], MAX_STACKS]  # the units in each stack
    hits_to_win: int  # 0 outside combat
    volleys: int  # fired in this round
    dice: int  # thrown in this round
    hits: int  # still to assign
    edge: bool  # the Team has the Tactical Edge


class State(GameState):
    phase: int
    part: int
    step: int  # the effect being carried out
    repeats: int  # how many units or installations it has still to take

    team: int
    flipped: int  # crashed troops, and gear on its back
    eliminated: int
    skills: int  # values that cards gave for this mission
    team_points: int
    net: int

    cell: int
    nexus: int
    sites: Annotated[Array[Int8], MAX_SITES]  # each one's cell
    friendly: int

    decks: Decks
    battle: Battle

    # The roll at hand.
    rolling: int
    symbols: int  # those that count; in combat, strength
    values: int  # the Team's, with those of the one-shot gear that was spent
    extra_dice: int

    # This Operation.
    operation: int  # from 1
    action: int  # the special action taken
    positives: int
    burnouts: int
    run_dice: int  # that a card adds to a NET Run
    skipped_in: int  # the last Operation without a card
    hopped: bool

    mission: int  # drawn when it is revealed
    objective_met: bool  # its Mission Resolution has succeeded, or it has none
    installations_needed: int  # that it asks the Team to hold
    ending: int
    accomplished: int
    failures: int
    timeouts: int  # failures by `max_operations`
