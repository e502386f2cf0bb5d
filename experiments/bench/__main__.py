"""Measure speed, and write the results into speed.json and the tables of speed.md.

    make bench                                          # or, with the bench extra installed:
    python -m experiments.bench [--only PART ...]

Parts that are not run keep their last results.
"""

import argparse
import json
import os
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

from ..pages import DOCS
from .report import PARTS, load, publish, read_results


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
    models = [line.split(":", 1)[1].strip() for line in lines if line.startswith("model name")]
    return (
        f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else platform.machine()}, "
        f"Python {platform.python_version()}, Numba {version('numba')}, NumPy {version('numpy')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m experiments.bench", None, __doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument(
        "--only", nargs="*", choices=PARTS, default=PARTS, help="with none, only rewrite the tables"
    )
    parser.add_argument("--out", type=Path, default=DOCS, help="a folder to use in place of docs/")
    parser.add_argument("--brief", action="store_true", help="only check that the parts work")
    args = parser.parse_args()
    if args.brief and args.out == DOCS:
        parser.error("the figures of a --brief run mean nothing, so it needs --out")
    if sys.platform != "linux":
        parser.error("the benchmark pins processes to cores, which needs Linux")

    results = read_results(args.out)
    for name in args.only:
        print(f"== {name}", flush=True)
        start = time.perf_counter()
        # A part pins itself to cores, and JAX sizes its threads once: each needs a new process.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            result = json.loads(json.dumps(process.submit(load(name).measure, args.brief).result()))
        results[name] = {"machine": machine(), "result": result}
        publish(results, args.out)  # now, so that a later failure loses nothing
        print(load(name).table(result), f"({time.perf_counter() - start:.0f} s)\n", sep="\n")
    publish(results, args.out)


if __name__ == "__main__":
    main()
