"""Combat (§15).

The OPFOR's units lie in stacks, one for each side of each kind of counter (`data/sides.py`).
"""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.dice import draw_weighted, roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Record, clear, scratch, wide
from ot_envs.core.table import Table

from ..data.pack import MAX_OPFOR, MAX_STACKS
from ..data.setup import Setup
from ..data.sides import back_of, counter_of, front_of, is_front
from ..data.values import value_of
from ..data.vocabulary import LEADER, PILOT, STRENGTH
from . import events, mission, rolls, sites, team
from .state import BREAKOFF, FOR_WEAPONS, HIT_OPFOR, HIT_TEAM, UNDER_WAY, VOLLEY, Battle, State
from .steps import go_on

HITS_TO_ELIMINATE = 2  # ruling 2
VOLLEYS_IN_A_ROUND = 2


class _Bin(Record):
    counters: Annotated[Array[int], MAX_OPFOR]


@rule
def opfor_called(state: State, setup: Setup, cell: int, base: int) -> int:
    """`base`, the garrison (§15) and one for each mission won (§20), as far as the counters go."""
    wanted = base + sites.garrison(state, setup, cell) + mission.missions_won(state)
    return min(max(wanted, 0), setup.opfor_counters)


@rule
def begin(state: State, setup: Setup, table: Table, base: int) -> None:
    """Pick the OPFOR's units from the bin, and roll for the Tactical Edge (§15)."""
    battle, in_bin, best_edge = state.battle, scratch(_Bin).counters, 0
    for kind in range(MAX_OPFOR):
        in_bin[kind] = setup.opfor[kind].count
    for _ in range(opfor_called(state, setup, state.cell, base)):
        kind = draw_weighted(table, events.OPFOR_BIN, in_bin)
        in_bin[kind] -= 1
        battle.opfor[front_of(kind)] += 1
        battle.hits_to_win += HITS_TO_ELIMINATE
        best_edge = max(best_edge, setup.opfor[kind].edge)
        report(table, events.DEPLOYED, kind)
    if battle.hits_to_win:
        _roll_for_edge(state, setup, table, best_edge)
    state.phase = VOLLEY


@rule
def opfor_strength(battle: Battle, setup: Setup) -> int:
    """The OPFOR's total combat strength (§15)."""
    strength = 0
    for stack in range(MAX_STACKS):
        strength += wide(battle.opfor[stack]) * setup.opfor_combat[stack]
    return strength


@rule
def targets(battle: Battle) -> int:
    """The stacks that a hit can be assigned to (ruling 2)."""
    present = 0
    for stack in range(MAX_STACKS):
        if battle.opfor[stack]:
            present |= bits.only(stack)
    return present


@rule
def next_volley(state: State, setup: Setup, table: Table) -> None:
    """The side with the edge fires, then the other, then the Team may break off (§15)."""
    battle = state.battle
    round_over = battle.volleys == VOLLEYS_IN_A_ROUND
    if battle.hits_to_win == 0 or (round_over and battle.dice == 0):  # ruling 3
        _end(state, setup, table)
    elif round_over:
        battle.volleys = battle.dice = 0
        state.phase = BREAKOFF
    else:
        team_fires = battle.edge if battle.volleys == 0 else not battle.edge
        battle.volleys += 1
        if team_fires:
            values = team.own_values(state, setup, state.team)
            rolls.pick_up(state, setup, FOR_WEAPONS, bits.only(STRENGTH), values, 0)
        else:
            _opfor_fires(state, setup, table)


@rule
def team_fired(state: State, table: Table, dice: int, hits: int) -> None:
    """Each positive is a hit (ruling 2)."""
    state.battle.hits = hits
    state.battle.dice += dice
    report(table, events.TEAM_FIRED, dice, hits)
    _deal_hits(state, table)


@rule
def hit_opfor(state: State, table: Table, stack: int) -> None:
    """The player assigns a hit on the OPFOR (ruling 2)."""
    _damage(state.battle, table, stack)
    _deal_hits(state, table)


