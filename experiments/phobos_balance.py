"""Win rates in Phobos Rising! under each option. Exits with 1 if one is out of place.

python experiments/phobos_balance.py [--missions 100000] [--campaigns 10000] [--pack PATH]
"""

import argparse
import sys
from itertools import pairwise

import numpy as np

from ot_agents.episodes import play_episodes
from ot_envs.core.config import configure
from ot_envs.core.players import Lineup, ScriptedPlayer

VARIANTS = [
    {"every_positive_counts": True},
    {"burnout_cancelling": "required"},
    {"burnout_cancelling": "optional"},
    {"team_points": 15},
    {"ops_cards": 10},
    {"team_points": 15, "ops_cards": 10},
]
STALLING = ("skip_card", "special_build", "choose_gain_ops", "buy_op")
FARMING = ("choose_gain_ops", "special_net_run", "buy_op")
CAMPING = ("choose_lower_net", "buy_op", "special_build", "special_repair", "special_recruit")
IDLERS = {"stalls": STALLING, "farms Ops": FARMING, "farms TP": CAMPING}
LEADERS = ["Leader 1", "Leader 2", "Command Link", "Cyborg Shuttle", "Cutting Laser", "Gauss Rifle"]


class Idler:
    """Stays put and prefers `habits` for the first Operations of a mission, then is `scripted`."""

    def __init__(self, config, habits, operations):
        self.config, self.operations = config, operations
        self.habits = [config.actions.index(habit) for habit in habits]
        self.troops = (1 << len(config.pack.troops)) - 1

    def act(self, turn):
        config, masks = self.config, turn.masks == 1
        states = turn._batch.states[turn._rows]
        idle = (states["operation"] > 0) & (states["operation"] <= self.operations)
        actions = ScriptedPlayer().act(turn)
        actions[idle & (actions == config.actions.index("resolve_mission"))] = 0  # proceed
        masks[:, config.actions.index("buy_op")] &= states["decks"]["left"] < 4
        masks[:, config.actions.index("special_repair")] &= states["flipped"] & self.troops != 0
        stay = config.actions.index("cell_0") + states["cell"]
        rows = np.arange(len(turn))
        for habit in [stay, *reversed(self.habits)]:
            actions = np.where(idle & masks[rows, habit], habit, actions)
        return actions


def win_rate(episodes, player="scripted", **options):
    """`player` is a built-in's name, or an idler's habits and number of Operations."""
    config = configure("phobos", options)
    lineup = Lineup(config, [0], player if isinstance(player, str) else Idler(config, *player))
    results = list(play_episodes(config, lineup, episodes, 0, "eval"))
    assert not any(chunk.forfeited.any() for chunk in results)
    return sum((chunk.returns > 0).sum() for chunk in results) / episodes


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--missions", type=int, default=100_000)
    parser.add_argument("--campaigns", type=int, default=10_000)
    parser.add_argument("--pack")
    args = parser.parse_args()
    misses = []

    def show(label, wanted, player="scripted", **options):
        episodes = args.campaigns if options.get("campaign") else args.missions
        rate = win_rate(episodes, player, pack=args.pack, **options)
        margin = 1.96 * (rate * (1 - rate) / episodes) ** 0.5
        print(f"{label:44}{rate:7.1%} ± {margin:.1%}{'' if wanted(rate) else '  MISS'}", flush=True)
        misses.extend([] if wanted(rate) else [label])
        return rate

    usual = show("scripted", lambda rate: 0.30 <= rate <= 0.65)
    show("random", lambda rate: rate < 0.10, "random")
    for card in configure("phobos", {"pack": args.pack}).pack.missions:
        show(card.name, lambda rate: rate > 0, mission=card.name)
    for options in VARIANTS:
        label = ", ".join(f"{key}={value}" for key, value in options.items())
        show(label, lambda rate: rate > usual, **options)
    ladder = [usual] + [show(f"ops_cards={n}", np.isfinite, ops_cards=n) for n in range(7, 0, -1)]
    if any(harder >= easier for easier, harder in pairwise(ladder)):
        misses.append("the ladder")
    campaign = show("campaign, scripted", lambda rate: rate > 0, campaign=True)
    show("campaign, random", lambda rate: rate < campaign, "random", campaign=True)
    for name, habits in IDLERS.items():
        for operations in (5, 20):
            label, player = f"{name} for {operations} Operations", (habits, operations)
            show(label, lambda rate: rate < usual, player)
            show(f"campaign, {label}", lambda rate: rate < campaign, player, campaign=True)
    if args.pack is None:  # the Team that Recruit pays best
        label, player = "campaign, leaders farm TP for 20 Operations", (CAMPING, 20)
        show(label, lambda rate: rate < campaign, player, campaign=True, team=LEADERS)
    return f"missed: {'; '.join(misses)}" if misses else 0


if __name__ == "__main__":
    sys.exit(main())
