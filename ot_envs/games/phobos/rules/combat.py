"""Combat (§15)."""

from typing import Annotated

from ot_envs.core import bits
from ot_envs.core.dice import draw_weighted, roll
from ot_envs.core.events import report
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, Record, clear, scratch, wide
from ot_envs.core.table import Table

from ..data.pack import MAX_OPFOR
from ..data.setup import Setup
from ..data.values import value_of
from ..data.vocabulary import LEADER, PILOT, STRENGTH
from . import board, events, rolls, team
from .state import BREAKOFF, FOR_WEAPONS, HIT_OPFOR, HIT_TEAM, UNDER_WAY, VOLLEY, Battle, State
from .steps import go_on

_WEAPONS = 1 << STRENGTH


class _Bin(Record):
    counters: Annotated[Array[int], MAX_OPFOR]


@rule
def opfor_called(state: State, setup: Setup, cell: int, base: int) -> int:
    """`base`, the garrison and one for each mission won (§20), as far as the counters go."""
    counters = 0
    for kind in range(MAX_OPFOR):
        counters += setup.opfor[kind].count
    wanted = base + board.garrison(state, setup, cell) + bits.count(state.accomplished)
    return min(max(wanted, 0), counters)


@rule
def begin(state: State, setup: Setup, table: Table, base: int) -> None:
    battle, left, best_edge = state.battle, scratch(_Bin).counters, 0
    for kind in range(MAX_OPFOR):
        left[kind] = setup.opfor[kind].count
    for _ in range(opfor_called(state, setup, state.cell, base)):
        kind = draw_weighted(table, events.OPFOR_BIN, left)
        left[kind] -= 1
        battle.opfor[2 * kind] += 1
        battle.hits_to_win += 2
        best_edge = max(best_edge, setup.opfor[kind].edge)
        report(table, events.DEPLOYED, kind)
    if battle.hits_to_win:
        site = board.site_in(state, state.cell)
        leaders = value_of(team.own_values(state, setup, state.team), LEADER)
        ours = roll(table) + state.net + leaders + bits.count(site & state.friendly)
        theirs = roll(table) + best_edge + bits.count(site & ~state.friendly)
        battle.edge = ours >= theirs
        report(table, events.EDGE_ROLLED, ours, theirs)
    state.phase = VOLLEY


@rule
def opfor_strength(battle: Battle, setup: Setup) -> int:
    strength = 0
    for target in range(2 * MAX_OPFOR):
        strength += wide(battle.opfor[target]) * setup.opfor_combat[target]
    return strength


@rule
def targets(battle: Battle) -> int:
    present = 0
    for target in range(2 * MAX_OPFOR):
        present |= (1 if battle.opfor[target] else 0) << target
    return present


@rule
def next_volley(state: State, setup: Setup, table: Table) -> None:
    battle = state.battle
    if battle.hits_to_win == 0 or (battle.volleys == 2 and battle.dice == 0):
        _end(state, setup, table)
    elif battle.volleys == 2:
        battle.volleys = battle.dice = 0
        state.phase = BREAKOFF
    else:
        battle.volleys += 1
        if battle.edge == (battle.volleys == 1):
            pool = team.own_values(state, setup, state.team)
            rolls.ready(state, setup, FOR_WEAPONS, _WEAPONS, pool, 0)
        else:
            dice = opfor_strength(battle, setup)
            battle.hits = rolls.throw(table, dice)[0]
            battle.dice += dice
            report(table, events.OPFOR_FIRED, dice, battle.hits)
            _take_hits(state, setup, table)


@rule
def team_fired(state: State, table: Table, dice: int, hits: int) -> None:
    state.battle.hits = hits
    state.battle.dice += dice
    report(table, events.TEAM_FIRED, dice, hits)
    _deal_hits(state, table)


@rule
def hit_opfor(state: State, table: Table, target: int) -> None:
    _damage(state.battle, table, target)
    _deal_hits(state, table)


@rule
def hit_team(state: State, setup: Setup, table: Table, unit: int) -> None:
    state.battle.hits -= 1
    team.hit(state, setup, table, unit)
    _take_hits(state, setup, table)


@rule
def breakoff_need(state: State, setup: Setup, unit: int) -> int:
    """The highest face that gets away."""
    effective = state.team & ~team.crashed(state, setup)
    pilot = min(value_of(team.own_values(state, setup, effective), PILOT), 1)
    return min(setup.faces[team.face_of(state.flipped, unit)].move + pilot, 5)


@rule
def break_off(state: State, setup: Setup, table: Table, unit: int) -> None:
    need, face = breakoff_need(state, setup, unit), roll(table)
    report(table, events.BROKE_OFF, 2 * unit, need, face)
    if face <= need:
        _end(state, setup, table)
    else:
        state.phase = VOLLEY


@rule
def _deal_hits(state: State, table: Table) -> None:
    """Assign hits on the OPFOR for as long as there is nothing to choose."""
    battle = state.battle
    while battle.hits and battle.hits_to_win:
        present = targets(battle)
        if battle.hits < battle.hits_to_win and bits.count(present) > 1:
            state.phase = HIT_OPFOR
            return
        _damage(battle, table, bits.lowest(present))
    state.phase = VOLLEY


@rule
def _damage(battle: Battle, table: Table, target: int) -> None:
    battle.hits -= 1
    battle.hits_to_win -= 1
    battle.opfor[target] -= 1
    if target % 2 == 0:
        battle.opfor[target + 1] += 1
    report(table, events.OPFOR_CRASHED if target % 2 == 0 else events.OPFOR_ELIMINATED, target // 2)


@rule
def _take_hits(state: State, setup: Setup, table: Table) -> None:
    """Likewise on the Team."""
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
    won = state.battle.hits_to_win == 0
    report(table, events.COMBAT_WON if won else events.COMBAT_LOST)
    clear(state.battle)
    go_on(state, setup, won)
