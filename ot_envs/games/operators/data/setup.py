"""The boards, cards and options as one read-only record."""

from typing import Annotated

from ot_envs.config.names import find_name
from ot_envs.core import bits
from ot_envs.core.records import Array, Grid, Int8, Record
from ot_envs.core.spec import NONE, GameSetup
from ot_envs.errors import InputError

from .options import MAX_TEAM, OperatorsOptions
from .pack import (
    ABILITIES,
    BOARD_GEAR,
    CHARACTERS,
    COMBATS,
    GEAR,
    KINDS,
    MAX_HOSTAGES,
    MAX_POINT_CARDS,
    POINT_DECKS,
    TRACK,
    OperatorsPack,
)
from .tokens import ALL_GEAR, FIRST_GEAR, TOKENS

MISSIONS = ("skirmish", "capture_the_point", "hostage_rescue")
SKIRMISH, CAPTURE_THE_POINT, HOSTAGE_RESCUE = range(len(MISSIONS))
CASUAL, ELITE = range(2)  # the sides of a board
_STARTING_MONEY = (2, 0)  # by side ("Combat Operations")


class Stock(Record):
    """The sum of some of a board's gear."""

    damage: Int8
    recovery: Int8  # armor and healing
    cost: Int8  # before any discount
    asks: Annotated[Array[Int8], len(GEAR)]  # by kind: the lowest such price plus 1, or 0


class Side(Record):
    life: int
    armor: int
    money: int
    stocks: Annotated[Array[Stock], 2**BOARD_GEAR]  # for each set of its tokens; see boards.py


class Board(Record):
    abilities: int  # a set
    sides: Annotated[Array[Side], 2]  # Casual, Elite


class Card(Record):
    kind: int
    discount: int
    bonus: int


class PriceList(Record):
    """Under one card, for one side of the boards."""

    prices: Annotated[Array[Int8], ALL_GEAR]
    within: Annotated[Array[int], TRACK + 1]  # the set of gear that so much money pays for


class Setup(GameSetup):
    mission: int
    team_size: int
    elite: bool
    renegades: bool
    commanders: bool
    jungle: bool
    perfect_soldiers: bool
    seats: Annotated[Grid[int], 2, MAX_TEAM]  # for each team's characters, as they join
    listed: Annotated[Grid[int], 2, MAX_TEAM]  # characters, or NONE to draw or draft
    unlisted: int  # the set of all others

    kinds: Annotated[Array[Int8], TOKENS]
    gear_of_kind: Annotated[Array[int], len(GEAR)]  # sets
    printed_prices: Annotated[Grid[Int8], 2, ALL_GEAR]  # Casual, Elite
    starting_bag: Annotated[Array[int], len(KINDS)]
    boards: Annotated[Array[Board], CHARACTERS]
    ability_prices: Annotated[Array[int], len(ABILITIES)]
    cards: Annotated[Array[Card], MAX_POINT_CARDS]
    point_decks: Annotated[Array[int], COMBATS]  # sets of cards
    hostage_cards: Annotated[Array[int], MAX_HOSTAGES + 1]  # by value
    price_lists: Annotated[Grid[PriceList], MAX_POINT_CARDS + 1, 2]  # see rules/boards.py


def prepare(setup: Setup, pack: OperatorsPack, options: OperatorsOptions) -> None:
    setup.mission = MISSIONS.index(options.mission)
    setup.team_size = options.team_size
    setup.elite = options.mode == "elite"
    setup.renegades = "renegades" in options.variants
    setup.commanders = "commanders" in options.variants
    setup.jungle = "jungle" in options.variants
    setup.perfect_soldiers = "perfect_soldiers" in options.variants
    _seat_teams(setup, pack, options)
    _copy_boards(setup, pack)
    for stack in pack.starting_bag.tokens:
        setup.starting_bag[KINDS.index(stack.token)] = stack.count
    for i, (card, printed) in enumerate(zip(setup.cards, pack.point_cards, strict=False)):
        card.kind = KINDS.index(printed.token)
        card.discount, card.bonus = printed.discount, printed.bonus
        setup.point_decks[POINT_DECKS.index(printed.deck)] |= 1 << i
    for value in pack.hostage_cards.values:
        setup.hostage_cards[value] += 1


def _seat_teams(setup: Setup, pack: OperatorsPack, options: OperatorsOptions) -> None:
    names = [character.name for character in pack.characters]
    setup.unlisted = bits.first(CHARACTERS)
    for side, listed in enumerate((options.red, options.blue)):
        for i in range(options.team_size):
            own_seat = side * options.team_size + i
            setup.seats[side, i] = own_seat if options.seats == "characters" else side
            setup.listed[side, i] = NONE
            if listed is not None:
                character = find_name("character", listed[i], names)
                if not bits.has(setup.unlisted, character):
                    raise InputError(f"{names[character]} is in the teams twice")
                setup.listed[side, i] = character
                setup.unlisted &= ~(1 << character)


def _copy_boards(setup: Setup, pack: OperatorsPack) -> None:
    gear = [KINDS.index(kind) for character in pack.characters for kind in character.gear]
    for token, kind in enumerate([*range(FIRST_GEAR), *gear]):
        setup.kinds[token] = kind
    casual = [price for character in pack.characters for price in character.casual.prices]
    elite = [price for character in pack.characters for price in character.elite.prices]
    for i in range(ALL_GEAR):
        setup.printed_prices[CASUAL, i], setup.printed_prices[ELITE, i] = casual[i], elite[i]
        setup.gear_of_kind[gear[i]] |= 1 << i
    for board, character in zip(setup.boards, pack.characters, strict=True):
        for ability in character.abilities:
            board.abilities |= 1 << ABILITIES.index(ability.name)
            setup.ability_prices[ABILITIES.index(ability.name)] = ability.price
        sides = (character.casual, character.elite)
        for side, printed, money in zip(board.sides, sides, _STARTING_MONEY, strict=True):
            side.life, side.armor, side.money = printed.life, printed.armor, money
