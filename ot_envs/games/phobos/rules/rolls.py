"""Handfuls of dice, and the one-shot gear that may be spent on them (§9, §16, S4)."""

from ot_envs.core import bits
from ot_envs.core.dice import roll
from ot_envs.core.jit import rule
from ot_envs.core.table import Table

from ..data.setup import Setup
from ..data.values import has_each, total
from . import events, team
from .state import FOR_ACTION, ONE_SHOT, ROLL, State

POSITIVE = 5  # or more (§9)
BURNOUT = 1  # ruling 7


@rule
def throw(table: Table, dice: int) -> tuple[int, int]:
    """Roll, and count the positives and the Burnouts (§9, §16)."""
    positives = burnouts = 0
    for _ in range(dice):
        face = roll(table)
        if face >= POSITIVE:
            positives += 1
        if face == BURNOUT:
            burnouts += 1
    return positives, burnouts


@rule
def pick_up(
    state: State, setup: Setup, purpose: int, symbols: int, values: int, extra: int
) -> None:
    """Take a die for each of `symbols` among `values`, and `extra` more (§9, §16)."""
    state.rolling, state.symbols, state.values, state.extra_dice = purpose, symbols, values, extra
    state.phase = ONE_SHOT if spendable(state, setup) else ROLL


@rule
def dice_in_hand(state: State) -> int:
    """§9, §16."""
    return total(state.values, state.symbols) + state.extra_dice


@rule
def spendable(state: State, setup: Setup) -> int:
    """The one-shot gear that would add to this roll (ruling 8)."""
    useful = 0
    for unit in bits.members(team.one_shots(setup, state.team, state.flipped)):
        if total(team.side_up(setup, unit, state.flipped).values, state.symbols):
            useful |= bits.only(unit)
    return useful


@rule
def may_roll(state: State) -> bool:
    """A special action needs its symbols (§16), so gear that alone has them must be spent."""
    return state.rolling != FOR_ACTION or has_each(state.values, state.symbols)


@rule
def spend(state: State, setup: Setup, table: Table, unit: int) -> None:
    """One-shot gear adds its dice and goes back to the pool (S4)."""
    state.values += team.side_up(setup, unit, state.flipped).values
    team.leave(state, setup, table, unit, events.SPENT)
    if not spendable(state, setup):
        state.phase = ROLL
