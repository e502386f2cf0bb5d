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
        for folder in _folders():
            with suppress(Exception):  # unpickling can raise anything
                stored = (folder / self._file_name(signature, context.codegen())).read_bytes()
                checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(payload).digest():
                    return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        for folder in _folders():
            with suppress(Exception):
                payload = serialize.dumps(compiled._reduce())
                path = folder / self._file_name(signature, compiled.codegen)
                _write(path, hashlib.sha256(payload).digest() + payload)
                self._drop_old_versions(folder)
                return

    def _file_name(self, signature: Any, codegen: Any) -> str:
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        settings = numba.config.BOUNDSCHECK or None, numba.config.OPT, codegen.magic_tuple()
        facts = repr((self._fingerprint, signature, versions, settings))
        return f"{self._name}.{hashlib.sha256(facts.encode()).hexdigest()[:32]}.nbc"

    def _drop_old_versions(self, folder: Path) -> None:
        versions = sorted(folder.glob(f"{self._name}.*.nbc"), key=lambda p: p.stat().st_mtime)
        for path in versions[:-_KEPT]:
            path.unlink(missing_ok=True)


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
