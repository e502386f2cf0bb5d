"""Rebuilds docs/baselines.md's tables and learning curves, from the training onwards.

    python -m experiments.baselines [--only recipes|suite|search|pages] [--recipes NAME ...]
                                    [--runs DIR] [--ship]

Each part adds its figures to docs/baselines.json. A finished run in DIR is reused and an unfinished
one is resumed. `--ship` first copies policies from the runs: into the package, as `pretrained`,
and into policies/, for the benchmark.
"""

import argparse
import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from matplotlib.figure import Figure

import ot_agents
from ot_agents.evaluation.suites import read_suite
from ot_agents.players import pretrained
from ot_agents.reporting.report import Report
from ot_agents.training.curve import label_axes
from ot_agents.training.recipe_files import built_in_recipes, read_recipe
from ot_envs.config.files import replacing
from ot_envs.engine.config import configure

from .pages import DOCS, filled, markdown

PAGE, FIGURES = DOCS / "baselines.md", DOCS / "baselines.json"
SUITE, PLAYERS = "standard-v1", ("random", "scripted", "pretrained")
SHIPPED = ("hvt-all-ppo", "hvt-duel-imitation", "operators-ppo", "phobos-ppo", "tactics-ppo")
FOR_THE_BENCHMARK = ("hvt-ppo", "hvt-dqn", "operators-dqn", "phobos-dqn", "tactics-dqn")
SEEDS = {"hvt-ppo": (0, 1, 2), "hvt-dqn": (0, 1, 2)}
EPISODES = {"hvt": 400_000, "operators": 20_000, "phobos": 20_000, "tactics": 2000}
# `scripted` is 7 points short of the optimum here. Over all draws, its 2 are lost in the noise.
HVT_SETUP = {"team": "recon,demo,hacker", "target": "Drobyshev", "wounded_deploy": "free"}
SEARCHES = {  # options, episodes and budgets
    "hvt": (HVT_SETUP, 2000, (32, 1024)),
    "operators": ({"mode": "elite"}, 1200, (32, 256)),
    "phobos": ({}, 400, (32, 256)),
    "tactics": ({"scenario": "sabotage", "squad": "commando"}, 200, (32, 256)),
}
PANELS = {
    "HVT, Medium": ("hvt-ppo", "hvt-dqn", "hvt-all-ppo"),
    "The duel's HVT player": ("hvt-duel-imitation", "hvt-duel-ppo"),
    "Operators, Elite Skirmish": ("operators-ppo", "operators-dqn"),
    "Phobos Rising!": ("phobos-ppo", "phobos-dqn"),
    "Operator Tactics, solo": ("tactics-ppo", "tactics-dqn"),
}


def kept_policy(name: str) -> Path:
    folder = pretrained.FOLDER if name in SHIPPED else Path(__file__).with_name("policies")
    return folder / f"{name}.safetensors"


def train(runs: Path, name: str, seed: int = 0) -> Path:
    """The folder of the run's first policy."""
    folder = runs / (f"{name}-{seed}" if seed else name)
    ot_agents.train(name, folder, resume=True, seed=seed)
    return min(folder.rglob("policy.safetensors")).parent


def measure_recipes(runs: Path, names: Iterable[str]) -> Report:
    figures = {}
    for name in names:
        plan = read_recipe(name)
        config = configure(plan.game, plan.options)
        seat = plan.seat or config.seat_names[0]
        rivals = dict.fromkeys(config.seat_names, "scripted")
        job = {"episodes": EPISODES[config.rules.name], "optimum": False, **plan.options}
        figures[name] = []
        for seed in SEEDS.get(name, (0,)):
            folder = train(runs, name, seed)
            report = ot_agents.evaluate(plan.game, rivals | {seat: folder}, **job)
            points = json.loads((folder / "curve.json").read_text())["points"]
            curve = [[point["steps"], round(point["win_rate"], 4)] for point in points]
            notes = {"seat": seat, "curve": curve, "revision": config.rules.revision}
            figures[name].append(report["seats"][seat] | notes)
    return figures


def measure_suite() -> Report:
    kept = ("win_rate", "ci95", "mean_return", "episodes")
    reports = {player: ot_agents.evaluate_suite(SUITE, player)["tasks"] for player in PLAYERS}
    return {
        task: {player: {key: reports[player][task][key] for key in kept} for player in PLAYERS}
        for task in read_suite(SUITE).tasks
    }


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


def percent(rate: float) -> str:
    return f"{rate:.{2 if rate < 0.1 else 1}%}"


def with_interval(score: Report) -> str:
    low, high = (percent(end).rstrip("%") for end in score["ci95"])
    return f"{percent(score['win_rate'])} ({low} to {high})"


