"""From a policy's layers to the network that the compiled pass runs, which checks no shape itself.

The first layer has a row for each feature, and then for each number of each encoder's sum. The last
puts out each action's score, the pointers' queries, the encoders' pointers' queries, and a
DQN's value.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ot_envs import InputError
from ot_envs.engine.kernels import Ints
from ot_envs.engine.networks.network import Dense, Encoder, Network, Pointer

from .manifest import Manifest


def actor_of(
    manifest: Manifest, layers: Sequence[Dense], encoders: Sequence[Dense], source: str
) -> Network:
    if manifest.activation is None or manifest.value == "module":
        raise InputError(f"{source} has the manifest of a torch module")
    features, actions = manifest.layout.widths
    _check_entities(manifest, encoders, source)
    pointed, has_value = list(_pointed(manifest)), manifest.value == "dueling"
    widths = [actions, *(numbers.shape[1] for _, numbers in pointed), has_value]
    inputs = _inputs(manifest)
    _check_chain(layers, len(inputs), sum(widths), source)

    *hidden, last = layers
    cuts = np.cumsum(widths)[:-1]
    scores, *queries, value = map(Dense, np.hsplit(last.weights, cuts), np.split(last.biases, cuts))
    return Network(
        features=features,
        encoders=[
            Encoder(np.array(encoder.features), layer)
            for encoder, layer in zip(manifest.encoders, encoders, strict=True)
        ],
        reads_mask=manifest.mask_is_input,
        inputs=inputs,
        hidden=hidden,
        activation=manifest.activation,
        scores=scores,
        pointers=[Pointer(*pair, query) for pair, query in zip(pointed, queries, strict=True)],
        value=value if has_value else None,
        temperature=manifest.temperature,
        margin=manifest.margin or np.inf,
    )


def critic_of(
    manifest: Manifest, actor: Network, layers: Sequence[Dense], source: str
) -> Network | None:
    """It reads what the actor's first layer does, and scores every action 0."""
    if manifest.value != "critic":
        return None
    _check_chain(layers, len(actor.inputs), 1, f"the critic of {source}")
    *hidden, last = layers
    nothing = Dense(*(np.zeros_like(each).repeat(len(manifest.actions), axis=-1) for each in last))
    return replace(actor, hidden=hidden, scores=nothing, pointers=(), value=last)


def _starts(manifest: Manifest) -> list[int]:
    """Among a `Network`'s numbers: where each encoder's embeddings start, and then the mask."""
    sizes = [(encoder.rows + 1) * encoder.width for encoder in manifest.encoders]
    return list(np.cumsum([len(manifest.features), *sizes]))


def _inputs(manifest: Manifest) -> Ints:
    (features, actions), starts = manifest.layout.widths, _starts(manifest)
    mask = starts[-1] + np.arange(actions * manifest.mask_is_input)
    ends = zip(manifest.encoders, starts[1:], strict=True)
    sums = [np.arange(end - encoder.width, end) for encoder, end in ends]
    return np.concatenate([mask, np.arange(features), *sums])


def _pointed(manifest: Manifest) -> Iterator[tuple[Ints, Ints]]:
    """For each query: its actions, and the numbers that it is multiplied by for each."""
    for pointer in manifest.pointers:
        yield np.r_[pointer.actions], pointer.positions
    for encoder, start in zip(manifest.encoders, _starts(manifest), strict=False):
        embeddings = start + np.arange(encoder.rows * encoder.width).reshape(encoder.rows, -1)
        for own in encoder.pointers:
            yield np.array(own.actions), embeddings[list(own.rows)]


def _check_entities(manifest: Manifest, encoders: Sequence[Dense], source: str) -> None:
    features, actions = manifest.layout.widths
    if len(encoders) != len(manifest.encoders):
        raise InputError(f"{source} has {len(encoders)} encoders, not {len(manifest.encoders)}")
    for encoder, layer in zip(manifest.encoders, encoders, strict=True):
        _check_chain([layer], encoder.columns, encoder.width, f"an encoder of {source}")
    read = [pointer.positions.max() for pointer in manifest.pointers]
    read += [np.max(encoder.features) for encoder in manifest.encoders]
    named = [pointer.actions.stop - 1 for pointer in manifest.pointers]
    named += [max(own.actions) for encoder in manifest.encoders for own in encoder.pointers]
    if max(read, default=-1) >= features or max(named, default=-1) >= actions:
        raise InputError(f"{source} has a pointer or an encoder past its actions or features")


def _check_chain(layers: Sequence[Dense], inputs: int, outputs: int, source: str) -> None:
    width = inputs
    for weights, biases in layers:
        if biases.ndim != 1 or weights.shape != (width, len(biases)):
            raise InputError(f"{source} has a layer of shape {weights.shape} after {width} units")
        width = len(biases)
    if not layers or width != outputs:
        raise InputError(f"{source} has {width * bool(layers)} outputs, where it needs {outputs}")
