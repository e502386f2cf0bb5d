"""The forward pass, for one position. It skips inputs that are 0, and actions that are illegal.

A position's result depends on nothing else, so it is the same in any batch.
"""

from math import exp, inf, log, tanh
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.intrinsics import compiled_as, floats
from ot_envs.compiler.kernel import Kernel
from ot_envs.core import bits
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE
from ot_envs.errors import InputError

from ..kernels import Ints, Masks, Observations, Records
from .network import Floats, Network
from .packing import WORD, Header, Layer, pack

_RELU, _LINEAR = np.float32(0), np.float32(-inf)  # as the least that a layer puts out


def scores_of(network: Network, observations: Observations, masks: Masks) -> tuple[Floats, Floats]:
    """Each action's score, shaped like `masks`, or -inf if it is illegal; and each row's value."""
    arguments = _arguments(network, observations, masks)
    scores, values = np.full(masks.shape, -inf, np.float32), np.empty(len(masks), np.float32)
    _EVALUATE.run(*arguments, scores, values)
    return scores, values


def sample_from(
    network: Network, observations: Observations, masks: Masks, uniforms: NDArray[np.float64]
) -> tuple[Ints, Floats]:
    """For each row, an action drawn at temperature 1, and its log-probability."""
    arguments = _arguments(network, observations, masks)
    actions, logs = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
    _SAMPLE.run(*arguments, uniforms, actions, logs)
    return actions, logs


def _arguments(network: Network, observations: Observations, masks: Masks) -> tuple[Any, ...]:
    shapes = np.shape(observations), np.shape(masks)
    if [len(shape) for shape in shapes] != [2, 2] or len(masks) != len(observations):
        raise InputError(
            f"observations and masks have a row for each game, not the shapes {shapes}"
        )
    if (given := observations.shape[1]) < network.features:
        raise InputError(f"the network reads {network.features} features, not {given}")
    packed = pack((network,))
    seen = np.require(observations, np.float32, ["C", "W"]), np.ascontiguousarray(masks != 0)
    return *packed[:4], *packed.memory(0, masks.shape[1]), *seen


@rule
def decide(
    index: int,
    headers: Records,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    legal: int,
    uniform: float,
) -> int:
    """A network's move. `work` starts with the observation, and `lists` with `legal` actions."""
    net = headers[index]
    legal = _score(net, layers, indices, weights, work, lists, legal)
    scores = work[net.scores_at :]
    if net.temperature == 0:
        best = 0
        for i in range(1, legal):
            best = i if scores[i] > scores[best] else best
        return int(lists[best])
    total = _exponentiate(scores, legal, net.temperature, net.margin)
    return int(lists[_reaching(uniform * total, scores, legal)])


@rule
def weigh(
    index: int,
    headers: Records,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    legal: int,
    odds: Floats,
) -> None:
    """As `decide`, but it writes each action's probability. A temperature of 0 counts as 1."""
    net = headers[index]
    legal = _score(net, layers, indices, weights, work, lists, legal)
    shares = work[net.scores_at :]
    total = _exponentiate(shares, legal, net.temperature or 1.0, net.margin)
    for i in range(legal):
        odds[lists[i]] = shares[i] / total


@rule
def value_of(
    index: int,
    headers: Records,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    legal: int,
) -> float:
    """As `decide`, but it gives a dueling network's best Q. A critic scores every action 0."""
    net = headers[index]
    legal = _score(net, layers, indices, weights, work, lists, legal)
    best, total = -inf, 0.0
    for score in work[net.scores_at :][:legal]:
        best, total = max(best, score), total + score
    return float(_output(net, weights, work, net.actions) + best - total / legal)


def evaluate(
    headers: Records,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    observations: Observations,
    masks: Masks,
    scores: Floats,
    values: Floats,
) -> None:
    net = headers[0]
    for row in range(len(masks)):
        legal = _load(net, observations, masks, row, work, lists)
        for i in range(_score(net, layers, indices, weights, work, lists, legal)):
            scores[row, lists[i]] = work[net.scores_at + i]
        values[row] = _output(net, weights, work, net.actions)


def sample(
    headers: Records,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    observations: Observations,
    masks: Masks,
    uniforms: NDArray[np.float64],
    actions: Ints,
    log_probabilities: Floats,
) -> None:
    net = headers[0]
    scores = work[net.scores_at :]
    for row in range(len(masks)):
        legal = _load(net, observations, masks, row, work, lists)
        legal = _score(net, layers, indices, weights, work, lists, legal)
        total = _exponentiate(scores, legal, 1.0, inf)
        drawn = _reaching(uniforms[row] * total, scores, legal)
        actions[row], log_probabilities[row] = lists[drawn], log(scores[drawn] / total)


@inlined
def _load(
    net: Header, observations: Observations, masks: Masks, row: int, work: Floats, lists: Ints
) -> int:
    """Put a position where `_score` reads it, and count its legal actions."""
    for feature in range(net.features):
        work[feature] = observations[row, feature]
    legal = 0
    for action in range(masks.shape[1]):
        lists[legal] = action
        legal += masks[row, action]
    return legal


