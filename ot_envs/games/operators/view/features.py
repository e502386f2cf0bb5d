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
_WHO = "1 for my fighter, 0.5 for a living teammate; the enemy's are negative"


class OperatorView(Record):
    life: Annotated[Int16, Means("life; 0 for the fallen and for an empty place", TRACK)]
    armor: Annotated[Int16, Means("armor", TRACK)]
    money: Annotated[Int16, Means("money", TRACK)]
    asks: Annotated[Int16, Means("when a board is chosen: this one's price, plus 1", TRACK + 1)]


class TeamView(Record):
    cards: Annotated[Int16, Means("combats won", COMBATS)]
    hostages: Annotated[Int16, Means("hostages rescued", 28)]
    in_bag: Annotated[Int16, Means("tokens left in the bag", 48)]
    drawn: Annotated[Int16, Means("tokens drawn in this battle", 48)]
    hand: Annotated[Int16, Means("tokens in its next draw", HAND)]
    drone: Annotated[Int16, Means("evaluated tokens since the last sixth", DRONE_PERIOD)]
    focused: Annotated[Int16, Means("its grenades are aimed at the fighter alone")]
    knockout: Annotated[
        Int16, Means("at `press`: the chance that its next draw fells the enemy", CERTAIN)
    ]
    bag: Annotated[
        Array[Int16],
        _KINDS,
        Means(
            "its share of the bag; when buying or trashing, of all owned",
            WHOLE_BAG,
            False,
            KIND_LABELS,
        ),
    ]
    draw: Annotated[
        Array[Int16],
        _KINDS,
        Means("during a draw: the tokens that no ability has used", HAND, labels=KIND_LABELS),
    ]
    members: Annotated[Array[OperatorView], MAX_TEAM]


class BoardView(Record):
    """Who a member is. The fallen have a board too."""

    opposite: Annotated[
        Int16, Means("the enemy in the pair of its place, plus 1; 0 if it is in none", MAX_TEAM)
    ]
    full_life: Annotated[Int16, Means("its life at the start of a combat", TRACK)]
    full_armor: Annotated[Int16, Means("its armor at the start of a combat", TRACK)]
    abilities: Annotated[
        Array[Int16],
        BOARD_ABILITIES,
        Means("an ability's row, plus 1; negative until developed", len(ABILITIES), True),
    ]
    damage: Annotated[Int16, Means("the total damage of the gear left on it", _MOST_GEAR)]
    recovery: Annotated[Int16, Means("that gear's total armor and healing", _MOST_GEAR)]


class TokensView(Record):
    drawn_damage: Annotated[
        Int16, Means("the printed damage of the tokens drawn in this battle", 48)
    ]
    stormed: Annotated[
        Int16, Means("during a draw: Bullet storm's, which Scout may not pick", HAND)
    ]
    rubber: Annotated[Int16, Means("during a draw: rubber bullets", HAND)]
    veteran: Annotated[Int16, Means("during a draw: unused tokens that Veteran raises", HAND)]
    veteran_bag: Annotated[Int16, Means("tokens in the bag that have Veteran's colour", BOARD_GEAR)]
    grenades: Annotated[Int16, Means("at `grenade`: the grenades that may still trash", HAND)]


class CharacterView(Record):
    health: Annotated[Int16, Means("if it can be drafted: its life plus its armor", 2 * TRACK)]
    damage: Annotated[Int16, Means("if it can be drafted: its gear's total damage", _MOST_GEAR)]


class Observation(Record):
    phase: Annotated[
        Array[Int16], len(agenda.PHASES), Means("the decision at hand", labels=agenda.PHASES)
    ]
    colour: Annotated[Int16, Means("a kind was named, and its colour or board is asked for")]
    deciding: Annotated[Int16, Means("the decision is my team's")]
    me: Annotated[Int16, Means("a character's seat: its place after the fighter", MAX_TEAM - 1)]
    attacking: Annotated[Int16, Means("my team attacks")]
    used: Annotated[Int16, Means("uses so far of the ability at hand", 4)]
    partner: Annotated[Int16, Means("the recipient's or first swapper's place, plus 1", MAX_TEAM)]
    spare_armor: Annotated[Int16, Means("armor that Commander can still hand out", 6)]
    spare_life: Annotated[Int16, Means("life that Commander can still hand out", 6)]
    revived: Annotated[Int16, Means("Nanotechnology is used up in this combat")]
    battles: Annotated[Int16, Means("battles fought in this combat", MAX_BATTLES)]
    capture_the_point: Annotated[Int16, Means("the mission is Capture the Point")]
    hostage_rescue: Annotated[Int16, Means("the mission is Hostage Rescue")]
    jungle: Annotated[Int16, Means("Welcome to the Jungle is in force")]
    card: Annotated[
        Array[Int16],
        len(EQUIPMENT),
        Means("the card's bonus for this kind, less its discount", 2, True, KIND_LABELS),
    ]
    prices: Annotated[
        Array[Int16],
        len(GEAR),
        Means("when shopping: my fighter's lowest price, plus 1", TRACK + 1, False, KIND_LABELS),
    ]
    characters: Annotated[Array[Int16], CHARACTERS, Means(_WHO, 2, True)]
    developed: Annotated[Array[Int16], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    undeveloped: Annotated[Array[Int16], len(ABILITIES), Means(_WHO, 2, True, ABILITY_LABELS)]
    teams: Annotated[Array[TeamView], 2]
    boards: Annotated[Grid[BoardView], 2, MAX_TEAM]
    tokens: Annotated[Array[TokensView], 2]
    draft: Annotated[Array[CharacterView], CHARACTERS]
    ability_prices: Annotated[
        Array[Int16],
        len(ABILITIES),
        Means("if it can be developed or drafted: price, plus 1", TRACK + 1, False, ABILITY_LABELS),
    ]
    places: Annotated[
        Array[Int16], 2, Means("the fighter's place, counted from its pair's", MAX_TEAM - 1)
    ]
    hostages_left: Annotated[
        Int16, Means("the mean of the unturned hostage cards, times 100", 100 * MAX_HOSTAGES)
    ]
    named: Annotated[Int16, Means("with `colour`: the row of that kind, plus 1", _KINDS)]
    draws: Annotated[Int16, Means("draws in this battle", MAX_DRAWS)]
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
