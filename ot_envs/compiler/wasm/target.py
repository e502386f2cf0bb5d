"""LLVM's WebAssembly target, and how a program's code finds its arrays there."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numpy.typing import NDArray

TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+sign-ext,+nontrapping-fptoint"
_ALIGNMENT = 64


class Program(NamedTuple):
    """Each function takes `memory` and then integers, and returns one. A host gives the integers.

    `memory` is a named tuple of flat arrays. Compiling reads only their types.
    """

    functions: Mapping[str, Callable[..., int]]
    memory: Any


def machine() -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    target = binding.Target.from_triple(TRIPLE)
    return target.create_target_machine(features=_FEATURES, codemodel="default", reloc="static")


def length_symbol(array: str) -> str:
    return f"{array}.length"


def data_object(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """An object file that defines each array, and its length."""
    module = ir.Module()
    module.triple = TRIPLE
    lengths = {length_symbol(name): np.int64(len(array)) for name, array in arrays.items()}
    for name, array in {**arrays, **lengths}.items():
        contents = bytearray(array.tobytes() or 1)
        variable = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), len(contents)), name)
        variable.initializer, variable.align = variable.value_type(contents), _ALIGNMENT
    return bytes(machine().emit_object(binding.parse_assembly(str(module))))
