"""Uniformly random legal actions, for a whole batch of masks."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core import bits
from ot_envs.core.branchless import FLAGS, from_flags, where
from ot_envs.core.jit import inlined
from ot_envs.errors import InputError

from .arrays import as_array
from .kernels import Ints, Masks
from .threads import check_threads, share


def sample_actions(masks: ArrayLike, rng: np.random.Generator, *, threads: int = 1) -> Ints:
    """A uniformly random legal action for each row of masks.

    Args:
        masks: Shape (rows, actions). Whatever is not 0 is legal.
        rng: The source of chance.
        threads: How many threads share the rows. The result is the same for any number.

    Returns:
        Actions, of shape (rows,). A row with no legal action gets 0.

    Example:
        >>> ot_envs.sample_actions([[0, 1, 0], [0, 0, 1]], np.random.default_rng(0))
        array([1, 2])
    """
    rows = as_array("mask", masks)
    if rows.ndim != 2:
        raise InputError(f"masks has one row for each game, not the shape {rows.shape}")
    return pick_legal(rows, rng.random(len(rows)), check_threads(threads))


def pick_legal(masks: NDArray[Any], uniforms: NDArray[np.float64], threads: int = 1) -> Ints:
    flags = (masks if masks.itemsize == 1 else masks != 0).ravel().view(np.int8)
    if len(flags) < FLAGS:
        flags = np.concatenate([flags, np.zeros(FLAGS, np.int8)])
    flags.setflags(write=False)  # or read-only masks would compile a second version
    count, width = masks.shape
    run, actions = _picker(width).run, np.empty(count, np.int64)

    def work(part: slice) -> None:
        run(flags[part.start * width :], uniforms[part], actions[part])

    if threads == 1:
        run(flags, uniforms, actions)
    else:
        share(work, count, width, threads)
    return actions


WIDTH: Any = None  # each clone gets its own, so that the loops over a row are unrolled


def pick(flags: Masks, uniforms: NDArray[np.float64], out: Ints) -> None:
    for row in range(len(out)):
        out[row] = pick_one(flags, row * WIDTH, WIDTH, uniforms[row])


@inlined
def pick_one(flags: Masks, start: int, width: int, uniform: float) -> int:
    """From the mask at `start`. As sets, it is a few words to count, not many bytes to walk."""
    legal = 0
    for offset in range(0, width, bits.MAX_MEMBERS):
        legal += bits.count(read_flags(flags, start + offset, width - offset))
    rank, action = int(uniform * legal), 0
    # No early exit: which word holds the action is a coin toss, and so would be the branch.
    for offset in range(0, width, bits.MAX_MEMBERS):
        word = read_flags(flags, start + offset, width - offset)
        here = (rank >= 0) & (rank < bits.count(word))
        action = where(here, offset + bits.nth(word, where(here, rank, 0)), action)
        rank -= bits.count(word)
    return action


@inlined
def read_flags(flags: Masks, start: int, length: int) -> int:
    """The set of up to `length` flags from `start`. It never reads past the last flag."""
    inside = min(start, len(flags) - FLAGS)
    return from_flags(flags, inside) >> start - inside & bits.first(min(length, bits.MAX_MEMBERS))


@cache
def _picker(width: int) -> Kernel:
    return Kernel(f"random-{width}", pick, {"WIDTH": width})
