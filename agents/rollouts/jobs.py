"""Headless play: many episodes for their results, or one for its story."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any

from ot_envs import Game, InputError
from ot_envs.config.files import PathLike
from ot_envs.config.folders import claiming
from ot_envs.config.numbers import whole_number
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import PlayerLike
from ot_envs.engine.single import Single

from ..ecosystem.extras import explaining_extras
from ..players.loading import Agents, seat_players
from ..records.file import write_record
from ..records.replay import record_of
from ..reporting.report import Report
from .episodes import MAX_EPISODES, Results, check_shard, episode_batch, play_out, span_of
from .matches import Match, Writer
from .storage import jsonl
from .workers import open_workers

_PURPOSE = "rollout"


def rollout(
    game: str,
    agents: Agents = None,
    *,
    episodes: int = 10_000,
    seed: int = 0,
    out: PathLike | None = None,
    dataset: str | None = None,
    threads: int | None = None,
    ray: str | None = None,
    shard: tuple[int, int] | None = None,
    overwrite: bool = True,
    **options: Any,
) -> Report:
    """Play many episodes and sum them up.

    Episode i depends only on the seed and i, whatever the threads, shards or cluster.

    Args:
        game: A name from `ot_envs.game_names()`.
        agents: One player for every seat, or `{seat: player}`. A player is a name or path that
            `load` takes, an object with `act`, or a function. Other seats play at random.
        episodes: How many to play.
        seed: The same seed plays the same episodes.
        out: Where to keep each episode's result: a .jsonl file, or a folder for Parquet files.
            A job resumes from its folder, and refuses another job's.
        dataset: The name of a new Minari dataset, which keeps every move.
        threads: How many threads play. By default, only the caller's.
        ray: The address of a Ray cluster to play on: HOST:PORT, "auto" or "local".
        shard: `(i, n)` plays only part i of n, counting from 0.
        overwrite: Whether `out` may replace a .jsonl file, once the job has finished.
        **options: The game's options, and `pack`.

    Returns:
        A report that JSON can hold. It has `episodes`, `decisions`, `decisions_per_second` and
        `illegal_actions`; `win_rate`, `ci95` and `mean_return` for each of its `seats`; and a stamp
        of the game, options, rules revision, pack, seed and `agents`.

    Example:
        >>> report = ot_agents.rollout("hvt-duel", {"hvt": "scripted"}, episodes=100)
        >>> report["episodes"], list(report["seats"])
        (100, ['hvt', 'operators'])
    """
    config = configure(game, options)
    match = Match(config, seat_players(config, agents), seed, _PURPOSE)
    span = span_of(episodes, shard)
    missing, notes = [span], dict[str, Any]()
    earlier: Iterable[Results] = ()
    writers: list[Writer] = []
    if shard is not None:
        index, count = check_shard(shard)
        notes["shard"] = {"index": index, "count": count, "first_episode": span.start}

    with ExitStack() as stack:
        if out is not None and jsonl.is_meant(out):
            writers.append(stack.enter_context(jsonl.writing(out, config, force=overwrite)))
        elif out is not None:
            with explaining_extras():
                from .storage.parquet import ResultsFolder
            folder = ResultsFolder(out, match)
            if folder.missing(span):  # a finished folder is only read
                stack.enter_context(claiming(out, span))
                folder = ResultsFolder(out, match)  # as the last job to hold it left it
            missing, earlier = folder.missing(span), folder.read(span)
            if dataset is not None and missing != [span]:
                raise InputError(f"a dataset cannot resume from {out}; choose a new folder")
            writers.append(stack.enter_context(folder.writing()))
            notes["resumed_episodes"] = len(span) - sum(map(len, missing))
        if dataset is not None:
            with explaining_extras():
                from .storage.minari import DatasetWriter
            recorder = DatasetWriter(dataset, match, span)
            writers.append(stack.enter_context(recorder.writing()))
            notes["dataset"] = str(recorder.folder)
        workers = stack.enter_context(open_workers(threads, ray))
        how = {"record": dataset is not None, "paced": bool(writers)}
        report = match.play(missing, workers, writers, earlier=earlier, **how)
    return report | notes


def rerun(
    game: str,
    agents: Agents,
    episode: int,
    seed: int,
    record: PathLike | None = None,
    *,
    force: bool = False,
    **options: Any,
) -> Report:
    """One episode of a rollout again, with its log. `record` is a file to keep it in."""
    config = configure(game, options)
    match, batch, result = episode_of(config, seat_players(config, agents), episode, seed)
    if record is not None:
        write_record(record_of(Game(batch)), record, force=force)
    return match.heading | result | {"log": Game(batch).log()}


def episode_of(
    config: Config, players: Mapping[str, PlayerLike], episode: int, seed: int
) -> tuple[Match, Single, Report]:
    episode = whole_number("an episode's number", episode, 0, MAX_EPISODES - 1)
    match = Match(config, players, seed, _PURPOSE)
    batch = Single.copy_of(episode_batch(config, match.seed, _PURPOSE, episode, 1))
    (result,) = jsonl.rows(config, play_out(batch, match.lineup))
    return match, batch, result
