"""Whole games as text: the first one's log, and for each a hash of all that it showed."""

import hashlib
import random
from pathlib import Path

import ot_envs
from tests.suite.games import option_grid

GOLDEN = Path(__file__).parents[1] / "golden"
# Random moves reach the odd rules, and scripted ones reach the end of a mission.
SHARES_OF_RANDOM_MOVES = (0.5, 0.1)


def transcript(name):
    """A game for each row of the option grid."""
    lines = []
    for seed, options in enumerate(option_grid(name)):
        game, shown = play(name, seed, options)
        lines += game.log() if not lines else []
        lines.append(summary(seed, game, shown))
    return "\n".join(lines) + "\n"


def summary(seed, game, shown):
    return f"== game {seed}: returns {game.returns}, shown {shown}"


def play(name, seed, options):
    game, rng = ot_envs.new_game(name, seed=seed, **options), random.Random(seed)
    layout = [(name, feature.scale, feature.low) for name, feature in game.features.items()]
    shown = hashlib.sha256(repr((game.actions, layout)).encode())
    at_random = SHARES_OF_RANDOM_MOVES[seed % 2]
    while not game.is_over:
        for array in game.observe().values():
            shown.update(array.tobytes())
        legal = game.legal_actions()
        if rng.random() < at_random:
            game.apply(legal[int(rng.random() * len(legal))])
        else:
            game.apply(game.ask("scripted"))
    shown.update("\n".join(game.log()).encode())
    return game, shown.hexdigest()[:16]
