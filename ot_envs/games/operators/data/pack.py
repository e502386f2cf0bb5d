"""The boards, tokens and cards, as a pack file gives them."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import Field

from ot_envs.config.models import Model, Name, Problem, names_in, repeats
from ot_envs.core.spec import Component, Pack

Equipment = Literal[
    "knife", "bullet", "3-bullet", "grenade", "flash-bang",
    "helmet", "bulletproof vest", "assault shield", "pills", "health pack",
]  # fmt: skip
Gear = Literal[Equipment, "money 1", "money 2", "money 3", "money 4"]
EQUIPMENT: tuple[str, ...] = get_args(Equipment)
GEAR: tuple[str, ...] = get_args(Gear)
KINDS = (*GEAR, "hostage")
KNIFE, BULLET, THREE_BULLET, GRENADE, FLASH_BANG, HELMET, VEST = range(7)
HOSTAGE = len(GEAR)

Ability = Literal[
    "Surveillance", "Drone", "Bullet storm", "Guerilla tactics", "Scout", "Knife specialist",
    "Grenade specialist", "Nanotechnology", "Commander", "Veteran", "Adrenalin burst", "First aid",
    "Sledgehammer", "Regeneration", "Sacrifice", "Impenetrable", "Camouflage", "Target scope",
    "Rubber bullet", "Teamwork",
]  # fmt: skip
ABILITIES: tuple[str, ...] = get_args(Ability)
(
    SURVEILLANCE, DRONE, BULLET_STORM, GUERILLA_TACTICS, SCOUT, KNIFE_SPECIALIST,
    GRENADE_SPECIALIST, NANOTECHNOLOGY, COMMANDER, VETERAN, ADRENALIN_BURST, FIRST_AID,
    SLEDGEHAMMER, REGENERATION, SACRIFICE, IMPENETRABLE, CAMOUFLAGE, TARGET_SCOPE,
    RUBBER_BULLET, TEAMWORK,
) = range(len(ABILITIES))  # fmt: skip

Deck = Literal["A", "B", "C", "D", "E"]
POINT_DECKS: tuple[str, ...] = get_args(Deck)
COMBATS = len(POINT_DECKS)

CHARACTERS = 10
BOARD_GEAR = 6
BOARD_ABILITIES = 2
STARTING_TOKENS = 15
TRACK = 10  # the top of the life, armor and money tracks
MAX_POINT_CARDS = 30
MAX_HOSTAGES = 10  # on one card

OnTrack = Annotated[int, Field(ge=0, le=TRACK)]


class Stack(Model):
    token: Gear
    count: int = Field(ge=0, le=STARTING_TOKENS)


class StartingBag(Component):
    tokens: tuple[Stack, ...]

    def conflicts(self) -> Iterator[Problem]:
        yield from repeats("token", {("tokens", i): s.token for i, s in enumerate(self.tokens)})
        if (total := sum(stack.count for stack in self.tokens)) != STARTING_TOKENS:
            yield Problem(("tokens",), f"the counts add up to {total}, not {STARTING_TOKENS}")


class BoardSide(Model):
    life: int = Field(ge=1, le=TRACK)
    armor: OnTrack
    prices: tuple[OnTrack, ...] = Field(min_length=BOARD_GEAR, max_length=BOARD_GEAR)


class AbilityToken(Model):
    name: Ability
    price: OnTrack


class Character(Component):
    name: Name
    abilities: tuple[AbilityToken, ...] = Field(
        min_length=BOARD_ABILITIES, max_length=BOARD_ABILITIES
    )
    gear: tuple[Gear, ...] = Field(min_length=BOARD_GEAR, max_length=BOARD_GEAR)
    casual: BoardSide
    elite: BoardSide


class PointCard(Component):
    name: Name
    deck: Deck
    token: Equipment
    discount: OnTrack = 0
    bonus: OnTrack = 0


class HostageCards(Component):
    values: tuple[Annotated[int, Field(ge=1, le=MAX_HOSTAGES)], ...] = Field(
        min_length=COMBATS, max_length=60
    )


class OperatorsPack(Pack):
    point_cards: tuple[PointCard, ...] = Field(max_length=MAX_POINT_CARDS)
    hostage_cards: HostageCards
    starting_bag: StartingBag
    characters: tuple[Character, ...] = Field(min_length=CHARACTERS, max_length=CHARACTERS)

    def conflicts(self) -> Iterator[Problem]:
        yield from repeats("point card", names_in(self, "point_cards"))
        for deck in POINT_DECKS:
            if all(card.deck != deck for card in self.point_cards):
                yield Problem(("point_cards",), f"there is no card of deck {deck}")
        yield from repeats("character", names_in(self, "characters"))
        yield from repeats(
            "ability",
            {
                ("characters", i, *place): name
                for i, character in enumerate(self.characters)
                for place, name in names_in(character, "abilities").items()
            },
        )
