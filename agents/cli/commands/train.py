"""`ot-envs train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import ot_envs

from .. import output
from ..arguments import (
    AgentFlags,
    AsJson,
    RayAddress,
    Settings,
    number_flag,
    read_agents,
    read_seeds,
    read_settings,
)


def command(
    recipe: Annotated[str, typer.Argument(help="A name from `ot-envs list`, or a TOML file.")],
    out: Annotated[Path, typer.Option(help="A new folder for the run.")],
    agent: AgentFlags = None,
    settings: Settings = None,
    steps: Annotated[int | None, number_flag("Decisions to train for.")] = None,
    seed: Annotated[int | None, number_flag("In place of the recipe's.")] = None,
    seeds: Annotated[
        str | None, typer.Option(metavar="N,N,...", help="One run for each, in --out/seed-N.")
    ] = None,
    ray: RayAddress = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Carry on with the run in --out.")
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
    changes |= {"opponents": read_agents(agent, others), "trust": trust or ()}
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
    output.show(stamp(learnt) | report, as_json, output.files)
