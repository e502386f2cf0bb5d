"""Compiled functions, and the arrays that they work on, as one WebAssembly module."""

import hashlib
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ot_envs.errors import InputError

from ..cache import read_cached, write_cached
from ..fingerprint import fingerprint
from .binary import without_zeros
from .target import Program, data_object

__all__ = ["Program", "compile_program", "link", "require_linker"]

_STACK_BYTES = 1 << 20
_FOR_ANY_PROCESSOR = {
    "NUMBA_CPU_NAME": "generic",
    "NUMBA_CPU_FEATURES": "",
    "NUMBA_BOUNDSCHECK": "0",
    "NUMBA_DISABLE_JIT": "0",
}


def require_linker() -> None:
    import_module("ziglang")


def compile_program(label: str, make: Callable[[], Program]) -> bytes:
    """The program's code, as an object file. It holds none of its arrays, so it can be cached.

    A process of its own calls `make` again, since this one's rules may already be compiled for
    the processor at hand.
    """
    functions, memory = make()
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    code = {name: fingerprint(function) for name, function in functions.items()}
    facts = hashlib.sha256(b"".join(sources)).hexdigest(), code, list(map(numba.typeof, memory))
    if cached := read_cached(f"wasm_{label}", facts):
        return cached
    print(f"ot-envs: compiling {label} to WebAssembly for first use", file=sys.stderr, flush=True)
    with TemporaryDirectory() as folder:
        out = Path(folder, "code.o")
        settings = os.environ | _FOR_ANY_PROCESSOR | {"PYTHONPATH": os.pathsep.join(sys.path)}
        command = "-m", f"{__name__}.retarget", out
        _run(f"compile {label}", command, input=pickle.dumps(make), env=settings)
        compiled = out.read_bytes()
    write_cached(f"wasm_{label}", facts, compiled)
    return compiled


def link(code: bytes, arrays: Mapping[str, NDArray[Any]], exports: Iterable[str]) -> bytes:
    """A module that imports nothing. An exported array is a global that holds its address."""
    with TemporaryDirectory() as folder:
        *objects, out = (Path(folder, name) for name in ("code.o", "data.o", "module.wasm"))
        objects[0].write_bytes(code)
        objects[1].write_bytes(data_object({k: np.ascontiguousarray(a) for k, a in arrays.items()}))
        flags = ["-O2", "-s", "-Wl,--no-entry", f"-Wl,-z,stack-size={_STACK_BYTES}"]
        flags += [f"-Wl,--export={name}" for name in exports]
        zig = "-m", "ziglang", "cc", "-target", "wasm32-freestanding"
        _run("link the module", [*zig, *flags, *objects, "-o", out])
        return without_zeros(out.read_bytes())


def _run(what: str, arguments: Iterable[str | Path], **how: Any) -> None:
    done = subprocess.run([sys.executable, "-P", *arguments], capture_output=True, **how)
    if done.returncode:
        causes = re.findall(r"\w*[Ee]rror: .*", done.stderr.decode(errors="replace"))
        cause = causes[-1] if causes else f"exit status {done.returncode}"
        raise InputError(f"cannot {what} for WebAssembly: {cause}")
