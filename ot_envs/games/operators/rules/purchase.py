"""The "Purchase": after a battle, each survivor may buy gear and develop abilities.

Gear is named by its kind and then, if several boards offer it, by its board.
"""

from ot_envs.core import bits
from ot_envs.core.branchless import where
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import GEAR, SLEDGEHAMMER
from ..data.setup import Setup
from ..data.tokens import FIRST_GEAR
from . import agenda, events
from .actions import ABILITY, MAY_PASS, PASS, TOKEN
from .boards import affordable, gear_of, owner_of, price, take_stock
from .sets import counted_from, difference
from .state import Operator, State, Team
from .team import action_naming, can, fighter, named_by, other
from .tokens import acquire


@inlined
def for_sale(state: State, setup: Setup, side: int) -> int:
    """The gear on the fighter's board and fallen teammates'; in the Jungle, fallen enemies' too."""
    team = state.teams[side]
    boards = gear_of(fighter(team).character) | _gear_of_the_fallen(team)
    if setup.jungle:
        boards |= _gear_of_the_fallen(state.teams[other(side)])
    return state.boards & boards


@inlined
def _gear_of_the_fallen(team: Team) -> int:
    gear = 0
    for place in range(team.joined):
        operator = team.members[place]
        gear |= where(operator.life > 0, 0, gear_of(operator.character))
    return gear


@inlined
def cheapest(state: State, setup: Setup, offers: int, kind: int) -> int:
    """The gear of that kind that costs least, or NONE. It is sold first (ruling 9)."""
    best = NONE
    for gear in bits.members(offers & setup.gear_of_kind[kind]):
        if best == NONE or price(state, setup, gear) < price(state, setup, best):
            best = gear
    return best


@inlined
def offer_of(state: State, setup: Setup, character: int) -> int:
    """That board's gear of the kind that was named, or NONE."""
    offers = for_sale(state, setup, state.side) & gear_of(character)
    return cheapest(state, setup, offers, state.kind)


@inlined
def choices(state: State, setup: Setup) -> int:
    """Whatever a survivor can pay for ("Purchase")."""
    buyer = fighter(state.teams[state.side])
    if not buyer.life:
        return MAY_PASS
    found, offers = 0, for_sale(state, setup, state.side) & affordable(state, setup, buyer.money)
    if state.kind != NONE:
        for gear in bits.members(offers & setup.gear_of_kind[state.kind]):
            found |= bits.only(action_naming(state, owner_of(gear)))
        return found
    for kind in range(len(GEAR)):
        found |= bits.only_if(offers & setup.gear_of_kind[kind] != 0, TOKEN + kind)
    for ability in bits.members(buyer.abilities):
        found |= bits.only_if(setup.ability_prices[ability] <= buyer.money, ABILITY + ability)
    return MAY_PASS | difference(found, counted_from(ABILITY, buyer.developed))


@inlined
def answer(state: State, setup: Setup, table: Table, action: int) -> None:
    team = state.teams[state.side]
    buyer = fighter(team)
    if action == PASS:  # Sledgehammer comes after the purchases
        agenda.close(state)
        may_trash = can(buyer, SLEDGEHAMMER) and buyer.life > 0
        agenda.schedule_if(state, agenda.SLEDGEHAMMER, state.side, may_trash)
    elif action >= ABILITY:
        _develop(setup, table, buyer, action - ABILITY)
    else:
        _buy(state, setup, table, team, named_by(state, action))
        state.kind = NONE


@rule
def _develop(setup: Setup, table: Table, buyer: Operator, ability: int) -> None:
    """An Elite board's ability is paid for once ("Combat Operations")."""
    buyer.money -= setup.ability_prices[ability]
    buyer.developed |= bits.only(ability)
    report(table, events.DEVELOPED, buyer.character, ability, setup.ability_prices[ability])


@inlined
def _buy(state: State, setup: Setup, table: Table, team: Team, seller: Operator) -> None:
    """Gear goes from its board into the team's bag ("Purchase")."""
    buyer, gear = fighter(team), offer_of(state, setup, seller.character)
    cost = price(state, setup, gear)
    buyer.money -= cost
    state.boards = bits.without(state.boards, gear)
    take_stock(state, setup, seller)
    acquire(setup, team, FIRST_GEAR + gear, 1)
    report(table, events.BOUGHT, buyer.character, FIRST_GEAR + gear, cost)
