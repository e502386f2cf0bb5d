"""A two-node Ray cluster on loopback, which keeps its files and its token to itself."""

import secrets
import tempfile

import pytest
from ray.cluster_utils import Cluster

from ot_agents.rollouts.cluster import on_loopback


def pytest_collection_modifyitems(items):
    for item in items:
        if "ecosystem" in item.path.parent.name:
            item.add_marker(pytest.mark.timeout(600))
            item.add_marker(pytest.mark.filterwarnings("ignore"))  # the frameworks' own
            item.add_marker(pytest.mark.filterwarnings("error::ot_envs.IllegalActionWarning"))


@pytest.fixture(scope="session", autouse=True)
def _ray_settings():
    # Not pytest's folder, whose path is too long for Ray's sockets.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.delenv("RAY_ADDRESS", raising=False)
        # A busy machine must not pass for a dead or full one, nor starve the workers.
        patch.setenv("RAY_raylet_start_wait_time_s", "120")
        patch.setenv("RAY_worker_register_timeout_seconds", "300")
        patch.setenv("RAY_memory_monitor_refresh_ms", "0")
        patch.setenv("RAY_worker_niceness", "0")
        yield


@pytest.fixture(scope="module")
def cluster():
    with on_loopback():
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, include_dashboard=False)
            yield cluster
        finally:
            cluster.shutdown()
