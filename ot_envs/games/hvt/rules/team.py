"""The operators: drawing them (§2, §13), their wounds (§4), and who commands them."""

from ot_envs.core.branchless import where
from ot_envs.core.dice import draw
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE, finish
from ot_envs.core.table import Table

from ..data.options import HVT_SIDE, OPERATORS_SEAT
from ..data.pack import GOOD, ORDINARY
from ..data.setup import MEDIC, Setup
from . import events
from .state import ACTIVE, HEALS, KIA, MAX_TEAM, Operator, State


@rule
def draw_team(state: State, setup: Setup, table: Table) -> None:
    taken = 0
    for slot in range(setup.team_size):
        card = setup.team[slot]
        if card == NONE:
            card = draw(table, events.OPERATOR_DECK, setup.pools[slot] & ~taken)
            taken |= 1 << card
        enlist(state.team[slot], setup, card)
        report(table, events.JOINED, slot, state.team[slot].archetype)
    # An empty place counts as KIA, so that no other rule needs the team's size.
    for slot in range(setup.team_size, MAX_TEAM):
        state.team[slot].status = KIA


@rule
def enlist(operator: Operator, setup: Setup, card: int) -> None:
    operator.card = card
    operator.archetype = setup.operators[card].archetype
    operator.init = setup.operators[card].init
    operator.heals = HEALS if operator.archetype == MEDIC else 0


@rule
def living(state: State) -> int:
    """The set of places whose operator is Active or Wounded."""
    slots = 0
    for slot in range(MAX_TEAM):
        slots |= (1 if state.team[slot].status != KIA else 0) << slot
    return slots


@rule
def tier_for(operator: Operator, tier: int) -> int:
    """§4: a wound costs one tier, and below Bad only a 6 will do."""
    return where(operator.status == ACTIVE, tier, where(tier == GOOD, ORDINARY, tier + 1))


@rule
def hurt(status: int) -> int:
    """Active becomes Wounded, and Wounded becomes KIA."""
    return status + 1


@rule
def lose_if_wiped_out(state: State, table: Table) -> bool:
    if living(state):
        return False
    report(table, events.TEAM_LOST)
    finish(state, HVT_SIDE)
    return True


@rule
def ask_operators(state: State, setup: Setup, phase: int) -> None:
    """In co-op, command passes on with each challenge and each turn of the confrontation."""
    state.phase = phase
    state.to_move = OPERATORS_SEAT if setup.duel else 0
    if setup.commanders > 1:
        state.to_move = (state.cleared + state.turn) % setup.commanders
