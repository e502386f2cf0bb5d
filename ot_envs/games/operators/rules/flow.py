"""What the engine calls. One loop works through the agenda until somebody has a real choice."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.branchless import to_flags
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE, OVER
from ot_envs.core.table import Table

from ..data.pack import SACRIFICE
from ..data.setup import Setup
from . import abilities, actions, agenda, battle, evaluation, gear_up, missions, purchase
from .state import State
from .team import bystander_who_can, fighter


@rule
def reset(state: State, setup: Setup, table: Table) -> None:
    gear_up.begin(state, setup, table)
    _play(state, setup, table, NONE)


@inlined
def legal(state: State, setup: Setup, mask: Mask) -> None:
    to_flags(state.choices, mask)


@inlined
def step(state: State, setup: Setup, table: Table, verb: int, argument: int) -> None:
    _play(state, setup, table, verb + argument)


@rule
def resample(state: State, setup: Setup, table: Table, seat: int) -> None:
    """Nothing is hidden (ruling 8): a mission card is drawn only when it is turned."""


@inlined
def _play(state: State, setup: Setup, table: Table, action: int) -> None:
    """A player with one answer is not asked: it is played for them."""
    dealing = action == NONE
    while True:
        if action != NONE:
            _answer(state, setup, table, action)
            if state.to_move == OVER:
                return
        agenda.open_next(state)
        while not bits.has(agenda.DECISIONS, state.stage):
            agenda.close(state)
            _resolve(state, setup, table)
            agenda.open_next(state)
        state.choices = _choices(state, setup)
        # A deal must stop at a decision, even if its very first draw settles the game.
        if bits.count(state.choices) > 1 or (dealing and state.stage == agenda.RESULT):
            state.to_move = _decider(state, setup)
            return
        action = bits.lowest(state.choices)


@inlined
def _resolve(state: State, setup: Setup, table: Table) -> None:
    stage = state.stage
    if stage == agenda.DRAW:
        battle.draw_hands(state, setup, table)
    elif stage == agenda.GUERILLA_TACTICS:
        evaluation.guerilla_tactics(state, setup, table)
    elif stage == agenda.DEFENDERS_TURN:
        battle.line_up_abilities(state, state.side)
    elif stage == agenda.DAMAGE:
        evaluation.damage(state, setup, table)
    elif stage == agenda.RECOVER:
        evaluation.recover(state)
    elif stage == agenda.COLLECT:
        evaluation.collect(state, table)
    elif stage == agenda.END_BATTLE:
        battle.end(state, setup, table)
    elif stage == agenda.START_BATTLE:
        battle.start(state, table)
    elif stage == agenda.AWARD:
        missions.award(state, setup, table)
    elif stage == agenda.REGROUP:
        missions.regroup(state, setup)
    elif stage == agenda.START_COMBAT:
        missions.start_combat(state, setup, table)
    else:
        gear_up.draft_round(state, setup)


@inlined
def _choices(state: State, setup: Setup) -> int:
    """The set of answers to the open decision. It is never empty."""
    stage = state.stage
    if stage == agenda.PRESS:
        return battle.press_choices(state)
    if stage == agenda.PURCHASE:
        return purchase.choices(state, setup)
    if stage < agenda.DRAFT:
        return gear_up.choices(state, setup)
    if stage == agenda.SWAP:
        return missions.swap_choices(state, setup)
    if stage == agenda.RESULT:
        return actions.MAY_PASS
    return abilities.choices(state, setup)


@inlined
def _answer(state: State, setup: Setup, table: Table, action: int) -> None:
    stage = state.stage
    if actions.TOKEN <= action < actions.OTHER_COLOUR:
        state.kind = action - actions.TOKEN
    elif stage == agenda.PURCHASE:
        purchase.answer(state, setup, table, action)
    elif stage == agenda.RESULT:
        missions.declare_winner(state, table)
    elif action == actions.PASS and stage != agenda.GRENADE:
        agenda.close(state)
    elif stage == agenda.PRESS:
        battle.press(state, table, action)
    elif stage < agenda.DRAFT:
        gear_up.answer(state, setup, table, action)
    elif stage == agenda.SWAP:
        missions.swap(state, table, action - actions.FRIEND)
    else:
        abilities.answer(state, setup, table, action)


@rule
def _decider(state: State, setup: Setup) -> int:
    """A character decides for itself, and a team's first seat for the whole team."""
    team, stage = state.teams[state.side], state.stage
    if stage == agenda.SACRIFICE:
        return wide(team.members[bystander_who_can(team, SACRIFICE)].seat)
    if stage == agenda.PICK_CHARACTER:
        return setup.seats[state.side, team.joined]
    if agenda.PICK_ABILITY <= stage <= agenda.SLEDGEHAMMER:
        return wide(fighter(team).seat)
    return setup.seats[state.side, 0]
