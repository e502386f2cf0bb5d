"""Playing suites, and comparing the results."""

import csv
import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest

import ot_agents
from experiments import figures
from experiments.suites import separates
from ot_agents.evaluation.suites import SUITES
from ot_agents.evaluation.suites.plan import read_suite
from ot_agents.evaluation.tables import caption
from ot_envs.engine.config import configure
from ot_envs.games import hvt
from tests.support import edited_pack, last_legal, refusal
from tests.test_docs import ROOT

SUITE = """seed = 3
reference = "scripted"
tasks.solo = { game = "hvt", episodes = 4000, options = { pack = "pack.toml" }, track = "cards" }
tasks.both = { game = "operators", episodes = 300, opponent = "scripted" }

[tasks.exact]
game = "hvt"
options = { team = "fighter,demo,medic", target = "Vanchev" }
episodes = 300
judged_by = "regret"
optimum = 0.568701146
"""


@pytest.fixture
def suite(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    edited_pack(hvt.RULES, folder)
    (folder / "suite.toml").write_text(SUITE)
    return folder / "suite.toml"


def test_a_released_suite_never_changes():
    plan = read_suite("standard-v1").model_dump_json(
        exclude_defaults=True, exclude={"shared_deals"}
    )
    assert hashlib.sha256(plan.encode()).hexdigest()[:16] == "4890f3914b99a7d3"
    files = [
        SUITES["standard-v2"],
        SUITES["quick-v2"],
        *sorted(SUITES["quick-v2"].parent.glob("v2/*")),
    ]
    assert (
        hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16] == "032ccf37971dd661"
    )


def test_a_suites_scripted_opponent_changes_only_with_the_revision():
    revisions = read_suite("standard-v2").revisions
    assert {game: configure(game).rules.revision for game in revisions} == revisions
    games = {
        task.game + str(task.options): ot_agents.rollout(
            task.game, "scripted", episodes=20, **task.options
        )["decisions"]
        for task in read_suite("standard-v1").tasks.values()
        if task.opponent == "scripted"
    }
    assert list(games.values()) == [340, 1136, 1710, 410, 1432, 2445, 8379, 8416]


@pytest.mark.parametrize(
    ("name", "task"), [("standard-v1", "hvt-impossible"), ("standard-v2", "hvt-hard")]
)
def test_a_suites_optimum_is_the_solvers(name, task):
    task = read_suite(name).tasks[task]
    assert ot_agents.solve(task.game, **task.options)["value"] == pytest.approx(
        task.optimum, abs=1e-6
    )


def test_each_task_separates_players_and_the_quick_ones_are_among_them():
    standard, measured = read_suite("standard-v2").tasks, figures.kept()["suite"]
    assert [name for name, task in standard.items() if not separates(task, measured[name])] == []
    for name, task in read_suite("quick-v2").tasks.items():
        assert task.model_copy(update={"episodes": standard[name].episodes}) == standard[name]


def test_the_readmes_figures_are_the_benchmarks():
    (line,) = re.findall(
        r"- On the benchmark.*?\[Baselines]", (ROOT / "README.md").read_text(), re.S
    )
    scores = [each["score"] for task in figures.kept()["suite"].values() for each in task.values()]
    known = {
        f"{rate:.1%}" for rate in (*scores, read_suite("standard-v2").tasks["hvt-medium"].optimum)
    }
    assert {"41.9%"} < set(re.findall(r"[\d.]+%", line)) <= known


def test_scores_run_from_random_to_the_reference(suite):
    worst, best = (ot_agents.evaluate_suite(suite, name) for name in ("random", "scripted"))
    assert [task["normalised"] for task in worst["tasks"].values()] == [0, 0, 0]
    solo, both, exact = best["tasks"].values()
    assert (solo["normalised"], both["normalised"], both["score"], both["episodes"]) == (
        1,
        1,
        0.5,
        600,
    )
    assert exact["regret"] == pytest.approx(0.5687 - 0.538, abs=0.006)  # by a million games
    assert exact["normalised"] == pytest.approx((0.538 - 0.333) / (0.5687 - 0.333), abs=0.04)
    assert best["aggregate"]["complete"]
    assert best["tracks"]["cards"]["tasks"] == ["solo"]


def test_a_task_that_the_agent_cannot_take_is_listed(suite, make_policy):
    def for_hvt_alone(seen):
        return last_legal(seen) + (seen["observation"] @ np.zeros(264)).astype(int)

    for agent, why in [
        (make_policy(), "plays hvt"),
        (for_hvt_alone, "ValueError"),
        ({"hvt": "random"}, "no agent"),
    ]:
        report = ot_agents.evaluate_suite(suite, agent)
        assert (report["skipped"], report["aggregate"]["tasks"]) == (["both"], ["solo", "exact"])
        assert why in report["reasons"]["both"]
        assert not report["aggregate"]["complete"]


def test_an_agent_is_found_by_task_then_game_and_by_seat(suite):
    agents = {"*": "random", "HVT": "scripted", "exact": "optimal", "both/blue": "scripted"}
    solo, both, exact = ot_agents.evaluate_suite(suite, agents)["tasks"].values()
    assert [solo["normalised"], exact["normalised"]] == pytest.approx([1, 1])
    assert 0.3 < both["normalised"] < 0.7


