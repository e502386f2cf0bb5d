"""What each env deals, which seat its learner plays, and who plays the others."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.config.names import find_name
from ot_envs.engine.config import Config, reconfigure
from ot_envs.engine.kernels import MOVER, Ints
from ot_envs.engine.players import Lineup, Player, PlayerLike, as_player
from ot_envs.errors import InputError

Opponent = PlayerLike | Mapping[str, PlayerLike] | None
Request = tuple[Ints, Mapping[str, Any]]  # some envs, and new settings for them
ALL = "all"


class Opponents(NamedTuple):
    """An `opponent` setting, loaded once: no later change of options reads its files again."""

    given: Opponent
    players: Player | Mapping[str, Player] | None

    @classmethod
    def load(cls, given: Opponent) -> "Opponents":
        if not isinstance(given, Mapping):
            return cls(given, None if given is None else as_player(given))
        distinct = {id(player): player for player in given.values()}
        loaded = {key: as_player(player) for key, player in distinct.items()}
        return cls(given, {seat: loaded[id(player)] for seat, player in given.items()})


class Seating:
    """Immutable, and shared by all the envs that it describes."""

    def __init__(self, config: Config, seat: str | None, opponents: Opponents) -> None:
        choices = (*config.seat_names, ALL)
        index = 0 if seat is None else find_name("seat", seat, choices, partial=False)
        self.config, self.seat, self.opponents = config, choices[index], opponents
        self.plays_all = self.seat == ALL
        self.viewer = MOVER if self.plays_all else index
        others = [] if self.plays_all else [s for s in range(len(config.seats)) if s != index]
        if opponents.given is not None and not others:
            raise InputError(
                f"{config.name} with seat={self.seat!r} leaves no seat for an opponent"
            )
        self.lineup = Lineup(config, others, opponents.players) if others else None
        self.needs_history = bool(self.lineup and self.lineup.needs_history)

    def changed(self, options: Mapping[str, Any], opponents: Opponents | None) -> "Seating":
        config = reconfigure(self.config, options)
        if config.seats != self.config.seats:
            raise InputError(
                f"these options seat {', '.join(config.seat_names)}, but this env was made for "
                f"{', '.join(self.config.seat_names)}; make a new env"
            )
        return Seating(config, self.seat, opponents or self.opponents)

    def is_like(self, other: "Seating") -> bool:
        same_players = self.opponents.players is other.opponents.players
        return same_players and self.seat == other.seat and self.config.is_like(other.config)


class SeatingPlan:
    """For each env, the seating of its game in progress and that of its next. Immutable."""

    def __init__(self, current: NDArray[Any], upcoming: NDArray[Any]) -> None:
        self.current, self.upcoming = current, upcoming
        self.has_changes = bool((current != upcoming).any())

    @classmethod
    def of(cls, seatings: Iterable[Seating], counts: Iterable[int]) -> "SeatingPlan":
        """So many envs of each seating, in order."""
        each = np.repeat(np.array(list(seatings), object), list(counts))
        return cls(each, each)

    def changed(
        self, requests: Iterable[Request], *, at_once: bool, has_history: bool
    ) -> "SeatingPlan":
        """With these settings from each env's next deal.

        `at_once` also hands the games in progress to a new opponent, unless it needs a history that
        they lack.
        """
        current, upcoming = self.current.copy(), self.upcoming.copy()
        known = list(dict.fromkeys([*current, *upcoming]))

        def shared(seating: Seating) -> Seating:
            """Envs that share a seating are stepped in one call."""
            if (twin := next(filter(seating.is_like, known), None)) is None:
                known.append(seating)
            return twin or seating

        for rows, settings in requests:
            options = {name: value for name, value in settings.items() if name != "opponent"}
            opponents = Opponents.load(settings["opponent"]) if "opponent" in settings else None
            for old, its in by_seating(upcoming, rows):
                upcoming[its] = shared(old.changed(options, opponents))
            for old, its in by_seating(current, rows) if at_once and opponents else ():
                new = old.changed({}, opponents)
                if has_history or old.needs_history or not new.needs_history:
                    current[its] = shared(new)
        return SeatingPlan(current, upcoming)

    def dealt(self, rows: Ints) -> "SeatingPlan":
        """Once these envs have begun their next games."""
        current = self.current.copy()
        current[rows] = self.upcoming[rows]
        return SeatingPlan(current, self.upcoming)


def by_seating(seatings: NDArray[Any], rows: Ints) -> Iterator[tuple[Seating, Ints]]:
    """Each distinct seating among `rows`, with its rows."""
    theirs = seatings[rows].tolist()
    numbers = {seating: number for number, seating in enumerate(dict.fromkeys(theirs))}
    numbered = np.fromiter(map(numbers.get, theirs), np.int64, len(theirs))
    return ((seating, rows[numbered == number]) for seating, number in numbers.items())
