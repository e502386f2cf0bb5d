"""Headless play: many episodes for their results, or one for its story."""

from collections.abc import Iterable
from contextlib import ExitStack
from typing import Any

from ot_envs import Game, InputError
from ot_envs.config.files import PathLike
from ot_envs.config.folders import claiming
from ot_envs.engine.config import configure
from ot_envs.engine.single import Single

from ..ecosystem.extras import explaining_extras
from ..players.loading import Agents, seat_players
from ..records import save_record
from ..reporting.report import Report
from .episodes import Results, episode_batch, play_out, span_of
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
    **options: Any,
) -> Report:
    """Play episodes and sum them up. `agents` is one player or `{seat: player}`.

    `out` keeps each episode's result: in a .jsonl file, or as Parquet in a folder, from which the
    job resumes. `dataset` names a Minari dataset for every move. Play is in this thread, on so many
    `threads`, or on the Ray cluster at `ray`. `shard=(i, n)` plays only part i of n.
    """
    config = configure(game, options)
    match = Match(config, seat_players(config, agents), seed, _PURPOSE)
    span = span_of(episodes, shard)
    missing, notes = [span], dict[str, Any]()
    earlier: Iterable[Results] = ()
    writers: list[Writer] = []
    if shard is not None:
        notes["shard"] = {"index": shard[0], "count": shard[1], "first_episode": span.start}

    with ExitStack() as stack:
        if dataset is not None:
            with explaining_extras():
                from .storage.minari import DatasetWriter
            recorder = DatasetWriter(dataset, match, span, options.get("pack"))
            writers.append(stack.enter_context(recorder.writing()))
            notes["dataset"] = str(recorder.folder)
        if out is not None and jsonl.is_meant(out):
            writers.append(stack.enter_context(jsonl.writing(out, config)))
        elif out is not None:
            with explaining_extras():
                from .storage.parquet import ResultsFolder
            stack.enter_context(claiming(out, span))
            folder = ResultsFolder(out, match)
            missing, earlier = folder.missing(span), folder.read(span)
            if dataset is not None and missing != [span]:
                raise InputError(f"a dataset cannot resume from {out}; choose a new folder")
            writers.append(stack.enter_context(folder.writing()))
            notes["resumed_episodes"] = len(span) - sum(map(len, missing))
        workers = stack.enter_context(open_workers(threads, ray))
        report = match.play(missing, workers, writers, earlier=earlier, record=dataset is not None)
    return report | notes


def rerun(
    game: str,
    agents: Agents,
    episode: int,
    seed: int,
    record: PathLike | None = None,
    **options: Any,
) -> Report:
    """One episode of a rollout again, with its log. `record` is a file to keep it in."""
    if not 0 <= episode < 2**62:
        raise InputError(f"an episode's number is a whole number from 0 up, not {episode}")
    config = configure(game, options)
    match = Match(config, seat_players(config, agents), seed, _PURPOSE)
    batch = Single.copy_of(episode_batch(config, match.seed, _PURPOSE, episode, 1))
    (result,) = jsonl.rows(config, play_out(batch, match.lineup))
    if record is not None:
        save_record(Game(batch), record)
    return match.heading | result | {"log": Game(batch).log()}
