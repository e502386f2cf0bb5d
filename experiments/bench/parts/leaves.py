"""What a search pays for a leaf, beside a step of the vector env."""

from statistics import median
from typing import Any

import numpy as np

import ot_envs

from ...pages import markdown
from .. import ours
from ..report import rounded
from ..timing import BRIEFLY, Contestant, in_turns, pin, ratio

ROOTS, LEAVES = 64, 1024
ROUNDS, SECONDS = 11, 0.1


def _roots(name: str) -> ot_envs.Games:
    """Positions from all stages of random games."""
    games = ot_envs.new_games(name, ROOTS, seed=0, **ours.OPTIONS.get(name, {}))
    positions = []
    while len(games := games.take(~games.is_over)):
        positions += games
        games.apply(games.ask("random"))
    chosen = np.random.default_rng(0).choice(len(positions), ROOTS)
    return ot_envs.Games.of(positions[index] for index in chosen)


def _leaves(name: str) -> Contestant:
    roots, rows = _roots(name), np.arange(LEAVES) % ROOTS
    rng = np.random.default_rng(0)

    def play() -> int:
        worlds = roots.take(rows).resample()
        worlds.apply(ot_envs.sample_actions(worlds.masks, rng))
        worlds.observe()
        return LEAVES

    return Contestant(play, len(roots.features))


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    rounds = BRIEFLY if brief else (ROUNDS, SECONDS)
    return {
        name: in_turns(
            {"leaf": _leaves(name), "step": ours.batch(name, LEAVES, copy=True)}, *rounds
        )
        for name in ours.RULEBOOKS[: 1 if brief else None]
    }


def table(result: dict[str, Any]) -> str:
    rows = (
        [
            f"`{name}`",
            rounded(median(rates["leaf"])),
            f"{ratio(rates['step'], rates['leaf']):.1f}",
        ]
        for name, rates in result.items()
    )
    return markdown(["game", "leaves a second", "steps that a leaf costs"], rows)
