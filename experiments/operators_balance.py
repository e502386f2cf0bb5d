"""How even the Operators boards are, and how good the scripted player is, two against two.

    python -m experiments.operators_balance [--games 100000] [--rounds 100] [--pack PATH]

Fails if a figure is outside its bounds.
"""

import argparse
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_agents.rollouts.episodes import CHUNK, episode_batch, play_out
from ot_envs import Turn
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import Lineup, ScriptedPlayer
from ot_envs.games.operators.data.pack import CHARACTERS
from ot_envs.games.operators.data.setup import MISSIONS
from ot_envs.games.operators.rules.actions import PRESS_ON, STOP

from .blind import fit_blind
from .bounds import Bounds, head_to_head

LEAST_AGAINST_BLIND = 0.53


class Figure(NamedTuple):
    name: str
    wins: float
    low: float
    high: float


class Stubborn(ScriptedPlayer):
    """The scripted player, with one answer to every question of pressing on."""

    def __init__(self, answer: int) -> None:
        self.answer = answer

    def act(self, turn: Turn) -> NDArray[np.int64]:
        return np.where(turn.masks[:, self.answer], self.answer, super().act(turn))


def against_blind(
    mode: str, mission: str, games: int, rounds: int, pack: str | None = None
) -> Figure:
    config = configure("operators", {"mode": mode, "mission": mission, "pack": pack})
    wins = head_to_head(config, "scripted", fit_blind(config, rounds), games)
    return Figure(f"scripted against blind, {mission}", wins, LEAST_AGAINST_BLIND, 1)


def self_play(config: Config, games: int, seed: int = 0) -> tuple[float, NDArray[np.float64]]:
    """Red's share of the wins, and that of each character's team."""
    lineup = Lineup(config, range(2), "scripted")
    red, won, played = 0, np.zeros(CHARACTERS), np.zeros(CHARACTERS)
    for first in range(0, games, CHUNK):
        batch = episode_batch(config, seed, "eval", first, min(CHUNK, games - first))
        red += np.count_nonzero(play_out(batch, lineup).returns[:, 0] > 0)
        teams = batch.states["teams"]["members"]["character"][..., :2]
        won += np.bincount(teams[batch.rows, batch.winners].ravel(), minlength=CHARACTERS)
        played += np.bincount(teams.ravel(), minlength=CHARACTERS)
    return red / games, won / played


def figures(mode: str, games: int, pack: str | None = None) -> Iterator[Figure]:
    config = configure("operators", {"mode": mode, "pack": pack})
    red, teams = self_play(config, games)
    yield Figure("red", red, 0.49, 0.51)
    for character, wins in zip(config.pack.characters, teams, strict=True):
        yield Figure(f"{character.name}'s team", wins, 0.42, 0.58)
    for name, rival, low in [
        ("random", "random", 0.7 if mode == "elite" else 0.5),
        ("always pressing on", Stubborn(PRESS_ON), 0.5),
        ("never pressing on", Stubborn(STOP), 0.5),
    ]:
        wins = head_to_head(config, "scripted", rival, games)
        yield Figure(f"scripted against {name}", wins, low, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000, help="for each pairing of players")
    parser.add_argument("--rounds", type=int, default=100, help="of fitting each blind player")
    parser.add_argument("--pack")
    args = parser.parse_args()
    bounds = Bounds()
    for mode in ("casual", "elite"):
        blind = (against_blind(mode, m, args.games, args.rounds, args.pack) for m in MISSIONS)
        for name, *figure in chain(figures(mode, args.games, args.pack), blind):
            bounds.check(f"{mode}: {name}", *figure)
    bounds.close()


if __name__ == "__main__":
    main()
