"""Compiles a program for WebAssembly. It changes Numba for good, so it is a process of its own.

Standard input has the pickled function that makes the program. The argument is the file to write.
"""

import inspect
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import cgutils, codegen, registry

from ..pipeline import OPTIONS
from .target import TRIPLE, Program, length_symbol, machine

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)

# Zig's runtime has `exp` but no `tanh`.
_TANH = """
declare double @exp(double)
define float @tanhf(float %x) {
  %wide = fpext float %x to double
  %twice = fmul double %wide, 2.0
  %grown = call double @exp(double %twice)
  %sum = fadd double %grown, 1.0
  %part = fdiv double 2.0, %sum
  %tanh = fsub double 1.0, %part
  %narrow = fptrunc double %tanh to float
  ret float %narrow
}
"""


def object_file(program: Program) -> bytes:
    modules, exports, target = _intercept_modules(), ir.Module(), machine()
    for name, function in program.functions.items():
        _export(exports, name, function, program.memory)

    whole = binding.parse_assembly(_TANH)
    whole.triple, whole.data_layout = TRIPLE, str(target.target_data)
    for module in (*modules, binding.parse_assembly(str(exports))):
        module.triple, module.data_layout = whole.triple, whole.data_layout
        whole.link_in(module)
    for value in (*whole.functions, *whole.global_variables):
        if not value.is_declaration and value.name not in (*program.functions, "tanhf"):
            value.linkage = binding.Linkage.internal

    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_unrolling = False  # it makes the file larger, and saves little
    passes = binding.create_pass_builder(target, options)
    passes.getModulePassManager().run(whole, passes)
    return bytes(target.emit_object(whole))


def _intercept_modules() -> list[Any]:
    """From now on Numba hands over each function's code untouched, and makes no machine code.

    Optimising it for this processor would fix offsets that are wrong where pointers have 32 bits.
    """
    registry.cpu_target.target_context.refresh()  # this compiles Numba's runtime, which must run
    modules: list[Any] = []
    library = codegen.JITCodeLibrary
    library.add_llvm_module = lambda _, module: modules.append(module)
    library.finalize = lambda self: setattr(self, "_finalized", True)
    codegen.JITCPUCodegen.set_env = lambda *_: None
    return modules


def _export(module: ir.Module, name: str, function: Callable[..., int], memory: Any) -> None:
    """Add a function of 32-bit integers, which calls this one with the module's own arrays."""
    count = len(inspect.signature(function).parameters) - 1
    kinds = numba.typeof(memory), *[numba.int64] * count
    dispatcher = numba.njit(**OPTIONS, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)
    dispatcher.compile(numba.int64(*kinds))
    compiled = dispatcher.overloads[kinds]
    context = compiled.target_context

    export = ir.Function(module, ir.FunctionType(_INT32, [_INT32] * count), name)
    builder = ir.IRBuilder(export.append_basic_block())
    arrays = zip(memory._fields, kinds[0], strict=True)
    values = [
        context.make_tuple(builder, kinds[0], [_array(context, builder, *each) for each in arrays]),
        *(builder.sext(argument, _INT64) for argument in export.args),
    ]
    callee = context.declare_function(module, compiled.fndesc)
    status, result = context.call_conv.call_function(builder, callee, numba.int64, kinds, values)
    with cgutils.if_unlikely(builder, status.is_error):
        trap = module.declare_intrinsic("llvm.trap", fnty=ir.FunctionType(ir.VoidType(), []))
        builder.call(trap, [])
    builder.ret(builder.trunc(result, _INT32))


def _array(context: Any, builder: Any, name: str, kind: Any) -> Any:
    def symbol(name: str, element: Any) -> Any:
        return builder.module.globals.get(name) or ir.GlobalVariable(builder.module, element, name)

    element, array = context.get_data_type(kind.dtype), context.make_array(kind)(context, builder)
    size = _INT64(context.get_abi_sizeof(element))
    length = builder.load(symbol(length_symbol(name), _INT64))
    shape = {"shape": [length], "strides": [size], "itemsize": size}
    context.populate_array(array, data=symbol(name, element), meminfo=None, **shape)
    return array._getvalue()


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(object_file(pickle.load(sys.stdin.buffer)()))
