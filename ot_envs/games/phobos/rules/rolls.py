"""Handfuls of dice, and the one-shot gear that may be spent on them (§9, §16, scenario §4)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.setup import Setup
from ..data.values import covers, total
from . import events, team
from .state import FOR_ACTION, ONE_SHOT, ROLL, State

POSITIVE = 5  # or more
BURNOUT = 1


@rule
def throw(table: Table, dice: int) -> tuple[int, int]:
    """The numbers of positives and of Burnouts."""
    positives = burnouts = 0
    for _ in range(dice):
        face = roll(table)
        positives += 1 if face >= POSITIVE else 0
        burnouts += 1 if face == BURNOUT else 0
    return positives, burnouts


@rule
def ready(state: State, setup: Setup, purpose: int, symbols: int, pool: int, extra: int) -> None:
    """Pick up a die for each of `symbols` among the values in `pool`, and `extra` more."""
    state.rolling, state.symbols, state.pool, state.extra_dice = purpose, symbols, pool, extra
    state.phase = ONE_SHOT if spendable(state, setup) else ROLL


@rule
def dice_in_hand(state: State) -> int:
    return total(state.pool, state.symbols) + state.extra_dice


@rule
def spendable(state: State, setup: Setup) -> int:
    useful = 0
    for unit in bits.members(team.one_shots(setup, state.team, state.flipped)):
        if total(setup.faces[team.face_of(state.flipped, unit)].values, state.symbols):
            useful |= 1 << unit
    return useful


@rule
def may_roll(state: State) -> bool:
    """A special action that only one-shot gear makes possible must spend it."""
    return state.rolling != FOR_ACTION or covers(state.pool, state.symbols)


@rule
def spend(state: State, setup: Setup, table: Table, unit: int) -> None:
    state.pool += setup.faces[team.face_of(state.flipped, unit)].values
    team.leave(state, setup, table, unit, events.SPENT)
    if not spendable(state, setup):
        state.phase = ROLL
