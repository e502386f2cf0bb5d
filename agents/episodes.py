"""Playing whole episodes in a batch. Episode i depends only on the seed, the purpose and i."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ot_envs.core.batch import Batch
from ot_envs.core.config import Config
from ot_envs.core.kernels import Ints
from ot_envs.core.players import Lineup
from ot_envs.core.seeds import purpose_keys

# Fixed, so that a player always meets an episode in the same company.
CHUNK = 4096


@dataclass(frozen=True)
class Results:
    """Consecutive episodes, one to a row."""

    episodes: Ints
    returns: NDArray[np.float64]  # a column for each seat
    decisions: Ints
    forfeited: NDArray[np.bool_]


def play_out(batch: Batch, lineup: Lineup) -> Results:
    """Deal each game of the batch and play it to its end."""
    batch.deal()
    rows = batch.rows
    while len(rows := lineup.waiting(batch, rows)):
        batch.advance(rows, lineup.choose(batch, rows))
    return Results(
        batch.episodes(batch.rows),
        batch.returns(),
        batch.ledgers["moves"].copy(),
        batch.forfeited.copy(),
    )


def episode_batch(
    config: Config, seed: int, purpose: str, first: int, count: int, *, log: bool = False
) -> Batch:
    keys = purpose_keys(seed, purpose, first, count)
    return Batch.of(config, keys, log=log, first_episode=first)


def play_episodes(
    config: Config, lineup: Lineup, episodes: int, seed: int, purpose: str
) -> Iterator[Results]:
    """The results of episodes 0 onwards, a chunk at a time."""
    for first in range(0, episodes, CHUNK):
        count = min(CHUNK, episodes - first)
        yield play_out(episode_batch(config, seed, purpose, first, count), lineup)
