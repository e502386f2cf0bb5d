"""Rules of thumb: score each legal action, and take the first of the best. `proceed` scores 0."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from .data import vocabulary as do
from .data.pack import MAX_CELLS, MAX_MISSIONS
from .data.setup import BUILD, ENHANCED_MOVE, NET_RUN, RECRUIT, Setup
from .data.values import total, value_of
from .data.vocabulary import CYBER, LEADER, NANO, STRENGTH
from .rules import actions, combat, movement, rolls, sites, team
from .rules.mission import missions_left
from .rules.state import (
    BREAKOFF,
    DEPLOYMENT,
    FOR_ACTION,
    FOR_WEAPONS,
    HIT_TEAM,
    MISSION_PART,
    ONE_SHOT,
    REINFORCING,
    REPAIRING,
    SPECIAL_ACTION,
    State,
)
from .view import odds

_NEVER = -1


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    best, best_score = NONE, 0
    for action in range(len(mask)):
        if mask[action]:
            score = _score(state, setup, action)
            if best == NONE or score > best_score:
                best, best_score = action, score
    return best


@rule
def _score(state: State, setup: Setup, action: int) -> int:
    if action >= actions.CELL:
        return _cell_score(state, setup, action - actions.CELL)
    if action >= actions.UNIT:
        return _unit_score(state, setup, action - actions.UNIT)
    if action >= actions.RECRUIT:
        side = 1 if action >= actions.RECRUIT_BACK else 0
        unit = action - (actions.RECRUIT_BACK if side else actions.RECRUIT)
        gain = _change(state, setup, state.team | 1 << unit, state.flipped | side << unit)
        return gain if state.phase == REINFORCING else 6 * gain // setup.costs[unit]
    if action >= actions.HIT:
        return odds.strength_removed(setup, action - actions.HIT)
    if action >= actions.CHOOSE:
        return _option_score(state, setup, action - actions.CHOOSE)
    if action >= actions.SPECIAL:
        return _special_score(state, setup, action - actions.SPECIAL)
    if action == actions.BUY_OP:
        return 1 if state.phase != DEPLOYMENT and state.decks.left == 0 else _NEVER
    if action == actions.CANCEL:  # keep one positive for a mission that is still face down
        return 1 if state.positives > 1 or state.mission != NONE else _NEVER
    if action == actions.RESOLVE or action == actions.SKIP_CARD:
        return 1
    return _NEVER if action == actions.LIFT_TAZ else 0


@rule
def _worth(state: State, setup: Setup, units: int, flipped: int) -> int:
    """How good a Team is: it must find the mission, get there, win a fight and roll well."""
    one_shots = team.one_shots(setup, units, flipped)
    values = team.values_of(setup, units & ~one_shots, flipped)
    spare = team.values_of(setup, one_shots, flipped)
    troops = units & ~setup.gear
    worth = 14 * bits.count(troops) + 12 * bits.count(troops & ~flipped)
    worth += 60 * min(bits.count(units & setup.cadres), 2)
    worth += 12 * value_of(values, STRENGTH) + 3 * value_of(spare, STRENGTH)
    worth += 4 * value_of(values, LEADER) + 8 * min(value_of(values, NANO), 3)
    worth += (20 if state.mission == NONE else 6) * min(value_of(values, CYBER), 4)
    if state.cell != state.nexus:
        worth += 8 * min(movement.speed(setup, units, flipped), 3)
    missions = missions_left(state, setup) if state.mission == NONE else 1 << state.mission
    chances = 0
    for card in range(MAX_MISSIONS):
        if bits.has(missions, card):
            mission = setup.missions[card]
            dice = total(values, mission.symbols) + total(spare, mission.symbols) // 2
            chances += odds.percent(dice + state.net + 1, mission.positives)
    return worth + 2 * chances // bits.count(missions)


@rule
def _change(state: State, setup: Setup, units: int, flipped: int) -> int:
    return _worth(state, setup, units, flipped) - _worth(state, setup, state.team, state.flipped)


@rule
def _unit_score(state: State, setup: Setup, unit: int) -> int:
    phase, counter = state.phase, 1 << unit
    if phase == BREAKOFF:
        return combat.breakoff_need(state, setup, unit) if _should_flee(state, setup) else _NEVER
    if phase == ONE_SHOT:
        return 1 if _should_spend(state, setup) else _NEVER
    crashing = phase == HIT_TEAM or setup.steps[state.step].verb == do.CRASH
    if phase == SPECIAL_ACTION or phase == REPAIRING or (crashing and not state.flipped & counter):
        return _change(state, setup, state.team, state.flipped ^ counter)
    return _change(state, setup, state.team & ~counter, state.flipped & ~counter)


@rule
def _should_flee(state: State, setup: Setup) -> bool:
    """By Lanchester's square law, unless this is the last chance at the mission."""
    if state.part == MISSION_PART and state.decks.left == 0:
        return False
    strength = value_of(team.own_values(state, setup, state.team), STRENGTH)
    theirs = combat.opfor_strength(state.battle, setup) * state.battle.hits_to_win
    return strength * odds.hits_to_lose(state, setup) < theirs


@rule
def _should_spend(state: State, setup: Setup) -> bool:
    if state.rolling == FOR_ACTION:
        return state.action == NET_RUN and state.mission == NONE and rolls.dice_in_hand(state) < 2
    if state.rolling == FOR_WEAPONS:
        return state.battle.hits_to_win >= 6
    return state.part == MISSION_PART


@rule
def _cell_score(state: State, setup: Setup, cell: int) -> int:
    """Make for the Nexus. Until it is placed, keep to the middle of the map."""
    score = -30 * sites.garrison(state, setup, cell)
    if state.nexus != NONE:
        return score - 100 * wide(setup.distances[cell, state.nexus])
    for other in range(MAX_CELLS):
        score -= wide(setup.distances[cell, other])
    return score


@rule
def _special_score(state: State, setup: Setup, action: int) -> int:
    dice = total(team.full_values(state, setup), setup.actions[action].symbols)
    if action == NET_RUN:
        if state.mission == NONE:
            return 50
        return 10 if state.decks.left == 0 else _NEVER
    if action == ENHANCED_MOVE:
        return 15 if state.nexus != NONE and state.nexus != state.cell else _NEVER
    if action == RECRUIT:
        return 5
    if action == BUILD:
        return _NEVER
    crashed = bits.count(team.crashed(state, setup))
    return 4 * crashed * dice if crashed else _NEVER


@rule
def _option_score(state: State, setup: Setup, verb: int) -> int:
    if verb == do.REVEAL:
        return 100
    if verb == do.GAIN_OPS:
        return 50 if state.decks.left < 3 else 20
    if verb == do.CAPTURE or verb == do.RECRUIT or verb == do.REINFORCE or verb == do.REPAIR:
        return 40
    if verb == do.LOWER_NET:
        return 30
    if verb == do.LOSE_OPS:
        return -5 if state.decks.left > 4 else -30
    if verb == do.GAIN_TP or verb == do.SKILL:
        return 10
    return -10 if do.CRASH <= verb <= do.GIVE_UP or verb == do.REVERT else 0
