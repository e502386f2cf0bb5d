"""What a game must provide. docs/adding-a-game.md walks through it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from ot_envs.config.models import Model

from .actions import ActionTable, Mask
from .events import EventTable
from .features import EntityKind
from .jit import rule
from .records import Array, Record
from .table import Table

if TYPE_CHECKING:
    from PIL.Image import Image

    from ot_envs.render.canvas import Canvas

MAX_SEATS = 10
NONE = -1  # in place of a card, a unit or a number that is absent, or not known yet
OVER = -1  # `to_move` once the game has ended
NOBODY = -1  # `winner` until then, and after a draw


class GameState(Record):
    """The start of every game's state."""

    to_move: int
    winner: int  # side 0 or 1. Against the game itself, the players are side 0.


class GameSetup(Record):
    """The start of every game's read-only record of cards and options."""

    sides: Annotated[Array[int], MAX_SEATS]  # each seat's side; the engine fills it in


@rule
def finish(state: GameState, winner: int) -> None:
    state.to_move = OVER
    state.winner = winner


@rule
def payoff(winner: int, side: int) -> int:
    return 0 if winner == NOBODY else 1 if winner == side else -1


class Seat(NamedTuple):
    name: str
    side: int
    role: str  # seats with one role make the same kind of decision, and can share a policy


class Options(Model):
    """The base of a game's options."""

    @abstractmethod
    def seating(self) -> tuple[Seat, ...]: ...


class Pack(Model):
    """The base of a game's components."""

    game: str
    format: Literal[1]


class Component(Model):
    """A card, board or chart of a pack. `stand_in` marks values that the project made up."""

    stand_in: bool = False


S = TypeVar("S", bound=GameState)
U = TypeVar("U", bound=GameSetup)
P = TypeVar("P", bound=Pack)


@dataclass(frozen=True)
class Scene(Generic[S, U, P]):
    """What text and pictures are made from."""

    state: S
    setup: U
    pack: P
    seats: tuple[Seat, ...]


class DealtNames(NamedTuple):
    """A list of names that depends on the deal, for an export, which cannot call Python."""

    candidates: Callable[[Any], Sequence[str]]  # from the pack: every name that it may hold
    pick: Callable[[Any, Any, int], int]  # compiled: (state, setup, entry) -> candidate, or NONE


@dataclass(frozen=True, eq=False, kw_only=True)
class Rules(Generic[S, U, P]):
    """One rulebook. All of its modes share a state, an observation and an action table."""

    name: str
    revision: int  # raised whenever play changes: a rule, or a stand-in

    pack: type[P]
    pack_file: Path
    setup: type[U]
    prepare: Callable[[U, P, Any], None]  # fills in the set-up from the pack and the options
    tabulate: Callable[[U], None] | None = None  # compiled; then works out its look-up tables

    state: type[S]
    observation: type[Record]
    entities: Mapping[str, EntityKind] = field(default_factory=dict)
    # The observation's arrays that name cards by their place in the pack, and not by their values.
    pack_ordered: Sequence[str] = ()
    # For a game on a grid: a record of `Grid[Int8]`s of one size, each with its `Means`.
    planes: type[Record] | None = None
    actions: ActionTable
    events: EventTable
    decks: Sequence[str]  # for each deck number, its key in `names`

    # Compiled. Whatever these write to arrives zeroed, except the state in `step` and `resample`.
    reset: Callable[[S, U, Table], None]  # runs to the first decision
    legal: Callable[[S, U, Mask], None]
    step: Callable[[S, U, Table, int, int], None]  # (verb, argument); runs to the next decision
    observe: Callable[[S, U, int, Any], None]  # (seat, observation)
    observe_planes: Callable[[S, U, int, Any], None] | None = None  # (seat, planes)
    resample: Callable[[S, U, Table, int], None]  # redraws what that seat cannot see
    scripted: Callable[[S, U, Mask, int], int]  # (legal actions, noise) -> action

    # Plain Python. A list of names must mean the same from the deal to the end of the game.
    names: Callable[[Scene[S, U, P]], Mapping[str, Sequence[str]]]
    dealt_names: Mapping[str, DealtNames] = field(default_factory=dict)
    action_name: Callable[[Scene[S, U, P], int, int], str]  # of a legal (verb, argument)
    describe: Callable[[Scene[S, U, P], int], str]
    primer_file: Path | None = None  # the rules in brief, for a newcomer or a language model
    # With neither of these the text is drawn. Only a canvas has spots to click in a browser.
    draw: "Callable[[Scene[S, U, P], int], Canvas] | None" = None
    picture: "Callable[[Scene[S, U, P], int], Image] | None" = None

    # For a person at the table. `question` is the last line of `describe`, and `glance` is as much
    # of the rest as that question needs. `secrets` is what the log never told, once it is over.
    question: Callable[[Scene[S, U, P], int], str] | None = None
    glance: Callable[[Scene[S, U, P], int], str] | None = None
    secrets: Callable[[Scene[S, U, P]], Sequence[str]] | None = None
    dice_note: str = ""  # what real dice and draws decide, where the log does not say
    face_down_decks: Sequence[int] = ()  # drawn from before any seat may see the card
    # The facts that a person needs beside a legal action's name, and the verbs whose actions' names
    # end in a coordinate that the text and the picture show.
    action_note: Callable[[Scene[S, U, P], int, int], str] | None = None
    place_verbs: Sequence[int] = ()


@dataclass(frozen=True)
class GameSpec:
    """One way to play a rulebook: what the registry points to."""

    summary: str
    rules: Rules[Any, Any, Any]
    options: type[Options]
