"""Everything that changes during a game. All of it is public (ruling 8)."""

from typing import Annotated

from ot_envs.core.bags import Bag
from ot_envs.core.records import Array, Int8, Record
from ot_envs.core.spec import GameState

from ..data.options import MAX_TEAM
from ..data.pack import KINDS, MAX_HOSTAGES
from ..data.tokens import EFFECTS, MAX_BAG

# What has become of a drawn token.
USES = ("", "not evaluated", "rubber", "taken by a teammate", "used")
PLAIN, SET_ASIDE, RUBBER, SACRIFICED, SPENT = range(len(USES))


class Summary(Record):
    """A character's board. It is copied from the set-up, since every observation reads it."""

    life: Int8
    armor: Int8
    damage: Int8  # of the gear that is left
    recovery: Int8


class Operator(Record):
    life: int
    armor: int
    money: int
    abilities: int  # the set on the board
    developed: int  # the set that works
    character: int
    seat: Int8
    board: Summary


class Drawn(Record):
    token: Int8
    use: Int8


class Tally(Record):
    """One draw's tokens, by effect."""

    value: Annotated[Array[Int8], EFFECTS]
    tokens: Annotated[Array[Int8], EFFECTS]


class Team(Record):
    cards: int  # combats won
    hostages: int
    trashed: int
    joined: int  # the members so far
    place: int  # of the member who fights
    paired: Annotated[Array[Int8], MAX_TEAM]  # for each pair: its member's place, or NONE

    in_bag: int
    drawn: int  # the length of the row
    earlier: int  # where in the row the current draw starts
    stormed: int  # Bullet storm's tokens at the end of the row, which Scout may not pick
    evaluated: int  # in this battle
    flash_banged: bool  # draws only one token next
    focused: bool  # this draw's grenades are aimed at the enemy fighter alone
    tally: Tally

    owned: Annotated[Array[Int8], len(KINDS)]  # the bag and the row together, by kind
    kinds: Annotated[Array[Int8], len(KINDS)]  # the bag alone
    bag: Bag  # of tokens
    members: Annotated[Array[Operator], MAX_TEAM]  # by place
    row: Annotated[Array[Drawn], MAX_BAG]  # the tokens drawn in this battle


class State(GameState):
    agenda: int  # see agenda.py
    stage: int
    side: int  # whose stage it is
    choices: int  # the set of legal actions
    kind: int  # a token was named by its kind, and its colour is still to be said
    used: int  # how often the stage has been used
    partner: int  # the place of Commander's recipient, or of the first of a swap

    attacker: int  # in a draft, the team that picks first in this round
    pair: int  # the one that fights; see pairs.py
    draws: int  # in this battle
    battles: int  # finished in this combat
    combats: int  # finished
    victor: int  # of this combat
    card: int  # the Capture the Point card in force
    boards: int  # the set of gear still for sale
    elite: int  # the set of gear on the boards whose Elite side is up
    free_characters: int
    free_abilities: int
    revived: bool  # Nanotechnology, in this combat
    capped: bool  # a battle or a combat of this game was cut short
    hostage_cards: Annotated[Array[Int8], MAX_HOSTAGES + 1]  # not yet turned, by value

    teams: Annotated[Array[Team], 2]
