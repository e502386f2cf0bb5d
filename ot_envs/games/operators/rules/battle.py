"""A "Battle": two fighters draw until the attacker stops, a bag is empty or one falls."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import inlined
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data import pack
from ..data.setup import Setup
from . import agenda, events, missions, pairs
from .actions import MAY_PASS, PRESS_ON, STOP
from .gear_up import BOTH_TEAMS
from .state import State
from .team import bystander_who_can, can, fighter, in_turn, other
from .tokens import draw_tokens, next_hand, return_to_bag

# Ruling 7. Far above real play. Only tokens that are put back can keep a bag from running out.
MAX_DRAWS = 100
MAX_BATTLES = 300

_BEFORE_EVALUATION = bits.of(
    [pack.SURVEILLANCE, pack.SCOUT, pack.CAMOUFLAGE, pack.BULLET_STORM, pack.GUERILLA_TACTICS]
)
_AIMING = bits.of([pack.GRENADE_SPECIALIST, pack.RUBBER_BULLET])


@inlined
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
        team.earlier, team.stormed = team.drawn, 0
        draw_tokens(setup, table, team, next_hand(team))
        team.flash_banged = False
        aims = fighter(team).developed & _AIMING != 0
        guarded = bystander_who_can(team, pack.SACRIFICE) != NONE
        agenda.schedule_if(state, agenda.AIM, side, aims)
        agenda.schedule_if(state, agenda.SACRIFICE, side, guarded)
    # The attacker uses all of its abilities before evaluation, and then the defender (ruling 10).
    line_up_abilities(state, state.attacker)
    defender = other(state.attacker)
    has_any = fighter(state.teams[defender]).developed & _BEFORE_EVALUATION != 0
    agenda.schedule_if(state, agenda.DEFENDERS_TURN, defender, has_any)
    agenda.schedule(state, agenda.DAMAGE)
    agenda.schedule(state, agenda.PRESS)


@inlined
def line_up_abilities(state: State, side: int) -> None:
    """One fighter's abilities before evaluation. Each comes up once a draw (ruling 10)."""
    operator = fighter(state.teams[side])
    agenda.schedule_if(state, agenda.SURVEILLANCE, side, can(operator, pack.SURVEILLANCE))
    agenda.schedule_if(state, agenda.SCOUT, side, can(operator, pack.SCOUT))
    agenda.schedule_if(state, agenda.CAMOUFLAGE, side, can(operator, pack.CAMOUFLAGE))
    agenda.schedule_if(state, agenda.BULLET_STORM, side, can(operator, pack.BULLET_STORM))
    agenda.schedule_if(state, agenda.GUERILLA_TACTICS, side, can(operator, pack.GUERILLA_TACTICS))


@inlined
def press_choices(state: State) -> int:
    """The attacker may press on while both fighters live and both bags hold tokens ("Battle" 4)."""
    for side in range(2):
        team = state.teams[side]
        if not (team.in_bag and fighter(team).life):
            return MAY_PASS
    return bits.only(PRESS_ON) | bits.only(STOP) if state.draws < MAX_DRAWS else MAY_PASS


@inlined
def press(state: State, table: Table, action: int) -> None:
    agenda.close(state)
    if action == PRESS_ON:
        agenda.schedule(state, agenda.DRAW)
    else:
        report(table, events.STOPPED, fighter(state.teams[state.attacker]).character)


@inlined
def end(state: State, setup: Setup, table: Table) -> None:
    """The tokens go back ("Battle" 6), and what they did to the next draw lapses (ruling 5)."""
    if state.draws == MAX_DRAWS:
        state.capped = True
    state.draws = 0
    state.battles += 1
    for side in range(2):
        team = state.teams[side]
        return_to_bag(setup, team)
        team.stormed, team.evaluated, team.flash_banged = 0, 0, False
    if state.victor == NONE and state.battles == MAX_BATTLES:
        missions.cut_short(state, table)
    if state.victor == NONE:
        pairs.call_next_pair(state)
        agenda.schedule(state, agenda.START_BATTLE)
    else:
        agenda.schedule(state, agenda.REGROUP)
