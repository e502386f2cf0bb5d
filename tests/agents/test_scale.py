"""Threads, shards and Parquet folders. Ray is in tests/ecosystem."""

import json
import subprocess
import sys
import threading
import tracemalloc

import pyarrow.parquet as pq
import pytest

import ot_agents
import ot_envs
from ot_agents.rollouts import episodes
from ot_agents.rollouts.matches import Match
from ot_agents.rollouts.storage import parquet
from ot_agents.rollouts.workers import open_workers
from ot_envs.engine.config import configure
from tests.suite.games import every_game
from tests.support import refusal

pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def small_files(monkeypatch):
    monkeypatch.setattr(episodes, "CHUNK", 16)
    monkeypatch.setattr(parquet, "DECISIONS_PER_FILE", 400)


def scores(report):
    return {key: report[key] for key in ("episodes", "decisions", "illegal_actions", "seats")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


class Counting:
    """Plays at random, and notes which episodes it is asked about."""

    def __init__(self):
        self.episodes = set()

    def act(self, turn):
        self.episodes.update(turn.episodes.tolist())
        return ot_agents.load("random").act(turn)


@every_game
@pytest.mark.usefixtures("small_files")
def test_threads_change_no_result(name, tmp_path):
    agents = {ot_envs.new_game(name).seats[0]: "scripted"}
    one, two = (
        ot_agents.rollout(name, agents, episodes=100, threads=n, out=tmp_path / str(n))
        for n in (1, 2)
    )
    assert scores(one) == scores(two)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


@pytest.mark.usefixtures("small_files")
def test_networks_the_solver_and_search_play_alike_on_threads(make_policy):
    for player in (make_policy(), "optimal", "search@4"):
        settings = {"episodes": 200, "optimum": False, "team": "fighter,demo,medic"}
        three, one = (ot_agents.evaluate("hvt", player, threads=n, **settings) for n in (3, 1))
        assert scores(three) == scores(one)


def test_threads_work_side_by_side_and_only_a_little_ahead():
    meeting, drawn = threading.Barrier(3, timeout=60), []

    def work(piece):
        if piece < 3:
            meeting.wait()
        return piece

    with open_workers(threads=3) as workers:
        for done, result in enumerate(workers(work, (drawn.append(i) or i for i in range(500)))):
            assert result == done
            assert len(drawn) - done <= 12
    assert done == 499


@pytest.mark.parametrize(("total", "count"), [(5, 5), (40, 3), (48, 3), (49, 3), (200, 7)])
@pytest.mark.usefixtures("small_files")
def test_shards_add_up_to_the_whole_job(total, count, tmp_path):
    job = {"episodes": total, "seed": 2}
    whole = ot_agents.rollout("hvt-duel", out=tmp_path / "whole.jsonl", **job)
    for index in reversed(range(count)):
        part = ot_agents.rollout("hvt-duel", out=tmp_path / "parts", shard=(index, count), **job)
        assert part["resumed_episodes"] == 0
    lines = (tmp_path / "whole.jsonl").read_text().splitlines()
    assert pq.read_table(tmp_path / "parts").to_pylist() == [json.loads(line) for line in lines]
    merged = ot_agents.rollout("hvt-duel", out=tmp_path / "parts", **job)
    assert (scores(merged), merged["resumed_episodes"]) == (scores(whole), total)


@pytest.mark.usefixtures("small_files")
def test_a_resumed_job_plays_only_what_is_missing(tmp_path):
    whole = ot_agents.rollout("hvt", Counting(), episodes=300, out=tmp_path)
    before, files, lost = contents(tmp_path), sorted(tmp_path.glob("*.parquet")), set()
    for file in (files[0], files[2], files[-1]):
        lost.update(pq.read_table(file)["episode"].to_pylist())
        file.unlink()
    player = Counting()
    again = ot_agents.rollout("hvt", player, episodes=300, out=tmp_path)
    assert player.episodes == lost
    assert again["resumed_episodes"] == 300 - len(lost) > 0
    assert (scores(again), contents(tmp_path)) == (scores(whole), before)


@pytest.mark.usefixtures("small_files")
def test_a_folder_serves_a_longer_or_shorter_job(tmp_path):
    for total in (50, 130, 20):
        kept = ot_agents.rollout("hvt", episodes=total, out=tmp_path)
        assert scores(kept) == scores(ot_agents.rollout("hvt", episodes=total))
    assert pq.read_table(tmp_path)["episode"].to_pylist() == list(range(130))


@pytest.mark.usefixtures("small_files")
def test_a_job_killed_while_writing_resumes_to_the_same_files(tmp_path):
    code = """
import os, sys, ot_agents
from ot_agents.rollouts import episodes
from ot_agents.rollouts.storage import parquet
episodes.CHUNK, parquet.DECISIONS_PER_FILE, write = 16, 400, parquet.pq.write_table
def write_or_die(table, path, **how):
    if table["episode"][0].as_py() > 100:
        path.write_bytes(b"PAR1")
        os._exit(9)
    write(table, path, **how)
parquet.pq.write_table = write_or_die
ot_agents.rollout("hvt", episodes=300, out=sys.argv[1], threads=2)
"""
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "cut"]).returncode == 9
    assert ot_agents.rollout("hvt", episodes=300, out=tmp_path / "cut")["resumed_episodes"] > 100
    ot_agents.rollout("hvt", episodes=300, out=tmp_path / "whole")
    assert contents(tmp_path / "cut") == contents(tmp_path / "whole")
    assert pq.read_table(tmp_path / "cut")["episode"].to_pylist() == list(range(300))


