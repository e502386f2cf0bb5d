"""The game behind an env of one, played without NumPy's overheads."""

from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from ot_envs.core.spec import OVER
from ot_envs.engine.batch import Batch
from ot_envs.engine.game import Game, action_number, batch_of
from ot_envs.engine.kernels import Ints
from ot_envs.engine.single import TO_MOVE, Single
from ot_envs.errors import InputError

from .host import INTERRUPTED, MAX_DEALS, NO_GAME, Host, never_moves
from .referee import refuse
from .seating import Seating, SeatingPlan


class SingleHost(Host):
    """Its `game` is the one in play, and no copy."""

    always_has_history = True
    batch: Single
    game: Game

    @classmethod
    def of(cls, seating: Seating, seed: int | None, strict: bool) -> "SingleHost":
        return cls(Single.seeded(seating.config, seed), SeatingPlan.of([seating], [1]), strict)

    def play(self, action: Any, timestep: tuple[Any, ...]) -> bool:
        """`step`, the quick way. Gives whether the game has ended."""
        seating, to_move = self.seating, self.batch.words[TO_MOVE]
        if to_move == OVER:
            raise ResetNeeded(NO_GAME)
        if seating.lineup and to_move != seating.viewer:
            raise ResetNeeded(INTERRUPTED)
        return self._play_round(action_number(self.game, action), timestep)

    def deal(self, rows: Ints, timestep: tuple[Any, ...]) -> None:
        if self._is_heard or self.plan.has_changes:
            self._clear(rows)
        self.batch.words[TO_MOVE] = OVER
        for _ in range(MAX_DEALS):
            if not self._play_round(0, timestep) or not self.seating.lineup:
                return
        raise never_moves(self.seating)

    def restore(self, game: Game) -> None:
        """Play on from a copy of this game, as an episode of its own."""
        given, rows = Single.copy_of(batch_of(game)), self.batch.rows
        seating = self._seating_for(game)
        self.tell_ended(rows)
        episode = self.batch.episode_numbers(rows) + 1
        self.adopt(SeatingPlan(np.array([seating], object), self.plan.upcoming))
        self.batch.become(given)
        self.batch.earlier_deals[:] = episode - given.episodes["deals"]
        if game.is_over:
            self._told[:] = episode

    def _play_round(self, action: int, timestep: tuple[Any, ...]) -> bool:
        """An action, or a deal if the game is over, and then the opponents' moves."""
        batch, lineup, viewer = self.batch, self.seating.lineup, self.seating.viewer
        while True:
            if self.referee.strict and not batch.flags[action] and batch.words[TO_MOVE] != OVER:
                refuse(batch, 0, action)
            if batch.play(action, viewer, timestep):
                self.referee.note_forfeit()
            if (to_move := batch.words[TO_MOVE]) == OVER:
                if self._is_heard:
                    self.tell_ended(batch.rows)
                return True
            if lineup is None or to_move == viewer:
                return False
            action = lineup.choose(batch, batch.rows).item()

    def _seating_for(self, game: Game) -> Seating:
        mine, config = self.seating, game.config
        if (config.name, config.seats) != (mine.config.name, mine.config.seats):
            raise InputError(
                f"this env plays {mine.config.name} for {', '.join(mine.config.seat_names)}, "
                f"not {config.name} for {', '.join(config.seat_names)}"
            )
        if not mine.plays_all and game.to_move not in (mine.seat, None):
            raise InputError(f"this env plays {mine.seat}, but that game waits for {game.to_move}")
        if mine.needs_history and not batch_of(game).has_keys:
            raise InputError("the opponent needs a history, and that game keeps none")
        if config.is_like(mine.config):
            return mine
        return Seating(config, mine.seat, mine.opponents)

    def adopt(self, plan: SeatingPlan) -> None:
        before = self.batch if self.groups else None
        super().adopt(plan)
        self.seating: Seating = plan.current[0]
        if self.batch is not before:
            self.game = Game(self.batch)

    def _new_batch(self, seating: Seating) -> Batch:
        return Single(seating.config, self.batch.bytes.tobytes(), [])
