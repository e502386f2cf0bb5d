"""Decisions a second with a trained player, beside release 0.1.0 with the same policy files."""

import tempfile
from statistics import median
from typing import Any

import numpy as np

import ot_agents
import ot_envs

from ...pages import markdown
from ..ours import OPTIONS, RULEBOOKS
from ..release import both
from ..report import rounded
from ..timing import pin, ratio

ROUNDS = 7
EPISODES = {"hvt": 12288, "operators": 1024, "phobos": 1024, "tactics": 128}
RANDOM_EPISODES, REPEATS = 400_000, 50


def _forced_share(name: str, player: str) -> float:
    """Of the decisions that have one legal action."""
    games, choices = ot_envs.new_games(name, 256, seed=0, **OPTIONS.get(name, {})), []
    loaded = ot_agents.load(player)
    while len(games := games.take(~games.is_over)):
        choices.append(games.masks.sum(axis=1))
        games.apply(games.ask(loaded))
    return float(np.mean(np.concatenate(choices) == 1))


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    result: dict[str, Any] = {"rollout": [], "one_move": []}
    with both(brief) as workers, tempfile.TemporaryDirectory() as folder:

        def compare(load: str, game: str, player: str, **size: int) -> None:
            job = {"game": game, "player": player, "options": OPTIONS.get(game, {}), **size}
            # The first round compiles.
            rounds = [
                [run(load, **job) for run in workers.values()]
                for _ in range(1 + (1 if brief else ROUNDS))
            ]
            rates = dict(zip(workers, np.round(rounds[1:]).T.tolist(), strict=True))
            who = {"game": game, "player": "random" if player == "random" else "pretrained"}
            result[load].append(who | rates | {"forced": _forced_share(game, player)})

        for name in RULEBOOKS[: 1 if brief else None]:
            workers["release"](
                "save_pretrained", game=name, path=(path := f"{folder}/{name}.safetensors")
            )
            compare("rollout", name, path, episodes=EPISODES[name])
            compare("one_move", name, path, repeats=REPEATS)
        compare("rollout", "hvt", "random", episodes=RANDOM_EPISODES)
    return result


def table(result: dict[str, Any]) -> str:
    def times(row: dict[str, Any]) -> str:
        return f"{ratio(row['now'], row['release']):.1f}"

    rollouts = (
        [
            f"`{r['game']}`",
            f"`{r['player']}`",
            rounded(median(r["now"])),
            f"{r['forced']:.0%}",
            times(r),
        ]
        for r in result["rollout"]
    )
    moves = (
        [f"`{r['game']}`", f"{1e6 / median(r['now']):.0f}", times(r)] for r in result["one_move"]
    )
    return "\n\n".join(
        [
            markdown(
                ["game", "player", "decisions a second", "forced moves", "times 0.1.0's speed"],
                rollouts,
            ),
            markdown(["game", "microseconds for `game.ask(policy)`", "times 0.1.0's speed"], moves),
        ]
    )
