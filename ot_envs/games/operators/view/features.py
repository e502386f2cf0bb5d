"""The observation's layout. A seat's own team comes first, and each team starts at its fighter."""

from typing import Annotated

from ot_envs.core.features import EntityKind, Means
from ot_envs.core.records import Array, Grid, Int16, Record

from ..data.options import MAX_TEAM
from ..data.pack import (
    ABILITIES,
    BOARD_ABILITIES,
    BOARD_GEAR,
    CHARACTERS,
    COMBATS,
    EQUIPMENT,
    GEAR,
    KINDS,
    MAX_HOSTAGES,
    TRACK,
)
from ..rules import agenda
from ..rules.actions import ABILITY, ABILITY_LABELS, CHARACTER, ENEMY, FRIEND, KIND_LABELS, TOKEN
from ..rules.battle import MAX_BATTLES, MAX_DRAWS
from ..rules.evaluation import DRONE_PERIOD
from ..rules.tokens import HAND
from .odds import CERTAIN

_KINDS = len(KINDS)
WHOLE_BAG = 27_720  # most sizes divide it
_MOST_GEAR = 4 * BOARD_GEAR
_WHO = "2 for my living fighter, 1 for a living teammate, negative for the enemy's; else 0"


class OperatorView(Record):
    life: Annotated[Int16, Means("life; 0 for the fallen and for an empty place", TRACK)]
    armor: Annotated[Int16, Means("armor", TRACK)]
    money: Annotated[Int16, Means("money", TRACK)]
    asks: Annotated[
        Int16,
        Means(
            "at `purchase`, once a kind is named: this board's lowest price for it, plus 1, "
            "affordable or not; 0 if it offers the buyer none",
            TRACK + 1,
        ),
    ]


class TeamView(Record):
    cards: Annotated[Int16, Means("combats won", COMBATS)]
    hostages: Annotated[Int16, Means("hostages rescued", 28)]
    in_bag: Annotated[Int16, Means("tokens left in the bag", 48)]
    drawn: Annotated[
        Int16, Means("tokens drawn in this battle, less those put back or trashed", 48)
    ]
    hand: Annotated[
        Int16,
        Means(
            "tokens that it would draw next: 3, at most `in_bag`; after an enemy flash-bang 1, "
            "from `grenade` until that draw or the battle's end",
            HAND,
        ),
    ]
    drone: Annotated[
        Int16,
        Means(
            "its tokens evaluated in this battle, modulo 6, with or without an enemy Drone",
            DRONE_PERIOD,
        ),
    ]
    focused: Annotated[
        Int16,
        Means(
            "its grenades are aimed at the enemy fighter alone; 0 once the draw's damage is dealt"
        ),
    ]
    knockout: Annotated[
        Int16,
        Means(
            "at `press`: the chance, in thousandths rounded down, that its next draw's knives, "
            "bullets and grenades fell the enemy fighter, without Drone, Veteran, Guerilla "
            "tactics or any ability's choice; 0 if Nanotechnology would revive it",
            CERTAIN,
        ),
    ]
    bag: Annotated[
        Array[Int16],
        _KINDS,
        Means(
            "that kind's tokens in the bag, times 27720 // the bag's size; from `grenade` on, "
            "except at `press`, the drawn tokens count as in the bag",
            WHOLE_BAG,
            False,
            KIND_LABELS,
        ),
    ]
    draw: Annotated[
        Array[Int16],
        _KINDS,
        Means(
            "the current draw's tokens that no ability has used; 0 from `grenade` on",
            HAND,
            labels=KIND_LABELS,
        ),
    ]
    members: Annotated[Array[OperatorView], MAX_TEAM]


class BoardView(Record):
    """Who a member is. The fallen have a board too."""

    opposite: Annotated[
        Int16,
        Means(
            "the row, plus 1, of the enemy that it faces in the pair numbered after its own "
            "place; 0 if it is not in that pair, and during a draft",
            MAX_TEAM,
        ),
    ]
    full_life: Annotated[Int16, Means("its life at the start of a combat", TRACK)]
    full_armor: Annotated[Int16, Means("its armor at the start of a combat", TRACK)]
    abilities: Annotated[
        Array[Int16],
        BOARD_ABILITIES,
        Means(
            "its abilities, lowest row first: the row, plus 1; negative until developed; 0 if none",
            len(ABILITIES),
            True,
        ),
    ]
    damage: Annotated[
        Int16, Means("the total printed damage of the gear left on its board", _MOST_GEAR)
    ]
    recovery: Annotated[Int16, Means("that gear's total printed armor and healing", _MOST_GEAR)]


class TokensView(Record):
    drawn_damage: Annotated[
        Int16, Means("the total printed damage of the tokens in `drawn`, evaluated or not", 48)
    ]
    stormed: Annotated[
        Int16,
        Means(
            "extra tokens that Bullet storm drew in this draw, which Scout may not pick; 0 again "
            "once the enemy uses Scout or Surveillance, and from `grenade` on",
            HAND,
        ),
    ]
    rubber: Annotated[Int16, Means("the current draw's rubber bullets; 0 from `grenade` on", HAND)]
    veteran: Annotated[
        Int16,
        Means(
            "the current draw's unused tokens of the fighter's colour, if it has developed "
            "Veteran; 0 from `grenade` on",
            HAND,
        ),
    ]
    veteran_bag: Annotated[
        Int16,
        Means(
            "tokens in the bag with the colour of the member who has Veteran, even if "
            "undeveloped or fallen",
            BOARD_GEAR,
        ),
    ]
    grenades: Annotated[
        Int16,
        Means(
            "at `grenade`: the current draw's grenades that have not yet trashed or been passed",
            HAND,
        ),
    ]


