"""What every job owes a player: episode numbers, endings, history, and an honest stamp."""

import io
import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import ot_agents
from ot_agents.balance import measure
from ot_agents.evaluation import suites
from ot_agents.rollouts.jobs import rerun
from tests.suite.games import every_game

SUITE = """
seed = 1
tasks.solo = { game = "hvt", seats = ["operators"], episodes = 6 }
tasks.duel = { game = "hvt-duel", seats = ["hvt", "operators"], opponent = "random", episodes = 4 }
"""
JOBS = {
    "rollout": lambda p: ot_agents.rollout("hvt-duel", p, episodes=4),
    "rerun": lambda p: rerun("hvt-duel", p, 3, 0),
    "evaluate": lambda p: ot_agents.evaluate("hvt-duel", p, episodes=4),
    "cross_play": lambda p: ot_agents.cross_play("hvt-duel", [p, "random", "scripted"], episodes=4),
    "suite": lambda p: ot_agents.evaluate_suite("small", p),
    "balance": lambda p: measure("hvt", {"operators": p}, episodes=2, exact=False),
}


class Remembering:
    needs_history = True

    def __init__(self):
        self.logs, self.ended = {}, Counter()

    def act(self, turn):
        assert len(turn.keys) == len(turn)
        for episode, seat, log in zip(turn.episodes, turn.seats, turn.logs(), strict=True):
            assert episode not in self.ended
            before = self.logs.get((episode, seat), [])
            assert log[: len(before)] == before
            self.logs[episode, seat] = log
        return turn.ask("scripted")

    def games_ended(self, episodes, returns):
        self.ended.update(episodes.tolist())
        self.returns = returns


class Cheat:
    sees_secrets = True

    def act(self, turn):
        return turn.true_games().ask("scripted")


@pytest.fixture(autouse=True)
def small_suite_and_these_players(tmp_path, monkeypatch):
    (tmp_path / "small.toml").write_text(SUITE)
    monkeypatch.setitem(suites.SUITES, "small", tmp_path / "small.toml")
    monkeypatch.setitem(sys.modules, "hooks", sys.modules[__name__])


@pytest.mark.parametrize("job", JOBS)
def test_each_game_of_a_job_has_its_own_number_a_history_and_one_ending(job):
    report = JOBS[job](player := Remembering())
    games = {"rollout": 4, "rerun": 1, "evaluate": 4 * 5, "cross_play": 4 * 4, "suite": 6 + 2 * 4}
    assert len(player.ended) == (games.get(job) or report["total_episodes"])
    assert set(player.ended.values()) == {1}
    assert {episode for episode, _ in player.logs} <= player.ended.keys()


@every_game
def test_keeping_history_changes_no_result(name):
    kept, plain = (ot_agents.rollout(name, p, episodes=1) for p in (Remembering(), "scripted"))
    assert (kept["seats"], kept["decisions"]) == (plain["seats"], plain["decisions"])


@pytest.mark.parametrize("job", JOBS)
def test_every_report_records_a_player_that_sees_secrets(job):
    assert '"sees_secrets": true' in json.dumps(JOBS[job](Cheat()))
    assert "sees_secrets" not in json.dumps(JOBS[job](Remembering()))


@pytest.mark.parametrize(
    "line",
    [
        "rollout hvt --episodes 2",
        "eval hvt-duel --versus random --episodes 2",
        "eval --suite small",
        "balance hvt --episodes 2 --no-exact",
    ],
)
def test_the_text_of_a_report_says_so_too(cli, line):
    assert "Cheat was shown the hidden" in cli(f"{line} --threads 1 --agent hooks:Cheat")[1]
    assert all("was shown the hidden" in page.read_text() for page in Path().glob("*.html"))


@pytest.mark.parametrize(("moves", "results"), [(1, {0}), (60, {-1, 1})])
def test_the_terminal_tells_a_player_once_that_its_game_has_ended(cli, monkeypatch, moves, results):
    monkeypatch.setitem(globals(), "player", player := Remembering())
    monkeypatch.setattr(sys, "stdin", io.StringIO("hint\n1\n" * moves))
    line = "play hvt-duel --seat operators --seed 1 --agent hooks:player --hint"
    assert cli(f"{line} hooks:player")[0] == 0
    assert player.ended == {0: 1}
    assert set(player.returns[0]) == results
    assert "gives no hints" in cli(f"{line} hooks:Cheat")[2]


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_scalars_are_numbers_and_reports_stay_json(library, tmp_path):
    def reports(n):
        common = {"episodes": n(4), "seed": n(3), "threads": n(1)}
        out = tmp_path / str(type(n(0)).__name__)
        made = [
            ot_agents.rollout("hvt", shard=(n(1), n(2)), out=out, **common),
            ot_agents.evaluate("hvt", "random", optimum=n(0), **common),
            ot_agents.cross_play("hvt-duel", ["random", "scripted"], **common),
            measure("hvt", exact=n(0), **common),
            rerun("hvt", None, n(2), n(3)),
        ]
        return json.dumps([report | {"decisions_per_second": 0} for report in made])

    scalar = np.int32 if library == "numpy" else pytest.importorskip("torch").tensor
    assert reports(scalar) == reports(int)
