"""Combats: how one starts and is won, what happens between two, and who wins the mission."""

from ot_envs.core import bags, bits
from ot_envs.core.dice import draw, draw_weighted, roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import assign, scratch
from ot_envs.core.spec import NONE, finish
from ot_envs.core.table import Table

from ..data.options import BLUE, RED
from ..data.pack import COMBATS, HOSTAGE
from ..data.setup import CAPTURE_THE_POINT, HOSTAGE_RESCUE, Setup
from . import agenda, events
from .actions import FRIEND, MAY_PASS
from .gear_up import restore
from .state import FIRST_GEAR, TOKENS, Operator, State
from .team import living
from .tokens import acquire

CARDS_TO_CAPTURE = 3


@rule
def start_combat(state: State, setup: Setup, table: Table) -> None:
    report(table, events.COMBAT_BEGAN, state.combats + 1)
    if setup.mission == CAPTURE_THE_POINT:
        state.card = draw(table, events.POINT_DECK, setup.point_decks[state.combats])
        report(table, events.CARD_TURNED, state.card)
    pair = roll(table, setup.team_size) - 1 if setup.team_size > 1 else 0
    state.teams[RED].place = state.teams[BLUE].place = pair
    agenda.schedule(state, agenda.START_BATTLE)


@rule
def check_for_victor(state: State) -> None:
    """If nobody is left on either side, the attacker has won."""
    if not living(state.teams[1 - state.attacker]):
        state.victor = state.attacker
    elif not living(state.teams[state.attacker]):
        state.victor = 1 - state.attacker
    agenda.schedule_if(state, agenda.AWARD, state.attacker, state.victor != NONE)


@rule
def cut_short(state: State, table: Table) -> None:
    """More life wins, then more armor, then the last attacker."""
    attackers, defenders = state.teams[state.attacker], state.teams[1 - state.attacker]
    life = armor = 0
    for place in range(attackers.joined):
        life += attackers.members[place].life - defenders.members[place].life
        armor += attackers.members[place].armor - defenders.members[place].armor
    state.victor = state.attacker if (life if life else armor) >= 0 else 1 - state.attacker
    state.capped = True
    report(table, events.CAPPED, state.battles)
    agenda.schedule(state, agenda.AWARD)


@rule
def award(state: State, setup: Setup, table: Table) -> None:
    team = state.teams[state.victor]
    team.cards += 1
    state.combats += 1
    report(table, events.COMBAT_WON, state.victor)
    decided = True
    if setup.mission == CAPTURE_THE_POINT:
        decided = team.cards == CARDS_TO_CAPTURE
    elif setup.mission == HOSTAGE_RESCUE:
        hostages = draw_weighted(table, events.HOSTAGE_DECK, state.hostage_cards)
        state.hostage_cards[hostages] -= 1
        team.hostages += hostages
        acquire(setup, team, HOSTAGE, hostages)
        report(table, events.RESCUED, state.victor, hostages)
        decided = state.combats == COMBATS
    if decided:
        state.agenda = 0
        agenda.schedule(state, agenda.RESULT)


@rule
def declare_winner(state: State, table: Table) -> None:
    """Hostages count first, where there are any, and then combats."""
    red, blue = state.teams[RED], state.teams[BLUE]
    lead = red.hostages - blue.hostages
    winner = RED if (lead if lead else red.cards - blue.cards) > 0 else BLUE
    report(table, events.GAME_WON, winner)
    finish(state, winner)


@rule
def regroup(state: State, setup: Setup) -> None:
    """Before each combat."""
    for side in range(2):
        team = state.teams[side]
        team.place = 0
        for place in range(team.joined):
            restore(state, setup, team.members[place])
        if setup.jungle:
            for token in range(FIRST_GEAR, TOKENS):
                if bags.held(team.bag, token):
                    acquire(setup, team, token, -1)
                    state.boards |= 1 << token - FIRST_GEAR
        agenda.schedule_if(state, agenda.SWAP, side, state.victor == 1 - side and team.joined > 1)
    state.card = state.victor = NONE
    state.battles, state.revived = 0, False
    agenda.schedule(state, agenda.START_COMBAT)


@rule
def swap_choices(state: State, setup: Setup) -> int:
    everyone = bits.first(setup.team_size) << FRIEND
    return everyone & ~(1 << FRIEND + state.partner) if state.used else everyone | MAY_PASS


@rule
def swap(state: State, table: Table, place: int) -> None:
    """The losers name one character, and then the other."""
    if not state.used:
        state.used, state.partner = 1, place
        return
    members = state.teams[state.side].members
    one, other, held = members[state.partner], members[place], scratch(Operator)
    report(table, events.SWAPPED, one.character, other.character)
    assign(held, one)
    assign(one, other)
    assign(other, held)
    agenda.close(state)
