"""Playing the games of one setting, and the rates that they give."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from ot_envs import Turn
from ot_envs.core.spec import NOBODY
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Flags, Ints
from ot_envs.engine.players import Lineup, PlayerLike
from ot_envs.engine.sampling import pick_legal

from ..reporting.balance_plan import Breakdown, Lottery
from ..reporting.report import Report
from ..rollouts.episodes import chunks_of, episode_batch, play_out
from ..rollouts.scores import Z95, wilson_interval
from ..rollouts.workers import Workers

PURPOSE = "balance"


class Sample(NamedTuple):
    """One row for each game."""

    winners: Ints
    forfeited: Flags
    held: Ints  # by game, breakdown and side: a set of cards

    def score(self) -> Report:
        return _score(self.winners, 0)

    def score_with(self, breakdown: int, card: int) -> Report:
        """A game in which both sides hold the card says nothing about it, and is left out."""
        held = self.held[:, breakdown] >> card & 1
        games = held.sum(axis=1) == 1
        return _score(self.winners[games], held[games].argmax(axis=1))


def _score(winners: Ints, sides: Ints | int) -> Report:
    games, wins = len(winners), int(np.count_nonzero(winners == sides))
    return {
        "games": games,
        "wins": wins,
        "draws": int(np.count_nonzero(winners == NOBODY)),
        "win_rate": wins / games if games else None,
        "ci95": list(wilson_interval(wins, games)) if games else None,
    }


def difference(before: Sample, after: Sample) -> Report:
    """The change in side 0's win rate. Game i of both has the same seed, so they are pairs.

    The interval is Agresti and Min's, which keeps a width even if no pair differs.
    """
    was, now, games = before.winners == 0, after.winners == 0, len(before.winners)
    gained, lost = int(np.count_nonzero(now & ~was)), int(np.count_nonzero(was & ~now))
    net, total = gained - lost, games + 2
    spread = Z95 * sqrt(gained + lost + 1 - net**2 / total)
    return {
        "win_rate": net / games,
        "ci95": [max(-1.0, (net - spread) / total), min(1.0, (net + spread) / total)],
    }


class LotteryLineup(Lineup):
    """Every seat's player, and perhaps a lottery that overrules them."""

    def __init__(
        self,
        config: Config,
        players: Mapping[str, PlayerLike],
        lottery: Lottery | None,
        episode_offset: int = 0,
    ) -> None:
        super().__init__(config, range(len(config.seats)), players, episode_offset)
        self._lottery = lottery

    def choose(self, batch: Batch, rows: Ints) -> Ints:
        chosen = super().choose(batch, rows)
        if self._lottery:
            actions, when = self._lottery
            tickets = batch.legal[rows, actions.start : actions.stop]
            drawn = tickets.any(axis=1) & when(batch.states)[rows]
            uniforms = Turn(batch, rows[drawn]).uniforms
            chosen[drawn] = actions.start + pick_legal(tickets[drawn], uniforms)
        return chosen


def play(
    config: Config,
    lineup: Lineup,
    breakdowns: Sequence[Breakdown],
    span: range,
    seed: int,
    workers: Workers,
    advance: Callable[[int], None],
) -> Sample:
    parts = []
    for part in workers(partial(_play_chunk, config, lineup, breakdowns, seed), chunks_of([span])):
        parts.append(part)
        advance(len(part.winners))
    return Sample(*map(np.concatenate, zip(*parts, strict=True)))


def _play_chunk(
    config: Config, lineup: Lineup, breakdowns: Sequence[Breakdown], seed: int, chunk: range
) -> Sample:
    batch = episode_batch(
        config, seed, PURPOSE, chunk.start, len(chunk), history=lineup.needs_history
    )
    held = np.zeros((len(chunk), len(breakdowns), 2), np.int64)

    def watch() -> None:
        for i, breakdown in enumerate(breakdowns):
            cards = breakdown.holds(batch.states).reshape(len(chunk), -1)
            held[:, i, : cards.shape[1]] |= cards

    forfeited = play_out(batch, lineup, watch=watch).forfeited
    return Sample(batch.winners.copy(), forfeited, held)
