"""The NET (§13)."""

from ot_envs.core.events import confide, report
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE
from ot_envs.core.table import Table

from ..data.options import TEAM_SEAT
from ..data.setup import Setup
from . import events, memory
from .state import State

LOWEST = 1


@rule
def change(state: State, setup: Setup, table: Table, levels: int) -> None:
    """Move the marker, but not off its track (§13)."""
    state.net = min(max(state.net + levels, LOWEST), setup.net_top)
    report(table, events.NET_CHANGED, state.net)
    show_deck_if_aware(state, setup, table)


@rule
def show_deck_if_aware(state: State, setup: Setup, table: Table) -> None:
    """Full System Awareness: at the top of the track, the player reads the Ops deck (§13)."""
    if state.net != setup.net_top:
        return
    decks = state.decks
    for place in range(decks.left):
        card = wide(decks.ops[place])
        if memory.known_card(decks, place) == NONE:
            confide(table, TEAM_SEAT, events.PEEKED, place + 1, card)
        memory.remember(decks, place, card)
