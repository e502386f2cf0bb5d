"""Playing whole episodes in a batch. Episode i depends only on the seed, the purpose and i."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs import InputError
from ot_envs.config.numbers import plain_number, whole_number
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints
from ot_envs.engine.logged import LoggedBatch
from ot_envs.engine.players import Lineup
from ot_envs.engine.seeds import purpose_keys

# The episodes of one batch. It is fixed, since a user's own network may round by the batch's size.
CHUNK = 4096
MAX_EPISODES = 10**15
_PIECES, _LEAST_PIECE = 32, 16


@dataclass(frozen=True)
class Results:
    """Consecutive episodes, one to a row."""

    episodes: Ints
    returns: NDArray[np.float64]  # a column for each seat
    decisions: Ints
    forfeited: NDArray[np.bool_]
    actions: Ints | None = None  # if recorded: all of the first episode's, then the next one's

    @classmethod
    def joined(cls, chunks: Sequence["Results"]) -> "Results":
        """Without their actions."""
        columns = ((c.episodes, c.returns, c.decisions, c.forfeited) for c in chunks)
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    @property
    def ends_a_chunk(self) -> bool:
        return int(self.episodes[-1] + 1) % CHUNK == 0


def play_out(
    batch: Batch,
    lineup: Lineup,
    *,
    record: bool = False,
    watch: Callable[[], None] | None = None,
    judge: Callable[[Batch, Ints, Ints], None] | None = None,
) -> Results:
    """Deal each game of the batch and play it to its end.

    `watch` is called before every move is chosen, and `judge` with its rows and actions after.
    """
    batch.deal()
    rows, moves = batch.rows, []
    play_on = lineup.waiting if record or watch or judge else lineup.play_compiled
    while len(rows := play_on(batch, rows)):
        if watch:
            watch()
        actions = lineup.choose(batch, rows)
        if judge:
            judge(batch, rows, actions)
        batch.advance(rows, actions)
        if record:
            moves.append((rows, actions))
    lineup.tell_ended(batch, batch.rows)
    return Results(
        batch.episode_numbers(batch.rows),
        batch.returns(),
        batch.episodes["moves"].copy(),
        batch.forfeited.copy(),
        _by_episode(moves) if record else None,
    )


def _by_episode(moves: list[tuple[Ints, Ints]]) -> Ints:
    rows, actions = np.concatenate(moves, axis=1)
    return np.asarray(actions[rows.argsort(kind="stable")])


def episode_batch(
    config: Config, seed: int, purpose: str, first: int, count: int, *, history: bool = False
) -> Batch:
    keys = purpose_keys(seed, purpose, first, count)
    return (LoggedBatch if history else Batch).of(config, keys, first_episode=first)


def play_chunk(
    config: Config, lineup: Lineup, seed: int, purpose: str, chunk: range, *, record: bool = False
) -> Results:
    if lineup.is_compiled and not record:
        keys = purpose_keys(seed, purpose, chunk.start, len(chunk))
        winners, moves = lineup.autoplay.play_episodes(keys)
        returns, forfeited = config.payoffs.take(winners, axis=0), np.zeros(len(chunk), np.bool_)
        return Results(np.arange(chunk.start, chunk.stop), returns, moves, forfeited)
    batch = episode_batch(
        config, seed, purpose, chunk.start, len(chunk), history=lineup.needs_history
    )
    return play_out(batch, lineup, record=record)


def play_episodes(
    config: Config, lineup: Lineup, episodes: int, seed: int, purpose: str
) -> Iterator[Results]:
    """The results of episodes 0 onwards, a chunk at a time."""
    for chunk in chunks_of([range(episodes)]):
        yield play_chunk(config, lineup, seed, purpose, chunk)


def chunks_of(spans: Iterable[range]) -> Iterator[range]:
    """Spans of episodes, cut at each multiple of `CHUNK`."""
    for span in spans:
        for first in range(span.start - span.start % CHUNK, span.stop, CHUNK):
            yield range(max(first, span.start), min(first + CHUNK, span.stop))


def shared_out(chunks: Iterable[range], episodes: int) -> Iterator[range]:
    """The chunks of a job of that many episodes, cut smaller if they are too few to go round."""
    size = max(_LEAST_PIECE, -(-episodes // _PIECES))
    for chunk in chunks:
        for first in range(0, len(chunk), size):
            yield chunk[first : first + size]


def span_of(episodes: int, shard: tuple[int, int] | None = None) -> range:
    """The episodes of a job or, given (I, N), of shard I of its N."""
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    if shard is None:
        return range(episodes)
    index, count = check_shard(shard)
    if count > episodes:
        raise InputError(f"{episodes} episodes are too few for {count} shards")
    # Whole chunks, unless there are too few to go round.
    unit = CHUNK if episodes >= count * CHUNK else 1
    units = -(-episodes // unit)
    start, stop = (i * units // count * unit for i in (index, index + 1))
    return range(start, min(stop, episodes))


def check_shard(shard: Any) -> tuple[int, int]:
    with suppress(TypeError):  # not a pair at all
        match [plain_number(number) for number in shard]:
            case [int(index), int(count)] if 0 <= index < count:
                return index, count
    raise InputError(f"a shard is I of N, with I from 0 to N - 1, not {shard!r}")
