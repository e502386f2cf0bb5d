"""Players that lose a mission of a Phobos campaign on purpose, to come back with a better Team."""

from dataclasses import dataclass, replace

import numpy as np

from ot_envs.games.phobos.data.pack import MAX_CELLS, MAX_SITES
from ot_envs.games.phobos.data.setup import TAZ

OPENINGS = {
    "scripted's": (),
    "leaders": ("Leader 1", "Leader 2", "Command Link", "Cyborg Shuttle", "Cutting Laser"),
    "fighters": ("Leader 1", "Cyber 2", "Weapons Specialist 1", "Weapons Specialist 2",
                 "Gauss Rifle", "Cutting Laser", "Field Fabricator", "Command Link"),
    "hardware": ("Cyber 1", "Attack Shuttle", "Cyborg Shuttle", "Field Fabricator", "Command Link",
                 "Gauss Rifle", "Cutting Laser"),
}  # fmt: skip
# What `refit` tries for each field of a `Plan`.
CHOICES = {
    "after_wins": (0, 1, 2, 3),
    "times": (1, 2),
    "idles": (0, 3, 6, 12, 100),
    "base": ("TAZ", "shop", "TAZ, then shop", "captures"),
    "shops_at": (2, 4, 6),
    "opening": tuple(OPENINGS),
    "buys": ("units", "hardware", "Ops too"),
    "flees": (False, True),
}
GAINS = (
    "choose_recruit",
    "choose_capture",
    "choose_gain_tp",
    "choose_gain_ops",
    "choose_lower_net",
)


@dataclass(frozen=True)
class Plan:
    dies: bool  # it gets its cadres killed; otherwise it lets the Ops deck run out
    after_wins: int = 0
    times: int = 1  # it throws until this many missions have failed
    idles: int = 100  # Operations of gathering, before it hurries to lose
    base: str = "TAZ"  # a shop is an installation that sells; `captures` takes one after another
    shops_at: int = 4  # Ops left, when it leaves the TAZ for the shop
    opening: str = "scripted's"  # the campaign's first Team
    buys: str = "units"
    flees: bool = False  # from every combat, while it gathers


