"""A rulebook and its networks as a program that needs no Python: what an export's host calls.

docs/export.md describes each function and array for such a host.
"""

from collections.abc import Callable
from math import nan
from types import FunctionType
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ot_envs.compiler.wasm import Program
from ot_envs.core.dice import DIE
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Int8, Int32, Record, assign, make_record, zeros
from ot_envs.core.spec import MAX_SEATS, NOBODY, NONE, OVER, Rules, payoff
from ot_envs.core.streams import stream, uniform
from ot_envs.core.table import MAX_DECK, MAX_EVENTS, MAX_SCRIPT, Event, Table
from ot_envs.registry import Entry

from .kernels import MOVER, Episode, Ints, Masks, Records, Rewards, kernels_for
from .networks.forward import decide, value_of, weigh
from .networks.network import Floats
from .networks.packing import Packed, pack

DONE, WANTED, REFUSED = 0, 1, -1  # what a move returns
LEVELS = 4  # a policy as it is, and then at three levels
SHARED = ("game", "observation", "action_mask", "odds", "value", "events", "wanted", "manifest")

_GAME, _BEFORE, _TRIAL = range(3)  # in `Memory.game`


class Opponent(Record):
    """The networks of one seat, by their place among the headers. NONE where it has none."""

    levels: Annotated[Array[int], LEVELS]
    critic: int


class Seating(Record):
    seats: int
    opponents: Annotated[Array[Opponent], MAX_SEATS]


class Wanted(Record):
    """The die or the draw that a move is waiting for."""

    deck: Int32
    choices: Int32  # 0 if no move is waiting
    weights: Annotated[Array[Int32], MAX_DECK]


class Memory(NamedTuple):
    game: Records  # the game, and two copies for a move that is waiting for its dice
    setups: Records
    seatings: Records  # one for each set-up
    tables: Records
    first_row: Ints
    action: Ints
    events: Records
    event_total: Ints
    wanted: Records
    observation: Floats
    action_mask: Masks
    odds: Floats
    value: Floats
    rewards: Rewards  # none: the engine's `advance` asks for somewhere to put them
    headers: Records
    layers: Records
    indices: Ints
    weights: Floats
    work: Floats
    lists: Ints
    manifest: NDArray[np.uint8]


# Each rulebook's clones get their own of these.
ADVANCE: Any = None
OBSERVE: Any = None
PICK: Any = None


def deal(memory: Memory, setup: int, seed_low: int, seed_high: int, real_dice: int) -> int:
    if not 0 <= setup < len(memory.setups):
        return REFUSED
    game = memory.game[_BEFORE]
    game.setup, game.dealt, game.state.to_move, game.episode.deals = setup, True, OVER, -1
    game.episode.key = stream(np.uint64(0), np.uint64(seed_high << 32 | seed_low & 0xFFFFFFFF))
    return _begin(memory, 0, real_dice)


def apply(memory: Memory, action: int, real_dice: int) -> int:
    if not is_legal(memory, action):
        return REFUSED
    assign(memory.game[_BEFORE], memory.game[_GAME])
    return _begin(memory, action, real_dice)


def give(memory: Memory, result: int) -> int:
    """A die's face, or a card's number. The move is then tried again from its start."""
    wanted, table = memory.wanted[0], memory.tables[0]
    choice = result - 1 if wanted.deck == DIE else result
    if not 0 <= choice < wanted.choices or table.script_length == MAX_SCRIPT:
        return REFUSED
    ticket = choice
    if wanted.deck != DIE:
        if not wanted.weights[choice]:
            return REFUSED
        ticket = 0
        for earlier in range(choice):
            ticket += wanted.weights[earlier]
    table.script[table.script_length] = ticket
    table.script_length += 1
    return _attempt(memory)


def _begin(memory: Memory, action: int, real_dice: int) -> int:
    table = memory.tables[0]
    table.listening, table.scripted, table.script_length = True, real_dice != 0, 0
    memory.action[0] = action
    return _attempt(memory)


def _attempt(memory: Memory) -> int:
    """The game changes only once the move has had all of its dice."""
    trial, table, wanted = memory.game[_TRIAL], memory.tables[0], memory.wanted[0]
    assign(trial, memory.game[_BEFORE])
    table.script_used = 0
    slots, setups, rows = memory.game[_TRIAL:], memory.setups[trial.setup :], memory.first_row
    observations, masks = memory.observation[None, :][:0], memory.action_mask[None, :]
    unseen = observations, masks, memory.rewards, rows, memory.rewards[None, :]
    ADVANCE(slots, setups, memory.tables, rows, memory.action, MOVER, *unseen)
    if table.script_used > table.script_length:
        wanted.deck, wanted.choices = table.question.deck, table.question.choices
        for choice in range(0 if wanted.deck == DIE else wanted.choices):
            wanted.weights[choice] = table.question.weights[choice]
        return WANTED
    assign(memory.game[_GAME], trial)
    wanted.choices, memory.event_total[0] = 0, table.reported
    for i in range(table.reported):
        assign(memory.events[i], table.events[i])
    return DONE


