"""Jobs on a two-node cluster."""

import json
import signal
import socket
import threading
import time

import gymnasium
import numpy as np
import pytest
import ray

import ot_agents
from tests.support import refusal, run_python

CLI = "from ot_agents.cli import main; main()"
EPISODES = 50_000


def without_rate(report):
    return {key: value for key, value in report.items() if key != "decisions_per_second"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def connected(cluster):
    with ot_agents.ray_cluster(cluster.address):
        yield cluster.address


def test_one_command_gives_the_same_files_on_threads_and_on_a_cluster(cluster, tmp_path):
    line = f"rollout hvt-duel --agent hvt=scripted --episodes {EPISODES} --seed 5 --json"
    results = []
    for i, where in enumerate(["--threads 1", "--threads 2", f"--ray {cluster.address}"]):
        done = run_python(CLI, *f"{line} {where} --out".split(), tmp_path / str(i))
        results.append((without_rate(json.loads(done.stdout)), contents(tmp_path / str(i))))
    assert results[0][0]["episodes"] == EPISODES
    assert results[0] == results[1] == results[2]


def test_a_killed_worker_loses_and_repeats_no_episode(cluster, tmp_path):
    code = """
import json, os, pathlib, signal, sys, ot_agents
address, folder, episodes = sys.argv[1], pathlib.Path(sys.argv[2]), int(sys.argv[3])
class Doomed:
    def act(self, turn):
        partway = 20_480 <= turn.episodes[0] < 24_576 and len(turn) < 4000
        if partway and not (folder / "killed").exists():
            (folder / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return ot_agents.load("random").act(turn)
report = ot_agents.rollout("hvt", Doomed(), episodes=episodes, ray=address, out=folder / "a.jsonl")
print(json.dumps(report))
"""
    report = json.loads(run_python(code, cluster.address, tmp_path, EPISODES).stdout)
    expected = ot_agents.rollout("hvt", episodes=EPISODES, out=tmp_path / "b.jsonl")
    assert (tmp_path / "killed").exists()
    assert without_rate(report) == without_rate(expected) | {"agents": report["agents"]}
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()


def test_both_nodes_play(connected, tmp_path):
    class Meeting:
        def act(self, turn):
            (tmp_path / ray.get_runtime_context().get_node_id()).touch()
            while len(list(tmp_path.iterdir())) < 2:
                time.sleep(0.05)
            return turn.masks.argmax(axis=1)

    ot_agents.rollout("hvt", Meeting(), episodes=EPISODES, ray=connected)
    assert {path.name for path in tmp_path.iterdir()} == {node["NodeID"] for node in ray.nodes()}


def test_evaluation_and_training_match_local_runs(connected, tmp_path):
    small = {
        "steps": 512,
        "ppo": {"num_envs": 32, "n_steps": 8, "batch_size": 128},
        "curve": {"points": 1, "episodes": 16},
    }
    there, here = (
        ot_agents.train_seeds("hvt-ppo", tmp_path / name, [0, 1], ray=address, **small)["runs"]
        for name, address in (("there", connected), ("here", None))
    )
    hashes = [run["policy_hash"] for run in there]
    assert hashes == [run["policy_hash"] for run in here]
    assert len(set(hashes)) == 2

    policy = there[0]["folder"]
    remote, local = (
        ot_agents.evaluate("hvt", policy, episodes=10_000, optimum=False, **where)
        for where in ({"ray": connected}, {"threads": 2})
    )
    assert without_rate(remote) == without_rate(local)


def test_a_worker_that_has_imported_nothing_knows_the_id(connected):
    @ray.remote(max_calls=1)
    def first_observation():
        return gymnasium.make("ot_envs:ot_envs/HVT-v0").reset(seed=3)[0]["observation"]

    here = gymnasium.make("ot_envs/HVT-v0").reset(seed=3)[0]["observation"]
    assert np.array_equal(ray.get(first_observation.remote()), here)


def test_a_players_mistake_comes_back_as_one_line(connected):
    with refusal("action 999"):
        ot_agents.rollout("hvt", lambda s: np.full(len(s["action_mask"]), 999), ray=connected)
    lock = threading.Lock()
    with refusal("cannot be sent", "lock"):
        ot_agents.rollout("hvt", lambda _: lock, ray=connected)


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with refusal("no Ray cluster", address):
            ot_agents.rollout("hvt", ray=address)
    for address in ("", "locl", "127.0.0.1:port"):
        with refusal(repr(address), "HOST:PORT"):
            ot_agents.rollout("hvt", ray=address)


def test_a_lost_node_loses_and_repeats_no_episode(cluster, connected, tmp_path):
    (node,) = cluster.worker_nodes
    doomed, stuck = node.node_id, tmp_path / "stuck"

    class Stuck:
        def act(self, turn):
            if ray.get_runtime_context().get_node_id() == doomed:
                stuck.touch()
                signal.pause()
            while not stuck.exists():
                time.sleep(0.05)
            return ot_agents.load("random").act(turn)

    def pull_the_plug():
        while not stuck.exists():
            time.sleep(0.05)
        cluster.remove_node(node, allow_graceful=False)

    plug = threading.Thread(target=pull_the_plug, daemon=True)
    plug.start()
    report = ot_agents.rollout("hvt", Stuck(), episodes=EPISODES, ray=connected)
    plug.join()
    cluster.add_node(num_cpus=1)
    alone = ot_agents.rollout("hvt", episodes=EPISODES) | {"agents": report["agents"]}
    assert without_rate(report) == without_rate(alone)
