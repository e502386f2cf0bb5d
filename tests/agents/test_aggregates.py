"""The overall score, its interval, and the chance of an improvement."""

import numpy as np
import pytest

from ot_agents.evaluation import aggregates
from ot_agents.evaluation.aggregates import aggregate, improvement, profile, student_quantile


def tasks_of(runs, errors=0.0, keys=None):
    errors = np.broadcast_to(errors, len(runs))
    return {
        f"task-{i}": {
            "normalised_runs": list(own),
            "normalised_error": errors[i],
            "agent_key": keys[i] if keys else "*",
        }
        for i, own in enumerate(runs)
    }


def trimmed_mean(scores):
    middle = np.sort(np.repeat(scores, 4))
    return middle[len(middle) // 4 : -len(middle) // 4].mean()


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.706), (2, 4.303), (9, 2.262), (500, 1.965)])
def test_students_quantile(freedom, tabled):
    assert student_quantile(freedom) == pytest.approx(tabled, abs=1e-3)


def test_the_interquartile_mean_drops_a_quarter_at_each_end():
    assert aggregate(tasks_of([[-90], [1], [3], [50]]))["iqm"] == pytest.approx(2)
    scores = np.random.default_rng(0).normal(size=(7, 3))
    assert aggregate(tasks_of(scores))["iqm"] == pytest.approx(trimmed_mean(scores.ravel()))
    assert aggregate(tasks_of([[0], [1, 1, 1, 1, 1]]))["iqm"] == pytest.approx(0.5)


@pytest.mark.parametrize(("runs", "games"), [(1, 1), (3, 1), (3, 4), (5, 4)])
def test_the_interval_covers_the_true_value_about_95_times_in_100(runs, games, monkeypatch):
    """Twelve tasks. A run's luck in training moves all the tasks of its game together."""
    monkeypatch.setattr(aggregates, "_DRAWS", 300)
    rng, game_of = np.random.default_rng(0), np.arange(12) % games
    skills, errors = rng.uniform(0.3, 1.1, (12, 1)), rng.uniform(0.01, 0.05, 12)

    def scores(count):
        luck = rng.normal(0, 0.06, (games, count))[game_of] + rng.normal(0, 0.03, (12, count))
        return skills + luck * (runs > 1) + errors[:, None] * rng.normal(size=(12, count))

    truth = trimmed_mean(skills if runs == 1 else scores(20_000))
    found = (aggregate(tasks_of(scores(runs), errors, [*map(str, game_of)])) for _ in range(600))
    covered = np.mean([each["ci95"][0] <= truth <= each["ci95"][1] for each in found])
    print(f"{runs} runs of {games} games: {covered:.1%}")
    assert 0.92 <= covered <= 0.98


def test_the_chance_of_an_improvement_counts_pairs_of_runs():
    ours, theirs = tasks_of([[1, 3], [5, 5]]), tasks_of([[2, 0], [6, 5]])
    found = improvement(ours, theirs)
    assert found["chance"] == pytest.approx((3 / 4 + 1 / 4) / 2)
    assert found["ci95"][0] < found["chance"] <= found["ci95"][1]
    assert improvement(tasks_of([[1]], 0.01), tasks_of([[0]], 0.01)) == {
        "chance": 1,
        "ci95": [1, 1],
    }


def test_a_profile_is_the_share_of_runs_above_each_score():
    shares, lows, highs = profile(tasks_of([[0.1, 0.3], [0.5, 0.9]]), np.array([-1, 0.2, 0.6, 2]))
    assert shares.tolist() == [1, 0.75, 0.25, 0]
    assert (lows <= shares).all()
    assert (highs > shares).tolist() == [False, True, True, False]
