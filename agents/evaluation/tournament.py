"""Every player against every other, on both sides of the same deals, with ratings."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from os import PathLike
from typing import Any

import numpy as np

from ot_envs import InputError
from ot_envs.engine.config import Config, configure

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
    """Play `episodes` games for each ordered pair. A mapping gives the players their names.

    A player takes only the sides that it can play. `scores[a][b]` is a's share of the points
    against b, where a draw is half a point. Ratings are on Elo's scale, the last player at 0.
    """
    config, spans = configure(game, options), [span_of(episodes)]
    sides = sides_of(config)
    if len(sides) != 2:
        raise InputError(f"{config.name} has one side, so nobody plays against anybody")
    seated = _seated(config, sides, players)

    points: dict[tuple[str, str], Any] = {}  # the first side's, in each episode
    illegal = 0
    with open_workers(threads, ray) as workers:
        for first, second in permutations(seated, 2):
            if seated[first][0] and seated[second][1]:
                match = Match(config, seated[first][0] | seated[second][1], seed, PURPOSE)
                report, returns = match.play_keeping_returns(spans, workers)
                points[first, second] = (returns[:, config.seat_index(sides[0][0])] + 1) / 2
                illegal += report["illegal_actions"]
    if idle := [name for name in seated if not any(name in pair for pair in points)]:
        raise InputError(f"nobody can take the other side of {config.name} against {idle[0]}")

    pairings = [Pairing(*pair, float(won.sum()), len(won)) for pair, won in points.items()]
    return stamp(config) | {
        "seed": match.seed,
        "episodes": episodes,
        "illegal_actions": illegal,
        "agents": {
            name: {seat: describe_player(p) for side in own for seat, p in side.items()}
            for name, own in seated.items()
        },
        "scores": {name: _scores(name, list(seated), sides, points) for name in seated},
        "ratings": rate(list(seated), pairings),
    }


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
