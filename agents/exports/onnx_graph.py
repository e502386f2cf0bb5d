"""A policy's network as an ONNX graph."""

from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ot_envs import __version__
from ot_envs.engine.networks.network import Dense, Encoder, Network

from ..networks.manifest import MANIFEST_KEY
from ..networks.policy import Policy

_OPSET, _IR_VERSION = 13, 7  # old enough for every runtime still in use
_MASKED = -1e30


def to_onnx(policy: Policy) -> onnx.ModelProto:
    manifest, graph = policy.manifest, _Graph()
    (features, actions), describe = manifest.layout.widths, helper.make_tensor_value_info
    inputs = [
        describe("observation", TensorProto.FLOAT, ("batch", features)),
        describe("action_mask", TensorProto.FLOAT, ("batch", actions)),
    ]
    outputs = [
        describe("probabilities", TensorProto.FLOAT, ("batch", actions)),
        describe("action", TensorProto.INT64, ["batch"]),
    ]

    numbers, last = graph.trunk(policy.network)
    scores = graph.scores(policy.network, numbers, last)
    logits = graph.legal(graph.node("Div", scores, graph.floats(manifest.temperature or 1)))
    if manifest.margin:
        logits = graph.near_best(logits, graph.legal(scores), manifest.margin)
    graph.node("Softmax", logits, output="probabilities", axis=1)
    graph.node("ArgMax", logits, output="action", axis=1, keepdims=0)

    if head := (policy.critic_network or policy.network).value:
        value = graph.dense(graph.trunk(c)[1] if (c := policy.critic_network) else last, head)
        if manifest.value == "dueling":
            value = graph.node("Add", value, graph.lead_of_best(scores))
        graph.node("Reshape", value, graph.ints([-1]), output="value")
        outputs.append(describe("value", TensorProto.FLOAT, ["batch"]))

    model = helper.make_model(
        helper.make_graph(graph.nodes, manifest.game, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="ot-envs",
        producer_version=__version__,
    )
    helper.set_model_props(model, {MANIFEST_KEY: manifest.model_dump_json()})
    onnx.checker.check_model(model, full_check=True)
    return model


class _Graph:
    """Each method adds to the graph, and takes and returns tensors by name."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def trunk(self, net: Network) -> tuple[str, str]:
        """The network's numbers, and its last hidden layer."""
        parts = ["observation"]
        for encoder in net.encoders:
            embeddings = self._embed(encoder, net.activation)
            total = self.node("ReduceSum", embeddings, self.ints([1]), keepdims=0)
            parts += [self.node("Flatten", embeddings), total]
        numbers = self.node("Concat", *parts, *["action_mask"] * net.reads_mask, axis=1)
        x = self._columns(numbers, net.inputs)
        for layer in net.hidden:
            x = self.node(net.activation.capitalize(), self.dense(x, layer))
        return numbers, x

    def scores(self, net: Network, numbers: str, last: str) -> str:
        scores = self.dense(last, net.scores)
        for actions, own, query in net.pointers:
            column = self.node("Unsqueeze", self.dense(last, query), self.ints([2]))
            gains = self.node("Flatten", self.node("MatMul", self._columns(numbers, own), column))
            gain_of = np.full(len(net.scores.biases), len(actions))  # the other actions get the 0
            gain_of[actions] = np.arange(len(actions))
            padded = self.node("Pad", gains, self.ints([0, 0, 0, 1]))
            scores = self.node("Add", scores, self._columns(padded, gain_of))
        return scores

    def legal(self, scores: str, otherwise: float = _MASKED) -> str:
        is_legal = self.node("Greater", "action_mask", self.floats(0.5))
        return self.node("Where", is_legal, scores, self.floats(otherwise))

    def near_best(self, logits: str, scores: str, margin: float) -> str:
        gaps = self.node("Sub", self.node("ReduceMax", scores, axes=[1]), scores)
        too_far = self.node("Greater", gaps, self.floats(margin))
        return self.node("Where", too_far, self.floats(_MASKED), logits)

    def lead_of_best(self, scores: str) -> str:
        """Over the mean of the legal actions."""
        total, count = (
            self.node("ReduceSum", each, self.ints([1]))
            for each in (self.legal(scores, 0), "action_mask")
        )
        best = self.node("ReduceMax", self.legal(scores), axes=[1])
        return self.node("Sub", best, self.node("Div", total, count))

    def dense(self, x: str, layer: Dense) -> str:
        return self.node("Gemm", x, *map(self.floats, layer))

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        name = f"{operator}_{len(self.nodes)}"
        output = output or f"{name}_output"
        self.nodes.append(helper.make_node(operator, inputs, [output], name, **attributes))
        return output

    def floats(self, value: object) -> str:
        return self._constant(np.asarray(value, np.float32))

    def ints(self, value: object) -> str:
        return self._constant(np.asarray(value, np.int64))

    def _constant(self, array: Any) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return str(self.constants[-1].name)

    def _columns(self, x: str, positions: object) -> str:
        return self.node("Gather", x, self.ints(positions), axis=1)

    def _embed(self, encoder: Encoder, activation: str) -> str:
        rows = self._columns("observation", encoder.features)
        weights, biases = map(self.floats, encoder.layer)
        x = self.node("Add", self.node("MatMul", rows, weights), biases)
        present = self.node("Sign", self.node("ReduceMax", self.node("Abs", rows), axes=[2]))
        return self.node("Mul", self.node(activation.capitalize(), x), present)
