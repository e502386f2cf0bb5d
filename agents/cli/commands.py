"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer

import ot_envs

from . import output
from .arguments import (
    AgentFlags,
    AsJson,
    Episodes,
    GameName,
    Seed,
    Settings,
    number_flag,
    read_agents,
    read_settings,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(ot_envs.__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Play, solve, train and export agents for tabletop games."""


@app.command("list")
def list_(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Show its options.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the games, players and recipes."""
    from .. import catalogue

    if game is None:
        output.show(catalogue.everything(), as_json, output.listing)
    else:
        output.show(catalogue.game(game), as_json, output.options)


@app.command()
def rollout(
    game: GameName,
    agent: AgentFlags = None,
    settings: Settings = None,
    episodes: Episodes = 10_000,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(help="A .jsonl file for each episode's result.")
    ] = None,
    episode: Annotated[int | None, number_flag("Rerun this one episode, with its log.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play many games without a screen, and sum them up."""
    from .. import rollouts

    agents, options = _table(game, agent, settings)
    if episode is None:
        report = rollouts.rollout(game, agents, episodes=episodes, seed=seed, out=out, **options)
        output.show(report, as_json, output.match)
    elif out is None:
        output.show(rollouts.rerun(game, agents, episode, seed, **options), as_json, output.episode)
    else:
        raise ot_envs.InputError("--episode prints one game; give it or --out, not both")


@app.command("eval")
def eval_(
    game: GameName,
    agent: AgentFlags = None,
    settings: Settings = None,
    episodes: Episodes = 20_000,
    seed: Seed = 0,
    optimum: Annotated[
        bool, typer.Option(help="Solve the game too, where that can be done.")
    ] = True,
    as_json: AsJson = False,
) -> None:
    """Score players beside random, scripted and the exact optimum."""
    from .. import evaluate

    agents, options = _table(game, agent, settings)
    if not agents:
        raise ot_envs.InputError("eval needs a player: give --agent NAME or --agent SEAT=NAME")
    report = evaluate(game, agents, episodes=episodes, seed=seed, optimum=optimum, **options)
    output.show(report, as_json, output.match)


@app.command()
def solve(game: GameName, settings: Settings = None, as_json: AsJson = False) -> None:
    """Work out the exact win chance under best play."""
    from .. import solver

    output.show(solver.solve(game, **read_settings(game, settings)), as_json, output.solution)


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A name from `ot-envs list`, or a TOML file.")],
    out: Annotated[Path, typer.Option(help="A new folder for the run.")],
    agent: AgentFlags = None,
    settings: Settings = None,
    steps: Annotated[int | None, number_flag("Decisions to train for.")] = None,
    seed: Annotated[int | None, number_flag("In place of the recipe's.")] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with the run in --out.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Train a policy from a recipe. --agent names its opponents."""
    from ot_envs.core.config import configure

    from .. import train as run_training
    from ..scores import stamp
    from ..training.recipe import read_recipe

    changes: dict[str, Any] = {"options": read_settings(None, settings)}
    changes |= {
        key: value for key, value in (("steps", steps), ("seed", seed)) if value is not None
    }
    plan = read_recipe(recipe, changes)
    config = configure(plan.game, plan.options)
    learner = config.seat_index(plan.seat) if plan.seat else 0
    others = [seat for i, seat in enumerate(config.seat_names) if i != learner]
    if agent and not others:
        raise ot_envs.InputError(f"--agent names opponents, and {config.name} has none")
    run = run_training(recipe, out, resume=resume, opponents=read_agents(agent, others), **changes)
    files = sorted(map(str, run.folder.iterdir()))
    report = {"policy_hash": run.policy.digest, **run.curve[-1], "files": files}
    output.show(stamp(config) | report, as_json, output.files)


@app.command()
def export(
    policy: Annotated[str, typer.Argument(help="A run's folder or a policy file.")],
    out: Annotated[Path, typer.Option(help="The .onnx file to write.")],
    game: Annotated[str | None, typer.Option(help="Check that it plays this game.")] = None,
    seat: Annotated[str | None, typer.Option(help="Check that it plays this seat.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a policy as one ONNX file, with a manifest beside it."""
    from .. import export as write_export
    from ..onnx_export import summary

    output.show(summary(write_export(policy, out, game=game, seat=seat)), as_json, output.files)


@app.command("compile")
def compile_(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="Or all.")] = None,
) -> None:
    """Fill the compile cache now, as when building a container."""
    from .. import rollouts

    for name in games or ot_envs.game_names():
        game = ot_envs.new_game(name)
        game.resample(game.seats[0]).observe()
        rollouts.rollout(name, "scripted", episodes=1)
        print(f"{name} is ready")


def _table(
    game: str, agent: list[str] | None, settings: list[str] | None
) -> tuple[dict[str, str], dict[str, Any]]:
    """The players by seat, and the options."""
    from ot_envs.core.config import configure

    options = read_settings(game, settings)
    return read_agents(agent, configure(game, options).seat_names), options
