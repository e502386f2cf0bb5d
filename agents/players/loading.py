"""Finding a player by its name or its file."""

import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from ot_envs import InputError, Player
from ot_envs.config.files import PathLike, expanded
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import BUILT_IN, Lineup, PlayerLike, as_player
from ot_envs.errors import unknown

from ..ecosystem.extras import explaining_extras
from ..networks.policy import Policy
from ..search.tree import SearchPlayer
from .expert import Expert
from .identity import Named
from .levels import LEVELS, at_level, calibration_for
from .pretrained import PretrainedPlayer, settled

POLICY_FILE = "policy.safetensors"  # inside a run's folder
MODULE_FILE = "policy.onnx"  # in its place, where the run trained a torch module
NAMES = (*BUILT_IN, "pretrained", "expert", "search", "optimal", "clairvoyant")
IMPORT_NAME = re.compile(r"[\w.]+:[\w.]+")  # loading such a player runs its module

Agent = PlayerLike | PathLike
Agents = Agent | Mapping[str, Agent] | None


def load(name: PathLike, game: str | None = None, seat: str | None = None) -> Player:
    """Get a player by its name, or from a file.

    Args:
        name: A built-in player, such as "scripted", "pretrained" or "expert"; or the path of a
            policy file, a run's folder or an .onnx export; or "module:attribute", which imports a
            player, its class, or a function from a batch of observations to actions. "expert@N"
            and "search@N" set a budget. After "pretrained" or a policy's path, "@easy", "@normal"
            and "@hard" set a level, and "@T" a temperature.
        game: If given, a player that cannot play this game is refused now.
        seat: The same for one of its seats. "pretrained" then gives that seat's policy.

    Returns:
        A player, for `rollout`, `evaluate`, `Game.ask` or an env's `opponent`.

    Example:
        >>> player = ot_agents.load("pretrained", "hvt")
        >>> game = ot_envs.new_game("hvt", seed=0)
        >>> game.ask(player) in game.legal_actions()
        True
    """
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"load takes a name or a path, not a {type(name).__name__}")
    player = _find(os.fspath(name))
    if game is not None:
        config = configure(game)
        usual = getattr(player, "seats_in", lambda _: [0])(config)
        seats = usual if seat is None else [config.seat_index(seat)]
        Lineup(config, seats, player)
        if seat is not None or len({each.role for each in config.seats}) == 1:
            return settled(player, config, seats[0])
    elif seat is not None:
        raise InputError(f"seat={seat!r} needs a game")
    return player


def _find(name: str) -> Player:
    word = name.strip().lower()
    if word in BUILT_IN:
        return BUILT_IN[word]()
    if word == "pretrained":
        return PretrainedPlayer()
    if word in ("expert", "search"):
        return Expert() if word == "expert" else SearchPlayer()
    if word in ("optimal", "clairvoyant"):
        from ..hvt.solver.player import ClairvoyantPlayer, OptimalPlayer

        return OptimalPlayer() if word == "optimal" else ClairvoyantPlayer()
    if name and os.path.exists(path := expanded(name)):  # noqa: PTH110 (never raises)
        return _read(path)
    if "@" in name:
        return _adjusted(*name.rsplit("@", 1))
    if IMPORT_NAME.fullmatch(name):
        return _imported(name)
    raise unknown("player or file", name, [*NAMES, "module:attribute", "or a path"])


def _read(path: Path) -> Player:
    if not (path / POLICY_FILE).exists() and (path / MODULE_FILE).exists():
        path /= MODULE_FILE
    if path.suffix.lower() == ".onnx":
        with explaining_extras():
            from ..networks.onnx_player import OnnxPlayer
        return OnnxPlayer.load(path)
    if not (path / POLICY_FILE).exists() and (inner := sorted(path.glob(f"*/{POLICY_FILE}"))):
        choices = ", ".join(str(file.parent) for file in inner)
        raise InputError(f"{path} holds no {POLICY_FILE} of its own; choose from: {choices}")
    return Policy.load(path / POLICY_FILE if path.is_dir() else path)


def _adjusted(name: str, typed: str) -> Player:
    player, level = _find(name), typed.strip().lower()
    has_levels = isinstance(player, PretrainedPlayer | Policy)
    if not (has_levels or isinstance(player, Expert | SearchPlayer)):
        raise InputError(f"{name} takes no @ setting; expert, search, pretrained and policies do")
    if has_levels and level in LEVELS:
        if isinstance(player, Policy):
            return at_level(player, level, calibration_for(player).margin(level))
        return PretrainedPlayer(level)
    try:
        number = float(typed)
    except ValueError:
        levels = f", or one of: {', '.join(LEVELS)}," * has_levels
        raise InputError(f"a number{levels} follows the @ in {name}@{typed}") from None
    if isinstance(player, Policy):
        return player.at_temperature(number)
    if isinstance(player, PretrainedPlayer):
        return PretrainedPlayer(number)
    return Expert(budget=number) if isinstance(player, Expert) else SearchPlayer(number)


def _imported(name: str) -> Player:
    """As `python -m` would, this looks in the current folder too."""
    search_path = sys.path.copy()
    sys.path.append(str(Path.cwd()))
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot import the player {name!r}: {error}") from None
    finally:
        sys.path[:] = search_path
    if isinstance(found, type):
        found = found()
    return as_player(found) if hasattr(found, "act") or not callable(found) else Named(found, name)


def runs_no_code(name: str) -> bool:
    """A record or a results folder may come from anybody, so it cannot have a module imported."""
    player = name.partition("@")[0]
    return player.strip().lower() in NAMES or os.path.exists(player)  # noqa: PTH110 (never raises)


def seat_players(config: Config, agents: Agents) -> dict[str, PlayerLike]:
    """A player for every seat. Seats that `agents` leaves out play at random."""
    if isinstance(agents, Mapping):
        given = {config.seat_names[config.seat_index(seat)]: a for seat, a in agents.items()}
    else:
        given = dict.fromkeys(config.seat_names, "random" if agents is None else agents)
    find = cache(_find)  # seats that share a player are asked together
    players = {}
    for index, seat in enumerate(config.seat_names):
        agent = given.get(seat, "random")
        player: Any = find(os.fspath(agent)) if isinstance(agent, str | os.PathLike) else agent
        players[seat] = settled(player, config, index)
    return dict(players)


def sides_of(config: Config) -> list[list[str]]:
    """The seats' names, for each side, the first seat's side first."""
    sides = dict.fromkeys(seat.side for seat in config.seats)
    return [[seat.name for seat in config.seats if seat.side == side] for side in sides]


def can_sit(player: PlayerLike, config: Config, seat: str) -> bool:
    try:
        Lineup(config, [config.seat_index(seat)], as_player(player))
    except InputError:
        return False
    return True
