"""`ot-envs train`."""

import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

import ot_envs
from ot_envs.config.names import plain_key

from .. import output
from ..arguments import (
    AgentFlags,
    AsJson,
    RayAddress,
    number_flag,
    read_agents,
    read_seeds,
    read_settings,
)


def command(
    recipe: Annotated[str, typer.Argument(help="A name from `ot-envs list`, or a TOML file.")],
    out: Annotated[Path, typer.Option(help="A new folder for the run.")],
    agent: AgentFlags = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="A game option, or any key of the recipe, as in ppo.learning_rate=0.001.",
        ),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="POLICY", help="A policy to fine-tune.")
    ] = None,
    device: Annotated[
        str, typer.Option(help="cpu, cuda or cuda:N. auto takes a GPU only for a large network.")
    ] = "auto",
    steps: Annotated[int | None, number_flag("Decisions to train for.")] = None,
    seed: Annotated[int | None, number_flag("In place of the recipe's.")] = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="N,N,...", help="One run for each, in --out/seed-N.")
    ] = None,
    ray: RayAddress = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with the run in --out, to more --steps too.")
    ] = False,
    trust: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE:NAME", help="A player that the recipe may import and run."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a policy from a recipe. --agent names its opponents."""
    from ot_envs.engine.config import configure

    from ... import train as run_training
    from ... import train_seeds
    from ...networks.trained_on import config_for
    from ...reporting.report import stamp
    from ...training.recipe_files import read_recipe

    changes = _changes(recipe, settings)
    for key, value in (("steps", steps), ("seed", seed), ("start", start)):
        if value is not None and changes.setdefault(key, value) is not value:
            raise ot_envs.InputError(f"{key} is given twice: by --set and by its own flag")
    plan = read_recipe(recipe, changes)
    config = configure(plan.game, plan.options)
    learner = config.seat_index(plan.seat) if plan.seat else 0
    others = [seat for i, seat in enumerate(config.seat_names) if i != learner]
    if agent and not others:
        raise ot_envs.InputError(f"--agent names opponents, and {config.name} has none")
    changes |= {f"opponents.{seat}": name for seat, name in read_agents(agent, others).items()}
    changes |= {"trust": trust or (), "device": device}
    if seeds is not None:
        report = train_seeds(recipe, out, read_seeds(seeds), resume=resume, ray=ray, **changes)
        output.show(report, as_json, output.seed_runs)
        return
    if ray is not None:
        raise ot_envs.InputError("--ray trains one seed on each worker; give --seeds too")
    run = run_training(recipe, out, resume=resume, **changes)
    files = sorted(map(str, run.folder.iterdir()))
    report = {"policy_hash": run.policy.digest, **run.curve[-1], "files": files}
    learnt = config_for(run.policy, None, {}, dict)  # a resumed run may have an earlier pack
    output.show(stamp(learnt) | report, as_json, output.run)


def _changes(recipe: str, settings: Sequence[str] | None) -> dict[str, Any]:
    """`--set` as changes to the recipe. Where a name is both, the game's option wins."""
    from ot_envs.engine.config import configure

    from ...training.recipe import Recipe
    from ...training.recipe_files import read_recipe

    given = read_settings(None, settings)
    game = next((v for k, v in given.items() if plain_key(k) == "game"), read_recipe(recipe).game)
    keys = Recipe.model_fields.keys() - type(configure(game).options).model_fields
    changes: dict[str, Any] = {}
    for key, typed in given.items():
        if "." in key or plain_key(key) in keys:
            changes[key if "[" in key else ".".join(map(plain_key, key.split(".")))] = _value(typed)
        else:
            changes[f"options.{key}"] = typed
    return changes


def _value(typed: str) -> Any:
    """A list or a table is typed as in TOML. The recipe reads numbers and flags from their text."""
    with suppress(tomllib.TOMLDecodeError):
        if typed.startswith(("[", "{")):
            return tomllib.loads(f"value = {typed}")["value"]
    return None if typed.lower() == "none" else typed
