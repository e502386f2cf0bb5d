"""A hash of a Python object's code and data that is the same in every process.

It covers what the object reaches: a function's code, defaults, closure and the globals that it
names, a class's methods, whatever `pickle` would keep of an instance, and files of weights that any
of these name. Installed libraries count by name alone. Line numbers, comments and the state of
random generators do not count.
"""

import dis
import hashlib
import inspect
import random
import sys
import sysconfig
from collections import ChainMap
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import suppress
from functools import cached_property, partial, partialmethod
from importlib.util import find_spec, resolve_name
from itertools import count
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from ot_envs.config.files import expanded

from ..networks.player import NetworkPlayer

_OUR_PACKAGES = ("ot_envs", __name__.partition(".")[0])
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))
_WEIGHTS = (".ckpt", ".h5", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".pth", ".safetensors", ".zip")
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)


def content_hash(value: object) -> str:
    root: Any = value
    while isinstance(root, partial):
        root = root.func
    home = getattr(root, "__module__", None) or type(root).__module__
    return _Walk(home.partition(".")[0], {}).digest(value).hex()[:16]


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in _OUR_PACKAGES


class _Walk:
    """`home` is the player's own package, which is read even if it is installed."""

    def __init__(self, home: str, seen: MutableMapping[int, tuple[int, object]]) -> None:
        self._home, self._numbers = home, count()
        self._seen = seen  # it holds each object, so that no id is used again

    def digest(self, root: object) -> bytes:
        digest, waiting = hashlib.sha256(), [root]  # a stack, since data may be nested deeply
        while waiting:
            value = waiting.pop()
            if type(value) is bytes:
                digest.update(b"bytes %d:" % len(value) + value)
            elif type(value) is int:
                digest.update(b"int %x;" % value)
            elif type(value) is str and (weights := _weights_in(value)):
                digest.update(weights)
            elif value is None or type(value) in (bool, float, complex, str):
                digest.update(f"{value!a};".encode())
            elif id(value) in self._seen:
                digest.update(b"again %d;" % self._seen[id(value)][0])
            else:
                # Whether equal constants are one object depends on how their module was loaded.
                if type(value) not in (tuple, frozenset, CodeType):
                    self._seen[id(value)] = next(self._numbers), value
                parts = list(self._parts(value))
                digest.update(f"{type(value).__qualname__} {len(parts)}:".encode())
                waiting += reversed(parts)
        return digest.digest()

    def _parts(self, value: Any) -> Iterable[object]:
        kind, torch = type(value), sys.modules.get("torch")
        if kind in (list, tuple):
            return list(value)
        if kind in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):  # their order differs from process to process
            return sorted(
                _Walk(self._home, ChainMap({}, self._seen)).digest(item) for item in value
            )
        if isinstance(value, np.ndarray):
            data = value.tolist() if value.dtype.hasobject else value.tobytes()
            return str(value.dtype), value.shape, data
        if torch and isinstance(value, torch.Tensor):  # its pickle holds an address
            flat = value.detach().cpu().to_dense().contiguous().reshape(-1).view(torch.uint8)
            return str(value.dtype), tuple(value.shape), flat.numpy()
        if torch and isinstance(value, torch.jit.ScriptModule):  # it has no pickle
            return [dict(value.state_dict())]
        if isinstance(value, PurePath):
            return [str(value)]
        if isinstance(value, NetworkPlayer) and is_ours(kind.__module__):
            return [value.digest]
        if isinstance(value, _GENERATORS) or (torch and isinstance(value, torch.Generator)):
            return ()
        return self._code_parts(value)

    def _code_parts(self, value: Any) -> Iterable[object]:
        match value:
            case CodeType():
                names = value.co_names, value.co_varnames, value.co_freevars
                return value.co_code, value.co_exceptiontable, value.co_consts, names
            case FunctionType():
                return self._function(value)
            case MethodType():
                return value.__func__, value.__self__
            case ModuleType():
                return [value.__name__]
            case type() if self._is_library(value.__module__):
                return [value.__qualname__]
            case type():
                members = [item for item in vars(value).items() if _is_written(*item)]
                return value.__qualname__, value.__bases__, members
            case property():
                return [value.fget]
            case cached_property():
                return [value.func]
            case partialmethod():
                return value.func, value.args, value.keywords
            case staticmethod() | classmethod():
                return [value.__func__]
        if callable(value) and (inner := inspect.getattr_static(value, "__wrapped__", None)):
            return [inner]  # a function that is cached or compiled
        return type(value), _pickled(value)

    def _function(self, function: FunctionType) -> Iterator[object]:
        yield function.__qualname__
        cells = [value for cell in function.__closure__ or () for value in _contents(cell)]
        yield from (cells, function.__defaults__, function.__kwdefaults__, vars(function))
        if self._is_library(function.__globals__.get("__name__") or "__main__"):
            return
        yield function.__code__
        steps = list(_instructions(function.__code__))
        names = list(dict.fromkeys(s.argval for s in steps if s.opcode in dis.hasname))
        used = [s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
        reached = [function.__globals__.get(name) for name in dict.fromkeys(used)]
        yield from reached
        yield from self._members([*cells, *reached], names)
        for step, level in zip(steps[2:], steps, strict=False):
            if step.opname == "IMPORT_NAME":
                yield self._source("." * level.argval + step.argval, function.__globals__)

    def _members(self, values: list[object], names: list[str]) -> Iterator[object]:
        """What `module.name` may mean, for the user's own modules among the values."""
        modules = [value for value in values if isinstance(value, ModuleType)]
        for module in modules:
            if not self._is_library(module.__name__):
                members = [vars(module)[name] for name in names if name in vars(module)]
                modules += [m for m in members if isinstance(m, ModuleType) and m not in modules]
                yield from members

    def _source(self, name: str, namespace: dict[str, Any]) -> bytes | None:
        """Of a module of the user's that is imported inside a function, and may not have run."""
        with suppress(ImportError, ValueError, OSError):
            name = resolve_name(name, namespace.get("__package__"))
            if not self._is_library(name) and (spec := find_spec(name)) and spec.origin:
                return Path(spec.origin).read_bytes()
        return None

    def _is_library(self, module: str) -> bool:
        package = module.partition(".")[0]
        if is_ours(package):
            return True
        try:
            spec = find_spec(package)
        except ValueError:  # a script, or a module made in memory
            return False
        if spec is None:
            return False
        places = [spec.origin] if spec.origin else list(spec.submodule_search_locations or ())
        folders = {folder for place in places for folder in Path(place).parents}
        if any(folder.name in ("site-packages", "dist-packages") for folder in folders):
            return package != self._home
        return spec.origin in ("built-in", "frozen") or _STANDARD_LIBRARY in folders


def _weights_in(name: str) -> bytes | None:
    """The hash of the file, if this is the name of one in which networks are kept."""
    with suppress(OSError, ValueError):
        if name.lower().endswith(_WEIGHTS) and expanded(name).is_file():
            with expanded(name).open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return None


def _is_written(name: str, member: object) -> bool:
    """As against the notes that Python and libraries keep on a class, which may hold addresses."""
    return not name.startswith("__") or isinstance(member, FunctionType)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _contents(cell: Any) -> list[object]:
    try:
        return [cell.cell_contents]
    except ValueError:  # not assigned yet
        return []


def _pickled(value: Any) -> object:
    """What `pickle` would keep. Of a lock, a connection and their like, that is nothing."""
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # it runs the object's own code
        return getattr(value, "__dict__", None)
    if isinstance(recipe, str):
        return recipe
    return tuple(list(part) if isinstance(part, Iterator) else part for part in recipe)
