"""The loops over a batch of games, written once and cloned for each rulebook."""

from functools import cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel
from ot_envs.core.features import layout, number_type
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import Array, Int8, Record, Struct, clear, make_record, offset, scratch
from ot_envs.core.spec import NOBODY, OVER, Rules, finish, payoff
from ot_envs.core.streams import below, stream

from .rows import CACHE_LINE, copy_flags, normalise, prefetch

Records = NDArray[Any]
Ints = NDArray[np.int64]
Observations = NDArray[np.float32]
Masks = NDArray[np.int8]
Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Observation = dict[str, NDArray[Any]]  # "observation" and "action_mask"

MOVER = -1  # as a viewer: whichever seat is to move, or moved last

_HOOKS = ("tabulate", "reset", "legal", "step", "observe", "observe_planes", "resample", "scripted")
_AHEAD = 2  # how many games ahead a slot is prefetched


class Episode(Record):
    """The engine's own notes on one game of a batch."""

    key: Annotated[int, np.uint64]  # with `deals`, decides everything that chance does
    deals: int
    dice: Annotated[int, np.uint64]
    rolled: int
    seed: Annotated[int, np.uint64]  # the players' stream, apart from the dice
    moves: int
    mover: int  # the seat to move or, at the end, the one that moved last
    forfeited: bool


@rule
def derive_streams(episode: Episode) -> None:
    key = stream(episode.key, episode.deals)
    episode.dice = stream(key, 0)
    episode.rolled = 0
    episode.seed = stream(key, 1)


# Each clone gets its own of these.
RULES_TABULATE: Any = None
RULES_RESET: Any = None
RULES_LEGAL: Any = None
RULES_STEP: Any = None
RULES_OBSERVE: Any = None
RULES_OBSERVE_PLANES: Any = None
RULES_RESAMPLE: Any = None
RULES_SCRIPTED: Any = None
VERBS: Any = None
VIEW: Any = None
INVERSE_SCALES: Any = None
LOWS: Any = None
SLOT_BYTES: Any = None


def tabulate(setups: Records) -> None:
    RULES_TABULATE(setups[0])


def advance(
    slots: Records,
    setups: Records,
    tables: Records,
    rows: Ints,
    actions: Ints,
    viewer: int,
    observations: Observations,
    masks: Masks,
    rewards: Rewards,
    to_move: Ints,
    returns: Rewards,
) -> int:
    """Play an action in each of `rows`, or deal again where the game is over.

    The last five are a `Timestep`. Unless empty, it gets each row in which `viewer` is to move
    or the game has ended. Returns the number of forfeits.
    """
    setup, table = setups[0], tables[0]
    table.reported = 0
    forfeits = 0
    for i in range(len(rows)):
        row = rows[i]
        slot = slots[row]
        state, episode = slot.state, slot.episode
        dealing = state.to_move == OVER
        if dealing:
            episode.deals += 1
            episode.moves = 0
            episode.forfeited = False
            derive_streams(episode)
        else:
            episode.moves += 1

        table.key, table.rolled = episode.dice, episode.rolled
        if dealing:
            clear(state)
            state.winner = NOBODY
            RULES_RESET(state, setup, table)
        elif slot.legal[actions[i]]:
            verb = VERBS[actions[i]]
            RULES_STEP(state, setup, table, verb, actions[i] - verb)
        else:
            finish(state, 1 - setup.sides[state.to_move])
            episode.forfeited = True
            forfeits += 1
        episode.rolled = table.rolled

        if i + _AHEAD < len(rows):
            prefetch(slots, rows[i + _AHEAD], SLOT_BYTES)
        _erase(slot.legal)
        if state.to_move != OVER:
            episode.mover = state.to_move
            RULES_LEGAL(state, setup, slot.legal)
        else:
            for seat in range(returns.shape[1]):
                returns[row, seat] = payoff(state.winner, setup.sides[seat])

        seat = episode.mover if viewer == MOVER else viewer
        if len(observations) and (state.to_move == seat or state.to_move == OVER):
            view = scratch(VIEW)
            RULES_OBSERVE(state, setup, seat, view.named)
            normalise(view.numbers, INVERSE_SCALES, LOWS, observations[row])
            copy_flags(slot.legal, masks[row])
            rewards[row] = payoff(state.winner, setup.sides[seat])
            to_move[row] = state.to_move
    return forfeits


