"""No command replaces a file unasked, and a job that is stopped keeps what it has finished."""

import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
from itertools import islice
from pathlib import Path

import minari
import pyarrow.parquet as pq
import pytest
from numba.core.compiler_lock import global_compiler_lock

import ot_agents
import ot_envs
from ot_agents.play import saves
from ot_agents.records.file import read_record
from ot_agents.rollouts import episodes, pacing
from ot_agents.rollouts.storage import parquet
from ot_agents.rollouts.threads import ThreadPool
from ot_envs.config.files import creating
from tests.support import refusal

pytestmark = pytest.mark.timeout(300)

WRITERS = {
    "games.jsonl": "rollout hvt --episodes 5 --threads 1 --out",
    "one.json": "rollout hvt --episode 0 --record",
    "report.html": "balance hvt --episodes 2 --no-exact --threads 1 --out",
    "game.gif": "replay saved.json --gif",
    "mine.json": "play hvt --record",
}
every_writer = pytest.mark.parametrize("file", WRITERS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    ot_agents.save_record(ot_envs.new_game("hvt", seed=0), "saved.json")


def episodes_in(out):
    if out.endswith(".jsonl"):
        return [json.loads(line)["episode"] for line in Path(out).read_text().splitlines()]
    return pq.read_table(out)["episode"].to_pylist()


@every_writer
def test_a_command_replaces_a_file_only_by_force_and_writes_through_a_link(cli, file):
    Path("elsewhere").mkdir()
    (target := Path("elsewhere/target")).write_text("mine")
    Path(file).symlink_to(target)
    code, out, err = cli(f"{WRITERS[file]} {file}")
    assert (code, out, target.read_text()) == (2, "", "mine")
    assert err == f"error: {file} already exists; choose another name, or give --force\n"
    assert cli(f"{WRITERS[file]} {file} --force")[0] == 0
    assert Path(file).is_symlink()
    assert target.read_bytes() != b"mine"
    assert list(Path("elsewhere").iterdir()) == [target]


def test_a_file_that_appears_meanwhile_is_kept_and_so_is_the_work():
    with refusal("report.html appeared", "report.new-1.html"), creating("report.html") as draft:
        draft.write_text("ours")
        Path("report.html").write_text("theirs")
    assert [file.read_text() for file in sorted(Path().glob("*.html"))] == ["theirs", "ours"]


class Typing(io.StringIO):
    """Lines for the prompt. A function among them is called when its turn comes."""

    def __init__(self, *lines):
        self._lines = iter(lines)

    def readline(self):
        line = next(self._lines, "")
        if callable(line):
            line()
            return self.readline()
        return line and f"{line}\n"


def test_play_replaces_no_picture_and_no_save_of_another_sitting(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Path("mine.png").write_text("mine")
    lines = "picture mine.png", "1", lambda: Path("saved.json").write_text("theirs")
    monkeypatch.setattr(sys, "stdin", Typing(*lines))
    shown = cli("play --resume saved.json --seed 1")[1]
    assert (Path("mine.png").read_text(), Path("saved.json").read_text()) == ("mine", "theirs")
    assert len(read_record(shown.split()[-1]).moves) == 1


def test_play_saves_as_it_goes(cli, monkeypatch):
    monkeypatch.setattr(saves, "AUTOSAVE_SECONDS", 0)
    found = []
    lines = "1", lambda: found.append(len(read_record("hvt-1.json").moves))
    monkeypatch.setattr(sys, "stdin", Typing(*lines))
    assert cli("play hvt --seed 1")[0] == 0
    assert found == [1]


class Stopping:
    """Plays as `scripted` until it meets episode 21, and then calls `stop`."""

    def __init__(self, stop=None):
        self.stop = stop

    def __getstate__(self):
        return None

    def act(self, turn):
        if self.stop and turn.episodes.max() >= 21:
            self.stop()
        return turn.ask("scripted")


def ctrl_c():
    raise KeyboardInterrupt


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("out", ["games.jsonl", "results"])
def test_ctrl_c_keeps_the_finished_chunks(out, threads, monkeypatch):
    monkeypatch.setattr(episodes, "CHUNK", 7)
    with pytest.raises(KeyboardInterrupt):
        ot_agents.rollout("hvt", Stopping(ctrl_c), episodes=60, out=out, threads=threads)
    assert episodes_in(out) == list(range(21))
    again = ot_agents.rollout("hvt", Stopping(), episodes=60, out=out, threads=threads)
    assert again["seats"] == ot_agents.rollout("hvt", "scripted", episodes=60)["seats"]
    assert episodes_in(out) == list(range(60))
    assert list(Path().rglob(".*")) == []


def test_ctrl_c_leaves_an_earlier_file_whole_and_an_unfinished_dataset_its_own_name():
    Path("games.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        ot_agents.rollout("hvt", Stopping(ctrl_c), out="games.jsonl", dataset="ot/games-v0")
    assert Path("games.jsonl").read_text() == "earlier"
    assert episodes_in("games.partial-1.jsonl") == list(range(21))
    assert list(minari.list_local_datasets()) == ["ot/games-partial-1-v0"]
    assert len(list(minari.load_dataset("ot/games-partial-1-v0").iterate_episodes())) == 21


@pytest.mark.parametrize("job", [ot_agents.rollout, ot_agents.evaluate])
def test_ctrl_c_stops_threads_in_the_middle_of_a_move(job):
    search, thinking = ot_agents.load("search@1000000"), threading.Barrier(2)

    class Endless:
        def __getstate__(self):
            return None

        def act(self, turn):
            if thinking.wait(60) == 0:
                os.kill(os.getpid(), signal.SIGINT)
            return search.act(turn)

    before = threading.enumerate()
    with pytest.raises(KeyboardInterrupt):
        job("hvt", Endless(), episodes=100_000, threads=2)
    assert threading.enumerate() == before


def test_stopping_leaves_no_thread_holding_the_compilers_lock():
    pool, waiting = ThreadPool(1), threading.Event()

    def compiling(_):
        waiting.set()
        with global_compiler_lock:
            pass
        while True:
            pass

    def hold():
        with global_compiler_lock:
            pool.submit(compiling, None)
            waiting.wait(60)
            time.sleep(0.1)
            held.set()
            time.sleep(0.2)  # the pool is stopped meanwhile

    held = threading.Event()
    (holder := threading.Thread(target=hold)).start()
    held.wait(60)
    pool.stop()
    holder.join()
    assert global_compiler_lock._lock.acquire(timeout=5)
    global_compiler_lock._lock.release()


@pytest.mark.parametrize("out", ["games.jsonl", "results"])
def test_a_slow_players_results_are_on_disk_long_before_a_whole_chunk(out, monkeypatch):
    monkeypatch.setattr(parquet, "SECONDS_PER_FILE", 0)
    on_disk = []
    player = Stopping(lambda: on_disk.append(episodes_in(out)))
    ot_agents.rollout("hvt", player, episodes=30, out=out)
    assert on_disk[0] == list(range(21))


@pytest.mark.parametrize(
    ("per_call", "per_episode", "settles_at"),
    [(0, 1e-4, 4096), (0, 1, 16), (0, 100, 1), (60, 1e-3, 4096)],
)
def test_the_pace_finds_a_size_that_is_safe_and_not_wasteful(per_call, per_episode, settles_at):
    pace, sizes, played = pacing.Pace(), [], []
    for piece in islice(pace.cut(episodes.chunks_of([range(10**9)])), 40):
        pace.note(len(piece), per_call + per_episode * len(piece))
        sizes.append(len(piece))
        played += piece
    assert played == list(range(len(played)))
    assert settles_at <= min(sizes[-5:]) <= max(sizes) <= 2 * settles_at


FULL_DISK = """
import resource, sys, ot_agents
from ot_agents.cli import main
ot_agents.rollout("hvt", episodes=1, dataset="first-v0")  # anything that compiles is done first
resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))
main()
"""


@pytest.mark.parametrize("output", ["--dataset games-v0", "--out games.jsonl"])
def test_a_full_disk_gets_one_line_and_leaves_no_draft(output):
    line = f"rollout hvt --episodes 20000 --threads 1 {output}".split()
    done = subprocess.run([sys.executable, "-B", "-c", FULL_DISK, *line], capture_output=True)
    assert done.returncode == 2, done.stderr
    assert done.stderr.endswith(b": File too large\n")
    assert [path.name for path in Path("datasets").iterdir()] == ["first-v0"]
    if "--out" in output:
        assert episodes_in("games.jsonl") == list(range(4096))
