"""What the registry-wide suite needs to know about Operators."""

from experiments.operators_random import GRID, check_states
from tests.support import setup_of

OPTION_GRID = {"operators": GRID}

HIDDEN_INFORMATION = set()

UNOBSERVED = {
    "agenda": "follows from the phase, who attacks and the fighters' abilities",
    "choices": "it is the action mask",
    "combats": "the sum of the teams' cards",
    "victor": "the other team has no life left",
    "elite": "each board's life, armor, abilities and prices are those of the side that is up",
    "capped": "a note for the balance reports",
    "teams.trashed": "a count for the invariants: the bag shows what is left",
    "teams.tally.tokens": "the sum of the draw",
    "teams.members.seat": "a seat sees which character is its own; who plays the rest is no matter",
}


def check_invariants(game):
    """Called at every position of random games."""
    check_states(game._batch.states, setup_of(game))
