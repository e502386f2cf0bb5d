"""The registry as test parameters. Each game's tests/games/*/cases.py says what to try."""

from importlib import import_module

import numpy as np
import pytest

import ot_envs
from ot_envs.engine.config import configure
from ot_envs.registry import find_game

NAMES = ot_envs.game_names()
SEVERAL_SEATS = [name for name in NAMES if not find_game(name).solo]

every_game = pytest.mark.parametrize("name", NAMES)
every_game_of_several_seats = pytest.mark.parametrize("name", SEVERAL_SEATS)


def env_id(name):
    return find_game(name).id


def rulebook(name):
    return find_game(name).load().rules.name


def cases(name):
    return import_module(f"tests.games.{rulebook(name)}.cases")


def option_grid(name):
    return cases(name).OPTION_GRID[name]


def seats(name):
    return configure(name).seat_names


every_seat = pytest.mark.parametrize(
    ("name", "seat"), [(name, seat) for name in NAMES for seat in seats(name)]
)


def any_legal(mask, rng):
    return rng.choice(np.flatnonzero(mask))
