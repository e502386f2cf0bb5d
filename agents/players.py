"""Finding a player by its name or its file."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ot_envs import InputError, Player
from ot_envs.core.config import Config, configure
from ot_envs.core.files import PathLike
from ot_envs.core.players import BUILT_IN, Lineup, PlayerLike
from ot_envs.errors import unknown

from .extras import explaining_extras
from .policy import NetworkPlayer, Policy

POLICY_FILE = "policy.safetensors"  # inside a run's folder
NAMES = (*BUILT_IN, "optimal")

Agent = PlayerLike | PathLike
Agents = Agent | Mapping[str, Agent] | None


def load(name: PathLike, game: str | None = None, seat: str | None = None) -> Player:
    """A player by name, or from a policy file, a run's folder or an .onnx export.

    Given a game, and perhaps a seat, it is refused now if it cannot play there.
    """
    player = _find(name)
    if game is not None:
        config = configure(game)
        fitting = player.seats_in(config) if isinstance(player, NetworkPlayer) else [0]
        Lineup(config, fitting if seat is None else [config.seat_index(seat)], player)
    elif seat is not None:
        raise InputError(f"seat={seat!r} needs a game")
    return player


def _find(name: PathLike) -> Player:
    word = name.strip().lower() if isinstance(name, str) else None
    if word in BUILT_IN:
        return BUILT_IN[word]()
    if word == "optimal":
        from .solver.player import OptimalPlayer

        return OptimalPlayer()
    path = Path(name).expanduser()
    if word == "" or not os.path.exists(path):  # noqa: PTH110 (pathlib raises on a very long name)
        raise unknown(
            "player or file", str(name), [*NAMES, "or the path of a policy, run or export"]
        )
    if path.suffix.lower() == ".onnx":
        with explaining_extras():
            from .onnx_player import OnnxPlayer
        return OnnxPlayer.load(path)
    return Policy.load(path / POLICY_FILE if path.is_dir() else path)


def seat_players(config: Config, agents: Agents) -> dict[str, PlayerLike]:
    """A player for every seat. Seats that `agents` leaves out play at random."""
    if isinstance(agents, Mapping):
        given = {config.seat_names[config.seat_index(seat)]: a for seat, a in agents.items()}
    else:
        given = dict.fromkeys(config.seat_names, agents or "random")
    find = cache(_find)  # seats that share a player are asked together
    chosen = {seat: given.get(seat, "random") for seat in config.seat_names}
    return {
        seat: find(os.fspath(a)) if isinstance(a, str | os.PathLike) else a
        for seat, a in chosen.items()
    }


def describe_player(player: PlayerLike) -> dict[str, str]:
    """A player's name and, if it is a network, its hash."""
    if isinstance(player, NetworkPlayer):
        return {"name": player.source, "policy_hash": player.digest}
    name = getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__)
    return {"name": str(name)}
