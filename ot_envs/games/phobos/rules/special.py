"""The Special Actions Phase (§14, §16, §17, scenario §5 and §9)."""

from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import SPECIAL_ACTIONS
from ..data.setup import BUILD, ENHANCED_MOVE, NET_RUN, RECRUIT, Setup
from ..data.values import covers, worth
from ..data.vocabulary import CYBER
from . import board, cards, events, rolls, team
from .state import CANCELLING, END, FOR_ACTION, State
from .steps import go_to

ACTION_COUNT = len(SPECIAL_ACTIONS)


@rule
def available(state: State, setup: Setup) -> int:
    """The set of special actions that the Team may take now."""
    if state.action != NONE:
        return 0
    gear = team.one_shots(setup, state.team, state.flipped)
    values = team.full_values(state, setup) + team.values_of(setup, gear, state.flipped)
    actions = 0
    for action in range(ACTION_COUNT):
        if covers(values + _card_dice(state, action), setup.actions[action].symbols):
            actions |= 1 << action
    if not board.recruits_here(state, setup):
        actions &= ~(1 << RECRUIT)
    if state.hopped or not state.team & setup.vehicles:
        actions &= ~(1 << ENHANCED_MOVE)
    if not board.may_build(state):
        actions &= ~(1 << BUILD)
    return actions


@rule
def for_sale(state: State, setup: Setup) -> int:
    return team.affordable(state, setup, board.recruits_here(state, setup))


@rule
def flippable(state: State, setup: Setup) -> int:
    may_flip = state.action == RECRUIT and state.team_points >= team.FLIP_COST
    return state.team & setup.gear if may_flip else 0


@rule
def may_buy_op(state: State, setup: Setup) -> bool:
    return team.spare_points(state, setup) >= team.OP_COST and cards.can_gain(state.decks)


@rule
def buy_op(state: State, setup: Setup, table: Table) -> None:
    state.team_points -= team.OP_COST
    cards.gain_ops(state, setup, table, 1)


@rule
def has_errands(state: State, setup: Setup) -> bool:
    """Whether anything is left to do that takes no special action."""
    units = for_sale(state, setup) | flippable(state, setup)
    return units != 0 or may_buy_op(state, setup) or board.in_taz(state)


@rule
def declare(state: State, setup: Setup, action: int) -> None:
    state.action = action
    pool = team.full_values(state, setup) + _card_dice(state, action)
    rolls.ready(state, setup, FOR_ACTION, setup.actions[action].symbols, pool, 0)


@rule
def rolled(
    state: State, setup: Setup, table: Table, dice: int, positives: int, burnouts: int
) -> None:
    state.positives, state.burnouts = positives, burnouts
    report(table, events.ACTED, state.action, dice, positives, burnouts)
    for _ in range(min(positives, burnouts) if setup.must_cancel else 0):
        cancel(state, table)
    offer_cancelling(state, setup)


@rule
def cancel(state: State, table: Table) -> None:
    state.positives -= 1
    state.burnouts -= 1
    report(table, events.CANCELLED)


@rule
def offer_cancelling(state: State, setup: Setup) -> None:
    if setup.may_cancel and state.positives and state.burnouts:
        state.phase = CANCELLING
    else:
        go_to(state, setup, END)


@rule
def next_result(state: State, setup: Setup) -> None:
    """Start on one positive or, once they are used, on one Burnout."""
    action = setup.actions[state.action]
    if state.positives:
        state.positives = state.positives - 1 if action.each_positive else 0
        go_to(state, setup, action.positive)
    else:
        state.burnouts -= 1
        go_to(state, setup, action.burnout)


@rule
def _card_dice(state: State, action: int) -> int:
    return worth(CYBER, state.run_dice if action == NET_RUN else 0)
