"""What the registry-wide suite needs to know about HVT."""

from experiments.option_grids import OPTION_GRIDS
from ot_envs.games.hvt.rules.state import ACTIVE, KIA
from tests.support import setup_of, state_of

OPTION_GRID = OPTION_GRIDS

# The names in which some seat cannot see all of the state.
HIDDEN_INFORMATION = {"hvt-duel"}

# The fields of the state that some side's observation leaves out.
UNOBSERVED = {
    "scenario": "it has no effect on play",
    "team.card": "an operator's name has no bearing; the archetype and Init are observed",
    "hand": "the HVT player's secret",
    "places": "the HVT player's secret",
    "line_up": "secret from the operators; the HVT player sees it through `places`",
}


def check_invariants(game):
    """Called at every position of random games."""
    state, setup = state_of(game), setup_of(game)
    team = list(state.team[: setup.team_size])
    assert 0 <= state.hp <= setup.hp
    assert 0 <= state.turn < 3
    assert int(state.revealed).bit_count() - state.cleared in (0, 1)
    assert all(0 <= operator.heals <= 2 for operator in team)
    assert all(operator.deployed or operator.status == ACTIVE for operator in team)
    assert all(operator.status == KIA for operator in state.team[setup.team_size :])
    if state.cleared == 5:
        assert all(operator.deployed for operator in team)
    else:
        assert state.hp == setup.hp
    if state.hand:
        line_up = state.line_up[: state.lined_up].tolist()
        assert int(state.hand).bit_count() == 8
        assert len(set(line_up)) == len(line_up)
        assert all(state.hand >> card & 1 for card in line_up)
        assert state.revealed == sum(1 << c for c in line_up[: int(state.revealed).bit_count()])
    if game.is_over:
        assert (game.returns[game.seats[-1]] == 1) == (state.hp == 0)
