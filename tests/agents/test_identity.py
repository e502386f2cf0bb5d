"""Players are known by their content, and a folder serves one job at a time."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import ot_agents
from ot_agents.players.identity import describe_player
from ot_envs import InputError
from ot_envs.config.folders import claiming
from tests.support import last_legal, refusal, run_python

PLAYERS = """
import dataclasses, enum, functools, logging, re, threading
import numpy as np
import helper

ORDER = {"heal", "deploy", "strike", "rest"}
BIAS = 1

def plain(seen):
    return helper.pick(seen["action_mask"] * BIAS) if "heal" in ORDER else None

def lazy(seen):
    from helper import pick
    return pick(seen["action_mask"] * BIAS)

nameless = lambda seen: plain(seen)
bound = functools.partial(lambda inner, seen: inner(seen), plain)
cached = functools.lru_cache(plain)

def make(inner):
    return lambda seen: inner(seen)
closure = make(plain)

class Mood(enum.Enum):
    BOLD = 1

@dataclasses.dataclass
class Settings:
    moods: frozenset = frozenset({Mood.BOLD, "calm", ("a", "b")})
    steps: list = dataclasses.field(default_factory=list)

class Stateful:
    def __init__(self):
        self.weights, self.me, self.settings = np.arange(3.0), self, Settings()
        self.lock, self.rng = threading.Lock(), np.random.default_rng()
        self.log, self.pattern = logging.getLogger("mine"), re.compile("a+")
    @property
    def inner(self):
        return plain
    def act(self, turn):
        return self.inner({"action_mask": turn.masks})
"""
KINDS = ["plain", "lazy", "nameless", "bound", "cached", "closure", "Stateful"]
HASH_EACH = """
import importlib, sys, ot_agents
from ot_agents.players.identity import describe_player
for folder in sys.argv[2:]:
    sys.path.insert(0, folder)
    sys.modules.pop("mine", None), sys.modules.pop("helper", None)
    players = [ot_agents.load(f"mine:{kind}") for kind in sys.argv[1].split()]
    print(*(describe_player(player)["player_hash"] for player in players))
"""


def test_a_hash_is_the_same_in_every_process_and_changes_with_an_edit(tmp_path):
    helper = "def pick(masks):\n    return masks.argmax(1)"
    versions = {
        "first": (PLAYERS, helper),
        "moved and commented": (f"# Mine.\n{PLAYERS}\nUNUSED = 2", helper),
        "constant": (PLAYERS.replace("BIAS = 1", "BIAS = 2"), helper),
        "helper": (PLAYERS, helper.replace("argmax", "argmin")),
    }
    for name, sources in versions.items():
        (tmp_path / name).mkdir()
        for file, source in zip(("mine.py", "helper.py"), sources, strict=True):
            (tmp_path / name / file).write_text(source)
    arguments = " ".join(KINDS), *(tmp_path / name for name in versions)
    once, again = (
        run_python(HASH_EACH, *arguments, env=os.environ | {"PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    )
    assert once == again
    first, moved, constant, edited = (line.split() for line in once.splitlines())
    assert first == moved
    assert len({*first, *constant, *edited}) == 3 * len(KINDS)


class Weighted:
    def __init__(self, weights):
        self.weights = weights

    def act(self, turn):
        return (turn.masks * self.weights).argmax(axis=1)


def nth_legal(n, seen):
    return (seen["action_mask"].cumsum(axis=1) == n).argmax(axis=1)


def closing_over(n):
    return lambda seen: nth_legal(n, seen)


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda n: Weighted(np.full(1, n)), "Weighted"),
        (lambda n: partial(nth_legal, n), "nth_legal"),
        (closing_over, "<lambda>"),
    ],
)
def test_a_folder_resumes_for_the_same_player_only(make, name, tmp_path):
    report = ot_agents.rollout("hvt", make(1), episodes=10, out=tmp_path)
    assert report["agents"]["operators"]["name"] == name
    assert ot_agents.rollout("hvt", make(1), episodes=20, out=tmp_path)["resumed_episodes"] == 10
    with refusal("cannot resume", "player for operators"):
        ot_agents.rollout("hvt", make(2), episodes=20, out=tmp_path)


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("traced", [False, True])
def test_a_torch_network_is_known_by_its_weights(traced):
    import torch

    def stamp(seed):
        torch.manual_seed(seed)
        net = torch.nn.Linear(3, 2)
        net = torch.jit.trace(net, torch.zeros(3)) if traced else net.to(torch.bfloat16)
        return describe_player(Weighted(net))

    assert stamp(0) == stamp(0) != stamp(1)


def test_a_file_of_weights_counts_by_its_contents(tmp_path):
    stamps = []
    for name, weights in (("a.npy", 1), ("b.npy", 1), ("b.npy", 2)):
        np.save(tmp_path / name, weights)
        stamps.append(describe_player(Weighted(tmp_path / name)))
    assert stamps[0] == stamps[1] != stamps[2]


def test_a_function_is_the_same_player_by_name_and_in_person():
    by_name = describe_player(ot_agents.load("tests.support:last_legal"))
    assert by_name == describe_player(last_legal) | {"name": "tests.support:last_legal"}


def test_taking_a_built_in_name_does_not_take_its_results(tmp_path):
    ot_agents.rollout("hvt", "random", episodes=5, out=tmp_path)
    impostor = Weighted(1)
    impostor.name = "random"
    with refusal("cannot resume"):
        ot_agents.rollout("hvt", impostor, episodes=5, out=tmp_path)


def test_only_shards_that_do_not_overlap_share_a_folder(tmp_path):
    folder = tmp_path / "new" / "results"
    with claiming(folder, range(10)), claiming(folder, range(10, 20)):
        for rival in (claiming(folder, range(19, 30)), claiming(folder)):
            with refusal("in use", "still running"), rival:
                pass
    assert list(tmp_path.iterdir()) == []


def test_a_kill_releases_a_folder(tmp_path):
    code = (
        "import sys; from ot_envs.config.folders import claiming\n"
        "with claiming(sys.argv[1]): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as holder:
        holder.stdout.readline()
        with refusal("still running"):
            ot_agents.rollout("hvt", episodes=5, out=tmp_path)
        holder.kill()
    assert ot_agents.rollout("hvt", episodes=5, out=tmp_path)["episodes"] == 5
    assert list(tmp_path.glob(".*")) == []


@pytest.mark.parametrize(("seeds", "winners"), [((0, 1), 1), ((0, 0), 2)])
def test_of_two_jobs_that_start_together_only_shards_of_one_both_write(seeds, winners, tmp_path):
    class Meeting:
        """Both jobs have found the folder empty before either writes."""

        def __getstate__(self):
            return None

        def act(self, turn):
            if self.barrier:
                self.barrier = self.barrier.wait(60) and None
            return turn.ask("scripted")

    def run(shard):
        player = Meeting()
        player.barrier = barrier
        job = {"episodes": 10, "seed": seeds[shard], "shard": (shard, 2), "out": tmp_path}
        try:
            return bool(ot_agents.rollout("hvt", player, **job))
        except InputError:
            return False

    barrier = threading.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(run, range(2))) == winners
    assert len(list(tmp_path.glob("*.parquet"))) == winners
