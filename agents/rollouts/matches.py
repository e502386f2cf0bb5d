"""Players at a game, with a seed: everything that decides how each episode goes."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.config import Config
from ot_envs.engine.players import BUILT_IN, Lineup, PlayerLike
from ot_envs.engine.seeds import check_seed

from ..players.identity import describe_player, identity_of
from ..reporting.progress import progress_bar
from ..reporting.report import Report, stamp
from .episodes import Results, chunks_of, play_chunk, shared_out
from .pacing import Pace
from .scores import tally
from .workers import Workers

Writer = Callable[[Results], None]


class Match:
    """`episode_offset` is added to the numbers that players are shown.

    A job of several matches deals the same episodes in each, and a player must not mix them up.
    """

    def __init__(
        self,
        config: Config,
        players: Mapping[str, PlayerLike],
        seed: int,
        purpose: str,
        episode_offset: int = 0,
    ) -> None:
        self.config = config
        self.seed = check_seed(seed)
        self.purpose = purpose
        self.lineup = Lineup(config, range(len(config.seats)), players, episode_offset)
        agents = {seat: describe_player(player) for seat, player in players.items()}
        self.heading: Report = stamp(config) | {"seed": self.seed, "agents": agents}

    def play(
        self,
        spans: Sequence[range],
        workers: Workers,
        writers: Sequence[Writer] = (),
        *,
        earlier: Iterable[Results] = (),
        record: bool = False,
        paced: bool = False,
    ) -> Report:
        """Play the spans of episodes, hand each chunk to the writers in order, and sum up.

        The sums take in `earlier` results too; the rate does not. If `paced`, players that may be
        slow get smaller chunks, so that the writers hear from them often.
        """
        config, rate, counts = self.config, 0.0, Counter[str]()
        work = partial(play_chunk, config, self.lineup, self.seed, self.purpose, record=record)
        pace, chunks, episodes = Pace(), chunks_of(spans), sum(map(len, spans))
        if paced and not all(map(_is_quick, self.heading["agents"].values())):
            chunks = pace.cut(chunks)
        elif self.lineup.is_compiled and not record and workers is not map:
            chunks = shared_out(chunks, episodes)  # such players play one episode at a time anyway

        def played() -> Iterator[Results]:
            nonlocal rate
            start, decisions = time.perf_counter(), 0
            with progress_bar("playing", episodes) as advance:
                for results, seconds, counted in workers(partial(_timed, work), chunks):
                    counts.update(counted)
                    pace.note(len(results.episodes), seconds)
                    for write in writers:
                        write(results)
                    advance(len(results.episodes))
                    decisions += int(results.decisions.sum())
                    yield results
            rate = decisions / (time.perf_counter() - start)

        # Any compiling is done once, here, and stays out of the rate.
        play_chunk(config, Lineup(config, range(len(config.seats)), None), 0, "warm-up", range(1))
        totals = tally(config, chain(earlier, played()))
        notes = {"decisions_per_second": rate} | ({"counts": dict(counts)} if counts else {})
        return self.heading | totals | notes

    def play_keeping_returns(
        self, spans: Sequence[range], workers: Workers
    ) -> tuple[Report, NDArray[np.float64]]:
        """`play`, and each episode's result for each seat."""
        kept = []
        report = self.play(spans, workers, [lambda results: kept.append(results.returns)])
        return report, np.concatenate(kept)


def _is_quick(agent: Report) -> bool:
    """Whether this is the stamp of a network, of `random` or of `scripted`."""
    return "policy_hash" in agent or identity_of(agent) in BUILT_IN


def _timed(work: partial[Results], chunk: range) -> tuple[Results, float, Counter[str]]:
    lineup, start = work.args[1], time.perf_counter()
    collect_counts(lineup)  # those of earlier play
    return work(chunk), time.perf_counter() - start, collect_counts(lineup)


def collect_counts(lineup: Lineup) -> Counter[str]:
    """What its text players have counted in this thread since the last call."""
    counts = Counter[str]()
    for player in lineup.players:
        counts.update(getattr(player, "collect_counts", dict)())
    return counts
