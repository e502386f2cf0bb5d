import re
import signal
import subprocess
import sys

import pytest

from tests.chromium import browser, page  # noqa: F401
from tests.test_docs import ROOT

# With a game from outside, whose picture is a plain image.
COMMAND = f"""
import sys; sys.path.append({str(ROOT)!r})
import ot_envs
from ot_agents.cli import main
ot_envs.register_game("painted-pig", "example/PaintedPig-v0", "tests.browser.painted_pig:SPEC")
main()
"""


class Server:
    """`ot-envs ... --web`, in a folder of its own."""

    def __init__(self, folder):
        self.folder, self.process, self.port = folder, None, 0

    def start(self, line):
        flags = [*line.split(), "--web", "--no-open", "--port", str(self.port)]
        self.process = subprocess.Popen(
            [sys.executable, "-c", COMMAND, *flags],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"http://127.0.0.1:(\d+)/", self.process.stdout.readline())
        self.port = int(found[1])
        return found[0]

    def stop(self, how=signal.SIGKILL):
        """Returns the rest of what it printed."""
        self.process.send_signal(how)
        return self.process.communicate(timeout=60)[0]


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path)
    yield server
    if server.process and server.process.poll() is None:
        server.stop()
