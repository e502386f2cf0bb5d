"""Win rates of Operator Tactics' scripted and random players. Exits with 1 if a target is missed.

python -m experiments.tactics_balance [--episodes N]
"""

import argparse
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.engine.config import configure
from ot_envs.games.tactics.data.catalog import SCENARIOS
from ot_envs.games.tactics.rules import actions

from .bounds import Bounds, head_to_head, results

_PASSIVE = [actions.HIDE, actions.END, actions.DUCK, actions.PASS]


def hider(seen: dict[str, NDArray[Any]]) -> NDArray[np.int64]:
    """Deploys in cover, hides whenever it can, and waits for the round limit."""
    liking = np.ones(seen["action_mask"].shape[-1])
    liking[_PASSIVE] = range(len(_PASSIVE) + 1, 1, -1)
    return np.argmax(seen["action_mask"] * liking, axis=-1)


def wins(name: str, players: Any, episodes: int, **options: Any) -> float:
    return float(np.mean(results(configure(name, options), players, episodes) > 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=2000)
    episodes = parser.parse_args().episodes
    bounds = Bounds()
    for scenario in SCENARIOS:
        for player, low, high in (("scripted", 0.25, 0.75), ("random", 0, 0.1)):
            rate = wins("tactics", player, episodes, scenario=scenario)
            bounds.check(f"solo {scenario}: {player}", rate, low, high)
    for scenario in ("random", *SCENARIOS):
        label = f"skirmish {scenario}: scripted"
        config = configure("tactics-skirmish", {"scenario": scenario})
        for name, rival in (("random", "random"), ("hiding", hider)):
            rate = head_to_head(config, "scripted", rival, episodes)
            bounds.check(f"{label} against {name}", rate, low=0.9)
        red = results(config, "scripted", episodes)
        bounds.check(f"{label}, red's share of decided", np.mean(red[red != 0] > 0), 0.45, 0.55)
    for player in ("scripted", "random"):
        bounds.check(f"campaign: {player}", wins("tactics-campaign", player, episodes))
        seats = {"squad": "scripted", "gm": player}
        bounds.check(f"gm: scripted squad, {player} gm", wins("tactics-gm", seats, episodes))
    bounds.close()


if __name__ == "__main__":
    main()
