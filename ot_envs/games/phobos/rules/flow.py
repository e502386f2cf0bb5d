"""The engine's verbs: set-up, what is legal, and which chapter plays each action."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask, allow
from ot_envs.core.jit import rule
from ot_envs.core.spec import OVER
from ot_envs.core.table import Table

from ..data.setup import END, Setup
from ..data.sides import BACK, FRONT
from ..data.vocabulary import SCATTER
from . import (
    actions,
    campaign,
    combat,
    effects,
    memory,
    mission,
    movement,
    operation,
    recruiting,
    rolls,
    sites,
    special,
    team,
)
from .state import (
    BASE,
    BREAKOFF,
    CANCELLING,
    CHOICE,
    DEPLOYMENT,
    DRAWING,
    EFFECT,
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
    """Set up the game (§7)."""
    campaign.begin(state, setup, table)


@rule
def legal(state: State, setup: Setup, mask: Mask) -> None:
    """What each decision of the sequence of play offers (§8)."""
    phase = state.phase
    recruits = units = cells = 0
    if phase == MOVEMENT:
        cells = movement.destinations(state, setup)
    elif phase == SPECIAL_ACTION:
        mask[actions.PROCEED] = True
        mask[actions.BUY_OP] = recruiting.may_buy_op(state, setup)
        mask[actions.LIFT_TAZ] = sites.in_taz(state)
        allow(mask, actions.SPECIAL, special.available(state, setup))
        recruits = recruiting.for_sale(state, setup)
        units = recruiting.flippable(state, setup)
    elif phase == DEPLOYMENT:
        mask[actions.PROCEED] = team.has_cadre(state, setup)
        mask[actions.BUY_OP] = recruiting.may_buy_op(state, setup)
        recruits = recruiting.affordable(state, setup)
    elif phase == HIT_TEAM:
        units = team.troops(state, setup)
    elif phase == BREAKOFF:
        mask[actions.PROCEED] = True
        units = team.troops(state, setup)
    elif phase == HIT_OPFOR:
        allow(mask, actions.HIT, combat.targets(state.battle))
    elif phase == CHOICE:
        options = effects.options(state, setup)
        allow(mask, actions.CHOOSE, bits.without(options, SCATTER))
        mask[actions.CHOOSE_SCATTER] = bits.has(options, SCATTER)
    elif phase == ONE_SHOT:
        mask[actions.PROCEED] = rolls.may_roll(state)
        units = rolls.spendable(state, setup)
    elif phase == DRAWING:
        mask[actions.PROCEED] = mask[actions.SKIP_CARD] = True
    elif phase == CANCELLING:
        mask[actions.PROCEED] = mask[actions.CANCEL] = True
    elif phase == RESOLUTION:
        mask[actions.PROCEED] = mask[actions.RESOLVE] = True
    elif phase == BASE:
        cells = sites.cells_of(state, state.friendly)
    else:
        candidates = effects.candidates(state, setup, setup.steps[state.step])
        if phase == REVERTING:
            cells = sites.cells_of(state, candidates)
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
    """Play a decision, and then all that follows until the player is next asked (§8)."""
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
    """Only the decks are secret: the mission and its Nexus are drawn when shown (ruling 15)."""
    memory.redraw_secrets(state.decks, setup, table)


@rule
def _decide(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    """Hand an action to the chapter that plays it."""
    phase = state.phase
    if verb == actions.CELL:
        if phase == MOVEMENT:
            operation.move(state, setup, table, argument)
        elif phase == BASE:
            campaign.land(state, table, argument)
        else:
            effects.take(state, setup, table, bits.lowest(sites.site_in(state, argument)), FRONT)
    elif verb == actions.UNIT:
        _use_unit(state, setup, table, argument)
    elif verb == actions.RECRUIT or verb == actions.RECRUIT_BACK:
        side = FRONT if verb == actions.RECRUIT else BACK
        if phase == REINFORCING:
            effects.take(state, setup, table, argument, side)
        else:
            recruiting.buy(state, setup, table, argument, side)
    elif verb == actions.PROCEED:
        _proceed(state, setup, table)
    elif verb == actions.SPECIAL:
        special.declare(state, setup, argument)
    elif verb == actions.CHOOSE:
        effects.choose(state, setup, argument)
    elif verb == actions.CHOOSE_SCATTER:
        effects.choose(state, setup, SCATTER)
    elif verb == actions.HIT:
        combat.hit_opfor(state, table, argument)
    elif verb == actions.BUY_OP:
        recruiting.buy_op(state, setup, table)
    elif verb == actions.RESOLVE:
        mission.resolve(state, setup, table)
    elif verb == actions.SKIP_CARD:
        operation.skip_card(state, table)
    elif verb == actions.LIFT_TAZ:
        sites.lift_taz(state, table)
    else:
        special.cancel(state, table)
        special.offer_cancelling(state, setup)


@rule
def _use_unit(state: State, setup: Setup, table: Table, unit: int) -> None:
    """What naming a unit does depends on the question asked."""
    if state.phase == HIT_TEAM:
        combat.hit_team(state, setup, table, unit)
    elif state.phase == BREAKOFF:
        combat.break_off(state, setup, table, unit)
    elif state.phase == ONE_SHOT:
        rolls.spend(state, setup, table, unit)
    elif state.phase == SPECIAL_ACTION:
        recruiting.flip(state, table, unit)
    else:
        effects.take(state, setup, table, unit, FRONT)


@rule
def _proceed(state: State, setup: Setup, table: Table) -> None:
    """Decline what is on offer, and go on with the sequence of play (§8)."""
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
    """Throw the dice in hand: in combat (§15), for an action (§16) or a challenge (§9, §12)."""
    dice = rolls.dice_in_hand(state)
    positives, burnouts = rolls.throw(table, dice)
    if state.rolling == FOR_WEAPONS:
        combat.team_fired(state, table, dice, positives)
    elif state.rolling == FOR_ACTION:
        special.rolled(state, setup, table, dice, positives, burnouts)
    else:
        effects.challenge_rolled(state, setup, table, dice, positives)
