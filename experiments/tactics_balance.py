"""Win rates of Operator Tactics' scripted and random players. Exits with 1 if a target is missed.

python experiments/tactics_balance.py [--episodes N]
"""

import argparse
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_agents.episodes import play_episodes
from ot_envs.core.config import configure
from ot_envs.core.players import Lineup
from ot_envs.games.tactics import actions
from ot_envs.games.tactics.catalog import SCENARIOS

_PASSIVE = [actions.HIDE, actions.END, actions.DUCK, actions.PASS]


def hider(seen: dict[str, NDArray[Any]]) -> NDArray[np.int64]:
    """Deploys in cover, hides whenever it can, and waits for the round limit."""
    liking = np.ones(seen["action_mask"].shape[-1])
    liking[_PASSIVE] = range(len(_PASSIVE) + 1, 1, -1)
    return np.argmax(seen["action_mask"] * liking, axis=-1)


def play(name: str, players: Any, episodes: int, **options: Any) -> NDArray[np.float64]:
    """The first seat's result in each game."""
    config = configure(name, options)
    lineup = Lineup(config, range(len(config.seats)), players)
    chunks = play_episodes(config, lineup, episodes, 0, "eval")
    return np.concatenate([chunk.returns[:, 0] for chunk in chunks])


def skirmish(player: Any, rival: Any, episodes: int, **options: Any) -> float:
    """How often `player` wins, over both colours."""
    as_red = play("tactics-skirmish", {"red": player, "blue": rival}, episodes // 2, **options)
    as_blue = play("tactics-skirmish", {"red": rival, "blue": player}, episodes // 2, **options)
    return float(np.mean([*(as_red > 0), *(as_blue < 0)]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=2000)
    episodes = parser.parse_args().episodes
    missed = 0

    def show(label: str, rate: float, low: float = 0, high: float = 1) -> None:
        nonlocal missed
        missed += not low <= rate <= high
        print(f"{label:52}{rate:7.1%}" + "  MISSED" * (not low <= rate <= high), flush=True)

    def wins(name: str, players: Any, **options: Any) -> float:
        return float(np.mean(play(name, players, episodes, **options) > 0))

    for scenario in SCENARIOS:
        show(
            f"solo {scenario}: scripted", wins("tactics", "scripted", scenario=scenario), 0.25, 0.75
        )
        show(f"solo {scenario}: random", wins("tactics", "random", scenario=scenario), 0, 0.1)
    for scenario in ("random", *SCENARIOS):
        label, chosen = f"skirmish {scenario}: scripted", {"scenario": scenario}
        show(f"{label} against random", skirmish("scripted", "random", episodes, **chosen), 0.9)
        show(f"{label} against hiding", skirmish("scripted", hider, episodes, **chosen), 0.9)
        results = play("tactics-skirmish", "scripted", episodes, **chosen)
        show(f"{label}, red's share of decided", np.mean(results[results != 0] > 0), 0.45, 0.55)
    for player in ("scripted", "random"):
        show(f"campaign: {player}", wins("tactics-campaign", player))
        show(
            f"gm: scripted squad, {player} gm",
            wins("tactics-gm", {"squad": "scripted", "gm": player}),
        )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
