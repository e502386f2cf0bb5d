"""Machine code on disk. A file's name is a hash of all that its code depends on.

A file that is missing, damaged or cannot be written costs a compile, and nothing else.
"""

import hashlib
import pickle
import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.misc.appdirs import user_cache_dir

_KEPT = 24  # versions of one kernel, for those who edit rules
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """In place of Numba's own, which notices no change in a function's callees."""

    def __init__(self, name: str, fingerprint: str) -> None:
        self._name = name
        self._fingerprint = fingerprint

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with suppress(Exception):  # unpickling can raise anything
            if payload := read_cached(self._name, self._facts(signature, context.codegen())):
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # which are addresses of this process
            with suppress(Exception):
                facts = self._facts(signature, compiled.codegen)
                write_cached(self._name, facts, serialize.dumps(compiled._reduce()))

    def _facts(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        settings = numba.config.BOUNDSCHECK or None, numba.config.OPT, codegen.magic_tuple()
        return self._fingerprint, signature, settings


def read_cached(name: str, facts: tuple[Any, ...]) -> bytes | None:
    for folder in _folders():
        with suppress(OSError):
            stored = (folder / _file_name(name, facts)).read_bytes()
            checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                return payload
    return None


def write_cached(name: str, facts: tuple[Any, ...], payload: bytes) -> None:
    for folder in _folders():
        with suppress(OSError):
            _write(folder / _file_name(name, facts), hashlib.sha256(payload).digest() + payload)
            versions = sorted(folder.glob(f"{name}.*.nbc"), key=lambda p: p.stat().st_mtime)
            for path in versions[:-_KEPT]:
                path.unlink(missing_ok=True)
            return


def _file_name(name: str, facts: tuple[Any, ...]) -> str:
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    digest = hashlib.sha256(repr((facts, versions)).encode())
    return f"{name}.{digest.hexdigest()[:32]}.nbc"


def _folders() -> list[Path]:
    """Each is read, and the first that can be is written."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "ot_envs")]
    return [Path(__file__).with_name("__pycache__"), Path(user_cache_dir("ot_envs", False))]


def _write(path: Path, contents: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{secrets.token_hex(4)}")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
