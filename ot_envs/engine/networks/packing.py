"""Networks as the forward pass reads them: four flat arrays, and a plan of its working memory."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ot_envs.core.records import Record, zeros
from ot_envs.core.spec import NONE

from ..kernels import Ints, Records
from ..rows import aligned_rows
from .network import Dense, Floats, Network

WORD = 64  # inputs that are tested for 0 at a time
LANES = 16  # every width is padded to a multiple of this


class Header(Record):
    """One network. A name that ends in `_at` is a position in the working memory."""

    features: int
    actions: int
    temperature: float
    margin: float
    uses_tanh: bool
    # Its layers are consecutive: the encoders, the hidden layers, and the pointers' queries.
    first_encoder: int
    first_hidden: int
    first_query: int
    end: int
    head: int  # in the weights: a row for each action, and then the value's
    head_biases: int
    last_at: int  # what the head reads
    last_width: int
    mask_at: int
    factors_at: int
    scores_at: int


class Layer(Record):
    inputs: int
    outputs: int
    width: int  # the outputs, padded
    weights: int  # where its strips start. Each holds its biases, and then a row for each input
    in_at: int
    out_at: int
    read: int  # in the indices: a bit for each input that has any weight
    entities: int  # of an encoder
    # In the indices. An encoder's features; for a query, where each action's numbers are listed.
    own_numbers: int


class Packed(NamedTuple):
    headers: Records
    layers: Records
    indices: Ints
    weights: Floats
    work_size: int  # without the scores, of which the game's actions decide the number

    def memory(self, features: int, actions: int) -> tuple[Floats, Ints]:
        """For one thread, in a game of that many features and actions."""
        size = max(self.work_size, features) + actions + WORD
        return np.zeros(size, np.float32), np.empty(size, np.int64)


@lru_cache(maxsize=32)
def pack(networks: tuple[Network, ...]) -> Packed:
    packer = _Packer()
    headers = [packer.add(network) for network in networks]
    return Packed(
        _records(Header, headers),
        _records(Layer, packer.layers),
        np.concatenate(packer.indices.parts, dtype=np.int64),
        _aligned(np.concatenate(packer.weights.parts, dtype=np.float32)),
        max((header["scores_at"] for header in headers), default=0),
    )


def strips(width: int) -> Iterator[slice]:
    """As wide as the registers allow."""
    start = 0
    for size in (64, 32, LANES):
        while width - start >= size:
            yield slice(start, start := start + size)


class _Heap:
    def __init__(self, kind: type) -> None:
        self.parts: list[Any] = [np.empty(0, kind)]
        self.size = 0

    def add(self, *arrays: Any) -> int:
        """Returns where the first starts."""
        start = self.size
        self.parts += [np.ravel(array) for array in arrays]
        self.size += sum(np.size(array) for array in arrays)
        return start


class _Packer:
    def __init__(self) -> None:
        self.layers: list[dict[str, int]] = []
        self.indices, self.weights = _Heap(np.int64), _Heap(np.float32)

    def add(self, net: Network) -> dict[str, Any]:
        actions = len(net.scores.biases)
        header: dict[str, Any] = {"features": net.features, "actions": actions, "mask_at": NONE}
        header |= {"temperature": net.temperature, "margin": net.margin}
        header["uses_tanh"] = net.activation == "tanh"

        # `places` has each of the network's numbers' position, which padding sets apart.
        places, free = [np.arange(net.features)], net.features
        header["first_encoder"] = len(self.layers)
        for features, layer in net.encoders:
            own = {"entities": len(features), "own_numbers": self.indices.add(features)}
            width = self._add_layer(layer, out_at=free, **own)
            starts = free + width * np.arange(len(features) + 1)
            places.append((starts[:, None] + np.arange(len(layer.biases))).ravel())
            free += width * len(starts)
        if net.reads_mask:
            header["mask_at"] = free
            places.append(free + np.arange(actions))
            free += actions
        place_of = np.concatenate(places)

        # What the next layer reads: where it starts, its padded width, and where each input is.
        at, width, inputs = 0, _padded(free), place_of[net.inputs]
        header["first_hidden"] = len(self.layers)
        for layer in net.hidden:
            out_at = at + width
            width = self._add_layer(_spread(layer, inputs, width), in_at=at, out_at=out_at)
            at, inputs = out_at, np.arange(len(layer.biases))
        header |= {"first_query": len(self.layers), "last_at": at, "last_width": width}

        free, widest = at + width, 0
        for named, numbers, query in net.pointers:
            listed = np.full(actions, NONE)
            listed[named] = self.indices.add(place_of[numbers]) + numbers.shape[1] * np.arange(
                len(named)
            )
            own = {"own_numbers": self.indices.add(listed), "in_at": at, "out_at": free}
            own["read"] = self._add_read(np.isin(np.arange(width), inputs))  # the same for each
            widest = max(widest, self._add_layer(_spread(query, inputs, width), **own))

        value = net.value or Dense(np.zeros((len(inputs), 1), np.float32), np.zeros(1, np.float32))
        head = _spread(Dense(*map(np.hstack, zip(net.scores, value, strict=True))), inputs, width)
        header["head"] = self.weights.add(head.weights.T)
        header["head_biases"] = self.weights.add(_pad(head.biases))
        header["factors_at"] = free = free + widest
        longest = max([free, *(len(layer.weights) for _, layer in net.encoders)])
        return header | {"end": len(self.layers), "scores_at": free + longest + 1}

    def _add_layer(self, layer: Dense, **fields: int) -> int:
        """Returns its padded width."""
        rows = _pad(np.vstack([layer.biases, layer.weights]))
        width: int = rows.shape[1]
        fields |= {"inputs": len(layer.weights), "outputs": len(layer.biases), "width": width}
        fields["weights"] = self.weights.add(*(rows[:, strip] for strip in strips(width)))
        fields.setdefault("read", self._add_read(layer.weights.any(axis=1)))
        self.layers.append(fields)
        return width

    def _add_read(self, flags: Any) -> int:
        return self.indices.add(np.packbits(_pad(flags, WORD), bitorder="little").view("<i8"))


def _spread(layer: Dense, inputs: Ints, width: int) -> Dense:
    """With a row for every position up to `width`, of zeros where it has no input."""
    weights = np.zeros((width, len(layer.biases)), np.float32)
    weights[inputs] = layer.weights
    return Dense(weights, layer.biases)


def _padded(size: int, unit: int = LANES) -> int:
    return -(-size // unit) * unit


def _pad(array: Any, unit: int = LANES) -> Any:
    """Zeros on the end of its last axis."""
    size = array.shape[-1]
    return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, _padded(size, unit) - size)])


def _aligned(weights: Floats) -> Floats:
    aligned: Floats = aligned_rows(1, len(weights))[0]
    aligned[:] = weights
    return aligned


def _records(record: type[Record], rows: Sequence[dict[str, Any]]) -> Records:
    array = zeros(record, len(rows))
    for index, row in enumerate(rows):
        for name, value in row.items():
            array[name][index] = value
    return array
