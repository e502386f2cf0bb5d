"""The "Missions": how a combat starts and is won, what comes between two, and who wins the game."""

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
from ..data.tokens import ALL_GEAR, FIRST_GEAR
from . import agenda, events, pairs
from .actions import FRIEND, MAY_PASS
from .boards import restore
from .sets import counted_from
from .state import Operator, State, Team
from .team import living, other
from .tokens import acquire

CARDS_TO_CAPTURE = 3


@rule
def start_combat(state: State, setup: Setup, table: Table) -> None:
    """The next card is turned ("Capture the point"), and a pair is drawn ("Gear up" 6)."""
    report(table, events.COMBAT_BEGAN, state.combats + 1)
    if setup.mission == CAPTURE_THE_POINT:
        state.card = draw(table, events.POINT_DECK, setup.point_decks[state.combats])
        report(table, events.CARD_TURNED, state.card)
    pairs.call_pair(state, roll(table, setup.team_size) - 1 if setup.team_size > 1 else 0)
    agenda.schedule(state, agenda.START_BATTLE)


@rule
def check_for_victor(state: State) -> None:
    """If nobody is left on either side, the attacker has won ("End of combat")."""
    if not living(state.teams[other(state.attacker)]):
        state.victor = state.attacker
    elif not living(state.teams[state.attacker]):
        state.victor = other(state.attacker)
    agenda.schedule_if(state, agenda.AWARD, state.attacker, state.victor != NONE)


@rule
def cut_short(state: State, table: Table) -> None:
    """More life wins, then more armor, then the last attacker (ruling 7)."""
    attackers, defenders = state.teams[state.attacker], state.teams[other(state.attacker)]
    life = armor = 0
    for place in range(attackers.joined):
        life += attackers.members[place].life - defenders.members[place].life
        armor += attackers.members[place].armor - defenders.members[place].armor
    lead = life if life else armor
    state.victor = state.attacker if lead >= 0 else other(state.attacker)
    state.capped = True
    report(table, events.CAPPED, state.battles)
    agenda.schedule(state, agenda.AWARD)


@rule
def award(state: State, setup: Setup, table: Table) -> None:
    """The victors take the card ("Capture the point", "Hostage rescue"). A "Skirmish" ends."""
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
    """Hostages count first, where there are any, and then cards ("Hostage rescue")."""
    red, blue = state.teams[RED], state.teams[BLUE]
    if red.hostages != blue.hostages:
        winner = RED if red.hostages > blue.hostages else BLUE
    else:
        winner = RED if red.cards > blue.cards else BLUE
    report(table, events.GAME_WON, winner)
    finish(state, winner)


@rule
def regroup(state: State, setup: Setup) -> None:
    """Tracks are restored, and the losers may swap ("Starting a new combat", ruling 20)."""
    if setup.jungle:
        for side in range(2):
            _send_gear_home(state, setup, state.teams[side])
    for side in range(2):
        team = state.teams[side]
        pairs.pair_up(team)
        for place in range(team.joined):
            restore(state, setup, team.members[place])
        agenda.schedule_if(
            state, agenda.SWAP, side, state.victor == other(side) and team.joined > 1
        )
    pairs.call_pair(state, 0)
    state.card = state.victor = NONE
    state.battles, state.revived = 0, False
    agenda.schedule(state, agenda.START_COMBAT)


@rule
def _send_gear_home(state: State, setup: Setup, team: Team) -> None:
    """In the Jungle, gear that was not trashed returns to its board (ruling 23)."""
    for gear in range(ALL_GEAR):
        if bags.held(team.bag, FIRST_GEAR + gear):
            acquire(setup, team, FIRST_GEAR + gear, -1)
            state.boards |= bits.only(gear)


@rule
def swap_choices(state: State, setup: Setup) -> int:
    everyone = counted_from(FRIEND, bits.first(setup.team_size))
    return bits.without(everyone, FRIEND + state.partner) if state.used else everyone | MAY_PASS


@rule
def swap(state: State, table: Table, place: int) -> None:
    """The losers name one character, and then the other ("Starting a new combat")."""
    if not state.used:
        state.used, state.partner = 1, place
        return
    members = state.teams[state.side].members
    first, second, held = members[state.partner], members[place], scratch(Operator)
    report(table, events.SWAPPED, first.character, second.character)
    assign(held, first)
    assign(first, second)
    assign(second, held)
    agenda.close(state)
