"""The solver against known values and against real play, with the players' scores beside it.

    python experiments/hvt_exact.py [--episodes N]

Exits with 1 if a value is off by 1e-9, or if optimal play on Medium strays from it.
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
LARGEST = {"difficulty": "easy", "team": "medic,medic,medic,medic", "target": "Gregor Vanchev"}


def win_rate(player: str, episodes: int, options: dict[str, str]) -> float:
    report = ot_agents.rollout("hvt", player, episodes=episodes, **options)
    return report["seats"]["operators"]["win_rate"]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1_000_000)
    episodes = parser.parse_args().episodes

    ot_agents.solve("hvt", difficulty="impossible")  # so that no timing includes loading
    holds = True
    for options, known in KNOWN:
        solved = ot_agents.solve("hvt", **options)
        holds &= abs(solved["value"] - known) < 1e-9
        baselines = (f"{p} {win_rate(p, episodes, options):.2%}" for p in ("scripted", "random"))
        print(f"{options}: {solved['value']:.10f}, known {known}; {', '.join(baselines)}")
        print(f"  {solved['setups']:,} set-ups in {solved['seconds']:.2f} s", flush=True)
    print(f"the largest set-up, four Medics: {ot_agents.solve('hvt', **LARGEST)['seconds']:.2f} s")

    options, known = KNOWN[3]
    played = win_rate("optimal", episodes, options)
    deviations = (played - known) / math.sqrt(known * (1 - known) / episodes)
    print(f"optimal wins {played:.3%} of {episodes:,} on Medium: {deviations:+.2f} deviations")
    return holds and abs(deviations) < 3.5


if __name__ == "__main__":
    sys.exit(not main())
