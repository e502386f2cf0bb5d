"""`ot-envs rollout`."""

from pathlib import Path
from typing import Annotated

import typer

import ot_envs

from .. import output
from ..arguments import (
    AgentFlags,
    AsJson,
    Episodes,
    Force,
    GameName,
    RayAddress,
    Seed,
    Settings,
    Threads,
    check_outputs,
    number_flag,
    read_players_and_options,
    read_shard,
    read_workers,
)


def command(
    game: GameName,
    agent: AgentFlags = None,
    settings: Settings = None,
    episodes: Episodes = 10_000,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        typer.Option(
            help="For each episode's result: a .jsonl file, or a folder for Parquet, which resumes."
        ),
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep every move as this Minari dataset.")
    ] = None,
    threads: Threads = None,
    ray: RayAddress = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Play only part I of N, counting from 0.")
    ] = None,
    episode: Annotated[int | None, number_flag("Rerun this one episode, with its log.")] = None,
    record: Annotated[
        Path | None, typer.Option(help="With --episode: keep it for `replay`.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Play many games without a screen, and sum them up."""
    from ...rollouts import jobs

    agents, options = read_players_and_options(game, agent, settings)
    if episode is None and record is not None:
        raise ot_envs.InputError("--record keeps one game; choose it with --episode")
    if episode is None:
        job = read_workers(threads, ray)
        job.update(shard=read_shard(shard), out=out, dataset=dataset, overwrite=force)
        report = jobs.rollout(game, agents, episodes=episodes, seed=seed, **job, **options)
        output.show(report, as_json, output.match)
    elif {out, dataset, shard, ray} == {None}:
        check_outputs(record, force=force)
        report = jobs.rerun(game, agents, episode, seed, record, force=force, **options)
        output.show(report, as_json, output.episode)
    else:
        raise ot_envs.InputError(
            "--episode prints one game; drop --out, --dataset, --shard and --ray"
        )
