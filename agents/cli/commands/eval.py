"""`ot-envs eval`."""

from typing import Annotated

import typer

import ot_envs

from .. import output
from ..arguments import (
    AgentFlags,
    AsJson,
    Episodes,
    GameName,
    RayAddress,
    Seed,
    Settings,
    Threads,
    read_table,
    read_workers,
)


def command(
    game: GameName,
    agent: AgentFlags = None,
    settings: Settings = None,
    episodes: Episodes = 20_000,
    seed: Seed = 0,
    optimum: Annotated[
        bool, typer.Option(help="Solve the game too, where that can be done.")
    ] = True,
    threads: Threads = None,
    ray: RayAddress = None,
    as_json: AsJson = False,
) -> None:
    """Score players beside random, scripted and the exact optimum."""
    from ... import evaluate

    agents, options = read_table(game, agent, settings)
    if not agents:
        raise ot_envs.InputError("eval needs a player: give --agent NAME or --agent SEAT=NAME")
    job = read_workers(threads, ray)
    report = evaluate(game, agents, episodes=episodes, seed=seed, optimum=optimum, **job, **options)
    output.show(report, as_json, output.match)
