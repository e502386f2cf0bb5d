"""No pack, map or option that passes the checks overflows a record or hangs a game.

For a longer search with other examples: `EXTREMES=20 pytest tests/suite/test_extremes.py`.
"""

import os
from importlib import import_module

import numba
import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, given, reject, seed, settings
from hypothesis import strategies as st

import ot_envs
from ot_envs import Games
from ot_envs.config.models import parse
from ot_envs.core.spec import OVER
from ot_envs.core.table import TABLES
from ot_envs.engine.batch import Batch, Timestep
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import MOVER
from ot_envs.engine.sampling import pick_legal
from ot_envs.engine.seeds import seed_keys
from ot_envs.engine.single import Single
from ot_envs.registry import find_game
from tests.suite.extremes import Maker
from tests.suite.games import every_game

EFFORT = int(os.environ.get("EXTREMES", "1"))
GAMES = 6  # for each example, from wholly random play to wholly scripted
MAX_DECISIONS = 100_000


def extremes_of(name):
    return import_module(f"tests.games.{find_game(name).load().rules.name}.extremes")


@st.composite
def configs(draw, name):
    spec, extremes = find_game(name).load(), extremes_of(name)
    values = extremes.pack(Maker(draw))
    pack = parse(spec.rules.pack, values, "pack")
    for _ in range(10):
        chosen = extremes.options(Maker(draw), spec.options, values)
        try:
            return Config(name, parse(spec.options, chosen, "options"), pack)
        except ot_envs.InputError:
            continue
    return reject()


def new_timestep(batch):
    return Timestep.empty(len(batch.slots), len(batch.config.features), len(batch.config.actions))


def advance_uncompiled(batch, actions):
    """Compiled, a number that is too big for its field wraps around. In plain Python it raises."""
    config, kernel = batch.config, batch.config.kernels.advance._dispatcher
    getattr(kernel, "py_func", kernel)(
        batch.slots, config.setups, TABLES.quiet, batch.rows, actions, MOVER, *new_timestep(batch)
    )


def play_out(config, dice):
    batch, rng = Batch.of(config, seed_keys(dice, GAMES)), np.random.default_rng(dice)
    batch.deal()
    rows, timestep, skill = batch.rows, new_timestep(batch), np.linspace(0, 1, GAMES)
    for decision in range(1, MAX_DECISIONS):
        assert batch.legal[rows].any(axis=1).all(), "a seat has no legal action"
        scripted = rng.random(len(rows)) < skill[rows]
        at_random = pick_legal(batch.legal[rows], rng.random(len(rows)))
        actions = np.where(scripted, batch.scripted_actions(rows), at_random)
        if round(decision**0.5) ** 2 == decision and decision > 8:
            one = rng.integers(len(rows))
            advance_uncompiled(batch.take(rows[[one]]), actions[[one]])
            Games(batch).take(rows).resample(rng.choice(config.seat_names).item(), 0)
        assert batch.advance(rows, actions, MOVER, timestep) == 0, "an action was illegal"
        if not len(rows := rows[batch.to_move[rows] != OVER]):
            return
    pytest.fail(f"a game is not over after {MAX_DECISIONS:,} decisions")


def look_at(config, dice):
    """Text and pictures index by the pack's values too."""
    batch = Single.seeded(config, dice)
    batch.deal()
    game, rng = ot_envs.Game(batch), np.random.default_rng(dice)
    for _ in range(rng.integers(150)):
        if not game.is_over:
            game.apply(game.action_name(rng.choice(game.legal_actions())))
    assert game.describe() and game.log() and game.picture().any()  # noqa: PT018


# Only another thread can stop a loop in compiled code.
@pytest.mark.timeout(900 * EFFORT, method="thread")
@every_game
def test_whatever_passes_the_checks_plays_to_its_end_within_its_records(name):
    assert numba.config.BOUNDSCHECK or numba.config.DISABLE_JIT

    @seed(f"{name} {EFFORT}")
    @settings(
        max_examples=EFFORT * extremes_of(name).EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=[HealthCheck.too_slow, HealthCheck.large_base_example],
    )
    @given(configs(name), st.integers(0, 2**32))
    def check(config, dice):
        play_out(config, dice)
        look_at(config, dice)

    check()
