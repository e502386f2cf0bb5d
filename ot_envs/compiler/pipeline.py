"""How a function is compiled: Numba's own passes, two of ours, and the options."""

import secrets
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from numba.core import compiler, compiler_machinery, ir, typed_passes, types
from numba.extending import register_jitable


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(part) for part in index])
    return types.uintp if isinstance(index, types.Integer) else index


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """After this pass an index never counts from an array's end, unless it is a constant.

    Numba spends three instructions on every index in case it is negative: about a tenth of a move.
    In rules, a negative index is a NONE that got through, which the tests' bounds check catches.
    """

    _name = "ot_envs_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, call in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or getattr(node, "op", None) == "getitem"
            if indexes and isinstance(call.args[0], types.Array):
                array, index, *value = call.args
                del state.calltypes[node]
                state.calltypes[node] = call.replace(args=(array, _unsigned(index), *value))
        return True


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UniqueSymbol(compiler_machinery.FunctionPass):  # type: ignore[misc]
    """Numba numbers functions from 1 in every process, and links cached code by name and number.

    Two rules of one name, cached by two processes, could then run in each other's place.
    """

    _name = "ot_envs_unique_symbol"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state.func_ir.func_id.unique_id = secrets.randbits(62)
        return True


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_UnsignedIndices, typed_passes.NoPythonSupportedFeatureValidation)
        pipeline.add_pass_after(_UniqueSymbol, _UnsignedIndices)
        pipeline.finalize()
        return [pipeline]


# Without Numba's runtime nothing is allocated and no reference is counted. Rules never divide
# by zero, so NumPy's error model only drops the test for it.
OPTIONS = {"_nrt": False, "error_model": "numpy", "pipeline_class": _Compiler}

IS_INLINED: WeakKeyDictionary[Callable[..., Any], bool] = WeakKeyDictionary()  # of every rule


def make_callable(function: Callable[..., Any], *, inline: bool) -> None:
    """Let compiled code call a plain function."""
    register_jitable(**OPTIONS, no_cfunc_wrapper=True, forceinline=inline)(function)
    IS_INLINED[function] = inline
