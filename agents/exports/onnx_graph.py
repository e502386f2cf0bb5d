"""A policy's network as an ONNX graph."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ot_envs import __version__

from ..networks.pointers import queries
from ..networks.policy import MANIFEST_KEY, Policy

_OPSET, _IR_VERSION = 13, 7  # old enough for every runtime still in use
_MASKED = -1e30


def to_onnx(policy: Policy) -> onnx.ModelProto:
    manifest = policy.manifest
    nodes: list[onnx.NodeProto] = []
    constants: list[TensorProto] = []

    def constant(value: object, kind: type = np.float32) -> str:
        name = f"constant_{len(constants)}"
        constants.append(numpy_helper.from_array(np.asarray(value, kind), name))
        return name

    def node(operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        name = f"{operator}_{len(nodes)}"
        output = output or f"{name}_output"
        nodes.append(helper.make_node(operator, inputs, [output], name, **attributes))
        return output

    x = "observation"
    if manifest.mask_is_input:
        x = node("Concat", "action_mask", x, axis=1)
    for i, (weights, biases) in enumerate(policy.layers):
        x = node(manifest.activation.capitalize(), x) if i else x
        x = node("Gemm", x, constant(weights), constant(biases))
    count = len(manifest.actions)
    out, x = x, node("Gather", x, constant(range(count), np.int64), axis=1)
    for pointer, query in queries(manifest.pointers, count):
        column = constant(np.arange(query.start, query.stop)[:, None], np.int64)
        own = node("Gather", "observation", constant(pointer.positions, np.int64), axis=1)
        gain = node("MatMul", own, node("Gather", out, column, axis=1))
        around = constant([0, pointer.actions.start, 0, count - pointer.actions.stop], np.int64)
        x = node("Add", x, node("Pad", node("Flatten", gain), around))
    x = node("Div", x, constant(manifest.temperature or 1))
    x = node("Where", node("Greater", "action_mask", constant(0.5)), x, constant(_MASKED))
    node("Softmax", x, output="probabilities", axis=1)
    node("ArgMax", x, output="action", axis=1, keepdims=0)

    features, actions = ("batch", len(manifest.features)), ("batch", len(manifest.actions))
    describe = helper.make_tensor_value_info
    inputs = [
        describe("observation", TensorProto.FLOAT, features),
        describe("action_mask", TensorProto.FLOAT, actions),
    ]
    outputs = [
        describe("probabilities", TensorProto.FLOAT, actions),
        describe("action", TensorProto.INT64, ["batch"]),
    ]
    model = helper.make_model(
        helper.make_graph(nodes, manifest.game, inputs, outputs, constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="ot-envs",
        producer_version=__version__,
    )
    helper.set_model_props(model, {MANIFEST_KEY: manifest.model_dump_json()})
    onnx.checker.check_model(model, full_check=True)
    return model
