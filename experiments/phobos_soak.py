"""Random play in Phobos Rising!, audited after every decision. Exits with 1 on a fault.

python -m experiments.phobos_soak [--missions 100000] [--campaigns 10000] [--pack PATH]
"""

import argparse
import sys

import numpy as np

from ot_agents.rollouts.episodes import CHUNK, episode_batch
from ot_envs.core.spec import OVER
from ot_envs.engine.config import configure
from ot_envs.engine.players import Lineup

CAP_LIMIT = 0.001


def faults(states, pack):
    """The name of each law that one of these states breaks."""
    laws = {**_card_laws(states["decks"], pack), **_piece_laws(states, pack)}
    return [name for name, holds in laws.items() if not np.all(holds)]


def _card_laws(decks, pack):
    filled = np.arange(decks["ops"].shape[1]) < decks["left"][:, None]
    in_deck = np.where(filled, 1 << decks["ops"].astype(np.int64), 0)
    in_play = np.where(decks["card"] < 0, 0, 1 << np.maximum(decks["card"], 0))
    piles = np.column_stack(
        [in_deck, in_play, *(decks[pile] for pile in ("reserve", "seen", "lost", "removed"))]
    )
    every_card = (1 << len(pack.ops)) - 1
    return {
        "every card is somewhere": np.bitwise_or.reduce(piles, axis=1) == every_card,
        "no card is in two places": piles.sum(axis=1) == every_card,
        "the player's memory is true": (in_deck & ~decks["suspects"] == 0).all(axis=1)
        & (decks["reserve"] & ~decks["reserve_suspects"] == 0)
        & (decks["lost"] & ~decks["lost_suspects"] == 0),
    }


def _piece_laws(states, pack):
    team, eliminated, battle = states["team"], states["eliminated"], states["battle"]
    units = len(pack.troops) + len(pack.gear)
    cadres = sum(1 << i for i, troop in enumerate(pack.troops) if troop.kind == "cadre")
    counters = np.zeros(battle["opfor"].shape[1] // 2, int)
    counters[: len(pack.opfor)] = [kind.count for kind in pack.opfor]
    effective, crashed = battle["opfor"][:, ::2], battle["opfor"][:, 1::2]
    sites = states["sites"][:, : 1 + len(pack.installations)].astype(np.int64)
    playing = (states["operation"] > 0) & (states["to_move"] != OVER)
    return {
        "a unit is in one place": (team & eliminated == 0) & ((team | eliminated) >> units == 0),
        "only the Team's units are flipped": states["flipped"] & ~team == 0,
        "a Team in play has a cadre": ~playing | (team & cadres != 0),
        "the OPFOR comes from its bin": (battle["opfor"] >= 0).all(axis=1)
        & (effective + crashed <= counters).all(axis=1)
        & ((2 * effective + crashed).sum(axis=1) == battle["hits_to_win"]),
        "installations stay on the map": (sites[:, 1:] >= 0) & (sites[:, 1:] < len(pack.map.cells)),
        "a cell has one site": np.diff(np.sort(sites), axis=1) > 0,
        "the TAZ is friendly": (sites[:, 0] >= 0) == (states["friendly"] & 1 == 1),
        "the Nexus comes with the mission": (states["nexus"] < 0) == (states["mission"] < 0),
        "the NET is on its track": (states["net"] >= 1) & (states["net"] <= pack.scenario.net_top),
        "Team Points are never owed": states["team_points"] >= 0,
    }


def soak(episodes, player="random", **options):
    """The faults found, the games that reached the cap, and the number of decisions."""
    config = configure("phobos", options)
    lineup, found, capped, decisions = Lineup(config, [0], player), set(), 0, 0
    for first in range(0, episodes, CHUNK):
        batch = episode_batch(config, 0, "eval", first, min(CHUNK, episodes - first))
        batch.deal()
        rows = batch.rows
        while len(rows := lineup.waiting(batch, rows)):
            if batch.advance(rows, lineup.choose(batch, rows)):
                found.add("every action is legal")
            found.update(faults(batch.states[rows], config.pack))
            decisions += len(rows)
        capped += np.count_nonzero(batch.states["timeouts"])
    return sorted(found), capped, decisions


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--missions", type=int, default=100_000)
    parser.add_argument("--campaigns", type=int, default=10_000)
    parser.add_argument("--pack")
    args = parser.parse_args()
    missed = False
    for name, episodes in (("missions", args.missions), ("campaigns", args.campaigns)):
        found, capped, decisions = soak(episodes, campaign=name == "campaigns", pack=args.pack)
        print(f"{episodes:,} {name}, {decisions:,} decisions: {capped} capped, faults: {found}")
        missed |= bool(found) or capped >= CAP_LIMIT * episodes
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
