"""Every player against every other, on both sides of the same deals, with ratings."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from os import PathLike
from typing import Any

import numpy as np

from ot_envs import InputError
from ot_envs.engine.config import Config, configure
from ot_envs.engine.seeds import check_seed

from ..players.identity import describe_player
from ..players.loading import Agent, can_sit, seat_players, sides_of
from ..reporting.report import Report, stamp
from ..rollouts.episodes import span_of
from ..rollouts.matches import Match
from ..rollouts.scores import mean_interval
from ..rollouts.workers import open_workers
from .baselines import PURPOSE
from .ratings import Pairing, rate


def cross_play(
    game: str,
    players: Sequence[Agent] | Mapping[str, Agent],
    *,
    episodes: int = 20_000,
    seed: int = 0,
    threads: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Report:
    """Play every player against every other, on both sides of the same deals, and rate them.

    A player takes only the sides that it can play.

    Args:
        game: The name of a game with two sides.
        players: Two or more, as in `rollout`. A mapping gives them their names.
        episodes: How many to play for each ordered pair.
        seed: The same seed plays the same episodes.
        threads: How many threads play. By default, only the caller's.
        ray: The address of a Ray cluster to play on.
        **options: The game's options, and `pack`.

    Returns:
        A report. `scores[a][b]` has a's share of the points against b, where a draw is half a
        point. `ratings[a]` has its `elo`, with the last player at 0. Each comes with a `ci95`.

    Example:
        >>> report = ot_agents.cross_play("hvt-duel", ["scripted", "random"], episodes=500)
        >>> report["ratings"]["scripted"]["elo"] > 0
        True
    """
    config, span, seed = configure(game, options), span_of(episodes), check_seed(seed)
    sides = two_sides(config)
    seated = _seated(config, sides, players)
    agents = {
        name: {seat: describe_player(p) for side in own for seat, p in side.items()}
        for name, own in seated.items()
    }

    points: dict[tuple[str, str], Any] = {}  # the first side's, in each episode
    illegal = 0
    with open_workers(threads, ray) as workers:
        for first, second in permutations(seated, 2):
            if seated[first][0] and seated[second][1]:
                pair = seated[first][0] | seated[second][1]
                match = Match(config, pair, seed, PURPOSE, len(points) * len(span))
                report, returns = match.play_keeping_returns([span], workers)
                points[first, second] = (returns[:, config.seat_index(sides[0][0])] + 1) / 2
                illegal += report["illegal_actions"]
    if idle := [name for name in seated if not any(name in pair for pair in points)]:
        raise InputError(f"nobody can take the other side of {config.name} against {idle[0]}")

    pairings = [Pairing(*pair, float(won.sum()), len(won)) for pair, won in points.items()]
    return stamp(config) | {
        "seed": seed,
        "episodes": len(span),
        "illegal_actions": illegal,
        "agents": agents,
        "scores": {name: _scores(name, list(seated), sides, points) for name in seated},
        "ratings": rate(list(seated), pairings),
    }


def two_sides(config: Config) -> Sequence[Sequence[str]]:
    if len(sides := sides_of(config)) != 2:
        raise InputError(f"{config.name} has one side, so nobody plays against anybody")
    return sides


def _seated(
    config: Config, sides: Sequence[Sequence[str]], players: Sequence[Agent] | Mapping[str, Agent]
) -> dict[str, list[dict[str, Any]]]:
    """For each player and side, who sits in that side's seats; nobody if it can't."""
    if isinstance(players, str) or len(players) < 2:
        raise InputError("cross-play needs a list of two players or more")
    if not isinstance(players, Mapping):
        names = [
            str(p) if isinstance(p, str | PathLike) else describe_player(p)["name"] for p in players
        ]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two players are called {twice[0]!r}")
        players = dict(zip(names, players, strict=True))
    seated = {}
    for name, agent in players.items():
        everywhere = seat_players(config, agent)
        seated[name] = [
            {seat: everywhere[seat] for seat in seats if can_sit(everywhere[seat], config, seat)}
            for seats in sides
        ]
        if not any(seated[name]):
            Match(config, everywhere, 0, PURPOSE)  # which says why not
    return seated


def _scores(
    name: str,
    names: Sequence[str],
    sides: Sequence[Sequence[str]],
    points: Mapping[tuple[str, str], Any],
) -> Report:
    scores = {}
    for rival in names:
        by_seat = {}
        if (name, rival) in points:
            by_seat[sides[0][0]] = points[name, rival]
        if (rival, name) in points:
            by_seat[sides[1][0]] = 1 - points[rival, name]
        if by_seat:
            # Averaged over a deal's two games first, the luck of the deal cancels.
            score, ci95 = mean_interval(np.mean(list(by_seat.values()), axis=0))
            seats = {seat: float(won.mean()) for seat, won in by_seat.items()}
            scores[rival] = {"score": score, "ci95": np.clip(ci95, 0, 1).tolist(), "seats": seats}
    return scores
