"""Trains every recipe, and writes their tables and learning curves in docs/baselines.md.

    python -m experiments.baselines [--only recipes|search|pages] [--recipes NAME ...]
                                    [--runs DIR] [--ship]

Each part adds its figures to docs/baselines.json. A finished run in DIR is reused and an unfinished
one is resumed. `--ship` first copies policies from the runs: into the package, as `pretrained`,
and into policies/, for the speed benchmark.
"""

import argparse
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import ot_agents
from ot_agents.evaluation.aggregates import student_interval
from ot_agents.players import pretrained
from ot_agents.reporting.report import Report
from ot_agents.training.curve import label_axes
from ot_agents.training.recipe import Recipe
from ot_agents.training.recipe_files import built_in_recipes, read_recipe
from ot_envs.engine.config import configure

from .figures import keep, kept, percent, points, publish
from .pages import DOCS

SHIPPED = (
    "hvt-all-imitation",
    "hvt-duel-imitation",
    "operators-ppo",
    "phobos-ppo-finish",
    "tactics-ppo-finish",
)
FOR_THE_BENCHMARK = ("hvt-ppo", "hvt-dqn", "operators-dqn", "phobos-dqn", "tactics-dqn")
BASELINES = {  # each game's PPO and DQN, which are trained with every seed
    "HVT, Medium": ("hvt-ppo", "hvt-dqn"),
    "Operators, Elite Skirmish": ("operators-ppo-scratch", "operators-dqn"),
    "Phobos Rising!": ("phobos-ppo-scratch", "phobos-dqn"),
    "Operator Tactics, solo": ("tactics-ppo-scratch", "tactics-dqn"),
}
SEEDS = {name: (0, 1, 2) for names in BASELINES.values() for name in names}
SEEDS["tactics-ppo-scratch"] = (0, 1, 2, 3, 4)  # its seeds differ most
EPISODES = {"hvt": 400_000, "operators": 20_000, "phobos": 20_000, "tactics": 2000}
# `scripted` is 7 points short of the optimum here. Over all draws, its 2 are lost in the noise.
HVT_SETUP = {"team": "recon,demo,hacker", "target": "Drobyshev", "wounded_deploy": "free"}
SEARCHES = {  # options, episodes and budgets
    "hvt": (HVT_SETUP, 2000, (32, 1024)),
    "operators": ({"mode": "elite"}, 1200, (32, 256)),
    "phobos": ({}, 400, (32, 256)),
    "tactics": ({"scenario": "sabotage", "squad": "commando"}, 200, (32, 256)),
}


def kept_policy(name: str) -> Path:
    folder = pretrained.FOLDER if name in SHIPPED else Path(__file__).with_name("policies")
    return folder / f"{name}.safetensors"


def train(runs: Path, name: str, seed: int = 0) -> Path:
    """The folder of the run's first policy."""
    folder = runs / (f"{name}-{seed}" if seed else name)
    ot_agents.train(name, folder, resume=True, seed=seed)
    return min(folder.rglob("policy.safetensors")).parent


def measure_run(runs: Path, name: str, seed: int) -> Report:
    plan, folder = read_recipe(name), train(runs, name, seed)
    config = configure(plan.game, plan.options)
    seat, rivals = plan.seat or config.seat_names[0], dict.fromkeys(config.seat_names, "scripted")
    job = {"episodes": EPISODES[config.rules.name], "optimum": False, **plan.options}
    report = ot_agents.evaluate(plan.game, rivals | {seat: folder}, **job)
    noted = json.loads((folder / "curve.json").read_text())["points"]
    curve = [[point["steps"], round(point["win_rate"], 4)] for point in noted]
    return report["seats"][seat] | {"curve": curve, "revision": config.rules.revision}


def measure_recipes(runs: Path, names: Iterable[str]) -> Report:
    return {n: [measure_run(runs, n, seed) for seed in SEEDS.get(n, (0,))] for n in names}


def measure_search() -> Report:
    figures = {}
    for game, (options, episodes, budgets) in SEARCHES.items():
        seat, *others = configure(game).seat_names
        figures[game] = {
            budget: ot_agents.evaluate(
                game,
                dict.fromkeys(others, "scripted") | {seat: f"search@{budget}"},
                episodes=episodes,
                optimum=False,
                **options,
            )["seats"][seat]
            | {"revision": configure(game).rules.revision}
            for budget in budgets
        }
    return figures


