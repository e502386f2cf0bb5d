"""The Special Actions Phase (§14, §16, S5, S9)."""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.setup import BUILD, END, ENHANCED_MOVE, NET_RUN, RECRUIT, REPAIR, Setup
from ..data.values import has_each, values_with
from ..data.vocabulary import CYBER
from . import events, recruiting, rolls, sites, team
from .state import CANCELLING, FOR_ACTION, State
from .steps import go_to


@rule
def available(state: State, setup: Setup) -> int:
    """The special actions on offer: one a phase, and only with its symbols (§14, §16)."""
    if state.action != NONE:
        return 0
    one_shots = team.one_shots(setup, state.team, state.flipped)
    values = team.full_values(state, setup) + team.values_of(setup, one_shots, state.flipped)
    actions = 0
    for action in bits.members(_possible_here(state, setup)):
        if has_each(values + _card_dice(state, action), setup.actions[action].symbols):
            actions |= bits.only(action)
    return actions


@rule
def has_free_actions(state: State, setup: Setup) -> bool:
    """Whether anything is left to do that takes no special action (S5, ruling 9)."""
    units = recruiting.for_sale(state, setup) | recruiting.flippable(state, setup)
    return units != 0 or recruiting.may_buy_op(state, setup) or sites.in_taz(state)


@rule
def values_for(state: State, setup: Setup, action: int) -> int:
    """The Team's values for a special action, before any one-shot gear (§16)."""
    return team.full_values(state, setup) + _card_dice(state, action)


@rule
def declare(state: State, setup: Setup, action: int) -> None:
    """State the action, and take a die for each point of its value (§16)."""
    state.action = action
    values = values_for(state, setup, action)
    rolls.pick_up(state, setup, FOR_ACTION, setup.actions[action].symbols, values, 0)


@rule
def rolled(
    state: State, setup: Setup, table: Table, dice: int, positives: int, burnouts: int
) -> None:
    """Note the results (§16). Under S9's `required`, positives and Burnouts cancel in pairs."""
    state.positives, state.burnouts = positives, burnouts
    report(table, events.ACTED, state.action, dice, positives, burnouts)
    if setup.must_cancel:
        for _ in range(min(positives, burnouts)):
            cancel(state, table)
    offer_cancelling(state, setup)


@rule
def cancel(state: State, table: Table) -> None:
    """S9."""
    state.positives -= 1
    state.burnouts -= 1
    report(table, events.CANCELLED)


@rule
def offer_cancelling(state: State, setup: Setup) -> None:
    """Under S9's `optional`, the player is asked about each pair."""
    if setup.may_cancel and state.positives and state.burnouts:
        state.phase = CANCELLING
    else:
        go_to(state, setup, END)


@rule
def next_result(state: State, setup: Setup) -> None:
    """Start on one positive or, once they are used, on one Burnout (§16, ruling 7)."""
    action = setup.actions[state.action]
    if state.positives:
        state.positives = state.positives - 1 if action.each_positive else 0
        go_to(state, setup, action.positive)
    else:
        state.burnouts -= 1
        go_to(state, setup, action.burnout)


@rule
def _possible_here(state: State, setup: Setup) -> int:
    """The special actions that have all they need, symbols aside."""
    actions = bits.only(NET_RUN) | bits.only(REPAIR)  # anywhere (§14, §18)
    if recruiting.offered_here(state, setup):  # §16
        actions |= bits.only(RECRUIT)
    if state.team & setup.vehicles and not state.hopped:  # ruling 11
        actions |= bits.only(ENHANCED_MOVE)
    if sites.may_build(state):  # S5
        actions |= bits.only(BUILD)
    return actions


@rule
def _card_dice(state: State, action: int) -> int:
    """A card can allow a NET Run, and lend it dice (§14)."""
    return values_with(CYBER, state.run_dice) if action == NET_RUN else 0