def observe(slots: Records, setups: Records, rows: Ints, viewer: int, out: Observations) -> None:
    """`out` is flat, since that is the quicker array to make for a single game."""
    for i in range(len(rows)):
        slot = slots[rows[i]]
        view = scratch(VIEW)
        seat = slot.episode.mover if viewer == MOVER else viewer
        RULES_OBSERVE(slot.state, setups[0], seat, view.named)
        normalise(view.numbers, INVERSE_SCALES, LOWS, out[i * len(LOWS) :])


def planes(slots: Records, setups: Records, rows: Ints, viewer: int, out: Records) -> None:
    for i in range(len(rows)):
        slot = slots[rows[i]]
        seat = slot.episode.mover if viewer == MOVER else viewer
        RULES_OBSERVE_PLANES(slot.state, setups[0], seat, out[i])


def resample(
    slots: Records, setups: Records, tables: Records, seats: Ints, keys: NDArray[np.uint64]
) -> None:
    """Give each game the dice of its key, and with them redraw what its seat cannot see."""
    setup, table = setups[0], tables[0]
    for row in range(len(slots)):
        slot = slots[row]
        slot.episode.key, slot.episode.deals = keys[row], 0
        derive_streams(slot.episode)
        table.key, table.rolled = slot.episode.dice, slot.episode.rolled
        RULES_RESAMPLE(slot.state, setup, table, seats[row])
        slot.episode.rolled = table.rolled
        if slot.state.to_move != OVER:
            _erase(slot.legal)
            RULES_LEGAL(slot.state, setup, slot.legal)


def scripted(slots: Records, setups: Records, rows: Ints, out: Ints) -> None:
    for i in range(len(rows)):
        slot = slots[rows[i]]
        noise = below(slot.episode.seed, slot.episode.moves, 1 << 31)
        out[i] = RULES_SCRIPTED(slot.state, setups[0], slot.legal, noise)


@inlined
def _erase(mask: Masks) -> None:
    """Numba turns this loop into vector instructions, which it does not do for a slice."""
    for i in range(len(mask)):
        mask[i] = 0


class Kernels:
    """One rulebook's clones. Each is compiled, or loaded from the cache, on its first call."""

    def __init__(self, rules: Rules[Any, Any, Any]) -> None:
        self.name, self.setup = rules.name, rules.setup
        self.features = layout(rules.observation)
        self.lows = np.array([f.low for f in self.features.values()], np.float32)
        self.slot = make_record(
            "Slot",
            state=rules.state,
            episode=Episode,
            legal=Annotated[Array[Int8], len(rules.actions)],
        )
        self.key_offset = offset(self.slot, "episode") + offset(Episode, "key")
        legal = offset(self.slot, "legal")
        self.legal_bytes = slice(legal, legal + len(rules.actions))
        # Each action as the array that a batch of one needs.
        self.actions = list(np.arange(len(rules.actions), dtype=np.int64)[:, None])
        functions = {f"RULES_{verb.upper()}": f for verb in _HOOKS if (f := getattr(rules, verb))}
        names = {
            **functions,
            "VERBS": np.array(rules.actions.verbs, np.int64),
            "VIEW": _view(rules.observation, len(self.features)),
            "INVERSE_SCALES": np.array([1 / f.scale for f in self.features.values()], np.float32),
            "LOWS": self.lows,
            "SLOT_BYTES": self.slot.dtype.itemsize,
        }
        self.tabulate = Kernel(rules.name, tabulate, names)
        self.advance = Kernel(rules.name, advance, names)
        self.observe = Kernel(rules.name, observe, names)
        self.planes = Kernel(rules.name, planes, names)
        self.resample = Kernel(rules.name, resample, names)
        self.scripted = Kernel(rules.name, scripted, names)


def _view(observation: type[Record], size: int) -> type[Record]:
    """A union: the same bytes as the observation's named fields and as a row of numbers."""
    view = make_record("View", named=observation, numbers=int)
    formats = [observation.dtype, np.dtype((number_type(observation), (size,)))]
    union: Any = {"names": ["named", "numbers"], "formats": formats, "offsets": [0, 0]}
    # Whole lines are cleared with aligned stores, none of which can straddle two pages.
    union["itemsize"] = -(-observation.dtype.itemsize // CACHE_LINE) * CACHE_LINE
    view.dtype = np.dtype((Struct, np.dtype(union)))
    return view


@cache
def kernels_for(rules: Rules[Any, Any, Any]) -> Kernels:
    return Kernels(rules)
