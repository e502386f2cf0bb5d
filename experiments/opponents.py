"""Measures how the shipped opponents hold up, and writes those tables of docs/baselines.md.

    python -m experiments.opponents [--only PART ...] [--games NAME ...]

Each part adds its figures to docs/baselines.json. `levels` also finds the margins of
`pretrained@easy` and `@normal` again, and ships them, so run it whenever a policy changes.
"""

import argparse
import tomllib
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import tomli_w

import ot_agents
import ot_envs
from ot_agents.players import pretrained
from ot_agents.players.levels import LEVELS, Calibration, at_level
from ot_agents.players.loading import seat_players, sides_of
from ot_agents.reporting.report import Report
from ot_agents.rollouts.matches import Match
from ot_agents.rollouts.scores import mean_interval
from ot_agents.training.best_response import RECIPES
from ot_agents.training.recipe import Vary
from ot_agents.training.recipe_files import read_recipe
from ot_agents.training.variants import Variants
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import PlayerLike
from ot_envs.games.tactics.data.catalog import SCENARIOS

from .figures import keep, percent, points, publish
from .option_grids import OPTION_GRIDS
from .tactics_shortcuts import Beeline

PACKS = 20
OWN_PACKS = ("hvt", "hvt-duel", "operators", "phobos", "tactics", "tactics-skirmish")
# Deals for one row of a grid, or one pack. The defaults get four times as many.
DEALS = {"hvt": 10_000, "operators": 2500, "phobos": 750, "tactics": 250}
HVT_LISTS = ("operators", "targets", "challenges")
SEARCHES = {  # options, deals and budget
    "hvt-duel": ({}, 3000, 128),
    "operators": ({"mode": "elite"}, 1500, 256),
    "phobos": ({}, 3000, 768),
    "tactics": ({}, 500, 32),
    "tactics-skirmish": ({}, 250, 32),
}
EXPLOITS = [  # the game, the shipped player's seat if it is only one, and `exploit`'s keywords
    ("hvt", None, {"difficulty": "easy", "episodes": 800}),
    *(("hvt", None, {"difficulty": each, "episodes": 4000}) for each in ("medium", "hard")),
    *(("hvt-duel", "hvt", {"hvt_picks_target": each, "episodes": 4000}) for each in (False, True)),
    ("hvt-duel", "operators", {"steps": 2_000_000, "episodes": 100_000}),
    ("operators", None, {"mode": "elite"}),
    ("tactics-skirmish", None, {"episodes": 2000}),
]


def roles(config: Config) -> list[str]:
    return list(dict.fromkeys(seat.role for seat in config.seats))


def wins(config: Config, role: str, player: PlayerLike, rival: str, deals: int) -> np.ndarray:
    """For each deal, the share of that role's sides on which the player beats the rival."""
    results = []
    for side in sides_of(config):
        if config.seats[column := config.seat_index(side[0])].role == role:
            agents = dict.fromkeys(config.seat_names, rival) | dict.fromkeys(side, player)
            match = Match(config, seat_players(config, agents), 0, "eval")
            results.append(match.play_keeping_returns([range(deals)], map)[1][:, column] > 0)
    return np.mean(results, axis=0)


def lead(config: Config, role: str, player: str, rival: str, deals: int) -> Report:
    own, usual = (wins(config, role, each, rival, deals) for each in (player, rival))
    mean, ci95 = mean_interval(own - usual)
    return {"win_rate": own.mean(), "lead": mean, "lead_ci95": ci95, "deals": deals}


def over_scripted(config: Config, role: str, scale: int = 1) -> Report:
    return lead(config, role, "pretrained", "scripted", scale * DEALS[config.rules.name])


def unseen_packs(config: Config, *, nudged: bool) -> Iterator[Config]:
    """Varied as in training, but by other draws."""
    trained = read_recipe(RECIPES[config.rules.name]).vary
    changes = {"nudge": trained.nudge, "chance": trained.chance} if nudged else {}
    variants = Variants(config, Vary(shuffle=trained.shuffle or HVT_LISTS, **changes))
    return (variants.draw(np.random.default_rng([2**40, number])) for number in range(PACKS))


def measure_options(game: str) -> Report:
    configs = [configure(game, options) for options in OPTION_GRIDS[game]]
    return {
        role: [over_scripted(c, role, 1 if row else 4) for row, c in enumerate(configs)]
        for role in roles(configs[0])
    }


def measure_packs(game: str) -> Report:
    if game not in OWN_PACKS:
        return {}
    config = configure(game)
    packs = list(unseen_packs(config, nudged=True))
    return {role: [over_scripted(pack, role) for pack in packs] for role in roles(config)}


def measure_order(game: str) -> Report:
    """Another order deals other cards, so this compares whole win rates, and needs many games."""
    config, figures = configure(game), {}
    shuffled, deals = next(unseen_packs(config, nudged=False)), 16 * DEALS[config.rules.name]
    for role in roles(config) if game in OWN_PACKS else ():
        after, before = (wins(c, role, "pretrained", "scripted", deals) for c in (shuffled, config))
        mean, ci95 = mean_interval(after - before)
        figures[role] = {"lead": mean, "lead_ci95": ci95}
    return figures


