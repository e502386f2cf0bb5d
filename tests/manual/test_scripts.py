"""Every script that the manual says to run does run, in a copy of the tree that it may rewrite."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from experiments.bench.report import PARTS, read_results
from tests.support import run_python
from tests.test_docs import PAGES, ROOT, blocks

BENCH = "python -m experiments.bench --only PART"
CLONING = "python examples/behaviour_cloning.py hvt/scripted-v0"
SERVER = "python -m http.server --bind 127.0.0.1"  # tests/javascript has it
PARITY = "python -m tests.javascript.parity phobos"  # and the checks that this runs
SCREENSHOT = "python -m experiments.screenshot"  # tests/browser has it
EXAMPLES = "python examples/monte_carlo.py", "python examples/recurrent.py"  # test_examples.py

# Each command, and what is added to it where the whole would take minutes or hours.
SMALLER = {
    "python -m experiments.baselines": "--only pages",
    "python -m experiments.opponents": "--only pages",
    "python -m experiments.suites": "--only pages",
    "python -m experiments.operators_balance": "--games 20000 --rounds 10",
    "python -m experiments.operators_random": "--games 10000",
    "python -m experiments.reference": "",
    "python -m experiments.tactics_soak": "--games 200 --maps 100",
    "python examples/torchrl_ppo.py hvt-duel": "2",
    "python -m experiments.hvt_exact": "--only values",
    "python -m experiments.phobos_balance": "--missions 20000 --campaigns 2000",
    "python -m experiments.phobos_soak": "--missions 2000 --campaigns 200",
    "python -m experiments.pictures": "",
    "python -m experiments.scale": "",
    "python -m experiments.tactics_balance": "--episodes 300",
}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    for folder in ("docs", "examples", "experiments", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_*"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    return tmp_path


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(line):
    return run(sys.executable, *shlex.split(line)[1:])


def test_no_script_of_the_manual_is_left_out():
    named = set()
    for page in PAGES:
        named |= set(re.findall(r"`(python [^`]*)`", page.read_text(encoding="utf-8")))
        named |= set(re.findall(r"^python .*", "".join(blocks(page, "sh")), re.MULTILINE))
    assert named == {*SMALLER, *EXAMPLES, BENCH, CLONING, SERVER, PARITY, SCREENSHOT}


@pytest.mark.parametrize("command", SMALLER)
def test_a_script_runs_and_the_pages_stay_as_they_are(command, tree):
    python(f"{command} {SMALLER[command]}")
    for page in ROOT.glob("docs/**/*.md"):
        assert (tree / page.relative_to(ROOT)).read_bytes() == page.read_bytes(), page.name


@pytest.mark.usefixtures("tree")
def test_the_cloning_example_learns_from_the_manuals_dataset():
    block = next(b for b in blocks(ROOT / "docs" / "rollouts.md", "sh") if CLONING in b)
    rollout = block.splitlines()[0]
    run_python("from ot_agents.cli import main; main()", *shlex.split(rollout)[1:])
    cloned, random = map(float, re.findall(r"([\d.]+)%", python(CLONING))[-2:])
    assert cloned > random + 10


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark pins processes to cores")
def test_each_part_of_the_benchmark_runs(tree):
    python(BENCH.replace("PART", " ".join(PARTS)) + " --brief --out figures")
    assert set(read_results(tree / "figures")) == set(PARTS)


def test_the_demo_trains_exports_and_plays_at_full_size(tmp_path):
    as_a_user = {key: value for key, value in os.environ.items() if key != "NUMBA_BOUNDSCHECK"}
    printed = run("make", "demo", f"RUN={tmp_path}", cwd=ROOT, env=as_a_user)
    assert f"--directory {tmp_path}/page" in printed
    assert {"index.html", "duel.wasm", "duel.mjs"} < {f.name for f in (tmp_path / "page").iterdir()}
    line = f"eval hvt-duel --agent hvt={tmp_path}/hvt.onnx --agent operators={tmp_path}/operators"
    done = run_python(
        "from ot_agents.cli import main; main()", *line.split(), "--json", "--episodes=10000"
    )
    hvt = json.loads(done.stdout)["seats"]["hvt"]
    assert hvt["baselines"]["scripted"]["lead"] > 0.005
