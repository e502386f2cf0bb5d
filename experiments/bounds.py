"""Win rates, and the bounds within which a game's stand-ins have to keep them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_agents.rollouts.episodes import play_episodes
from ot_envs.engine.config import Config
from ot_envs.engine.players import Lineup


def results(config: Config, players: Any, episodes: int) -> NDArray[np.float64]:
    """The first seat's result in each game."""
    lineup = Lineup(config, range(len(config.seats)), players)
    chunks = list(play_episodes(config, lineup, episodes, 0, "eval"))
    assert not any(chunk.forfeited.any() for chunk in chunks)
    return np.concatenate([chunk.returns[:, 0] for chunk in chunks])


def head_to_head(config: Config, player: Any, rival: Any, episodes: int) -> float:
    """How often `player` wins, as red and then, with the same seeds, as blue."""
    as_red = results(config, {"red": player, "blue": rival}, episodes // 2)
    as_blue = results(config, {"red": rival, "blue": player}, episodes // 2)
    return float(np.mean([*(as_red > 0), *(as_blue < 0)]))


class Bounds:
    """Prints each rate as it comes. `close` ends the program with an error if any was missed."""

    def __init__(self) -> None:
        self._missed: list[str] = []

    def check(self, label: str, rate: float, low: float = 0, high: float = 1) -> float:
        missed = not low <= rate <= high
        print(f"{label:56}{rate:7.1%}" + "  MISSED" * missed, flush=True)
        self._missed += [label] * missed
        return rate

    def close(self) -> None:
        if self._missed:
            raise SystemExit(f"missed: {'; '.join(self._missed)}")
