"""Uniformly random legal actions, for a whole batch of masks."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from . import bits
from .jit import Kernel, inlined
from .kernels import Ints

_WORD = 32  # a word and its neighbour, shifted together, still fit a 64-bit integer


def sample_actions(masks: ArrayLike, rng: np.random.Generator) -> Ints:
    """A uniformly random legal action for each row of masks; 0 where none is legal."""
    rows = np.asarray(masks)
    if rows.ndim != 2:
        raise InputError(f"masks has one row for each game, not the shape {rows.shape}")
    return pick_legal(rows if rows.dtype.kind in "biu" else rows != 0, rng.random(len(rows)))


def pick_legal(masks: NDArray[Any], uniforms: NDArray[np.float64]) -> Ints:
    # As bits, a row is a few words to count instead of many bytes to walk.
    packed = np.packbits(masks, axis=None, bitorder="little")
    words = np.zeros(len(packed) // 4 + 2, "<u4")
    words.view(np.uint8)[: len(packed)] = packed
    actions = np.empty(len(masks), np.int64)
    _PICK.run(words, masks.shape[1], uniforms, actions)
    return actions


def pick(words: NDArray[np.uint32], width: int, uniforms: NDArray[np.float64], out: Ints) -> None:
    for row in range(len(out)):
        start, legal = row * width, 0
        for offset in range(0, width, _WORD):
            legal += bits.count(_read(words, start + offset, width - offset))
        rank = int(uniforms[row] * legal)
        out[row] = 0
        for offset in range(0, width, _WORD):
            word = _read(words, start + offset, width - offset)
            if rank < bits.count(word):
                out[row] = offset + bits.nth(word, rank)
                break
            rank -= bits.count(word)


@inlined
def _read(words: NDArray[np.uint32], start: int, length: int) -> int:
    """Up to a word of bits, from bit `start`."""
    pair = np.int64(words[start >> 5]) | np.int64(words[(start >> 5) + 1]) << _WORD
    return int(pair >> (start & 31)) & bits.first(min(length, _WORD))


_PICK = Kernel("random", pick)