def test_a_folder_of_seeds_gives_an_interval_across_them(suite, tiny, tmp_path, cli):
    ot_agents.train_seeds("hvt-ppo", tmp_path / "runs", [0, 1, 10], **tiny("hvt-ppo"))
    code, out, _ = cli(f"eval --suite {suite} --agent hvt=runs --task SOL* --out results --json")
    (task,) = json.loads(out)["tasks"].values()
    with Path("results/episodes.csv").open() as file:
        rows = list(csv.DictReader(file))
    rates = [np.mean([row["return"] == "1" for row in rows if row["run"] == run]) for run in "012"]
    assert (code, len({row["episode"] for row in rows})) == (0, 12_000)
    margin = 4.303 * np.std(rates, ddof=1) / np.sqrt(3)
    assert task["score_ci95"] == pytest.approx(
        np.mean(rates) + np.array([-margin, margin]), abs=1e-4
    )
    assert "already exists" in cli(f"eval --suite {suite} --agent random --out results")[2]


def test_a_comparison_has_tables_and_a_plot_in_which_names_stay_text(suite, cli):
    cli(f"eval --suite {suite} --agent scripted --out a")
    cli(f"eval hvt --suite {suite} --agent random --out b")
    code, out, _ = cli(r"compare a $x_1|\input{y}%=b --out paper")
    assert (code, "took them: both" in out) == (0, True)
    markdown, latex = (Path(f"paper/table.{kind}").read_text() for kind in ("md", "tex"))
    assert markdown.splitlines()[0] == r"| task | a | \$x\_1\|\\input{y}% |"
    assert r"task & a & \$x\_1\textbar{}\textbackslash{}input\{y\}\% \\" in latex
    assert re.search(r"\| solo \| 1.00 ± 0.\d\d \| 0.00 ± 0.\d\d \|", markdown)
    assert Path("paper/profile.png").read_bytes().startswith(b"\x89PNG")
    assert "already exists" in cli("compare a b --out paper")[2]


def test_results_of_another_pack_are_not_compared(suite, tmp_path):
    before = ot_agents.evaluate_suite(suite, "random", tasks="solo")
    edited_pack(hvt.RULES, suite.parent, ("variables = [3,", "variables = [4,"))
    after = ot_agents.evaluate_suite(suite, "random", tasks=["cards"])
    with refusal("did not play the same solo"):
        ot_agents.compare({"before": before, "after": after})
    (tmp_path / "report.json").write_text("[1, 2]")
    with refusal("not a suite's report"):
        ot_agents.compare({"odd": tmp_path})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('opponent = "scripted"', 'opponent = "os:abort"', ["runs no code"]),
        ('"operators"', '"operator"', ["task both", "did you mean 'operators'"]),
        ("tasks.both", 'tasks."=cmd()"', ["is no name"]),
        ("episodes = 4000", "episodes = 99_000_000", ["line 3", "10000000"]),
        ("optimum = 0.568701146", "", ["needs an optimum"]),
    ],
)
def test_a_bad_suite_is_refused(suite, old, new, words):
    suite.write_text(SUITE.replace(old, new))
    with refusal(*words):
        ot_agents.evaluate_suite(suite, "random")


def test_a_task_with_no_scale_is_listed_and_the_others_are_kept(suite):
    suite.write_text(SUITE.replace('reference = "scripted"', 'reference = "random"'))
    report = ot_agents.evaluate_suite(suite, "random", game="hvt")
    assert list(report["tasks"]) == ["exact"]
    assert "no better than random" in report["reasons"]["solo"]


def test_plain_win_rates_are_called_so_and_not_compared_with_normalised_scores(suite):
    normalised = ot_agents.evaluate_suite(suite, "random", tasks="solo")
    suite.write_text(SUITE.replace('reference = "scripted"', ""))
    plain = ot_agents.evaluate_suite(suite, "random", tasks="solo")
    assert caption(ot_agents.compare({"a": plain})).startswith("Win rates on")
    assert "Random play scores 0" in caption(ot_agents.compare({"a": normalised}))
    with refusal("did not play the same solo"):
        ot_agents.compare({"a": plain, "b": normalised})


def test_a_bad_request_is_refused(suite):
    for name, agent, more, words in [
        ("standard", "random", {}, ["standard-v2"]),
        (suite, "randon", {}, ["did you mean 'random'"]),
        (suite, {"sol": "random"}, {}, ["did you mean 'solo'"]),
        (suite, {"*": "random", "both/rde": "scripted"}, {}, ["seat of both", "red"]),
        (suite, "random", {"tasks": "phobos-*"}, ["task or track"]),
        (suite, "random", {"game": "phobos"}, ["no task in phobos"]),
        (suite, "clairvoyant", {}, ["no task", "operators seat of hvt-duel"]),
    ]:
        with refusal(*words):
            ot_agents.evaluate_suite(name, agent, **more)
