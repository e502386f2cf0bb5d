"""The package as users get it: built, installed away from the checkout, and locked down."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

ROOT = Path(__file__).parents[2]
PIP = ["-m", "pip", "-q", "--disable-pip-version-check"]
ROLLOUT = "rollout hvt-duel --agent pretrained --episodes 2000 --json"


def run(*command, **how):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Installation:
    """A new environment. With `borrowing`, it sees this one's libraries, but not its ot-envs."""

    def __init__(self, folder, requirement, *, borrowing):
        venv.create(folder, symlinks=True)
        self.folder, self.python = folder, folder / "bin" / "python"
        (self.site,) = folder.glob("lib/*/site-packages")
        needs = ["--no-deps"] if borrowing else ["-c", ROOT / "requirements.txt"]
        run(sys.executable, *PIP, "--python", self.python, "install", *needs, requirement)
        if borrowing:
            (self.site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        found = run(self.python, "-c", "import ot_agents; print(ot_agents.__file__)", **self.how)
        assert Path(found.strip()).is_relative_to(self.site)

    @property
    def how(self):
        return {"cwd": self.folder, "env": self.env}

    def command(self, line):
        return [self.folder / "bin" / "ot-envs", *line.split()]

    def report(self, line):
        return json.loads(run(*self.command(line), **self.how))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed afresh."""
    folder = tmp_path_factory.mktemp("source") / "ot-envs"
    shutil.copytree(
        ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "runs", "node_modules")
    )
    shutil.copy(ROOT / ".gitignore", folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in ("init -q", "add -A", "commit -qm tree"):
        run(*git, *step.split(), cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(sys.executable, *PIP, "wheel", "--no-deps", "-w", repository.parent, repository)
    (built,) = repository.parent.glob("*.whl")
    return built


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_trains_benchmarks_exports_rolls_out_and_serves_the_table(
    source, wheel, repository, tmp_path
):
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    there = Installation(tmp_path, requirement, borrowing=True)
    for name, folder in (
        ("ot_envs", "ot_envs"),
        ("ot_agents", "agents"),
        ("ot_agents/configs", "configs"),
    ):
        sources = run("git", "ls-files", cwd=repository / folder).splitlines()
        assert [file for file in sources if not (there.site / name / file).exists()] == []

    # The next test compiles from nothing, so this one may have what is compiled already.
    cache = ROOT / "ot_envs/compiler/__pycache__", there.site / "ot_envs/compiler/__pycache__"
    shutil.copytree(*cache, ignore=shutil.ignore_patterns("*.pyc"), dirs_exist_ok=True)
    assert there.report("train hvt-ppo --out run --steps 50000 --json")["win_rate"] > 0.25
    assert there.report(ROLLOUT)["seats"]["operators"]["win_rate"] > 0.25
    for policy in ("run", "pretrained --game hvt-duel --seat hvt"):
        exported = there.report(f"export {policy} --out p.onnx --force --json")
        seat = exported["roles"][0]
        played = there.report(f"rollout hvt-duel --agent {seat}=p.onnx --episodes 99 --json")
        assert played["illegal_actions"] == 0

    assert there.report("eval --suite quick-v2 --agent run --task hvt-medium --json")["tasks"]
    there.report("export pretrained --game hvt-duel --out duel.wasm --json")
    (snippet, _) = re.findall(r"```js\n(.*?)```", (ROOT / "docs/export.md").read_text(), re.DOTALL)
    (tmp_path / "main.mjs").write_text(snippet)
    assert "Challenge 1: " in run("node", "main.mjs", cwd=tmp_path)

    command = there.command("play hvt --web --no-open --port 0")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **there.how) as server:
        try:
            (address,) = re.findall(r"http://\S+", server.stdout.readline())
            for file, start in (("", b"<!doctype"), ("table.js", b"//"), ("bold.ttf", b"\0\1")):
                with build_opener(ProxyHandler({})).open(address + file) as response:
                    assert response.read().startswith(start)
        finally:
            server.terminate()


def test_the_core_alone_does_rollouts_however_it_is_locked_down(wheel, tmp_path):
    there = Installation(tmp_path, wheel, borrowing=False)
    assert not list(there.site.glob("torch*"))

    # Three processes fill one empty cache at once, and a fourth needs no compile.
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    racers = [subprocess.Popen(there.command(ROLLOUT), **pipes, **there.how) for _ in range(3)]
    outputs = [racer.communicate() for racer in racers]
    assert all("compiling hvt" in errors for _, errors in outputs)
    warm = subprocess.run(there.command(ROLLOUT), **pipes, **there.how)
    assert "compiling" not in warm.stderr
    wanted = json.loads(warm.stdout)["seats"]
    assert [json.loads(printed)["seats"] for printed, _ in outputs] == [wanted] * 3

    # Permissions don't stop root, so a file also stands wherever a folder could be made.
    folders = [path.parent for path in there.site.glob("ot_*/**/__init__.py")]
    for folder in folders:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()
        folder.chmod(0o555)
    there.env |= {"HOME": os.devnull, "XDG_CACHE_HOME": os.devnull}
    there.env.pop("NUMBA_CACHE_DIR", None)
    try:
        assert there.report(ROLLOUT)["seats"] == wanted
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert not list(tmp_path.rglob("*.nbc"))
