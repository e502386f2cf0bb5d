"""How near the forward pass comes to the core's limit of multiply-adds."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

import ot_agents
import ot_envs
from ot_envs.engine.networks.network import Network

from ...pages import markdown
from ..ours import OPTIONS, RULEBOOKS
from ..report import rounded
from ..timing import pin

POSITIONS, REPEATS = 4096, 15


def _least_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _open_choices(name: str) -> ot_envs.Games:
    """Positions of `pretrained`'s own play, with more than one legal action."""
    games, seen = ot_envs.new_games(name, 32, seed=0, **OPTIONS.get(name, {})), []
    while len(games := games.take(~games.is_over)):
        seen += games.take(games.masks.sum(axis=1) > 1)
        games.apply(games.ask("pretrained"))
    return ot_envs.Games.of(seen[i] for i in np.random.default_rng(0).choice(len(seen), POSITIONS))


def _multiply_adds(net: Network, observations: Any, masks: Any) -> dict[str, float]:
    """For each position: in the dense network, and without its zeros and illegal actions."""
    numbers, dense, done = [observations[:, : net.features]], 0, 0.0
    for features, (weights, biases) in net.encoders:
        x = observations[:, features]
        dense, done = dense + len(features) * weights.size, done + np.count_nonzero(x) * len(biases)
        x = np.maximum(x @ weights + biases, 0) * x.any(axis=2, keepdims=True)
        numbers += [x.reshape(len(x), -1), x.sum(axis=1)]
    x = np.hstack(numbers)[:, net.inputs]
    x *= net.hidden[0].weights.any(axis=1)  # what only the encoders read
    for weights, biases in net.hidden:
        dense += weights.any(axis=1).sum().item() * len(biases)
        done += np.count_nonzero(x) * len(biases)
        x = np.maximum(x @ weights + biases, 0)
    dense, done = dense + net.scores.weights.size, done + masks.sum() * x.shape[1]
    for actions, own, query in net.pointers:
        asked = masks[:, actions].any(axis=1)
        dense += query.weights.size + own.size
        done += (np.count_nonzero(x[asked]) + masks[:, actions].sum()) * own.shape[1]
    return {"dense": dense, "done": float(done) / len(x)}


def measure(brief: bool) -> dict[str, Any]:
    pin(1)
    threadpool_limits(1)
    repeats, square, games = 1 if brief else REPEATS, np.ones((768, 768), np.float32), {}
    for name in RULEBOOKS[: 1 if brief else None]:
        positions = _open_choices(name)
        policy = ot_agents.load("pretrained", name, positions.seats[0])
        seen = positions.observe().values()
        policy.scores(*seen)
        seconds = _least_seconds(lambda: policy.scores(*seen), repeats)  # noqa: B023
        games[name] = _multiply_adds(policy.network, *seen) | {"seconds": seconds / POSITIONS}
    return {
        "limit": len(square) ** 3 / _least_seconds(lambda: square @ square, repeats),
        "games": games,
    }


def table(result: dict[str, Any]) -> str:
    limit = result["limit"]
    rows = (
        [
            f"`{name}`",
            *(rounded(game[count]) for count in ("dense", "done")),
            rounded(1e9 * game["seconds"]),
            f"{game['done'] / game['seconds'] / limit:.0%}",
        ]
        for name, game in result["games"].items()
    )
    header = ["game", "multiply-adds if dense", "done", "nanoseconds"]
    return markdown([*header, f"share of the limit, {limit / 1e9:.0f} billion a second"], rows)
