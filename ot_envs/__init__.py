"""Reinforcement-learning environments for tabletop games.

Importing the package registers every id with Gymnasium and PettingZoo. It compiles nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import IllegalActionWarning, InputError
from .registry import game_names, register_game

if TYPE_CHECKING:
    from .engine.game import Game, new_game
    from .engine.games import Games, new_games
    from .engine.players import Player
    from .engine.sampling import sample_actions
    from .engine.turn import Turn

__version__ = "0.2.0"
__all__ = [
    "Game",
    "Games",
    "IllegalActionWarning",
    "InputError",
    "Player",
    "Turn",
    "game_names",
    "new_game",
    "new_games",
    "register_game",
    "sample_actions",
]

# These import Numba, so they wait until somebody asks.
_LAZY = {
    "Game": "game",
    "new_game": "game",
    "Player": "players",
    "Turn": "turn",
    "Games": "games",
    "new_games": "games",
    "sample_actions": "sampling",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".engine.{_LAZY[name]}", __name__), name)
    return value
