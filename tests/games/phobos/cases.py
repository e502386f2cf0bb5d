"""What the registry-wide suite needs to know about Phobos Rising!"""

from experiments.phobos_soak import faults
from tests.games.phobos.arrange import DEIMOS

# For each registered name: the defaults first, then settings that between them use every option.
OPTION_GRID = {
    "phobos": [
        {},
        {"campaign": True},
        {"campaign": True, "campaign_failures": 2, "team_points": 30},
        {"mission": "Phobos Rising"},
        {"team_points": 15, "ops_cards": 10},
        {"ops_cards": 1},
        {"every_positive_counts": True},
        {"burnout_cancelling": "required"},
        {"burnout_cancelling": "optional"},
        {"team": ["Cyber 1", "Leader 1", "Logic Bomb", "Attack Shuttle"]},
        {"max_operations": 2},
        {"pack": str(DEIMOS), "campaign": True},
    ]
}

# The names in which some seat cannot see all of the state.
HIDDEN_INFORMATION = {"phobos"}


def check_invariants(game):
    """Called at every position of random games."""
    assert faults(game._batch.states, game.config.pack) == []


UNOBSERVED = {
    "decks.ops": "secret: the player has only `suspects`",
    "decks.lost_suspects": "it bears on play only once the Reserve is empty, and is shown then",
    "battle.dice": "it ends a round without dice, which the two sides' strengths show",
    "ending": "a mission is always under way when the player is asked",
    "timeouts": "a count for the soak test; `failures` includes it",
}
