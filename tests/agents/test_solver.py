import math

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.hvt.solver.matchups import Cards
from ot_agents.hvt.solver.positions import encode
from ot_agents.hvt.solver.solo import Solo
from ot_envs import Turn
from tests.support import random_walk, refusal, state_of

WALKTHROUGH = {"team": ["fighter", "demo", "medic"], "target": "Gregor Vanchev"}


# From an independent exact model. experiments/hvt_exact.py checks Medium and Easy too.
@pytest.mark.parametrize(
    ("options", "value"),
    [
        (WALKTHROUGH, 0.568701146),
        ({"team": ["Diallo", "Murtagh", "Vasquez"], "target": "Vanchev"}, 0.568701146),
        ({"difficulty": "impossible"}, 0.007138617),
        ({"difficulty": "hard"}, 0.095758686),
    ],
)
def test_known_values(options, value):
    assert ot_agents.solve("hvt", **options)["value"] == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize(
    ("game", "options", "episodes"),
    [
        ("hvt", WALKTHROUGH, 200_000),
        ("hvt", {"difficulty": "hard", "pool": "all", "criticals": "tagged"}, 20_000),
        (
            "hvt-coop",
            {"difficulty": "easy", "team": "spy,medic,driver,medic", "wounded_deploy": "free"}
            | {"target": "Vex"},
            20_000,
        ),
    ],
)
def test_optimal_play_wins_as_often_as_the_solver_says(game, options, episodes):
    value = ot_agents.solve(game, **options)["value"]
    report = ot_agents.rollout(game, "optimal", episodes=episodes, **options)
    (score, *_) = report["seats"].values()
    assert report["illegal_actions"] == 0
    assert abs(score["win_rate"] - value) < 3.5 * math.sqrt(value * (1 - value) / episodes)


class BruteForce:
    """Expectimax over `Game.outcomes`, which shares nothing with the solver's recursion."""

    def __init__(self, player=None):
        self.player, self.known = player, {}

    def value(self, game):
        if game.is_over:
            return float(game.returns["operators"] > 0)
        state = state_of(game.clone())
        state.scenario = 0
        state.revealed *= state.cleared < 4  # no card is drawn after the fifth
        if (key := state.tobytes()) not in self.known:
            batch = game._batch
            actions = self.player.act(Turn(batch, batch.rows)) if self.player else None
            self.known[key] = max(
                sum(chance * self.value(after) for chance, after in game.outcomes(action))
                for action in (game.legal_actions() if actions is None else actions)
            )
        return self.known[key]


def solver_value(game):
    """The solver's own figure for a position at which a challenge is about to be revealed."""
    cards, state = Cards(game.config), state_of(game)
    team = state.team[: cards.setup.team_size]
    mission = Solo(cards, cards.matchup(tuple(team["card"]), state.target))
    team = team[cards.rank[team["card"]].argsort(kind="stable")]
    code = encode(team["status"], team["deployed"], team["heals"])
    position = mission.stages[state.cleared].codes.tolist().index(code)
    earlier = state.revealed & ~(1 << state.challenge)
    return mission.values(state.cleared, np.array([earlier]))[position, 0]


@pytest.mark.parametrize(
    "options",
    [
        {"difficulty": "hard", "team": "spy,medic", "target": "Vex"},
        {"difficulty": "hard", "team": "demo,recon", "target": "Vanchev", "criticals": "tagged"},
        {
            "difficulty": "hard",
            "team": "medic,sniper",
            "target": "Kashin",
            "wounded_deploy": "free",
        },
        {"difficulty": "impossible", "team": "medic", "target": "Brandt"},
    ],
)
def test_brute_force_from_late_positions_agrees(options):
    best, followed = BruteForce(), BruteForce(ot_agents.load("optimal"))
    walks = (random_walk(ot_envs.new_game("hvt", seed=seed, **options), seed) for seed in range(99))
    late = (g.clone() for walk in walks for g in walk if state_of(g).cleared == 3 and not g.is_over)
    for game, _ in zip(late, range(2), strict=False):
        assert best.value(game) > 0
        assert followed.value(game) == pytest.approx(best.value(game), abs=1e-12)

        # For one result of the roll, the mean over the next card and variable is the solver's.
        action = game.legal_actions()[0]
        outcomes = [(p, after) for p, after in game.outcomes(action) if not after.is_over]
        team = state_of(outcomes[-1][1]).team.tolist()
        alike = [(p, after) for p, after in outcomes if state_of(after).team.tolist() == team]
        mean = sum(p * best.value(after) for p, after in alike) / sum(p for p, _ in alike)
        assert solver_value(alike[0][1]) == pytest.approx(mean, abs=1e-12)


def test_the_duels_known_bound():
    report = ot_agents.solve("hvt-duel", team=WALKTHROUGH["team"])
    assert report["upper_bound"]
    assert report["value"] == pytest.approx(0.439998, abs=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"team": WALKTHROUGH["team"]},
        {"team": "spy,medic,sniper", "criticals": "tagged", "hvt_picks_target": True},
    ],
)
def test_the_duels_bound_is_a_saddle_point(options):
    bound, episodes = ot_agents.solve("hvt-duel", **options)["value"], 20_000
    noise = 3.5 * math.sqrt(bound * (1 - bound) / episodes)

    def operators_win(hvt, operators):
        agents = {"hvt": hvt, "operators": operators}
        report = ot_agents.rollout("hvt-duel", agents, episodes=episodes, **options)
        assert report["illegal_actions"] == 0
        return report["seats"]["operators"]["win_rate"]

    assert operators_win("optimal", "clairvoyant") == pytest.approx(bound, abs=noise)
    assert operators_win("optimal", "scripted") < bound < operators_win("scripted", "clairvoyant")


def test_the_solver_keeps_to_its_games_and_seats():
    with refusal("phobos", "hvt-coop"):
        ot_agents.solve("phobos")
    with refusal("hvt seat"):
        ot_agents.load("optimal", "hvt-duel", seat="operators")
    with refusal("operators seat of hvt-duel"):
        ot_agents.load("clairvoyant", "hvt")
    assert ot_agents.load("clairvoyant", "hvt-duel").name == "clairvoyant"


def test_optimal_finishes_a_line_up_that_somebody_else_began():
    optimal = ot_agents.load("optimal")
    for first in range(8):
        game = ot_envs.new_game("hvt-duel", seed=0, **WALKTHROUGH)
        game.apply(f"line_up_{first}")
        for _ in range(4):
            game.apply(optimal.act(Turn(game._batch, game._batch.rows))[0])
        assert state_of(game).lined_up == 5
