"""The operators: drawing them (§2, §13), their wounds (§4), and who commands them."""

from ot_envs.core.branchless import where
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import inlined
from ot_envs.core.spec import NONE, finish
from ot_envs.core.table import Table

from ..data.options import HVT_SIDE, OPERATORS_SEAT
from ..data.pack import GOOD, ORDINARY
from ..data.setup import MEDIC, Setup
from . import events
from .sets import living, with_card
from .state import ACTIVE, HEALS, KIA, MAX_TEAM, WOUNDED, Operator, State


@inlined
def draw_team(state: State, setup: Setup, table: Table) -> None:
    """§2. A balanced draw (§13) narrows the pools of the first places."""
    taken = 0
    for place in range(setup.team_size):
        card = setup.team[place]
        if card == NONE:
            card = draw(table, events.OPERATOR_DECK, setup.pools[place] & ~taken)
            taken = with_card(taken, card)
        enlist(state.team[place], setup, card)
        report(table, events.JOINED, place, state.team[place].archetype)
    # An empty place counts as KIA, so that no other rule needs the team's size.
    for place in range(setup.team_size, MAX_TEAM):
        state.team[place].status = KIA


@inlined
def enlist(operator: Operator, setup: Setup, card: int) -> None:
    """An operator starts Active (§4), and a Medic with two attempts (§7)."""
    operator.card = card
    operator.archetype = setup.operators[card].archetype
    operator.init = setup.operators[card].init
    operator.heals = HEALS if operator.archetype == MEDIC else 0


@inlined
def tier_for(operator: Operator, tier: int) -> int:
    """§4, ruling 2: a wound costs one tier."""
    return where(operator.status == ACTIVE, tier, _one_tier_down(tier))


@inlined
def _one_tier_down(tier: int) -> int:
    """§4: Good (2+) becomes Ordinary (4+), Ordinary becomes Bad (5+), and Bad needs a 6."""
    return where(tier == GOOD, ORDINARY, tier + 1)


@inlined
def hurt(status: int) -> int:
    """§4: one state change."""
    return WOUNDED if status == ACTIVE else KIA


@inlined
def lose_if_wiped_out(state: State, table: Table) -> bool:
    """§4, §9. Returns whether the mission has failed."""
    if living(state):
        return False
    report(table, events.TEAM_LOST)
    finish(state, HVT_SIDE)
    return True


@inlined
def ask_operators(state: State, setup: Setup, phase: int) -> None:
    """Ruling 14: in co-op, command passes on with each challenge and each turn."""
    state.phase = phase
    state.to_move = OPERATORS_SEAT if setup.duel else 0
    if setup.commanders > 1:
        state.to_move = (state.cleared + state.turn) % setup.commanders
