"""The rulebook's "Gear up". Teams are drawn, listed or, in two "Special Operations", drafted."""

from ot_envs.core import bits
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import ABILITIES, BOARD_ABILITIES
from ..data.setup import Setup
from ..data.tokens import FIRST_GEAR
from . import agenda, events
from .actions import ABILITY, CHARACTER, FRIEND, MAY_PASS
from .boards import gear_of, is_elite, restore
from .sets import counted_from, difference
from .state import Operator, State, Team
from .team import fighter, named_by, other
from .tokens import acquire

BANS = 2  # for each team (ruling 21)
BOTH_TEAMS = bits.first(2)
_ALL_ABILITIES = bits.first(len(ABILITIES))


@rule
def begin(state: State, setup: Setup, table: Table) -> None:
    """The characters and the starting bags ("Gear up" 1 to 4)."""
    state.kind = state.card = state.victor = NONE
    state.free_characters, state.free_abilities = setup.unlisted, _ALL_ABILITIES
    for value in range(len(setup.hostage_cards)):
        state.hostage_cards[value] = setup.hostage_cards[value]
    for side in range(2):
        for kind in range(FIRST_GEAR):
            if setup.starting_bag[kind]:
                acquire(setup, state.teams[side], kind, setup.starting_bag[kind])
        for i in range(setup.team_size):
            character = setup.listed[side, i]
            if character == NONE and not setup.renegades:
                character = draw(table, events.CHARACTER_DECK, state.free_characters)
            if character != NONE:
                _join(state, setup, table, side, character)
    if setup.renegades or setup.commanders:
        # The team that is drawn picks first, so the other one bans first (ruling 21).
        state.attacker = other(draw(table, events.TEAM_DECK, BOTH_TEAMS))
    if setup.renegades:
        agenda.schedule_both(state, agenda.BAN)
    agenda.schedule(state, agenda.DRAFT)


@rule
def _join(state: State, setup: Setup, table: Table, side: int, character: int) -> None:
    """A board is set out ("Gear up" 3). Perfect Soldiers' gear starts in the bag (ruling 24)."""
    team = state.teams[side]
    operator = team.members[team.joined]
    operator.character, operator.seat = character, setup.seats[side, team.joined]
    team.joined += 1
    state.free_characters = bits.without(state.free_characters, character)
    if setup.elite:
        state.elite |= gear_of(character)
    if setup.elite and not setup.renegades:
        _equip(state, setup, operator, setup.boards[character].abilities)
    if setup.perfect_soldiers:
        for gear in bits.members(gear_of(character)):
            acquire(setup, team, FIRST_GEAR + gear, 1)
    else:
        state.boards |= gear_of(character)
    restore(state, setup, operator)
    report(table, events.JOINED, character, side)


@rule
def _equip(state: State, setup: Setup, operator: Operator, abilities: int) -> None:
    """Abilities start undeveloped ("Combat Operations"), except for Perfect Soldiers."""
    state.free_abilities = difference(state.free_abilities, abilities)
    operator.abilities |= abilities
    if setup.perfect_soldiers:
        operator.developed |= abilities


@rule
def draft_round(state: State, setup: Setup) -> None:
    """Each team picks once a round, and the second goes first in the next (rulings 21 and 22)."""
    state.attacker = other(state.attacker)
    if _vacancies(state, setup):
        agenda.schedule_both(state, agenda.PICK_CHARACTER)
    elif setup.commanders and not state.elite:
        agenda.schedule_both(state, agenda.PICK_COMMANDER)
    elif _find_trainee(state, state.teams[0]) and _find_trainee(state, state.teams[1]):
        agenda.schedule_both(state, agenda.PICK_ABILITY)
    else:
        agenda.schedule(state, agenda.REGROUP)
        return
    agenda.schedule(state, agenda.DRAFT)


@rule
def _vacancies(state: State, setup: Setup) -> int:
    return 2 * setup.team_size - state.teams[0].joined - state.teams[1].joined


@rule
def _find_trainee(state: State, team: Team) -> bool:
    """Bring forward the first member whose Elite board still lacks an ability."""
    for place in range(team.joined):
        operator = team.members[place]
        lacking = bits.count(operator.abilities) < BOARD_ABILITIES
        if lacking and is_elite(state, operator.character):
            team.place = place
            return True
    return False


@rule
def choices(state: State, setup: Setup) -> int:
    characters = counted_from(CHARACTER, state.free_characters)
    abilities = counted_from(ABILITY, state.free_abilities)
    if state.stage == agenda.PICK_CHARACTER:
        return characters if state.teams[state.side].joined < setup.team_size else MAY_PASS
    if state.stage == agenda.PICK_COMMANDER:
        return counted_from(FRIEND, bits.first(setup.team_size))
    if state.stage == agenda.PICK_ABILITY:
        return abilities
    # A ban must leave enough to draft (ruling 21).
    bans = MAY_PASS
    if state.used < BANS and 0 < _vacancies(state, setup) < bits.count(characters):
        bans |= characters
    if state.used < BANS and 2 * setup.team_size * BOARD_ABILITIES < bits.count(abilities):
        bans |= abilities
    return bans


@rule
def answer(state: State, setup: Setup, table: Table, action: int) -> None:
    if state.stage == agenda.BAN:
        _ban(state, table, action)
        return
    if state.stage == agenda.PICK_CHARACTER:
        _join(state, setup, table, state.side, action - CHARACTER)
    elif state.stage == agenda.PICK_COMMANDER:  # only this board turns to Elite (ruling 22)
        commander = named_by(state, action)
        state.elite |= gear_of(commander.character)
        restore(state, setup, commander)
        report(table, events.PROMOTED, commander.character, state.side)
    else:
        trainee = fighter(state.teams[state.side])
        _equip(state, setup, trainee, bits.only(action - ABILITY))
        report(table, events.TRAINED, trainee.character, action - ABILITY)
    agenda.close(state)


@rule
def _ban(state: State, table: Table, action: int) -> None:
    state.used += 1
    if action >= CHARACTER:
        state.free_characters = bits.without(state.free_characters, action - CHARACTER)
        report(table, events.BANNED_CHARACTER, state.side, action - CHARACTER)
    else:
        state.free_abilities = bits.without(state.free_abilities, action - ABILITY)
        report(table, events.BANNED_ABILITY, state.side, action - ABILITY)