def to_move(memory: Memory) -> int:
    return int(memory.game[_GAME].state.to_move)


def is_legal(memory: Memory, action: int) -> int:
    return 0 <= action < len(memory.action_mask) and memory.game[_GAME].legal[action] != 0


def result(memory: Memory, seat: int) -> int:
    game = memory.game[_GAME]
    if not _is_seat(memory, seat):
        return 0
    return payoff(game.state.winner, memory.setups[game.setup].sides[seat])


def event_count(memory: Memory) -> int:
    return int(memory.event_total[0])


def observe(memory: Memory, seat: int) -> int:
    game = memory.game[_GAME]
    seat = game.episode.mover if seat == MOVER else seat
    if not _is_seat(memory, seat):
        return REFUSED
    OBSERVE(memory.game, memory.setups[game.setup :], memory.first_row, seat, memory.observation)
    for action in range(len(memory.action_mask)):
        memory.action_mask[action] = game.legal[action] if seat == game.state.to_move else 0
    return DONE


def ask(memory: Memory, level: int) -> int:
    """The opponent's move. It also fills in `odds` and, where there is a critic, `value`."""
    game = memory.game[_GAME]
    if game.state.to_move == OVER or not 0 <= level < LEVELS:
        return REFUSED
    opponent = memory.seatings[game.setup].opponents[game.state.to_move]
    actor = opponent.levels[level]
    if actor == NONE:
        return REFUSED
    OBSERVE(memory.game, memory.setups[game.setup :], memory.first_row, MOVER, memory.work)
    legal = 0
    for action in range(len(memory.odds)):
        memory.lists[legal], memory.odds[action] = action, 0
        legal += game.legal[action]
    nets = memory.headers, memory.layers, memory.indices, memory.weights, memory.work, memory.lists
    memory.value[0] = nan if opponent.critic == NONE else value_of(opponent.critic, *nets, legal)
    weigh(actor, *nets, legal, memory.odds)
    return decide(actor, *nets, legal, uniform(game.episode.seed, game.episode.moves))


def dealt_name(memory: Memory, entry: int) -> int:
    """While a move is waiting for its dice, of the game as that move has left it."""
    game = memory.game[_TRIAL if memory.wanted[0].choices else _GAME]
    if entry < 0 or not game.dealt:
        return NONE
    return int(PICK(game.state, memory.setups[game.setup], entry))


def _is_seat(memory: Memory, seat: int) -> bool:
    game = memory.game[_GAME]
    return bool(game.dealt and 0 <= seat < memory.seatings[game.setup].seats)


_EXPORTED = deal, apply, give, to_move, is_legal, result, event_count, observe, ask


def program_for(entry: Entry) -> Program:
    rules = entry.load().rules
    kernels = kernels_for(rules)
    own = {"ADVANCE": rule(kernels.advance.function), "OBSERVE": rule(kernels.observe.function)}
    names = globals() | own

    def clone(function: Callable[..., Any], names: dict[str, Any]) -> Any:
        return rule(FunctionType(function.__code__, names))

    names |= {f.__name__: clone(f, names) for f in (*_EXPORTED, _begin, _attempt, _is_seat)}
    functions = {f.__name__: names[f.__name__] for f in _EXPORTED}
    for listing, dealt in rules.dealt_names.items():
        functions[f"name_in_{listing}"] = clone(dealt_name, names | {"PICK": dealt.pick})
    return Program(functions, memory_for(rules, zeros(rules.setup), zeros(Seating), pack(())))


def memory_for(
    rules: Rules[Any, Any, Any],
    setups: Records,
    seatings: Records,
    networks: Packed,
    manifest: bytes = b"",
) -> Memory:
    features, actions = len(kernels_for(rules).features), len(rules.actions)
    legal = Annotated[Array[Int8], actions]
    slot = {"state": rules.state, "episode": Episode, "legal": legal}
    game = zeros(make_record("Game", **slot, setup=int, dealt=bool), 3)
    game["state"]["to_move"], game["state"]["winner"] = OVER, NOBODY
    return Memory(
        game=game,
        setups=setups,
        seatings=seatings,
        tables=zeros(Table),
        first_row=np.zeros(1, np.int64),
        action=np.zeros(1, np.int64),
        events=zeros(Event, MAX_EVENTS),
        event_total=np.zeros(1, np.int64),
        wanted=zeros(Wanted),
        observation=np.zeros(features, np.float32),
        action_mask=np.zeros(actions, np.int8),
        odds=np.zeros(actions, np.float32),
        value=np.zeros(1, np.float32),
        rewards=np.zeros(0),
        headers=networks.headers,
        layers=networks.layers,
        indices=networks.indices,
        weights=networks.weights,
        work=(work := networks.memory(features, actions)[0]),
        lists=np.zeros(len(work), np.int64),
        manifest=np.frombuffer(bytearray(manifest + b"\0"), np.uint8),
    )