def measure_scenarios(game: str) -> Report:
    """A win rate near 100%, or one that needs no route, would show a shortcut in the stand-ins."""
    players = {"`scripted`": "scripted", "`pretrained`": "pretrained"}
    players["`pretrained`, in straight lines"] = Beeline("pretrained")
    return {
        scenario: {
            name: wins(
                configure(game, {"scenario": scenario}), "squad", player, "scripted", 1000
            ).mean()
            for name, player in players.items()
        }
        for scenario in (SCENARIOS if game == "tactics" else ())
    }


def measure_levels(game: str) -> Report:
    """The shares are measured on other deals than those that set the margins."""
    config, figures, found = configure(game), {}, {}
    for role in roles(config):
        seat = next(seat.name for seat in config.seats if seat.role == role)
        policy = ot_agents.load("pretrained", game, seat)
        calibration = Calibration(policy, config, role)
        margins = {level: calibration.margin(level) for level in LEVELS}
        found[role] = margins | {"policy_hash": policy.digest[:16]}
        figures[role] = {
            level: calibration.measure(at_level(policy, level, margin), "eval")
            for level, margin in margins.items()
        }
    shipped = tomllib.loads(pretrained.MARGINS_FILE.read_text())
    pretrained.MARGINS_FILE.write_text(tomli_w.dumps(shipped | {game: found}))
    return figures


def measure_expert(game: str) -> Report:
    if game not in SEARCHES:
        return {}
    options, deals, budget = SEARCHES[game]
    config = configure(game, options)
    role = roles(config)[-1]  # the duel's HVT player has the solver
    return {role: lead(config, role, f"expert@{budget}", "pretrained", deals)}


def measure_exploits(game: str) -> Report:
    figures = {}
    for _, seat, settings in (row for row in EXPLOITS if row[0] == game):
        report = ot_agents.exploit(game, {seat: "pretrained"} if seat else "pretrained", **settings)
        shown = {key: v for key, v in settings.items() if key in report["options"] and v}
        figures[" ".join([*[f"as `{seat}`"] * bool(seat), *typed(shown)])] = report["responses"][0]
    return figures


def typed(options: Report) -> list[str]:
    return [f"`{key}={str(value).lower()}`" for key, value in options.items()]


def by_seat(figures: Report) -> Iterator[tuple[str, str, str, Report]]:
    """The game, the role, their label and their figures."""
    for game in ot_envs.game_names():
        for role, own in figures.get(game, {}).items():
            label = f"`{game}`" + f" as `{role}`" * (len(roles(configure(game))) > 1)
            yield game, role, label, own


def summary(leads: Sequence[Report]) -> str:
    if not leads:
        return ""
    behind = sum(each["lead_ci95"][1] < 0 for each in leads)
    means = [100 * each["lead"] for each in leads]
    return f"{np.mean(means):+.1f}, at worst {min(means):+.1f}; behind in {behind} of {len(leads)}"


def strength_rows(figures: Report) -> Iterator[list[str]]:
    yield ["seat", "wins", "lead", "under other options", "on unseen packs", "pack reordered"]
    for game, role, label, (usual, *others) in by_seat(figures["options"]):
        packs, order = (figures[part].get(game, {}).get(role) for part in ("packs", "order"))
        cells = summary(others), summary(packs), points(order) if order else ""
        yield [label, percent(usual["win_rate"]), points(usual), *cells]


def scenario_rows(figures: Report) -> Iterator[list[str]]:
    scenarios = figures["scenarios"]["tactics"]
    yield ["scenario", *next(iter(scenarios.values()))]
    for scenario, rates in scenarios.items():
        yield [f"`{scenario}`", *map(percent, rates.values())]


def level_rows(figures: Report) -> Iterator[list[str]]:
    yield ["seat", *(f"`@{level}`" for level in LEVELS)]
    for _, _, label, own in by_seat(figures["levels"]):
        yield [label, *(f"{percent(rate)} ({share:.2f})" for rate, share in own.values())]


def expert_rows(figures: Report) -> Iterator[list[str]]:
    yield ["seat", "budget", "deals", "wins", "lead over `pretrained`"]
    for game, _, label, own in by_seat(figures["expert"]):
        options, _, budget = SEARCHES[game]
        seat = " ".join([label, *typed(options)])
        yield [seat, str(budget), f"{own['deals']:,}", percent(own["win_rate"]), points(own)]


def exploit_rows(figures: Report) -> Iterator[list[str]]:
    yield ["`pretrained` in", "the response", "its score", "its gain"]
    for game in ot_envs.game_names():
        for case, found in figures["exploits"].get(game, {}).items():
            method = f"PPO, {found['steps'] / 1e6:.0f}M steps" if "steps" in found else "the solver"
            gain = points({"lead": found["gain"], "lead_ci95": found["gain_ci95"]}, digits=2)
            yield [f"`{game}` {case}".strip(), method, percent(found["score"]), gain]


PARTS: dict[str, Callable[[str], Report]] = {
    "levels": measure_levels,
    "options": measure_options,
    "packs": measure_packs,
    "order": measure_order,
    "scenarios": measure_scenarios,
    "expert": measure_expert,
    "exploits": measure_exploits,
}
TABLES = {
    "strength": strength_rows,
    "scenarios": scenario_rows,
    "levels": level_rows,
    "expert": expert_rows,
    "exploits": exploit_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, "pages"], default=PARTS)
    parser.add_argument("--games", nargs="+", choices=OPTION_GRIDS, default=OPTION_GRIDS)
    given = parser.parse_args()
    for part in (part for part in PARTS if part in given.only):
        for game in given.games:
            keep(part, {game: PARTS[part](game)})
    publish(TABLES)


if __name__ == "__main__":
    main()
