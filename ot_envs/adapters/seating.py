"""A batch of games seen from the learner's seat, with opponents in the other seats."""

from collections.abc import Mapping

import numpy as np
from gymnasium.error import ResetNeeded

from ot_envs.config.names import find_name
from ot_envs.core.spec import OVER
from ot_envs.engine.batch import Batch, Timestep
from ot_envs.engine.kernels import MOVER, Ints
from ot_envs.engine.players import Lineup, PlayerLike
from ot_envs.engine.single import TO_MOVE, Single
from ot_envs.errors import InputError

from .common import Referee

Opponent = PlayerLike | Mapping[str, PlayerLike] | None
ALL = "all"
_MAX_DEALS = 1000
_INTERRUPTED = "an opponent failed in the middle of its turn; call reset()"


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
        self.referee = Referee(strict)

    def new_timestep(self) -> Timestep:
        config = self.batch.config
        return Timestep.empty(len(self.batch.slots), len(config.features), len(config.actions))

    def advance(self, rows: Ints, actions: Ints, timestep: Timestep) -> None:
        """Play the learner's actions, dealing again where the game was over, and show `rows`."""
        batch, referee, view = self.batch, self.referee, (self._viewer, timestep)
        if self._opponents is None:
            referee.advance(batch, rows, actions, *view)
            return
        if len(self._opponents.waiting(batch, rows)):
            raise ResetNeeded(_INTERRUPTED)
        dealt = rows[batch.to_move[rows] == OVER]
        for _ in range(_MAX_DEALS):
            referee.advance(batch, rows, actions, *view)
            while len(rows := self._opponents.waiting(batch, rows)):
                referee.advance(batch, rows, self._opponents.choose(batch, rows), *view)
            # A game that ends before the learner's first decision is no episode.
            rows = dealt = dealt[timestep.ended[dealt]]
            if not len(rows):
                return
            actions = np.zeros_like(rows)
        raise InputError(f"{_MAX_DEALS} games in a row ended before seat {self.seat!r} had a move")

    def play(self, batch: Single, action: int, timestep: Timestep) -> None:
        """`advance` where its batch is a single game that is not over."""
        opponents, view = self._opponents, (self._viewer, timestep)
        if opponents is None:
            self.referee.play(batch, action, *view)
            return
        if batch.words[TO_MOVE] != self._viewer:
            raise ResetNeeded(_INTERRUPTED)
        self.referee.play(batch, action, *view)
        while batch.words[TO_MOVE] not in (self._viewer, OVER):
            self.referee.play(batch, opponents.choose(batch, batch.rows).item(), *view)

    def deal(self, rows: Ints, timestep: Timestep) -> None:
        self.batch.abandon(rows)
        self.advance(rows, np.zeros(len(rows), np.int64), timestep)

    def look(self, rows: Ints, timestep: Timestep) -> None:
        """Show the observations and masks of `rows` without a move."""
        timestep.observations[rows] = self.batch.observe(rows, self._viewer)
        timestep.masks[rows] = self.batch.legal[rows]