def suite_rows(figures: Report) -> Iterator[list[str]]:
    yield ["task", "games", "`random`", "`scripted`", "`pretrained`", "its draws", "optimum"]
    for name, task in read_suite(SUITE).tasks.items():
        *others, ours = (figures[name][player] for player in PLAYERS)
        draws = 1 - 2 * ours["win_rate"] + ours["mean_return"]
        yield [
            f"`{name}`",
            f"{ours['episodes']:,}",
            *(percent(score["win_rate"]) for score in others),
            with_interval(ours),
            percent(draws) if draws > 1e-9 else "",
            percent(task.optimum) if task.optimum else "",
        ]


def lead_of(score: Report) -> str:
    """Over `scripted` on the same deals, in points."""
    usual = score["baselines"]["scripted"]
    return f"{100 * usual['lead']:+.1f} ± {100 * (usual['lead_ci95'][1] - usual['lead']):.1f}"


def recipe_rows(figures: Report) -> Iterator[list[str]]:
    yield ["recipe", "steps", "starts by copying", "revision", "lead over `scripted`, by seed"]
    for name, runs in sorted(figures.items()):
        plan = read_recipe(name)
        copied = plan.imitation
        yield [
            f"`{name}`" + " (shipped)" * (name in SHIPPED),
            f"{plan.steps / 1e6:g}M",
            f"`{copied.teacher}`, {copied.steps / 1e6:g}M" if copied else "",
            str(runs[0]["revision"]),
            ", ".join(map(lead_of, runs)),
        ]


def gap_rows(figures: Report) -> Iterator[list[str]]:
    optimum = read_suite(SUITE).tasks["hvt-medium"].optimum
    yield ["recipe", "share of the gap from `random` to the optimum, by seed", "mean"]
    for name in SEEDS:
        floor = figures[name][0]["baselines"]["random"]["win_rate"]
        shares = [(run["win_rate"] - floor) / (optimum - floor) for run in figures[name]]
        yield [f"`{name}`", ", ".join(map(percent, shares)), percent(sum(shares) / len(shares))]


def search_rows(figures: Report) -> Iterator[list[str]]:
    yield ["game", "revision", "games", "budget", "wins", "lead over `scripted`"]
    for game, by_budget in figures.items():
        options, episodes, _ = SEARCHES[game]
        name = " ".join([f"`{game}`", *(f"`{key}={value}`" for key, value in options.items())])
        for row, (budget, score) in enumerate(by_budget.items()):
            heading = [""] * 3 if row else [name, str(score["revision"]), f"{episodes:,}"]
            yield [*heading, str(budget), percent(score["win_rate"]), lead_of(score)]


def draw_curves(figures: Report) -> None:
    figure = Figure(figsize=(11, 6), dpi=100, layout="constrained")
    *panels, spare = figure.subplots(2, 3).flat
    spare.remove()
    for axes, (title, names) in zip(panels, PANELS.items(), strict=True):
        for colour, name in enumerate(names):
            for seed, run in enumerate(figures[name]):
                label = None if seed else name
                trained = run["curve"][1:]  # a log scale has no place for step 0
                axes.plot(*zip(*trained, strict=True), ".-", color=f"C{colour}", label=label)
        for (player, score), style in zip(run["baselines"].items(), (":", "--"), strict=True):
            axes.axhline(score["win_rate"], color="grey", linestyle=style, label=player)
        axes.set_xscale("log")
        label_axes(axes, title)
        axes.legend(loc="lower right", fontsize="small")
    figure.savefig(DOCS / "baselines.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["recipes", "suite", "search", "pages"])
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
        "recipes": lambda: measure_recipes(given.runs, given.recipes),
        "suite": measure_suite,
        "search": measure_search,
    }
    for name in (name for name in parts if given.only in (None, name)):
        measured = parts[name]()
        earlier = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
        with replacing(FIGURES) as draft:
            draft.write_text(json.dumps(earlier | {name: earlier.get(name, {}) | measured}))

    figures = json.loads(FIGURES.read_text())
    tables = {
        "suite": ("suite", suite_rows),
        "search": ("search", search_rows),
        "recipes": ("recipes", recipe_rows),
        "gap": ("recipes", gap_rows),
    }
    rows = {name: make(figures[part]) for name, (part, make) in tables.items() if part in figures}
    sections = {name: markdown(next(each), each) for name, each in rows.items()}
    PAGE.write_text(filled(PAGE.read_text(encoding="utf-8"), sections), encoding="utf-8")
    if "recipes" in figures:
        draw_curves(figures["recipes"])


if __name__ == "__main__":
    main()
