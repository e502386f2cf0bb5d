"""Running one load under two releases, each in a process of its own, in turns on one core."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# `make bench` installs 0.1.0 here, from git.
RELEASE_PYTHON = Path(__file__).parents[2] / ".venv-release" / "bin" / "python"


class Worker:
    """It calls the functions of loads.py."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def __call__(self, load: str, **arguments: Any) -> Any:
        print(json.dumps([load, arguments]), file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise RuntimeError(f"the load {load} failed")
        return json.loads(answer)


@contextmanager
def worker(python: Path | str) -> Iterator[Worker]:
    # Isolated, so that the checkout's package can't stand in for the installed one.
    command = [python, "-I", Path(__file__).with_name("loads.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        yield Worker(run)


@contextmanager
def both(brief: bool) -> Iterator[dict[str, Worker]]:
    """A brief run needs no second installation: today's code takes both parts."""
    with worker(sys.executable if brief else RELEASE_PYTHON) as old, worker(sys.executable) as new:
        yield {"release": old, "now": new}
