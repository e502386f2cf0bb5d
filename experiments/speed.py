"""Decisions a second on one core, beside the peers, in one run.

    make bench                                 # or, with the bench extra installed:
    python experiments/speed.py [GAME ...]

The policy is random and legal. Observation, mask, sampling and resets are timed; a step that only
resets a game is not counted. Contestants take turns, so that a noisy spell hits them all.
"""

import argparse
import os
import statistics
import time
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
import peers

import ot_envs
from ot_envs.registry import find_game

ENVS = 4096
LEDUC, BACKGAMMON = "Pgx Leduc hold'em", "OpenSpiel backgammon"


class Target(NamedTuple):
    options: dict[str, Any]
    peer: str
    ratio: float | None


TARGETS = {
    "hvt": Target({}, LEDUC, 3),
    "hvt-duel": Target({}, LEDUC, None),
    "operators": Target({"mode": "elite"}, LEDUC, 1),
    "phobos": Target({}, LEDUC, 0.5),
    "tactics": Target({}, BACKGAMMON, 3),
    "tactics-skirmish": Target({}, BACKGAMMON, 3),
}


def ours(name: str) -> peers.Runner:
    envs = gym.make_vec(find_game(name).id, ENVS, seat="all", **TARGETS[name].options)
    masks = envs.reset(seed=0)[0]["action_mask"]
    rng, resetting = np.random.default_rng(0), 0

    def run() -> int:
        nonlocal masks, resetting
        seen, _, over, _, _ = envs.step(ot_envs.sample_actions(masks, rng))
        decisions = ENVS - resetting
        masks, resetting = seen["action_mask"], np.count_nonzero(over)
        return decisions

    for _ in range(300):  # until the games are spread over all of their phases
        run()
    return run


def rate(run: peers.Runner, seconds: float) -> float:
    decisions, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        decisions += run()
    return decisions / elapsed


def fastest(runners: list[peers.Runner]) -> peers.Runner:
    for run in runners:
        run()  # compiles
    return max(runners, key=lambda run: rate(run, 0.5))


def main() -> None:
    known = [name for name in TARGETS if name in ot_envs.game_names()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=known, help=", ".join(known))
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # before JAX sizes its thread pool
    runners = {name: ours(name) for name in args.games}
    if not args.no_peers:
        runners[LEDUC] = fastest([peers.pgx_leduc(games) for games in (256, 1024, 4096, 16384)])
        runners[BACKGAMMON] = peers.open_spiel("backgammon", games=2)
    rounds = [{name: rate(run, 1) for name, run in runners.items()} for _ in range(args.rounds)]

    rates = {name: sorted(one[name] for one in rounds) for name in runners}
    medians = {name: statistics.median(values) for name, values in rates.items()}
    for name, values in rates.items():
        line = f"{name:22}{medians[name]:>12,.0f} a second ({values[0]:,.0f} to {values[-1]:,.0f})"
        if (target := TARGETS.get(name)) and target.peer in medians:
            ratio = medians[name] / medians[target.peer]
            line += f"  {ratio:.2f} x {target.peer}"
            if target.ratio:
                line += f", target {target.ratio}: {'met' if ratio >= target.ratio else 'MISSED'}"
        print(line)


if __name__ == "__main__":
    main()
