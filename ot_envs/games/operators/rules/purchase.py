"""After a battle, each survivor may buy gear and develop abilities.

Gear is named by its kind and then, if several boards offer it, by its board.
"""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import BOARD_GEAR, GEAR, SLEDGEHAMMER
from ..data.setup import Setup
from . import agenda, events
from .actions import ABILITY, MAY_PASS, PASS, TOKEN
from .gear_up import gear_of
from .prices import affordable, price
from .state import FIRST_GEAR, State
from .team import action_naming, can, fighter, named_by
from .tokens import acquire


@inlined
def for_sale(state: State, setup: Setup, side: int) -> int:
    """The set of gear on the boards that a team's fighter may buy from."""
    team, enemies = state.teams[side], state.teams[1 - side]
    boards = 0
    for place in range(team.joined):
        operator = team.members[place]
        boards |= where((place == team.place) | (not operator.life), gear_of(operator.character), 0)
    if setup.jungle:
        for place in range(enemies.joined):
            operator = enemies.members[place]
            boards |= 0 if operator.life else gear_of(operator.character)
    return state.boards & boards


@rule
def cheapest(state: State, setup: Setup, offers: int, kind: int) -> int:
    """The gear of that kind that costs least, or NONE."""
    best = NONE
    for gear in bits.members(offers & setup.gear_of_kind[kind]):
        if best == NONE or price(state, setup, gear) < price(state, setup, best):
            best = gear
    return best


@rule
def offer_of(state: State, setup: Setup, character: int) -> int:
    """That board's gear of the kind that was named, or NONE."""
    offers = for_sale(state, setup, state.side) & gear_of(character)
    return cheapest(state, setup, offers, state.kind)


@inlined
def choices(state: State, setup: Setup) -> int:
    buyer = fighter(state.teams[state.side])
    if not buyer.life:
        return MAY_PASS
    found, offers = 0, for_sale(state, setup, state.side) & affordable(state, setup, buyer.money)
    if state.kind != NONE:
        for gear in bits.members(offers & setup.gear_of_kind[state.kind]):
            found |= 1 << action_naming(state, gear // BOARD_GEAR)
        return found
    for kind in range(len(GEAR)):
        found |= wide(offers & setup.gear_of_kind[kind] != 0) << TOKEN + kind
    for ability in bits.members(buyer.abilities):
        found |= wide(setup.ability_prices[ability] <= buyer.money) << ABILITY + ability
    return found & ~(buyer.developed << ABILITY) | MAY_PASS


@rule
def answer(state: State, setup: Setup, table: Table, action: int) -> None:
    team = state.teams[state.side]
    buyer = fighter(team)
    if action == PASS:
        agenda.close(state)
        may_trash = can(buyer, SLEDGEHAMMER) and buyer.life > 0
        agenda.schedule_if(state, agenda.SLEDGEHAMMER, state.side, may_trash)
    elif action >= ABILITY:
        ability = action - ABILITY
        buyer.money -= setup.ability_prices[ability]
        buyer.developed |= 1 << ability
        report(table, events.DEVELOPED, buyer.character, ability, setup.ability_prices[ability])
    else:
        gear = offer_of(state, setup, named_by(state, action).character)
        cost = price(state, setup, gear)
        buyer.money -= cost
        state.boards &= ~(1 << gear)
        state.kind = NONE
        acquire(setup, team, FIRST_GEAR + gear, 1)
        report(table, events.BOUGHT, buyer.character, FIRST_GEAR + gear, cost)