def lead_of(score: Report) -> str:
    """Over `scripted` on the same deals, in points."""
    return points(score["baselines"]["scripted"])


def help_for(plan: Recipe) -> str:
    helps = ["a trained policy to start from"] * bool(plan.start)
    if copied := plan.imitation:
        teachers = {f"`{entry.teacher or copied.teacher}`": None for entry in plan.mix}
        who = " or ".join(teachers or [f"`{copied.teacher}`"])
        lessons = [f"teaches {copied.steps / 1e6:g}M"] * bool(copied.steps)
        lessons += ["pulls" + f" at `{copied.pull_where}`" * bool(copied.pull_where)] * (
            copied.pull > 0
        )
        helps.append(f"{who} {', then '.join(lessons)}")
    return "; ".join(helps + ["shaped rewards"] * bool(plan.rewards)) or "none"


def baseline_rows(figures: Report) -> Iterator[list[str]]:
    yield ["game", "recipe", "steps", "help", "wins", "by seed", "`random`", "`scripted`"]
    for game, name in ((game, name) for game, names in BASELINES.items() for name in names):
        plan, runs = read_recipe(name), figures["recipes"][name]
        rates = np.array([run["win_rate"] for run in runs])
        wins = f"{percent(rates.mean())} ± {100 * (student_interval(rates)[1] - rates.mean()):.1f}"
        usual = (percent(score["win_rate"]) for score in runs[0]["baselines"].values())
        seeds = ", ".join(f"{100 * rate:.1f}" for rate in rates)
        yield [game, f"`{name}`", f"{plan.steps / 1e6:g}M", help_for(plan), wins, seeds, *usual]


def recipe_rows(figures: Report) -> Iterator[list[str]]:
    yield ["recipe", "steps", "help", "lead over `scripted`"]
    for name in (name for name in built_in_recipes() if name not in SEEDS):
        plan = read_recipe(name)
        lead = "it is `pretrained`" if name in SHIPPED else lead_of(*figures["recipes"][name])
        yield [f"`{name}`", f"{plan.steps / 1e6:g}M", help_for(plan), lead]


def search_rows(figures: Report) -> Iterator[list[str]]:
    yield ["game", "revision", "games", "budget", "wins", "lead over `scripted`"]
    for game, by_budget in figures["search"].items():
        options, episodes, _ = SEARCHES[game]
        name = " ".join([f"`{game}`", *(f"`{key}={value}`" for key, value in options.items())])
        for row, (budget, score) in enumerate(by_budget.items()):
            heading = [""] * 3 if row else [name, str(score["revision"]), f"{episodes:,}"]
            yield [*heading, str(budget), percent(score["win_rate"]), lead_of(score)]


def draw_curves(figures: Report) -> None:
    figure = Figure(figsize=(10, 6), dpi=100, layout="constrained")
    for axes, (title, names) in zip(figure.subplots(2, 2).flat, BASELINES.items(), strict=True):
        for colour, name in enumerate(names):
            for seed, run in enumerate(figures[name]):
                label = None if seed else name
                axes.plot(*zip(*run["curve"], strict=True), ".-", color=f"C{colour}", label=label)
        for (player, score), style in zip(run["baselines"].items(), (":", "--"), strict=True):
            axes.axhline(score["win_rate"], color="grey", linestyle=style, label=player)
        label_axes(axes, title)
        axes.legend(loc="best", fontsize="small")
    figure.savefig(DOCS / "baselines.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["recipes", "search", "pages"])
    parser.add_argument("--runs", type=Path, default=Path("runs/baselines"))
    parser.add_argument(
        "--recipes", nargs="+", choices=(every := built_in_recipes()), default=every
    )
    parser.add_argument("--ship", action="store_true")
    given = parser.parse_args()
    for name in set(SHIPPED + FOR_THE_BENCHMARK) & set(given.recipes) if given.ship else ():
        trained = train(given.runs, name) / "policy.safetensors"
        shutil.copyfile(trained, kept_policy(name))

    parts = {
        "recipes": lambda: measure_recipes(
            given.runs, [n for n in given.recipes if n not in SHIPPED]
        ),
        "search": measure_search,
    }
    for name in (name for name in parts if given.only in (None, name)):
        keep(name, parts[name]())
    publish({"baselines": baseline_rows, "recipes": recipe_rows, "search": search_rows})
    draw_curves(kept()["recipes"])


if __name__ == "__main__":
    main()
