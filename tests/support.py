"""Ways into a game that only tests need."""

import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from ot_envs import InputError
from ot_envs.core.spec import OVER
from ot_envs.engine.game import scene_of


def state_of(game):
    return game._batch.states[0]


def setup_of(game):
    return game.config.setups[0]


@contextmanager
def arranging(game):
    """Edit the state by hand; the legal actions follow."""
    state, mask = state_of(game), game._batch.legal[0]
    yield state
    mask[:] = 0
    if state.to_move != OVER:
        game.config.rules.legal(state, setup_of(game), mask)


def legal_names(game):
    return [game.actions[action] for action in game.legal_actions()]


def feature(game, name, seat=None):
    """A feature's value before scaling."""
    layout = game.features[name]
    return round(float(game.observe(seat)["observation"][layout.position]) * layout.scale, 4)


def fingerprint(game):
    """Everything about a game, its dice to come included."""
    return game._batch.slots.tobytes()


def random_walk(game, seed=0, limit=None):
    """Yield the game before each random move, and once more at its end."""
    rng = np.random.default_rng(seed)
    moves = 0
    while not game.is_over and moves != limit:
        yield game
        game.apply(rng.choice(game.legal_actions()))
        moves += 1
    yield game


def edited_pack(game_rules, folder, *replacements):
    """The path of a copy of a built-in pack, with the first match of each (old, new) replaced."""
    text = game_rules.pack_file.read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new, 1)
    path = folder / "pack.toml"
    path.write_text(text, encoding="utf-8")
    return path


def run_python(code, *args, env=None, stdin=None):
    """Run code in a new interpreter, which must succeed."""
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, args)], capture_output=True, env=env, input=stdin
    )
    assert done.returncode == 0, done.stderr.decode()
    return done


@contextmanager
def refusal(*words):
    """The block must raise one line that holds each of the words."""
    with pytest.raises(InputError) as raised:
        yield
    message = str(raised.value)
    assert "\n" not in message
    assert [word for word in words if word not in message] == [], message


def last_legal(seen):
    """A player that is easy to recognise."""
    return seen["action_mask"].cumsum(axis=1).argmax(axis=1)


def notes(game):
    """The note beside each legal move, by the move's name."""
    rules, scene = game.config.rules, scene_of(game)
    verbs = rules.actions.verbs
    return {
        game.action_name(action): rules.action_note(scene, verbs[action], action - verbs[action])
        for action in game.legal_actions()
    }
