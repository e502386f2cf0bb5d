"""Rate, peak memory and disk of `ot-envs rollout` into Parquet, and what a billion episodes take.

python -m experiments.scale [MORE ROLLOUT FLAGS, such as --agent scripted]

Exits non-zero if ten million episodes need 20% more memory than one million.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMAND = [sys.executable, "-c", "from ot_agents.cli import main; main()", "rollout", "hvt"]
BYTES = 1 if sys.platform == "darwin" else 1024  # the unit of ru_maxrss


def measure(episodes: int, threads: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--episodes", str(episodes), "--threads", str(threads), "--out", folder, "--json"]
        start = time.perf_counter()
        with subprocess.Popen([*COMMAND, *flags, *sys.argv[1:]], stdout=subprocess.PIPE) as process:
            report = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        return {
            "decisions": report["decisions"],
            "seconds": time.perf_counter() - start,
            "cpu": usage.ru_utime + usage.ru_stime,
            "memory": usage.ru_maxrss * BYTES / 1e6,
            "disk": sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6,
        }


measure(1, 1)  # fills the compile cache
runs = {}
for episodes, threads in ((10**6, 1), (10**7, 1), (10**6, 2), (10**7, 2)):
    run = runs[episodes, threads] = measure(episodes, threads)
    print(
        f"{episodes:>10,} episodes, --threads {threads}: {run['decisions']:,} decisions, "
        f"{run['seconds']:.1f} s, {run['cpu']:.1f} CPU s, {run['memory']:.0f} MB peak, "
        f"{run['disk']:.1f} MB on disk",
        flush=True,
    )
run = runs[10**7, 1]
print(f"a billion: {run['cpu'] * 100 / 3600:.2f} core-hours, {run['disk'] / 10:.2f} GB on disk")
sys.exit(any(runs[10**7, n]["memory"] > 1.2 * runs[10**6, n]["memory"] for n in (1, 2)))
