"""The compiled forward pass, against the same sums written out in float64."""

import numpy as np
import pytest

from ot_envs.engine.networks.forward import scores_of
from ot_envs.engine.networks.network import Dense, Encoder, Network, Pointer
from tests.support import refusal

FEATURES, ACTIONS = 150, 70
ENTITIES = np.arange(40, 100).reshape(10, 6), np.arange(100, 148).reshape(4, 12)[::-1]


def random_network(hidden, activation="relu", embeddings=(), reads_mask=False):
    rng = np.random.default_rng(0)

    def dense(inputs, outputs):
        weights = rng.normal(0, inputs**-0.5, (inputs, outputs))
        return Dense(weights.astype("f"), rng.normal(0, 0.3, outputs).astype("f"))

    encoders = [
        Encoder(rows, dense(rows.shape[1], n))
        for rows, n in zip(ENTITIES, embeddings, strict=False)
    ]
    numbers = FEATURES + ACTIONS * reads_mask
    numbers += sum((len(rows) + 1) * len(layer.biases) for rows, layer in encoders)
    inputs = rng.permutation(numbers)[: numbers - 9]
    widths = [len(inputs), *hidden]
    return Network(
        features=FEATURES,
        encoders=encoders,
        reads_mask=reads_mask,
        inputs=inputs,
        hidden=list(map(dense, widths, hidden)),
        activation=activation,
        scores=dense(widths[-1], ACTIONS),
        pointers=[
            Pointer(actions, rng.integers(numbers, size=(len(actions), n)), dense(widths[-1], n))
            for actions, n in ((np.arange(5, 30), 3), (np.array([69, 8, 40]), 20))
        ],
        value=dense(widths[-1], 1),
        temperature=1,
    )


def by_hand(net, observations, masks):
    activate = {"relu": lambda x: np.maximum(x, 0), "tanh": np.tanh}[net.activation]
    parts = [x := observations[:, : net.features].astype(float)]
    for rows, (weights, biases) in net.encoders:
        embedded = activate(x[:, rows] @ weights + biases) * x[:, rows].any(axis=2, keepdims=True)
        parts += [embedded.reshape(len(x), -1), embedded.sum(axis=1)]
    numbers = np.hstack(parts + [masks] * net.reads_mask)
    x = numbers[:, net.inputs]
    for weights, biases in net.hidden:
        x = activate(x @ weights + biases)
    scores = x @ net.scores.weights + net.scores.biases
    for actions, own, (weights, biases) in net.pointers:
        scores[:, actions] += np.einsum("rac,rc->ra", numbers[:, own], x @ weights + biases)
    return np.where(masks, scores, -np.inf), (x @ net.value.weights + net.value.biases)[:, 0]


def positions(rows=200):
    rng = np.random.default_rng(1)
    density = rng.random((rows, 1)) ** 2  # from all zeros to none
    observations = rng.uniform(-1, 1, (rows, FEATURES + 7)) * (
        rng.random((rows, FEATURES + 7)) < density
    )
    return observations.astype("f"), (rng.random((rows, ACTIONS)) < 0.15).astype("i1")


SHAPES = [
    {"hidden": []},
    {"hidden": [128, 64]},
    {"hidden": [113, 1, 50], "activation": "tanh"},
    {"hidden": [96], "reads_mask": True},
    {"hidden": [64, 33], "embeddings": [16, 21]},
    {"hidden": [], "embeddings": [5], "activation": "tanh"},
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_scores_and_values_are_those_of_the_dense_network(shape):
    net, seen = random_network(**shape), positions()
    for got, wanted in zip(scores_of(net, *seen), by_hand(net, *seen), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-5)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_rows_result_does_not_depend_on_its_batch(shape):
    net, (observations, masks) = random_network(**shape), positions(20)
    together = scores_of(net, observations, masks)[0]
    alone = [scores_of(net, observations[[row]], masks[[row]])[0][0] for row in range(20)]
    assert np.array_equal(together, alone)


def test_arrays_that_do_not_fit_are_refused():
    net, (observations, masks) = random_network([16]), positions(3)
    with refusal("150 features", "not 149"):
        scores_of(net, observations[:, :149], masks)
    with refusal("a row for each game"):
        scores_of(net, observations, masks[:2])
