"""A batch that keeps each game's history: its log, and every seat's key."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.core.spec import OVER
from ot_envs.core.table import EVENT_BYTES, TABLES

from .batch import Batch, Timestep
from .config import Config
from .kernels import Ints, Records
from .keys import DEAL, Entry, Keys, forget_others, no_recall, remember


class LoggedBatch(Batch):
    """It plays a row at a time in one thread, since a table holds one move's events."""

    def __init__(
        self,
        config: Config,
        slots: NDArray[Any],
        first_episode: int = 0,
        threads: int = 1,
        histories: list[list[Entry]] | None = None,
        recall: Records | None = None,
    ) -> None:
        super().__init__(config, slots, first_episode, threads)
        self.histories = [[] for _ in slots] if histories is None else histories
        self.recall = no_recall(self) if recall is None else recall

    @classmethod
    def copy_of(cls, batch: Batch, rows: Ints) -> "LoggedBatch":
        """Some games of a batch that keeps their history."""
        histories, recall = batch.past(rows)
        return cls(batch.config, batch.take(rows).slots, 0, batch.threads, histories, recall)

    def recalled(self) -> Records:
        return self.recall

    def past(self, rows: Ints) -> tuple[list[list[Entry]], Records]:
        return [self.histories[row].copy() for row in rows.tolist()], self.recall[rows]

    def _advance(self, rows: Ints, actions: Ints, viewer: int, timestep: Timestep) -> int:
        kernel, slots, setups = self.config.kernels.advance, self.slots, self.config.setups
        tables, events, reported = TABLES.log
        rows, actions = np.ascontiguousarray(rows), np.ascontiguousarray(actions)
        movers, moves, forfeits = self.to_move[rows], [], 0
        played = np.where(movers == OVER, DEAL, actions)
        for i, (row, action) in enumerate(zip(rows.tolist(), played.tolist(), strict=True)):
            one = slice(i, i + 1)
            forfeits += kernel.run_again(
                slots, setups, tables, rows[one], actions[one], viewer, *timestep
            )
            moves.append(Entry(action, events[: reported[0] * EVENT_BYTES].tobytes()))
            if action == DEAL:
                self.histories[row] = []
            self.histories[row].append(moves[-1])
        remember(self.recall, rows, movers, moves, self, rows)
        return forfeits

    def resample(self, seats: Ints, keys: Keys) -> None:
        super().resample(seats, keys)
        self.histories = [[] for _ in seats]
        forget_others(self.recall, seats, self)

    def _arguments(self) -> tuple[Any, ...]:
        return *super()._arguments(), self.histories, self.recall