@rule
def _score(
    net: Header,
    layers: Records,
    indices: Ints,
    weights: Floats,
    work: Floats,
    lists: Ints,
    legal: int,
) -> int:
    """Score the legal actions that the network knows, and say how many.

    If it knows none, they all score the same.
    """
    scores, factors, rows = work[net.scores_at :], work[net.factors_at :], lists[legal:]
    known = legal
    while known and lists[known - 1] >= net.actions:
        known -= 1

    for encoder in range(net.first_encoder, net.first_hidden):
        _encode(net, layers[encoder], indices, weights, work, rows, factors)
    if net.mask_at != NONE:
        for action in range(net.actions):
            work[net.mask_at + action] = 0
        for i in range(known):
            work[net.mask_at + lists[i]] = 1
    for hidden in range(net.first_hidden, net.first_query):
        layer = layers[hidden]
        count = _list_inputs(layer, indices, work, rows, factors)
        _activate(net, layer, weights, rows, factors, count, work, layer.out_at)

    for i in range(known):
        scores[i] = _output(net, weights, work, lists[i])
    count = NONE
    for query in range(net.first_query, net.end):
        layer, asked = layers[query], False
        for i in range(known):
            own = indices[layer.own_numbers + lists[i]]
            if own == NONE:
                continue
            if count == NONE:  # every query reads the same inputs
                count = _list_inputs(layer, indices, work, rows, factors)
            if not asked:
                _apply(layer, weights, rows, factors, count, _LINEAR, work, layer.out_at)
                asked = True
            gain = np.float32(0)
            for column in range(layer.outputs):
                gain += work[layer.out_at + column] * work[indices[own + column]]
            scores[i] += gain

    for i in range(0 if known else legal):
        scores[i] = 0
    return known or legal


@rule
def _encode(
    net: Header,
    layer: Layer,
    indices: Ints,
    weights: Floats,
    work: Floats,
    rows: Ints,
    factors: Floats,
) -> None:
    total = layer.out_at + layer.entities * layer.width
    for at in range(layer.out_at, total + layer.width):
        work[at] = 0
    for entity in range(layer.entities):
        count, features = 0, layer.own_numbers + entity * layer.inputs
        for column in range(layer.inputs):
            rows[count], factors[count] = column, work[indices[features + column]]
            count += factors[count] != 0
        if count:
            embedding = layer.out_at + entity * layer.width
            _activate(net, layer, weights, rows, factors, count, work, embedding)
            for unit in range(layer.width):
                work[total + unit] += work[embedding + unit]


@inlined
def _list_inputs(layer: Layer, indices: Ints, work: Floats, rows: Ints, factors: Floats) -> int:
    """The inputs that are not 0 and that the layer reads: each one's row of weights, and value."""
    count = 0
    for word in range(-(-layer.inputs // WORD)):
        first = word * WORD
        for bit in bits.members(_nonzeros(work, layer.in_at + first) & indices[layer.read + word]):
            rows[count], factors[count] = first + bit, work[layer.in_at + first + bit]
            count += 1
    return count


@inlined
def _activate(
    net: Header,
    layer: Layer,
    weights: Floats,
    rows: Ints,
    factors: Floats,
    count: int,
    work: Floats,
    to: int,
) -> None:
    _apply(layer, weights, rows, factors, count, _LINEAR if net.uses_tanh else _RELU, work, to)
    for at in range(to, to + layer.width if net.uses_tanh else to):
        work[at] = tanh(work[at])


@inlined
def _apply(
    layer: Layer,
    weights: Floats,
    rows: Ints,
    factors: Floats,
    count: int,
    floor: Any,
    work: Floats,
    to: int,
) -> None:
    """A strip of outputs at a time, cut as in `packing.strips`."""
    done = 0
    while done < layer.width:
        left = layer.width - done
        first = layer.weights + done * (layer.inputs + 1)
        if left >= 64:
            _add_rows_64(weights, first, rows, factors, count, floor, work, to + done)
            done += 64
        elif left >= 32:
            _add_rows_32(weights, first, rows, factors, count, floor, work, to + done)
            done += 32
        else:
            _add_rows_16(weights, first, rows, factors, count, floor, work, to + done)
            done += 16


@inlined
def _output(net: Header, weights: Floats, work: Floats, output: int) -> Any:
    product = _dot(weights, net.head + output * net.last_width, work, net.last_at, net.last_width)
    return product + weights[net.head_biases + output]


@inlined
def _exponentiate(scores: Floats, count: int, temperature: float, margin: float) -> float:
    """A softmax in place, but for the division by the total that it returns."""
    highest, total = np.float32(-inf), 0.0
    for i in range(count):
        highest = max(highest, scores[i])
    for i in range(count):
        gap = highest - scores[i]
        scores[i] = exp(-gap / temperature) if gap <= margin else 0
        total += scores[i]
    return total


@inlined
def _reaching(amount: float, shares: Floats, count: int) -> int:
    """The first share that takes their running sum past `amount`."""
    for i in range(count - 1):
        amount -= shares[i]
        if amount < 0:
            return i
    return count - 1


@compiled_as(floats.NONZEROS)
def _nonzeros(numbers: Floats, start: int) -> int:
    """Which of a word's worth of numbers are not 0, as the bits of a signed integer."""
    return int(np.packbits(numbers[start : start + WORD] != 0, bitorder="little").view("<i8")[0])


@compiled_as(floats.DOT)
def _dot(left: Floats, i: int, right: Floats, j: int, size: int) -> Any:
    """`size` is a multiple of 16."""
    return left[i : i + size] @ right[j : j + size]


def _adder(width: int) -> Any:
    @compiled_as(floats.add_rows(width))
    def add_rows(
        weights: Floats,
        first: int,
        rows: Ints,
        factors: Floats,
        count: int,
        floor: Any,
        out: Floats,
        to: int,
    ) -> None:
        """A strip's biases, plus some of the rows that follow them, each times its factor."""
        strip = weights[first:][: (len(weights) - first) // width * width].reshape(-1, width)
        out[to : to + width] = np.maximum(
            strip[0] + factors[:count] @ strip[1 + rows[:count]], floor
        )

    return add_rows


_add_rows_64, _add_rows_32, _add_rows_16 = map(_adder, (64, 32, 16))
DECIDE, _EVALUATE, _SAMPLE = (Kernel("networks", each) for each in (decide, evaluate, sample))