class CharacterView(Record):
    health: Annotated[
        Int16,
        Means(
            "during a Renegades draft, if neither picked nor banned: its Elite life plus armor",
            2 * TRACK,
        ),
    ]
    damage: Annotated[
        Int16,
        Means(
            "during a Renegades draft, if neither picked nor banned: its gear's total printed "
            "damage",
            _MOST_GEAR,
        ),
    ]


class Observation(Record):
    phase: Annotated[
        Array[Int16],
        len(agenda.PHASES),
        Means(
            "the decision at hand, whichever seat has it; all 0 once the game is over",
            labels=agenda.PHASES,
        ),
    ]
    colour: Annotated[Int16, Means("a kind was named, and its colour or board is asked for")]
    deciding: Annotated[
        Int16, Means("the decision is my team's; once the game is over, my team attacked last")
    ]
    me: Annotated[
        Int16,
        Means("a character's seat: its place after the fighter; 0 for a team's seat", MAX_TEAM - 1),
    ]
    attacking: Annotated[
        Int16,
        Means(
            "my team attacks in this battle or, at `swap`, did in the last; in a draft, it goes "
            "first in this round"
        ),
    ]
    used: Annotated[
        Int16,
        Means(
            "at `ban`, `camouflage` and `bullet_storm`: uses so far; at `swap`: 1 once the first "
            "is named; else 0",
            4,
        ),
    ]
    partner: Annotated[
        Int16,
        Means(
            "the recipient at `split`, or the first named at `swap`: its place after the "
            "deciding team's fighter, plus 1; else 0",
            MAX_TEAM,
        ),
    ]
    spare_armor: Annotated[
        Int16,
        Means(
            "at `recipient`, `split`, `adrenalin` and the game's end: the armor in the deciding "
            "team's draw, less what Commander has handed out; 0 if its fighter fell",
            6,
        ),
    ]
    spare_life: Annotated[
        Int16, Means("as `spare_armor`, for the draw's healing, without Regeneration's", 6)
    ]
    revived: Annotated[Int16, Means("Nanotechnology is used up in this combat")]
    battles: Annotated[Int16, Means("battles finished in this combat", MAX_BATTLES)]
    capture_the_point: Annotated[Int16, Means("the mission is Capture the Point")]
    hostage_rescue: Annotated[Int16, Means("the mission is Hostage Rescue")]
    jungle: Annotated[Int16, Means("Welcome to the Jungle is in force")]
    card: Annotated[
        Array[Int16],
        len(EQUIPMENT),
        Means(
            "the Capture the Point card's bonus for this kind, less its discount; 0 with no card "
            "in force",
            2,
            True,
            KIND_LABELS,
        ),
    ]
    prices: Annotated[
        Array[Int16],
        len(GEAR),
        Means(
            "at either team's `purchase` or `pick_ability`: the lowest price at which my fighter "
            "is offered this kind, plus 1, affordable or not; 0 if it is offered none",
            TRACK + 1,
            False,
            KIND_LABELS,
        ),
    ]
    characters: Annotated[
        Array[Int16], CHARACTERS, Means(f"whose character it is: {_WHO}", 2, True)
    ]
    developed: Annotated[
        Array[Int16],
        len(ABILITIES),
        Means(f"who has it, developed: {_WHO}", 2, True, ABILITY_LABELS),
    ]
    undeveloped: Annotated[
        Array[Int16],
        len(ABILITIES),
        Means(f"who has it, undeveloped: {_WHO}", 2, True, ABILITY_LABELS),
    ]
    teams: Annotated[Array[TeamView], 2]
    boards: Annotated[Grid[BoardView], 2, MAX_TEAM]
    tokens: Annotated[Array[TokensView], 2]
    draft: Annotated[Array[CharacterView], CHARACTERS]
    ability_prices: Annotated[
        Array[Int16],
        len(ABILITIES),
        Means(
            "its price, plus 1, while it is undeveloped on anybody's board, even the fallen's, "
            "or during a draft is neither taken nor banned; else 0",
            TRACK + 1,
            False,
            ABILITY_LABELS,
        ),
    ]
    places: Annotated[
        Array[Int16],
        2,
        Means(
            "for my team, then the enemy: the fighter's place less its pair's number, modulo the "
            "team's size",
            MAX_TEAM - 1,
        ),
    ]
    hostages_left: Annotated[
        Int16,
        Means(
            "the mean of the unturned hostage cards, times 100 and rounded down; 0 in other "
            "missions",
            100 * MAX_HOSTAGES,
        ),
    ]
    named: Annotated[Int16, Means("with `colour`: the row of that kind, plus 1", _KINDS)]
    draws: Annotated[Int16, Means("draws in this battle, the current one included", MAX_DRAWS)]
    team_size: Annotated[Int16, Means("characters in a full team", MAX_TEAM)]
    perfect_soldiers: Annotated[Int16, Means("Perfect Soldiers is in force")]


def _tokens_of(team: int) -> EntityKind:
    arrays = f"teams[{team}].bag", f"teams[{team}].draw"
    return EntityKind(arrays, {"token": TOKEN}, fixed_rows=True)


ENTITIES = {
    "friends": EntityKind(["teams[0].members", "boards[0]"], {"friend": FRIEND}, fixed_rows=True),
    "enemies": EntityKind(["teams[1].members", "boards[1]"], {"enemy": ENEMY}, fixed_rows=True),
    "tokens": _tokens_of(0),
    "enemy_tokens": _tokens_of(1),
    "gear": EntityKind(["prices"], {"token": TOKEN}, fixed_rows=True),
    "abilities": EntityKind(
        ["developed", "undeveloped", "ability_prices"], {"ability": ABILITY}, fixed_rows=True
    ),
    "characters": EntityKind(["characters", "draft"], {"character": CHARACTER}),
}
