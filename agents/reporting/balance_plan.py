"""What a balance report is to measure. `balance/games/` has each game's plan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.kernels import Flags, Ints, Records

if TYPE_CHECKING:
    from ..hvt.solver.draws import Solution

Changes = Mapping[str, Any]  # to the user's options


class Label(NamedTuple):
    name: str
    detail: str = ""
    stand_in: bool = False


class Lottery(NamedTuple):
    """Takes a choice away from the players: `when` one of `actions` is legal, one is drawn."""

    actions: range
    when: Callable[[Records], Flags]


@dataclass(frozen=True, eq=False)
class Comparison:
    """A row for each setting, and games of its own for each row."""

    title: str
    note: str
    rows: Sequence[tuple[Label, Changes]]
    ruling: Changes | None = None  # if given, each row shows what these options change


@dataclass(frozen=True, eq=False)
class Breakdown:
    """One set of games, with a row for those in which each card was held.

    `holds` reads states, before every move. It gives each game's cards as a set of bits: one for
    the game, or a column for each side, and then a row's rate is that of the side with the card.
    """

    title: str
    note: str
    basis: Literal["dealt", "chosen"]
    labels: Sequence[Label]
    holds: Callable[[Records], Ints]
    changes: Changes = field(default_factory=dict)
    exact: "Callable[[Solution], Mapping[int, float]] | None" = None
    lottery: Lottery | None = None


class Plan(NamedTuple):
    subject: str  # side 0, whose wins are counted
    episodes: int  # unless the user says: enough to learn from, and few enough to wait for
    tables: Sequence[Comparison | Breakdown]
    note: str = ""


def settings(option: str, values: Iterable[Any]) -> list[tuple[Label, Changes]]:
    """A comparison's rows for the values of one option."""
    return [(Label(heading(value)), {option: value}) for value in values]


def heading(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return str(value).replace("_", " ").capitalize()


def card_set(cards: NDArray[Any], counted: NDArray[np.bool_] | bool = True) -> Ints:
    """Card numbers as sets of one. A negative number is no card."""
    return np.where(counted & (cards >= 0), 1 << cards.astype(np.int64).clip(0), 0)


def union(sets: Ints) -> Ints:
    """Along the last axis."""
    return np.asarray(np.bitwise_or.reduce(sets, axis=-1))
