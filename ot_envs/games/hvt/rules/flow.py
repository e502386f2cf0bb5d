"""The engine's verbs: set-up, what is legal, and which chapter plays each action."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.branchless import to_flags
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import HAND, VARIABLES
from ..data.setup import Setup
from . import actions, confrontation, duel, events, gauntlet, team
from .sets import living
from .state import ATTACK, CHALLENGES, DEPLOYMENT, LINE_UP, MAX_TEAM, TARGET, VARIABLE, State


@inlined
def reset(state: State, setup: Setup, table: Table) -> None:
    """§2, and §10 for the duel. Ruling 12: the scenario changes nothing."""
    state.challenge = state.variable = state.attack = NONE
    state.hp = setup.hp
    state.scenario = draw(table, events.SCENARIO_DECK, setup.scenario_deck)
    report(table, events.BRIEFED, state.scenario)
    state.target = setup.target
    if state.target == NONE and not setup.duel:
        state.target = draw(table, events.TARGET_DECK, setup.target_deck)
    team.draw_team(state, setup, table)
    if state.target == NONE:
        duel.ask_hvt(state, TARGET)
    else:
        _start_mission(state, setup, table)


@inlined
def legal(state: State, setup: Setup, mask: Mask) -> None:
    if state.phase == DEPLOYMENT:
        deployments = actions.each(actions.DEPLOY, gauntlet.deployable(state, setup))
        heals = actions.each(actions.HEAL, gauntlet.treatments(state))
        to_flags(deployments | heals, mask)
    elif state.phase == ATTACK:
        attacks = actions.each(actions.STRIKE, confrontation.may_attack(state))
        recoveries = actions.each(actions.RECOVER, confrontation.may_recover(state))
        to_flags(attacks | recoveries, mask)
    elif state.phase == TARGET:  # ruling 13: any target
        to_flags(actions.each(actions.CHOOSE_TARGET, setup.target_deck), mask)
    elif state.phase == LINE_UP:  # §10: any card that is still in the hand
        for i in range(HAND):
            mask[actions.CHOOSE_CARD + i] = not state.places[i]
    elif state.phase == VARIABLE:  # §11: any variable
        for variable in range(VARIABLES):
            mask[actions.CHOOSE_VARIABLE + variable] = True
    else:  # §13: any living operator
        for place in range(MAX_TEAM):
            mask[actions.COUNTERATTACK + place] = bits.has(living(state), place)


@inlined
def step(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    if verb == actions.DEPLOY:
        gauntlet.deploy(state, setup, table, argument)
    elif verb == actions.HEAL:
        gauntlet.heal(state, table, argument // MAX_TEAM, argument % MAX_TEAM)
    elif verb == actions.STRIKE:
        confrontation.strike(state, setup, table, argument)
    elif verb == actions.RECOVER:
        confrontation.recover(state, setup, table, argument)
    elif verb == actions.CHOOSE_TARGET:
        state.target = argument
        _start_mission(state, setup, table)
    elif verb == actions.CHOOSE_CARD:
        duel.line_up(state, table, bits.nth(state.hand, argument))
        if state.lined_up == CHALLENGES:
            gauntlet.reveal(state, setup, table)
    elif verb == actions.CHOOSE_VARIABLE:
        gauntlet.fix_variable(state, setup, table, argument)
    else:
        confrontation.counterattack(state, setup, table, argument)


@rule
def resample(state: State, setup: Setup, table: Table, seat: int) -> None:
    """Ruling 13: the only secrets are the HVT player's cards."""
    if state.hand and not duel.is_hvt(setup, seat):
        duel.redraw_secrets(state, setup, table)


@inlined
def _start_mission(state: State, setup: Setup, table: Table) -> None:
    """§6, §10: go on, once the team and the target are both known."""
    report(table, events.TARGETED, state.target, state.hp)
    if setup.duel:
        duel.draw_hand(state, setup, table)
    else:
        gauntlet.reveal(state, setup, table)
