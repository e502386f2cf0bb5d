"""`ot-envs eval`."""

from pathlib import Path
from typing import Annotated

import typer

from ot_envs import InputError

from .. import output
from ..arguments import (
    AgentFlags,
    AsJson,
    Force,
    RayAddress,
    Settings,
    Threads,
    number_flag,
    read_agents,
    read_players_and_options,
    read_settings,
    read_workers,
)


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="A name from `ot-envs list`.")
    ] = None,
    agent: AgentFlags = None,
    versus: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Add a rival. All play all, in both seats, for ratings."),
    ] = None,
    suite: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="Play this suite's tasks, or GAME's only. --agent may then be TASK=NAME or "
            "GAME=NAME, and a folder of --seeds.",
        ),
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this task or track of the suite; * is a wildcard."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for a suite's results, for `ot-envs compare`.")
    ] = None,
    settings: Settings = None,
    episodes: Annotated[
        int | None, number_flag("How many games to play; 20,000 by default.")
    ] = None,
    seed: Annotated[int | None, number_flag("The same seed plays the same games.")] = None,
    optimum: Annotated[
        bool, typer.Option(help="Solve the game too, where that can be done.")
    ] = True,
    threads: Threads = None,
    ray: RayAddress = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score players beside the baselines and the optimum, against each other, or on a suite."""
    from ot_envs.engine.config import configure

    from ... import cross_play, evaluate, evaluate_suite
    from ...evaluation.tournament import two_sides

    if not agent:
        raise InputError("eval needs a player: give --agent NAME or --agent SEAT=NAME")
    job = read_workers(threads, ray)
    job |= {key: n for key, n in (("episodes", episodes), ("seed", seed)) if n is not None}
    if suite is not None:
        if versus or settings or {episodes, seed} != {None}:
            raise InputError("a suite fixes --versus, --set, --episodes and --seed; drop them")
        job |= {"tasks": ",".join(task) if task else None, "out": out, "force": force}
        report = evaluate_suite(suite, read_agents(agent, ["*"]), game=game, **job)
        output.show(report, as_json, output.suite)
    elif task or out:
        raise InputError("--task and --out go with --suite")
    elif game is None:
        raise InputError("eval needs a GAME or --suite NAME; see `ot-envs list`")
    elif versus:
        options = read_settings(game, settings)
        two_sides(configure(game, options))  # first, as co-op has an option called `players`
        report = cross_play(game, [_only(agent), *versus], **job, **options)
        output.show(report, as_json, output.cross_table)
    else:
        agents, options = read_players_and_options(game, agent, settings)
        output.show(
            evaluate(game, agents, optimum=optimum, **job, **options), as_json, output.match
        )


def _only(flags: list[str]) -> str:
    agents = read_agents(flags, [""])
    if list(agents) != [""]:
        raise InputError("--versus chooses the seats, so it takes one --agent NAME")
    return agents[""]
