"""The solver against known values and against real play, with the players' scores beside it.

    python -m experiments.hvt_exact [--only values|play|times]

Exits with 1 if a value is off by 1e-9, or if optimal play strays from it.
"""

import argparse
import math
import sys

import ot_agents

# From an independent exact model, under the default options.
KNOWN = [
    ({"team": "fighter,demo,medic", "target": "Gregor Vanchev"}, 0.568701146),
    ({"difficulty": "impossible"}, 0.007138617),
    ({"difficulty": "hard"}, 0.095758686),
    ({"difficulty": "medium"}, 0.419043289),
    ({"difficulty": "easy"}, 0.891050692),
]
MILLION = 1_000_000
MEDICS = ["medic,spy,demo,recon", "medic,medic,spy,demo", "medic,medic,medic,spy"]


def win_rate(player: str, episodes: int, options: dict[str, str]) -> float:
    report = ot_agents.rollout("hvt", player, episodes=episodes, **options)
    return report["seats"]["operators"]["win_rate"]


def check_values() -> bool:
    holds = True
    for options, known in KNOWN:
        solved = ot_agents.solve("hvt", **options)
        holds &= abs(solved["value"] - known) < 1e-9
        baselines = (f"{p} {win_rate(p, MILLION, options):.2%}" for p in ("scripted", "random"))
        print(f"{options}: {solved['value']:.10f}, known {known}; {', '.join(baselines)}")
        print(f"  {solved['setups']:,} set-ups in {solved['seconds']:.2f} s", flush=True)
    return holds


def check_play() -> bool:
    holds = True
    for (options, known), episodes in ((KNOWN[0], MILLION), (KNOWN[3], MILLION // 50)):
        played = win_rate("optimal", episodes, options)
        deviations = (played - known) / math.sqrt(known * (1 - known) / episodes)
        holds &= abs(deviations) < 3.5
        print(f"{options}: optimal wins {played:.3%} of {episodes:,}, {deviations:+.2f} deviations")
    return holds


def time_setups() -> bool:
    for team in MEDICS:
        solved = ot_agents.solve("hvt", difficulty="easy", team=team, target="Gregor Vanchev")
        print(f"{team}: {solved['seconds']:.2f} s", flush=True)
    return True


if __name__ == "__main__":
    parts = {"values": check_values, "play": check_play, "times": time_setups}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    ot_agents.solve("hvt", difficulty="impossible")  # so that no timing includes loading
    results = [run() for name, run in parts.items() if only in (None, name)]
    sys.exit(not all(results))
