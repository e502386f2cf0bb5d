"""What a network computes, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels import Ints

Floats = NDArray[np.float32]


class Dense(NamedTuple):
    weights: Floats  # inputs by outputs
    biases: Floats


class Encoder(NamedTuple):
    """One layer, shared by the entities of a kind. An entity that is all zeros stays all zeros."""

    features: Ints  # entities by columns: positions in the observation
    layer: Dense


class Pointer(NamedTuple):
    """Each of its actions gains the dot product of one query with numbers of that action's own."""

    actions: Ints
    numbers: Ints  # actions by the query's width: positions among the network's numbers
    query: Dense  # from the last hidden layer


@dataclass(frozen=True, eq=False, kw_only=True)
class Network:
    """A perceptron with optional entity encoders in front, and pointers behind.

    Its *numbers* are the first `features` of the observation and then, for each encoder, every
    entity's embedding followed by their sum. With `reads_mask` the mask comes last. Whoever builds
    one checks that its shapes fit, since compiled code does not.
    """

    features: int
    encoders: Sequence[Encoder] = ()
    reads_mask: bool = False
    inputs: Ints  # the numbers that the first layer reads, in the order of its rows
    hidden: Sequence[Dense]
    activation: Literal["relu", "tanh"]
    scores: Dense  # an output for each of the game's first so many actions
    pointers: Sequence[Pointer] = ()
    value: Dense | None = None  # one output: the mover's expected return
    temperature: float  # 0 takes the best action
    margin: float = inf  # an action that scores further below the best is never taken
