"""A batch of games seen from the learner's seat, with opponents in the other seats."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..core.batch import Batch
from ..core.kernels import MOVER, Ints, Masks, Observations
from ..core.names import find_name
from ..core.players import Lineup, PlayerLike
from ..core.spec import OVER
from ..errors import InputError
from .common import Referee

Opponent = PlayerLike | Mapping[str, PlayerLike] | None
ALL = "all"
_MAX_DEALS = 1000


class Seating:
    """Every call returns once each game waits for the learner or is over."""

    def __init__(self, batch: Batch, seat: str | None, opponent: Opponent, strict: bool) -> None:
        config = batch.config
        choices = (*config.seat_names, ALL)
        chosen = choices[0 if seat is None else find_name("seat", seat, choices, partial=False)]
        self.batch = batch
        self.plays_all = chosen == ALL
        self.seat = None if self.plays_all else chosen
        self._viewer = MOVER if self.plays_all else choices.index(chosen)
        others = (
            [] if self.plays_all else [s for s in range(len(config.seats)) if s != self._viewer]
        )
        if opponent is not None and not others:
            raise InputError(f"{config.name} with seat={chosen!r} leaves no seat for an opponent")
        self._opponents = Lineup(config, others, opponent) if others else None
        self._referee = Referee(strict)

    def buffers(self) -> tuple[Observations, Masks]:
        games, config = len(self.batch.slots), self.batch.config
        return (
            np.empty((games, len(config.features)), np.float32),
            np.empty((games, len(config.actions)), np.int8),
        )

    def advance(self, rows: Ints, actions: Ints, observations: Observations, masks: Masks) -> None:
        """Play the learner's actions, dealing again where the game was over, and fill in `rows`."""
        batch, view = self.batch, (self._viewer, observations, masks)
        if self._opponents is None:
            self._referee.advance(batch, rows, actions, *view)
            return
        dealt = rows[batch.to_move[rows] == OVER]
        for _ in range(_MAX_DEALS):
            self._referee.advance(batch, rows, actions, *view)
            while len(rows := self._opponents.waiting(batch, rows)):
                self._referee.advance(batch, rows, self._opponents.choose(batch, rows), *view)
            # A game that ends before the learner's first decision is no episode.
            rows = dealt = dealt[batch.to_move[dealt] == OVER]
            if not len(rows):
                return
            actions = np.zeros_like(rows)
        raise InputError(f"{_MAX_DEALS} games in a row ended before seat {self.seat!r} had a move")

    def deal(self, rows: Ints, observations: Observations, masks: Masks) -> None:
        self.batch.abandon(rows)
        self.advance(rows, np.zeros_like(rows), observations, masks)

    def look(self, rows: Ints, observations: Observations, masks: Masks) -> None:
        """Fill in `rows` without a move."""
        observations[rows] = self.batch.observe(rows, self._viewer)
        masks[rows] = self.batch.legal[rows]

    def rewards(self) -> NDArray[np.float64]:
        """The learner's result in each game; playing all seats, that of the last mover."""
        batch = self.batch
        seats = batch.movers if self.plays_all else self._viewer
        rewards: NDArray[np.float64] = batch.config.payoffs[batch.winners, seats]
        return rewards
