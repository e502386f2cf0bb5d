"""Win rates in Phobos Rising! under each option. Exits with 1 if one is out of place.

python -m experiments.phobos_balance [--missions 40000] [--campaigns 10000] [--pack PATH] [--refit]
"""

import argparse

import numpy as np

from ot_envs.engine.config import configure

from .bounds import Bounds, results
from .phobos_throwing import Plan, Thrower, refit

ANY = 1e-9  # as a margin: less than one game's worth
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
# The two ways to lose on purpose, as `--refit` found them.
BEST_THROWS = {
    "running out of Ops": Plan(dies=False, after_wins=1, idles=6, base="TAZ, then shop"),
    "dying": Plan(dies=True, after_wins=3, buys="Ops too"),
}


class Idler:
    """Stays put and prefers `habits` for the first Operations of a mission, then is `scripted`."""

    def __init__(self, config, habits, operations):
        self.config, self.operations = config, operations
        self.habits = [config.actions.index(habit) for habit in habits]
        self.troops = (1 << len(config.pack.troops)) - 1

    def act(self, turn):
        config, masks = self.config, turn.masks == 1
        states = turn.games().states
        idle = (states["operation"] > 0) & (states["operation"] <= self.operations)
        actions = turn.ask("scripted")
        actions[idle & (actions == config.actions.index("resolve_mission"))] = 0  # proceed
        masks[:, config.actions.index("buy_op")] &= states["decks"]["left"] < 4
        masks[:, config.actions.index("special_repair")] &= states["flipped"] & self.troops != 0
        stay = config.actions.index("cell_0") + states["cell"]
        rows = np.arange(len(turn))
        for habit in [stay, *reversed(self.habits)]:
            actions = np.where(idle & masks[rows, habit], habit, actions)
        return actions


class Forgoing:
    """`scripted`, but it never takes one special action, and so never waits for it."""

    def __init__(self, action):
        self.action = action

    def act(self, turn):
        config, actions = turn.config, turn.ask("scripted")
        number = config.actions.index
        legal, seen = turn.masks == 1, turn.observations
        face_down = seen[:, config.features["mission.revealed"].position] == 0
        crashed = seen[:, config.features["crashed"].position] > 0
        instead = np.select(
            [
                face_down & legal[:, number("special_net_run")],
                crashed & legal[:, number("special_repair")],
            ],
            [number("special_net_run"), number("special_repair")],
            number("proceed"),
        )
        actions = np.where(actions == number(self.action), instead, actions)
        if self.action == "special_recruit":
            actions[legal[:, number("resolve_mission")] & ~crashed] = number("resolve_mission")
        return actions


def win_rate(episodes, player="scripted", **options):
    """`player` may also be a `Plan`, or an idler's habits and number of Operations."""
    config = configure("phobos", options)
    if isinstance(player, Plan):
        player = Thrower(config, player)
    elif isinstance(player, tuple):
        player = Idler(config, *player)
    return np.mean(results(config, player, episodes) > 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--missions", type=int, default=40_000)
    parser.add_argument("--campaigns", type=int, default=10_000)
    parser.add_argument("--pack")
    parser.add_argument("--refit", action="store_true", help="search for the best throws again")
    args = parser.parse_args()
    bounds = Bounds()

    def show(label, player="scripted", low=0, high=1, **options):
        episodes = args.campaigns if options.get("campaign") else args.missions
        return bounds.check(label, win_rate(episodes, player, pack=args.pack, **options), low, high)

    usual = show("scripted", low=0.40, high=0.70)
    show("random", "random", high=0.10)
    for card in configure("phobos", {"pack": args.pack}).pack.missions:
        show(card.name, low=ANY if card.final else 0.50, mission=card.name)
    for options in VARIANTS:
        label = ", ".join(f"{key}={value}" for key, value in options.items())
        show(label, low=usual + ANY, **options)
    easier = usual
    for cards in range(7, 0, -1):
        easier = show(f"ops_cards={cards}", high=easier - ANY, ops_cards=cards)
    campaign = show("campaign, scripted", low=0.40, high=0.70, campaign=True)
    worse = {"high": campaign - ANY, "campaign": True}
    show("campaign, random", "random", **worse)
    for name, habits in IDLERS.items():
        for operations in (5, 20):
            label, player = f"{name} for {operations} Operations", (habits, operations)
            show(label, player, high=usual - ANY)
            show(f"campaign, {label}", player, **worse)
    for action in ("special_build", "special_recruit"):
        show(f"never {action}", Forgoing(action), high=usual - ANY)
        show(f"campaign, never {action}", Forgoing(action), **worse)
    if args.pack is None:  # these players name the built-in units
        for way, plan in BEST_THROWS.items():
            if args.refit:
                plan = refit(plan, lambda plan: win_rate(args.campaigns, plan, campaign=True))
                print(plan)
            show(f"campaign, a mission thrown by {way}", plan, **worse)
        show("campaign, leaders farm TP for 20 Operations", (CAMPING, 20), team=LEADERS, **worse)
    bounds.close()


if __name__ == "__main__":
    main()
