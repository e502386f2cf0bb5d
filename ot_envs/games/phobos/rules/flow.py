"""The engine's verbs: set-up, what is legal, and which chapter plays each action."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask, allow
from ot_envs.core.jit import rule
from ot_envs.core.spec import OVER
from ot_envs.core.table import Table

from ..data.setup import Setup
from . import actions, board, campaign, cards, combat, effects, operation, rolls, special, team
from .state import (
    BASE,
    BREAKOFF,
    CANCELLING,
    CHOICE,
    DEPLOYMENT,
    DRAWING,
    EFFECT,
    END,
    FOR_ACTION,
    FOR_WEAPONS,
    HIT_OPFOR,
    HIT_TEAM,
    MOVEMENT,
    ONE_SHOT,
    REINFORCING,
    RESOLUTION,
    REVERTING,
    ROLL,
    SPECIAL_ACTION,
    UNDER_WAY,
    VOLLEY,
    State,
)
from .steps import go_to


@rule
def reset(state: State, setup: Setup, table: Table) -> None:
    campaign.begin(state, setup, table)


@rule
def legal(state: State, setup: Setup, mask: Mask) -> None:
    phase = state.phase
    recruits = units = cells = 0
    if phase == MOVEMENT:
        cells = board.overland(state, setup) | board.hops(state, setup)
    elif phase == SPECIAL_ACTION:
        mask[actions.PROCEED] = True
        mask[actions.BUY_OP] = special.may_buy_op(state, setup)
        mask[actions.LIFT_TAZ] = board.in_taz(state)
        allow(mask, actions.SPECIAL, special.available(state, setup))
        recruits, units = special.for_sale(state, setup), special.flippable(state, setup)
    elif phase == DEPLOYMENT:
        mask[actions.PROCEED] = state.team & setup.cadres != 0
        mask[actions.BUY_OP] = special.may_buy_op(state, setup)
        recruits = team.affordable(state, setup, team.recruit_pool(state, setup))
    elif phase == HIT_TEAM or phase == BREAKOFF:
        mask[actions.PROCEED] = phase == BREAKOFF
        units = team.troops(state, setup)
    elif phase == HIT_OPFOR:
        allow(mask, actions.HIT, combat.targets(state.battle))
    elif phase == CHOICE:
        allow(mask, actions.CHOOSE, effects.options(state, setup))
    elif phase == ONE_SHOT:
        mask[actions.PROCEED] = rolls.may_roll(state)
        units = rolls.spendable(state, setup)
    elif phase == DRAWING or phase == CANCELLING or phase == RESOLUTION:
        mask[actions.PROCEED] = True
        mask[actions.SKIP_CARD] = phase == DRAWING
        mask[actions.CANCEL] = phase == CANCELLING
        mask[actions.RESOLVE] = phase == RESOLUTION
    elif phase == BASE:
        cells = board.cells_of(state, state.friendly)
    else:
        candidates = effects.candidates(state, setup, setup.steps[state.step])
        if phase == REVERTING:
            cells = board.cells_of(state, candidates)
        elif phase == REINFORCING:
            recruits = candidates
        else:
            units = candidates
    allow(mask, actions.RECRUIT, recruits)
    allow(mask, actions.RECRUIT_BACK, recruits & setup.gear)
    allow(mask, actions.UNIT, units)
    allow(mask, actions.CELL, cells)


@rule
def step(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    _decide(state, setup, table, verb, argument)
    while state.to_move != OVER:
        if state.ending != UNDER_WAY:
            campaign.end_mission(state, setup, table)
        elif state.phase == EFFECT and state.step == END:
            operation.carry_on(state, setup, table)
        elif state.phase == EFFECT:
            effects.perform(state, setup, table)
        elif state.phase == VOLLEY:
            combat.next_volley(state, setup, table)
        elif state.phase == ROLL:
            _roll(state, setup, table)
        else:
            return


@rule
def resample(state: State, setup: Setup, table: Table, seat: int) -> None:
    cards.redraw_secrets(state.decks, setup, table)


@rule
def _decide(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    phase = state.phase
    if verb == actions.CELL:
        if phase == MOVEMENT:
            operation.move(state, setup, table, argument)
        elif phase == BASE:
            campaign.land(state, table, argument)
        else:
            effects.take(state, setup, table, bits.lowest(board.site_in(state, argument)), 0)
    elif verb == actions.UNIT:
        _use_unit(state, setup, table, argument)
    elif verb == actions.RECRUIT or verb == actions.RECRUIT_BACK:
        side = 0 if verb == actions.RECRUIT else 1
        if phase == REINFORCING:
            effects.take(state, setup, table, argument, side)
        else:
            team.buy(state, setup, table, argument, side)
    elif verb == actions.PROCEED:
        _proceed(state, setup, table)
    elif verb == actions.SPECIAL:
        special.declare(state, setup, argument)
    elif verb == actions.CHOOSE:
        effects.choose(state, setup, argument)
    elif verb == actions.HIT:
        combat.hit_opfor(state, table, argument)
    elif verb == actions.BUY_OP:
        special.buy_op(state, setup, table)
    elif verb == actions.RESOLVE:
        operation.resolve(state, setup, table)
    elif verb == actions.SKIP_CARD:
        operation.skip_card(state, table)
    elif verb == actions.LIFT_TAZ:
        board.lift_taz(state, table)
    else:
        special.cancel(state, table)
        special.offer_cancelling(state, setup)


@rule
def _use_unit(state: State, setup: Setup, table: Table, unit: int) -> None:
    if state.phase == HIT_TEAM:
        combat.hit_team(state, setup, table, unit)
    elif state.phase == BREAKOFF:
        combat.break_off(state, setup, table, unit)
    elif state.phase == ONE_SHOT:
        rolls.spend(state, setup, table, unit)
    elif state.phase == SPECIAL_ACTION:
        team.flip(state, table, unit)
    else:
        effects.take(state, setup, table, unit, 0)


@rule
def _proceed(state: State, setup: Setup, table: Table) -> None:
    if state.phase == SPECIAL_ACTION:
        operation.end_special_actions(state, setup, table)
    elif state.phase == BREAKOFF:
        state.phase = VOLLEY
    elif state.phase == ONE_SHOT:
        state.phase = ROLL
    elif state.phase == DRAWING:
        operation.play_card(state, setup, table)
    elif state.phase == CANCELLING:
        go_to(state, setup, END)
    else:  # from the deployment, or from a Mission Resolution that is not attempted
        operation.begin(state, setup, table)


@rule
def _roll(state: State, setup: Setup, table: Table) -> None:
    dice = rolls.dice_in_hand(state)
    positives, burnouts = rolls.throw(table, dice)
    if state.rolling == FOR_WEAPONS:
        combat.team_fired(state, table, dice, positives)
    elif state.rolling == FOR_ACTION:
        special.rolled(state, setup, table, dice, positives, burnouts)
    else:
        effects.challenge_rolled(state, setup, table, dice, positives)