def test_a_job_of_less_than_a_chunk_is_shared_among_the_workers():
    match, given = Match(configure("hvt"), {"operators": "pretrained"}, 0, "test"), []

    def workers(work, pieces):
        given.extend(pieces)
        return map(work, given)

    assert scores(match.play([range(1000)], workers)) == scores(match.play([range(1000)], map))
    assert [episode for piece in given for episode in piece] == list(range(1000))
    assert len(given) >= 16


def test_a_folder_refuses_another_job(tmp_path, make_policy):
    ot_agents.rollout("hvt", make_policy(), episodes=10, out=tmp_path)
    before = contents(tmp_path)
    for change, word in (
        ({"seed": 1}, "seed was 0"),
        ({"difficulty": "hard"}, "difficulty was medium"),
        ({"game": "hvt-coop", "agents": None}, "game was hvt"),
        ({"agents": make_policy(scale=2.0)}, "player for operators"),
    ):
        with refusal("cannot resume", word):
            ot_agents.rollout(**{"game": "hvt", "agents": make_policy(), **change}, out=tmp_path)
    assert contents(tmp_path) == before


def test_a_spoilt_folder_is_refused_by_name(tmp_path):
    ot_agents.rollout("hvt", episodes=10, out=tmp_path)
    (part,), job = tmp_path.glob("*.parquet"), tmp_path / "_job.json"
    for file, spoilt, words in (
        (part, part.read_bytes()[:-9], [part.name, "damaged"]),
        (tmp_path / "episodes-000000000005-000000000020.parquet", b"", ["overlap"]),
        (job, b"[]", ["_job.json", "not the job file"]),
        (job, b'{"format": 2}', ["format 2"]),
    ):
        file.write_bytes(spoilt)
        with refusal(*words):
            ot_agents.rollout("hvt", episodes=10, out=tmp_path)
    job.unlink()
    with refusal("in use"):
        ot_agents.rollout("hvt", episodes=10, out=tmp_path)


def test_memory_does_not_grow_with_the_job(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "DECISIONS_PER_FILE", 100_000)
    peaks = []
    for chunks in (1, 10, 100):  # the first does the imports
        tracemalloc.start()
        ot_agents.rollout("hvt", episodes=chunks * 4096, out=tmp_path / str(chunks))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 1e6  # the 90 more chunks' results are 9 MB
