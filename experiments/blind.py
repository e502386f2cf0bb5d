"""A player that never looks at the observation. Where it does well, a task asks for no skill."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ot_agents.rollouts.episodes import CHUNK, episode_batch, play_out
from ot_envs import Turn
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import Config
from ot_envs.engine.players import Lineup, PlayerLike
from ot_envs.engine.seeds import purpose_keys

_STEP = 25  # of a ranking, along its estimated gradient
_WATCHED = 200  # games of a teacher's


class Blind:
    """It takes the legal action that it ranks highest.

    `ranks` has a number for each action, or a row of them for each game of the batch.
    """

    def __init__(self, ranks: NDArray[np.float64]) -> None:
        self.ranks = ranks.astype(np.float32)

    def act(self, turn: Turn) -> NDArray[np.int64]:
        ranks = self.ranks[turn.rows] if self.ranks.ndim > 1 else self.ranks
        return np.asarray(np.where(turn.masks, ranks, -np.inf).argmax(axis=1))


def habits_of(config: Config, seat: str, players: Mapping[str, PlayerLike]) -> NDArray[np.float64]:
    """The log odds that the seat's player takes each action when it can."""
    taken, offered = np.zeros((2, len(config.actions)))

    def count(batch: Batch, rows: NDArray[np.int64], actions: NDArray[np.int64]) -> None:
        own = batch.to_move[rows] == config.seat_index(seat)
        np.add.at(taken, actions[own], 1)
        offered[:] += batch.legal[rows[own]].sum(axis=0)

    lineup = Lineup(config, range(len(config.seats)), players)
    play_out(episode_batch(config, 0, "train", 0, _WATCHED), lineup, judge=count)
    return np.log((taken + 0.1) / (offered - taken + 1))


def fit_blind(
    config: Config,
    rounds: int,
    seat: str = "red",
    rival: PlayerLike = "scripted",
    start: NDArray[np.float64] | float = 0.0,
    games: int = CHUNK,
) -> Blind:
    """The ranking that does best against the rival, by an evolution strategy.

    Each game tries a change of its own, and a twin with the same dice tries the opposite change.
    """
    rng, ranks, twins = np.random.default_rng(0), np.zeros(len(config.actions)) + start, games // 2
    for i in range(rounds):
        changes = rng.standard_normal((twins, len(ranks)))
        changes = np.vstack([changes, -changes])
        batch = Batch.of(config, np.tile(purpose_keys(0, "train", i * twins, twins), 2))
        players = dict.fromkeys(config.seat_names, rival) | {seat: Blind(ranks + changes)}
        results = play_out(batch, Lineup(config, range(len(config.seats)), players))
        won = results.returns[:, config.seat_index(seat)] > 0
        ranks += _STEP * (won - won.mean()) @ changes / CHUNK
    return Blind(ranks)
