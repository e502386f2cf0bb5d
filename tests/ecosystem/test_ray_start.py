"""The manual's steps for several machines, with two nodes on loopback standing in for them."""

import json
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import ot_agents
from tests.support import run_python
from tests.test_docs import ROOT, blocks

# `ray start --address` needs Ray's mode for several machines, in which it would look for a
# public address of its own.
ON_LOOPBACK = """
from unittest.mock import patch
from ot_agents.rollouts.cluster import on_loopback
from {} import main
with (
    on_loopback(),
    patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", True),
    patch("ray._private.services.get_node_ip_address", return_value="127.0.0.1"),
):
    main()
"""
# `--block` ties a node to its command. The rest keep two nodes from wanting the same port.
ONE_MACHINE = "--block --min-worker-port 0 --max-worker-port 0 --dashboard-agent-listen-port 0"


@contextmanager
def node(line):
    command = [sys.executable, "-uc", ON_LOOPBACK.format("ray.scripts.scripts")]
    arguments = shlex.split(f"{line} {ONE_MACHINE}")[1:]
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Ray runtime started" in said for said in process.stdout)
            yield
        finally:
            process.terminate()
            process.communicate()


def test_the_steps_for_several_machines_run(tmp_path, monkeypatch):
    anywhere = ("127.0.0.1", 0)
    with socket.create_server(anywhere) as one, socket.create_server(anywhere) as another:
        port, client_port = (str(free.getsockname()[1]) for free in (one, another))
    steps = blocks(ROOT / "docs" / "rollouts.md", "bash")[1]
    for old, new in (("HEAD", "127.0.0.1"), ("6379", port), ("1000000000", "50000")):
        steps = steps.replace(old, new)
    _install, head, other, job = (line for line in steps.splitlines() if line[0] != "#")

    monkeypatch.chdir(tmp_path)
    with ExitStack() as nodes:
        nodes.enter_context(node(f"{head} --ray-client-server-port {client_port}"))
        nodes.enter_context(node(other))
        done = run_python(ON_LOOPBACK.format("ot_agents.cli"), *shlex.split(job)[1:], "--json")
    assert json.loads(done.stdout)["seats"] == ot_agents.rollout("hvt", episodes=50_000)["seats"]
    assert list(tmp_path.glob("results/*.parquet"))