class Thrower:
    """`scripted`, but for the missions that its plan gives up."""

    def __init__(self, config, plan):
        self.config, self.plan = config, plan
        cells = range(len(config.pack.map.cells))
        self.distances = np.full((MAX_CELLS, MAX_CELLS), MAX_CELLS)
        for cell, steps in enumerate(config.pack.map.distances()):
            self.distances[cell, cells] = [steps[other] for other in cells]
        self.cadres = sorted(config.pack.units_named(["cadre"]))
        sides = config.pack.sides()
        self.opening = [
            f"recruit{'_back' * sides[name][1]}_{sides[name][0]}" for name in OPENINGS[plan.opening]
        ]

    def act(self, turn):
        plan, actions = self.plan, turn.ask("scripted")
        now = _Position(self.config, turn.observations, turn.masks, actions)
        failed = self.config.options.campaign_failures - now["failures_left"]
        rows = (now["accomplished"] == plan.after_wins) & (failed < plan.times)
        if rows.any():
            now = _Position(self.config, now.observations[rows], now.masks[rows], actions[rows])
            operation = self.config.options.max_operations - now["operations_left"]
            if self.opening and plan.after_wins == 0:
                now.prefer(now.asked("deployment") & (failed[rows] == 0), *self.opening)
            self._gather(now, operation <= plan.idles)
            self._lose(now, operation > plan.idles)
            now.prefer(now.asked("resolution"), "proceed")
            actions[rows] = now.actions
        return actions

    def _gather(self, now, rows):
        self._go_to_base(now, rows & now.asked("movement"))
        now.prefer(rows & now.asked("choice"), *GAINS)
        if self.plan.flees:
            now.prefer(rows & now.asked("breakoff"), *(f"unit_{unit}" for unit in self.cadres))
        acting = rows & now.asked("special_action") & ~self._buying(now)
        now.prefer(acting, "special_recruit", "proceed")
        now.prefer(acting & (now.sites("site_distance[{}]") == -1).any(axis=1), "special_net_run")
        now.prefer(acting & self.plan.base.startswith("TAZ"), "special_build")
        now.prefer(acting & (now["crashed"] > 1), "special_repair")
        now.prefer(acting & (self.plan.buys == "Ops too") & (now["ops"] < 2), "buy_op")

    def _lose(self, now, rows):
        now.prefer(rows & now.asked("drawing"), "proceed")
        now.prefer(rows & now.asked("special_action") & ~self._buying(now), "proceed")
        cadres = [f"unit_{unit}" for unit in self.cadres]
        if self.plan.dies:
            now.prefer(rows & (now.asked("hit_team") | now.asked("losing")), *cadres)
            now.prefer(rows & (now.asked("breakoff") | now.asked("one_shot")), "proceed")
            now.prefer(rows & now.asked("choice"), "choose_crash", "choose_gain_ops")
        else:
            now.prefer(rows & now.asked("breakoff"), *cadres)
            now.prefer(rows & now.asked("choice"), "choose_lose_ops", "choose_lower_net")

    def _buying(self, now):
        """Where `scripted` would buy a unit that the plan allows."""
        units = self.config.entities["units"].actions
        wanted = np.ones(len(units["recruit"]), bool)
        if self.plan.buys == "hardware":
            wanted[self.cadres] = False
        allowed = np.concatenate([units["recruit"][wanted], units["recruit_back"]])
        return np.isin(now.actions, allowed)

    def _go_to_base(self, now, rows):
        """Head for the nearest site of the right kind. With none, move as `scripted` does."""
        signed = now.sites("site_distance[{}]")
        taz = (signed != 0) & (np.arange(MAX_SITES) == TAZ)
        shops = (signed != 0) & (now.sites("outlook.sites[{}].recruits") > 3)  # cadres or gear
        must_spend = (now["ops"] <= self.plan.shops_at) & (now["team_points"] > 0)
        wanted = {
            "TAZ": taz,
            "shop": shops,
            "TAZ, then shop": np.where(must_spend[:, None], shops, taz),
            "captures": signed < 0,
        }[self.plan.base]
        rows = np.flatnonzero(rows & wanted.any(axis=1))
        site = np.where(wanted, abs(signed), np.inf)[rows].argmin(axis=1)
        cells = self.config.entities["cells"]
        site_in = now.observations[rows][:, cells.features[:, cells.columns.index("cell_site")]]
        target = (np.rint(abs(site_in) * MAX_SITES) == site[:, None] + 1).argmax(axis=1)
        moves = cells.actions["cell"]
        steps = np.where(now.masks[rows][:, moves], self.distances[target], np.inf)
        now.actions[rows] = moves[steps.argmin(axis=1)]


class _Position:
    """Some games' observations by name, and the actions chosen so far."""

    def __init__(self, config, observations, masks, actions):
        self.config, self.observations = config, observations
        self.masks, self.actions = masks, actions

    def __getitem__(self, name):
        feature = self.config.features[name]
        return np.rint(self.observations[:, feature.position] * feature.scale)

    def asked(self, phase):
        return self[f"phase[{phase}]"] == 1

    def sites(self, name):
        return np.column_stack([self[name.format(site)] for site in range(MAX_SITES)])

    def prefer(self, rows, *names):
        """In these rows, play the first of the actions that is legal."""
        for name in reversed(names) if rows.any() else ():
            action = self.config.actions.index(name)
            self.actions[rows & (self.masks[:, action] == 1)] = action


def refit(plan, win_rate):
    """Change one field at a time for as long as that helps. Returns the best plan."""
    rates = {plan: win_rate(plan)}
    while True:
        start = plan
        for field, choices in CHOICES.items():
            others = (replace(plan, **{field: choice}) for choice in choices)
            rates |= {other: win_rate(other) for other in others if other not in rates}
            plan = max(rates, key=rates.get)
        if plan == start:
            return plan
