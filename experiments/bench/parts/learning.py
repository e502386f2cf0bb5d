"""How soon PPO reaches a win rate from scratch, beside release 0.1.0."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import ot_agents
from ot_agents.training.recipe_files import read_recipe

from ...pages import markdown
from ..release import Worker, both
from ..report import rounded
from ..timing import pin

SEEDS, RUNG = (0, 1, 2), 1.5  # each budget is so many times the last
MOST_RUNGS = 5


class Race(NamedTuple):
    goal: float
    episodes: int  # that a policy is scored on
    first_steps: dict[str, int]  # each release's first budget: it only saves time


RACES = {
    "HVT, Medium": Race(0.41, 400_000, {"release": 2_000_000, "now": 600_000}),
    "Elite Operators": Race(0.48, 20_000, {"release": 1_000_000, "now": 2_250_000}),
}


def _hvt_score(episodes: int, policy: str) -> float:
    return ot_agents.rollout("hvt", policy, episodes=episodes)["seats"]["operators"]["win_rate"]


def _operators_score(rival: str, episodes: int, policy: str) -> float:
    play = partial(ot_agents.rollout, "operators", episodes=episodes // 2, mode="elite")
    seatings = ("red", "blue"), ("blue", "red")
    return fmean(play({a: policy, b: rival})["seats"][a]["win_rate"] for a, b in seatings)


def _operators_recipe(folder: Path, release: str, rival: str) -> str:
    """`operators-best-response`, against `rival`. 0.1.0 has its settings, and its own network."""
    import tomli_w

    changes = {"opponents.blue": rival, "mix.2.opponents.red": rival}
    values = read_recipe("operators-best-response", changes).model_dump(exclude_none=True)
    if release == "release":
        del values["network"], values["rewards"]
    (path := folder / f"{release}.toml").write_text(tomli_w.dumps(values), encoding="utf-8")
    return str(path)


def _rung(
    worker: Worker, recipe: str, steps: int, score: Callable[[str], float], goal: float
) -> dict[str, Any]:
    """Whether the median seed reaches the goal. A third is needed only if two disagree."""
    runs: list[dict[str, float]] = []
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as out:
            seconds = worker(
                "train", recipe=recipe, out=out, changes={"steps": steps, "seed": seed}
            )
            runs.append({"seconds": seconds, "win_rate": score(out)})
        passes = sum(run["win_rate"] >= goal for run in runs)
        if 2 in (passes, len(runs) - passes):
            break
    return {"steps": steps, "reached": passes == 2, "runs": runs}


def _ladder(rung: Callable[[int], dict[str, Any]], steps: int, most: int) -> list[dict[str, Any]]:
    """Up until a budget is enough, or down until one is not."""
    rungs = [rung(steps)]
    factor = 1 / RUNG if rungs[0]["reached"] else RUNG
    while len(rungs) < most and rungs[-1]["reached"] == rungs[0]["reached"]:
        rungs.append(rung(round(rungs[-1]["steps"] * factor)))
    return rungs


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    result: dict[str, Any] = {name: {} for name in RACES}
    with both(brief) as workers, tempfile.TemporaryDirectory() as folder:
        workers["release"]("save_pretrained", game="operators", path=(rival := f"{folder}/rival"))
        for release, worker in list(workers.items())[brief:]:
            recipes = "hvt-ppo", _operators_recipe(Path(folder), release, rival)
            scores = _hvt_score, partial(_operators_score, rival)
            for (name, race), recipe, score in zip(RACES.items(), recipes, scores, strict=True):
                worker(
                    "train", recipe=recipe, out=f"{folder}/{release}{name}", changes={"steps": 1}
                )
                scored = partial(score, 16 if brief else race.episodes)
                rung = partial(_rung, worker, recipe, score=scored, goal=race.goal)
                first, most = (1, 1) if brief else (race.first_steps[release], MOST_RUNGS)
                result[name][release] = _ladder(rung, first, most)
    return result


def _least(rungs: list[dict[str, Any]]) -> tuple[int, float] | None:
    """The smallest budget that was enough, and its seconds."""
    enough = [rung for rung in rungs if rung["reached"]]
    best = min(enough, key=lambda rung: rung["steps"], default=None)
    return best and (best["steps"], fmean(run["seconds"] for run in best["runs"]))


def table(result: dict[str, Any]) -> str:
    def row(name: str, ladders: dict[str, Any]) -> list[str]:
        now, then = (_least(ladders.get(release, [])) for release in ("now", "release"))
        cells = [[rounded(each[0]), f"{each[1]:.0f}"] if each else ["", ""] for each in (now, then)]
        sooner = f"{then[1] / now[1]:.1f}" if now and then else "not reached"
        return [name, f"{RACES[name].goal:.0%}", *cells[0], *cells[1], sooner]

    header = ["game", "win rate", "decisions", "seconds", "0.1.0's decisions", "its seconds"]
    return markdown([*header, "times as soon"], (row(*each) for each in result.items()))
