"""`--ray local` keeps to this machine, and leaves nothing running."""

import ipaddress
import json
import sys

import pytest

import ot_agents
from tests.support import run_python

CODE = """
import json, os, ot_agents, ray
import psutil  # Ray brings it
with ot_agents.ray_cluster("local"):
    report = ot_agents.rollout("hvt", ray="local")
    started = psutil.Process().children(recursive=True)
    commands, hosts = [], set()
    for process in (psutil.Process(), *started):
        try:
            commands += process.cmdline()[:3] if process.pid != os.getpid() else []
            ends = [end for c in process.net_connections() for end in (c.laddr, c.raddr)]
            hosts |= {end.ip.removeprefix("::ffff:") for end in ends if end}
        except psutil.NoSuchProcess:
            pass
alive = [p.pid for p in psutil.wait_procs(started, 60)[1] if p.status() != psutil.STATUS_ZOMBIE]
print(json.dumps([report["seats"], commands, sorted(hosts), alive]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="lists other processes' sockets")
def test_a_local_cluster_stays_on_loopback_and_ends_with_its_block():
    seats, commands, hosts, alive = json.loads(run_python(CODE).stdout)
    assert seats == ot_agents.rollout("hvt")["seats"]
    assert any(command.endswith("raylet") for command in commands)
    assert not any(command.endswith("dashboard.py") for command in commands)
    assert hosts
    assert [host for host in hosts if not ipaddress.ip_address(host).is_loopback] == []
    assert alive == []
