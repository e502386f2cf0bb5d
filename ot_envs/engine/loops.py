"""The compiled loops in which `random`, `scripted` and networks play, cloned for each rulebook.

They call the game's kernels by address, so none of its rules is compiled a second time.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.kernel import Kernel, call
from ot_envs.core import bits
from ot_envs.core.jit import inlined
from ot_envs.core.records import offset
from ot_envs.core.spec import NONE, OVER
from ot_envs.core.streams import uniform

from .kernels import MOVER, Ints, Kernels, Masks, Records
from .networks.network import Floats
from .sampling import pick_one, read_flags

RANDOM, SCRIPTED = -2, -3  # in place of a network's index. NONE leaves a seat to Python
ADVANCE, OBSERVE, SCRIPT, DECIDE = range(4)  # in the tuple of addresses
MOVES_A_CALL = 20_000  # then Python gets a turn, and can see Ctrl-C

# Plain tuples, which Numba unpacks far sooner than named ones.
Games = tuple[Records, Masks, Records]  # the slots, the same as bytes, and the set-ups
Players = tuple[Ints, tuple[int, ...]]  # each seat's player, and the addresses
Networks = tuple[Records, Records, Ints, Floats, Floats, Ints]  # packed, and their working memory

SHAPE: Any = None  # each clone's own: a slot's bytes, where its mask starts, and the mask's width


def choose(games: Games, players: Players, networks: Networks, rows: Ints, actions: Ints) -> None:
    _choose(SHAPE, games, players, networks, rows, actions)


def play_on(
    games: Games,
    players: Players,
    networks: Networks,
    rows: Ints,
    group: Ints,
    actions: Ints,
    tables: Records,
    shown: tuple[Any, ...],
) -> int:
    """Play each game until it ends or waits for Python, a `group` at a time.

    `shown` is `advance`'s viewer and timestep. Returns how many of the rows are done.
    """
    (slots, _, setups), (seated, addresses) = games, players
    done = moves = 0
    while done < len(rows) and moves < MOVES_A_CALL:
        size = min(len(group), len(rows) - done)
        for i in range(size):
            group[i] = rows[done + i]
        done += size
        while size:
            going = 0
            for i in range(size):
                seat, group[going] = slots[group[i]].state.to_move, group[i]
                going += seat != OVER and seated[seat] != NONE
            size = going
            _choose(SHAPE, games, players, networks, group[:size], actions)
            call(addresses[ADVANCE], (slots, setups, tables, group[:size], actions, *shown))
            moves += size
    return done


def play_episodes(
    games: Games,
    players: Players,
    networks: Networks,
    keys: NDArray[np.uint64],
    group: Ints,
    actions: Ints,
    tables: Records,
    unseen: tuple[Any, ...],
    playing: Ints,
    winners: Ints,
    lengths: Ints,
) -> int:
    """Play the first game of each key, in a few slots that are dealt again as they come free.

    `playing` has each slot's episode. Returns how many of the keys are done.
    """
    (slots, _, setups), (_, addresses) = games, players
    size, dealt, moves = len(slots), 0, 0
    for row in range(size):
        group[row], playing[row], slots[row].state.to_move = row, NONE, OVER
    while size:
        going = 0
        for i in range(size):
            row = group[i]
            slot = slots[row]
            if slot.state.to_move == OVER:
                if playing[row] != NONE:
                    winners[playing[row]] = slot.state.winner
                    lengths[playing[row]] = slot.episode.moves
                if dealt == len(keys) or moves >= MOVES_A_CALL:
                    continue
                playing[row], slot.episode.key, slot.episode.deals = dealt, keys[dealt], -1
                dealt += 1
            group[going] = row
            going += 1
        size = going
        _choose(SHAPE, games, players, networks, group[:size], actions)
        call(addresses[ADVANCE], (slots, setups, tables, group[:size], actions, *unseen))
        moves += size
    return dealt


@inlined
def _choose(
    shape: tuple[int, int, int],
    games: Games,
    players: Players,
    networks: Networks,
    rows: Ints,
    actions: Ints,
) -> None:
    """A move for each game that is not over."""
    (slots, flags, setups), (seated, addresses) = games, players
    slot_bytes, mask_offset, width = shape
    i = 0
    while i < len(rows):
        slot, mask, end = slots[rows[i]], rows[i] * slot_bytes + mask_offset, i + 1
        player = _player(slots, seated, rows[i])
        luck = uniform(slot.episode.seed, slot.episode.moves)
        if player == RANDOM:
            actions[i] = pick_one(flags, mask, width, luck)
        elif player == SCRIPTED:
            while end < len(rows) and _player(slots, seated, rows[end]) == SCRIPTED:
                end += 1
            call(addresses[SCRIPT], (slots, setups, rows[i:end], actions[i:end]))
        elif player != NONE:
            work, lists = networks[4], networks[5]
            legal = _list_legal(flags, mask, width, lists)
            actions[i] = lists[0]
            if legal > 1:  # a forced move needs no observation and no network
                call(addresses[OBSERVE], (slots, setups, rows[i:end], MOVER, work))
                actions[i] = call(addresses[DECIDE], (player, *networks, legal, luck))
        i = end


@inlined
def _player(slots: Records, seated: Ints, row: int) -> int:
    seat = slots[row].state.to_move
    return NONE if seat == OVER else int(seated[seat])


@inlined
def _list_legal(flags: Masks, mask: int, width: int, legal: Ints) -> int:
    count = 0
    for first in range(0, width, bits.MAX_MEMBERS):
        for action in bits.members(read_flags(flags, mask + first, width - first)):
            legal[count] = first + action
            count += 1
    return count


class Loops(NamedTuple):
    choose: Kernel
    play_on: Kernel
    play_episodes: Kernel


@cache
def loops_for(kernels: Kernels) -> Loops:
    shape = kernels.slot.dtype.itemsize, offset(kernels.slot, "legal"), len(kernels.actions)
    loops = choose, play_on, play_episodes
    return Loops(*(Kernel(kernels.name, loop, {"SHAPE": shape}) for loop in loops))
