"""The "Purchase": after a battle, each survivor may buy gear and develop abilities.

Gear is named by its kind and then, if several boards offer it, by its board.
"""

from ot_envs.core import bits
from ot_envs.core.events import report
from ot_envs.core.jit import inlined, rule
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.pack import GEAR, SLEDGEHAMMER
from ..data.setup import Setup
from ..data.tokens import FIRST_GEAR
from . import agenda, events
from .actions import ABILITY, MAY_PASS, PASS, TOKEN
from .boards import affordable, gear_of, owner_of, price
from .sets import only, only_if, without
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


@rule
def _gear_of_the_fallen(team: Team) -> int:
    gear = 0
    for place in range(team.joined):
        operator = team.members[place]
        gear |= 0 if operator.life else gear_of(operator.character)
    return gear


@rule
def cheapest(state: State, setup: Setup, offers: int, kind: int) -> int:
    """The gear of that kind that costs least, or NONE. It is sold first (ruling 9)."""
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
    """Whatever a survivor can pay for ("Purchase")."""
    buyer = fighter(state.teams[state.side])
    if not buyer.life:
        return MAY_PASS
    found, offers = 0, for_sale(state, setup, state.side) & affordable(state, setup, buyer.money)
    if state.kind != NONE:
        for gear in bits.members(offers & setup.gear_of_kind[state.kind]):
            found |= only(action_naming(state, owner_of(gear)))
        return found
    for kind in range(len(GEAR)):
        found |= only_if(TOKEN + kind, offers & setup.gear_of_kind[kind] != 0)
    for ability in bits.members(without(buyer.abilities, buyer.developed)):
        found |= only_if(ABILITY + ability, setup.ability_prices[ability] <= buyer.money)
    return found | MAY_PASS


@rule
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
        _buy(state, setup, table, team, offer_of(state, setup, named_by(state, action).character))
        state.kind = NONE


@rule
def _develop(setup: Setup, table: Table, buyer: Operator, ability: int) -> None:
    """An Elite board's ability is paid for once ("Combat Operations")."""
    buyer.money -= setup.ability_prices[ability]
    buyer.developed |= only(ability)
    report(table, events.DEVELOPED, buyer.character, ability, setup.ability_prices[ability])


@rule
def _buy(state: State, setup: Setup, table: Table, team: Team, gear: int) -> None:
    """Gear goes from its board into the team's bag ("Purchase")."""
    buyer, cost = fighter(team), price(state, setup, gear)
    buyer.money -= cost
    state.boards = without(state.boards, only(gear))
    acquire(setup, team, FIRST_GEAR + gear, 1)
    report(table, events.BOUGHT, buyer.character, FIRST_GEAR + gear, cost)