@rule
def hit_team(state: State, setup: Setup, table: Table, unit: int) -> None:
    """The player assigns a hit on the Team (ruling 2)."""
    state.battle.hits -= 1
    team.hit(state, setup, table, unit)
    _take_hits(state, setup, table)


@rule
def breakoff_need(state: State, setup: Setup, unit: int) -> int:
    """The unit's movement, and 1 for an effective Hot Pilot skill. A 6 always fails (§15)."""
    need = team.side_up(setup, unit, state.flipped).move
    effective = state.team & ~team.crashed(state, setup)
    if value_of(team.own_values(state, setup, effective), PILOT):
        need += 1
    return min(need, 5)


@rule
def break_off(state: State, setup: Setup, table: Table, unit: int) -> None:
    """A success ends the combat as a loss; a failure starts another round (§15, ruling 3)."""
    need, face = breakoff_need(state, setup, unit), roll(table)
    report(table, events.BROKE_OFF, front_of(unit), need, face)
    if face <= need:
        _end(state, setup, table)
    else:
        state.phase = VOLLEY


@rule
def _roll_for_edge(state: State, setup: Setup, table: Table, best_opfor_edge: int) -> None:
    """A site in the cell adds 1 for the side that holds it. The Team wins ties (§15, ruling 5)."""
    leaders = value_of(team.own_values(state, setup, state.team), LEADER)
    ours = roll(table) + state.net + leaders
    theirs = roll(table) + best_opfor_edge
    site = sites.site_in(state, state.cell)
    if site & state.friendly:
        ours += 1
    elif site:
        theirs += 1
    state.battle.edge = ours >= theirs
    report(table, events.EDGE_ROLLED, ours, theirs)


@rule
def _opfor_fires(state: State, setup: Setup, table: Table) -> None:
    """A die for each point of strength, and a hit for each positive (ruling 2)."""
    battle = state.battle
    dice = opfor_strength(battle, setup)
    battle.hits, _ = rolls.throw(table, dice)
    battle.dice += dice
    report(table, events.OPFOR_FIRED, dice, battle.hits)
    _take_hits(state, setup, table)


@rule
def _deal_hits(state: State, table: Table) -> None:
    """Assign hits on the OPFOR for as long as there is nothing to choose (ruling 2)."""
    battle = state.battle
    while battle.hits and battle.hits_to_win:
        present = targets(battle)
        if battle.hits < battle.hits_to_win and bits.count(present) > 1:
            state.phase = HIT_OPFOR
            return
        _damage(battle, table, bits.lowest(present))
    state.phase = VOLLEY


@rule
def _damage(battle: Battle, table: Table, stack: int) -> None:
    """A hit crashes an effective unit, and eliminates a crashed one (ruling 2)."""
    battle.hits -= 1
    battle.hits_to_win -= 1
    battle.opfor[stack] -= 1
    kind = counter_of(stack)
    if is_front(stack):
        battle.opfor[back_of(kind)] += 1
        report(table, events.OPFOR_CRASHED, kind)
    else:
        report(table, events.OPFOR_ELIMINATED, kind)


@rule
def _take_hits(state: State, setup: Setup, table: Table) -> None:
    """Assign hits on the Team for as long as there is nothing to choose (ruling 2)."""
    while state.battle.hits and state.ending == UNDER_WAY:
        troops = team.troops(state, setup)
        if bits.count(troops) > 1:
            state.phase = HIT_TEAM
            return
        state.battle.hits -= 1
        team.hit(state, setup, table, bits.lowest(troops))
    state.phase = VOLLEY


@rule
def _end(state: State, setup: Setup, table: Table) -> None:
    """The OPFOR goes back to the bin (§15). The Team has won if none was left (ruling 3)."""
    won = state.battle.hits_to_win == 0
    report(table, events.COMBAT_WON if won else events.COMBAT_LOST)
    clear(state.battle)
    go_on(state, setup, won)
