"""A "Battle": two fighters draw until the attacker stops, a bag is empty or one falls."""

from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from . import agenda, events, missions
from .actions import MAY_PASS, PRESS_ON, STOP
from .gear_up import BOTH_TEAMS
from .sets import only
from .state import State, Team
from .team import bystander_who_can, can, fighter, in_turn, other, place_after
from .tokens import draw_tokens, next_hand, return_to_bag

# Ruling 7. Far above real play. Only tokens that are put back can keep a bag from running out.
MAX_DRAWS = 100
MAX_BATTLES = 300


@rule
def start(state: State, table: Table) -> None:
    """The attacker is drawn ("Battle" 1)."""
    state.attacker = draw(table, events.TEAM_DECK, BOTH_TEAMS)
    attacker, defender = state.teams[state.attacker], state.teams[other(state.attacker)]
    report(table, events.BATTLE_BEGAN, fighter(attacker).character, fighter(defender).character)
    agenda.schedule(state, agenda.DRAW)
    agenda.schedule_both(state, agenda.PURCHASE)
    agenda.schedule(state, agenda.END_BATTLE)


@inlined
def draw_hands(state: State, setup: Setup, table: Table) -> None:
    """Both draw, the attacker first ("Battle" 2). An empty bag gives nothing (ruling 6)."""
    state.draws += 1
    for turn in range(2):
        side = in_turn(state.attacker, turn)
        team = state.teams[side]
        team.earlier = team.drawn
        draw_tokens(setup, table, team, next_hand(team))
        team.flash_banged = False
        _line_up_abilities(state, side)
    agenda.schedule(state, agenda.DAMAGE)
    agenda.schedule(state, agenda.PRESS)


@inlined
def _line_up_abilities(state: State, side: int) -> None:
    """Those that act on a draw before its damage (ruling 10)."""
    team = state.teams[side]
    operator = fighter(team)
    aims = can(operator, pack.GRENADE_SPECIALIST) or can(operator, pack.RUBBER_BULLET)
    guarded = bystander_who_can(team, pack.SACRIFICE) != NONE
    agenda.schedule_if(state, agenda.SURVEILLANCE, side, can(operator, pack.SURVEILLANCE))
    agenda.schedule_if(state, agenda.SCOUT, side, can(operator, pack.SCOUT))
    agenda.schedule_if(state, agenda.CAMOUFLAGE, side, can(operator, pack.CAMOUFLAGE))
    agenda.schedule_if(state, agenda.BULLET_STORM, side, can(operator, pack.BULLET_STORM))
    agenda.schedule_if(state, agenda.GUERILLA_TACTICS, side, can(operator, pack.GUERILLA_TACTICS))
    agenda.schedule_if(state, agenda.AIM, side, aims)
    agenda.schedule_if(state, agenda.SACRIFICE, side, guarded)


@rule
def press_choices(state: State) -> int:
    """The attacker may press on while both fighters live and both bags hold tokens ("Battle" 4)."""
    for side in range(2):
        team = state.teams[side]
        if not (team.in_bag and fighter(team).life):
            return MAY_PASS
    return only(PRESS_ON) | only(STOP) if state.draws < MAX_DRAWS else MAY_PASS


@rule
def press(state: State, table: Table, action: int) -> None:
    agenda.close(state)
    if action == PRESS_ON:
        agenda.schedule(state, agenda.DRAW)
    else:
        report(table, events.STOPPED, fighter(state.teams[state.attacker]).character)


@rule
def end(state: State, setup: Setup, table: Table) -> None:
    """The tokens go back ("Battle" 6), and what they did to the next draw lapses (ruling 5)."""
    if state.draws == MAX_DRAWS:
        state.capped = True
    state.draws = 0
    state.battles += 1
    for side in range(2):
        team = state.teams[side]
        return_to_bag(setup, team, 0)
        team.evaluated, team.flash_banged = 0, False
        _field_next(team)
    if state.victor == NONE and state.battles == MAX_BATTLES:
        missions.cut_short(state, table)
    agenda.schedule(state, agenda.START_BATTLE if state.victor == NONE else agenda.REGROUP)


@rule
def _field_next(team: Team) -> None:
    """Ruling 1."""
    for _ in range(team.joined):
        team.place = place_after(team, 1)
        if fighter(team).life:
            return
