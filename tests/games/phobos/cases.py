"""What the registry-wide suite needs to know about Phobos Rising!"""

from experiments.option_grids import OPTION_GRIDS
from experiments.phobos_soak import faults
from tests.games.phobos.arrange import DEIMOS

OPTION_GRID = {"phobos": [*OPTION_GRIDS["phobos"], {"pack": str(DEIMOS), "campaign": True}]}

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
