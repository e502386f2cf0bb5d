"""Operator Tactics' win rates, and what each shortcut earns. Exits with 1 if a bound is missed.

python -m experiments.tactics_balance [--episodes N]
"""

import argparse
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ot_agents.rollouts.episodes import episode_batch, play_out
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import Lineup
from ot_envs.games.tactics.data.catalog import BLOWN, SCENARIOS
from ot_envs.games.tactics.data.pack import TacticsPack

from .bounds import Bounds, head_to_head, results
from .tactics_shortcuts import RUSHES, Beeline, HidingHvt, Idler, Role, Squatter, Waiter

SOLO, CAMPAIGN, SKIRMISH, GM = "tactics", "tactics-campaign", "tactics-skirmish", "tactics-gm"


def wins(config: Config, players: Any, episodes: int) -> float:
    return float(np.mean(results(config, players, episodes) > 0))


def even(episodes: int) -> tuple[float, float]:
    """The rates within three standard errors of a half."""
    error = 3 * 0.5 / episodes**0.5
    return 0.5 - error, 0.5 + error


def without_pursuit(config: Config) -> Config:
    pack = cast(TacticsPack, config.pack)
    house_rules = pack.house_rules.model_copy(update={"pursuit_alert": BLOWN + 1})
    return Config(config.name, config.options, pack.model_copy(update={"house_rules": house_rules}))


def attacker_wins(config: Config, defender: Any, episodes: int) -> float:
    """How often `scripted` wins a skirmish as the attacker."""
    players = {"red": Role("scripted", attacks=True), "blue": Role(defender, attacks=False)}
    return wins(config, players, episodes)


def chooser_results(config: Config, episodes: int) -> NDArray[np.float64]:
    """Between `scripted` players: each game's result for the one that chose its role."""
    batch = episode_batch(config, 0, "eval", 0, episodes)
    choosers = np.zeros(episodes, np.int64)

    def note_choosers() -> None:
        choosing = batch.legal[:, config.actions.index("zone_south")] > 0
        choosers[choosing] = batch.to_move[choosing]

    played = play_out(batch, Lineup(config, range(2), "scripted"), watch=note_choosers)
    return np.asarray(played.returns[np.arange(episodes), choosers])


def check_solo(bounds: Bounds, scenario: str, episodes: int) -> None:
    config, label = configure(SOLO, {"scenario": scenario}), f"solo {scenario}:"
    rate = bounds.check(f"{label} scripted", wins(config, "scripted", episodes), 0.4, 0.7)
    bounds.check(f"{label} random", wins(config, "random", episodes), high=0.1)
    rush = max(wins(config, player, episodes) for player in RUSHES.values())
    bounds.check(f"{label} the best rush", rush, high=min(0.35, rate - 0.2))
    if scenario != "sabotage":  # a straight line never gets clear of the charges
        bounds.check(f"{label} beeline", wins(config, Beeline(), episodes), high=rate - 0.1)
    unpursued = wins(without_pursuit(config), "scripted", episodes)
    bounds.check(f"{label} scripted, no pursuit", unpursued, rate - 0.1, rate + 0.1)


def check_skirmish(bounds: Bounds, scenario: str, episodes: int) -> None:
    config, label = configure(SKIRMISH, {"scenario": scenario}), f"skirmish {scenario}:"
    bounds.check(f"{label} attacker", attacker_wins(config, "scripted", episodes), 0.35, 0.65)
    squatted = attacker_wins(config, Squatter(), episodes)
    bounds.check(f"{label} attacker, defenders squat", squatted, low=0.35)
    if scenario == "elimination":
        for manner, slips_away in (("hides", False), ("hides and runs", True)):
            rate = attacker_wins(config, HidingHvt(slips_away), episodes)
            bounds.check(f"{label} attacker, HVT {manner}", rate, 0.35, 0.65)
    chosen = chooser_results(config, episodes)
    bounds.check(f"{label} scripted's choice of role", np.mean(chosen > 0), low=even(episodes)[0])
    bounds.check(f"{label} draws", np.mean(chosen == 0), high=0.02)
    for name, rival in (("random", "random"), ("waiting", Waiter())):
        rate = head_to_head(config, "scripted", rival, episodes // 4)
        bounds.check(f"{label} scripted against {name}", rate, low=0.85)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=2000)
    episodes = parser.parse_args().episodes
    bounds = Bounds()
    for scenario in SCENARIOS:
        check_solo(bounds, scenario, episodes)
    for scenario in SCENARIOS:
        check_skirmish(bounds, scenario, episodes)
    red = results(configure(SKIRMISH), "scripted", episodes)
    bounds.check(
        "skirmish: red's share of decided games", np.mean(red[red != 0] > 0), *even(episodes)
    )

    campaign = configure(CAMPAIGN)
    rate = bounds.check("campaign: scripted", wins(campaign, "scripted", episodes))
    bounds.check(
        "campaign: idling for two jobs", wins(campaign, Idler(), episodes), high=rate - 0.2
    )
    for scenario in SCENARIOS:
        rate = wins(configure(GM, {"scenario": scenario}), "scripted", episodes // 4)
        bounds.check(f"gm {scenario}: scripted squad, scripted gm", rate, 0.3, 0.75)
    bounds.close()


if __name__ == "__main__":
    main()
