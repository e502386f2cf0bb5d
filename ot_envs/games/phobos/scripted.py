"""Rules of thumb: score each legal action, and take the first of the best. `proceed` scores 0."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import wide
from ot_envs.core.spec import NONE

from .data import vocabulary as do
from .data.pack import MAX_CELLS
from .data.setup import BUILD, ENHANCED_MOVE, NET_RUN, RECRUIT, TAZ, Setup
from .data.sides import turned_over
from .data.values import total, value_of
from .data.vocabulary import CYBER, LEADER, NANO, STRENGTH
from .rules import actions, combat, mission, movement, operation, recruiting, rolls, sites, team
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
    if action == actions.CHOOSE_SCATTER:
        return _option_score(state, setup, do.SCATTER)
    if action >= actions.CELL:
        return _cell_score(state, setup, action - actions.CELL)
    if action >= actions.UNIT:
        return _unit_score(state, setup, action - actions.UNIT)
    if action >= actions.RECRUIT_BACK:
        unit = action - actions.RECRUIT_BACK
        return _recruit_score(state, setup, unit, turned_over(state.flipped, unit))
    if action >= actions.RECRUIT:
        return _recruit_score(state, setup, action - actions.RECRUIT, state.flipped)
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
    if action == actions.RESOLVE:
        return _NEVER if _should_wait(state, setup) else 1
    if action == actions.SKIP_CARD:
        return 1
    return _NEVER if action == actions.LIFT_TAZ else 0


@rule
def _worth(state: State, setup: Setup, units: int, flipped: int) -> int:
    """How good a Team is: it must find the mission, get there, win a fight and roll well."""
    one_shots = team.one_shots(setup, units, flipped)
    values = team.values_of(setup, units & ~one_shots, flipped)
    spare = team.values_of(setup, one_shots, flipped)
    troops = units & ~setup.gear
    worth = 24 * bits.count(troops) + 4 * bits.count(troops & ~flipped)
    worth += 18 * value_of(values, STRENGTH) + 3 * value_of(spare, STRENGTH)
    worth += 30 * min(value_of(values, LEADER), 2) + 8 * min(value_of(values, NANO), 3)
    worth += (10 if state.mission == NONE else 6) * min(value_of(values, CYBER), 4)
    if state.cell != state.nexus:
        worth += 8 * min(movement.speed(setup, units, flipped), 3)
    missions, chances, counted = mission.possible_missions(state, setup), 0, 0
    for card in bits.members(missions):
        symbols = setup.missions[card].symbols
        counted |= symbols
        dice = total(values, symbols) + total(spare, symbols) // 2
        chances += odds.percent(dice + state.net + 1, setup.missions[card].positives)
    # Only a NET Run turns the mission up. It needs more dice if Burnouts cancel its positives.
    if state.mission == NONE and (setup.must_cancel or not bits.has(counted, CYBER)):
        worth += 40 * min(value_of(values, CYBER), 2)
    return worth + 3 * chances // bits.count(missions)


@rule
def _change(state: State, setup: Setup, units: int, flipped: int) -> int:
    return _worth(state, setup, units, flipped) - _worth(state, setup, state.team, state.flipped)


@rule
def _recruit_score(state: State, setup: Setup, unit: int, flipped: int) -> int:
    gain = _change(state, setup, state.team | bits.only(unit), flipped)
    return gain if state.phase == REINFORCING else 6 * gain // setup.costs[unit]


@rule
def _unit_score(state: State, setup: Setup, unit: int) -> int:
    phase = state.phase
    if phase == BREAKOFF:
        return combat.breakoff_need(state, setup, unit) if _should_flee(state, setup) else _NEVER
    if phase == ONE_SHOT:
        return 1 if _should_spend(state, setup) else _NEVER
    damaged = phase == HIT_TEAM or setup.steps[state.step].verb == do.CRASH
    crashing = damaged and not bits.has(state.flipped, unit)
    if phase == SPECIAL_ACTION or phase == REPAIRING or crashing:
        return _change(state, setup, state.team, turned_over(state.flipped, unit))
    return _change(state, setup, bits.without(state.team, unit), bits.without(state.flipped, unit))


@rule
def _may_fail(state: State, setup: Setup) -> bool:
    """Whether the campaign would go on after a failure. The Team is then worth keeping."""
    return state.failures + 1 < setup.campaign_failures


@rule
def _fighting_power(state: State, setup: Setup) -> int:
    """By Lanchester's square law: dice, times the hits that the Team can take."""
    strength = value_of(team.own_values(state, setup, state.team), STRENGTH)
    return strength * odds.hits_to_lose(state, setup)


@rule
def _should_flee(state: State, setup: Setup) -> bool:
    ours = _fighting_power(state, setup)
    theirs = combat.opfor_strength(state.battle, setup) * state.battle.hits_to_win
    if _may_fail(state, setup):
        return ours < theirs
    last_chance = state.part == MISSION_PART and state.decks.left == 0
    return 3 * ours < 2 * theirs and not last_chance


@rule
def _should_spend(state: State, setup: Setup) -> bool:
    if state.rolling == FOR_ACTION:
        return state.action == NET_RUN and state.mission == NONE and rolls.dice_in_hand(state) < 2
    if state.rolling == FOR_WEAPONS:
        return state.battle.hits_to_win >= 6
    return state.part == MISSION_PART


@rule
def _special_unit_on_offer(state: State, setup: Setup) -> bool:
    return recruiting.offered_here(state, setup) & setup.special & ~state.team != 0


@rule
def _outgunned_at_nexus(state: State, setup: Setup) -> bool:
    base = state.net + setup.missions[state.mission].opfor
    units = combat.opfor_called(state, setup, state.nexus, base)
    hundredths = units * wide(setup.face_values.counters.opfor_mean)  # of their dice
    theirs = hundredths * units * combat.HITS_TO_ELIMINATE
    return 150 * _fighting_power(state, setup) < theirs


@rule
def _should_wait(state: State, setup: Setup) -> bool:
    """Put off Mission Resolution to spare the Team or, with Ops in hand, to repair or recruit."""
    if _may_fail(state, setup) and _outgunned_at_nexus(state, setup):
        return True
    values, ops = team.full_values(state, setup), state.decks.left
    if ops >= 3 and bits.count(team.crashed(state, setup)) >= 2 and value_of(values, NANO) >= 2:
        return True
    return ops >= 4 and value_of(values, LEADER) > 0 and _special_unit_on_offer(state, setup)


@rule
def _cell_score(state: State, setup: Setup, cell: int) -> int:
    """Make for the Nexus, or an installation to take. Until then, keep to the TAZ or the middle."""
    score = -30 * sites.garrison(state, setup, cell)
    if state.objective_met:
        nearest = MAX_CELLS
        for target in bits.members(sites.cells_of(state, sites.hostile(state, setup))):
            nearest = min(nearest, wide(setup.distances[cell, target]))
        return score - 100 * nearest
    if state.nexus != NONE:
        return score - 100 * wide(setup.distances[cell, state.nexus])
    for other in bits.members(setup.cells):
        score -= wide(setup.distances[cell, other])
    if cell == state.sites[TAZ] and operation.may_skip(state):
        score += 40
    return score


@rule
def _special_score(state: State, setup: Setup, action: int) -> int:
    if action == NET_RUN:
        return _net_run_score(state, setup)
    if action == ENHANCED_MOVE:
        return 15 if state.nexus != NONE and state.nexus != state.cell else _NEVER
    if action == RECRUIT:
        if _special_unit_on_offer(state, setup):
            return 60 if state.decks.left >= 2 else 20
        return 5
    if action == BUILD:
        # At the Nexus it buys more attempts. A campaign has four missions to repay an early one.
        if state.mission == NONE:
            return 55 if setup.campaign else _NEVER
        return 20 if state.cell == state.nexus else _NEVER
    dice = total(team.full_values(state, setup), setup.actions[action].symbols)
    crashed = bits.count(team.crashed(state, setup))
    return 4 * crashed * dice if crashed else _NEVER


@rule
def _net_run_score(state: State, setup: Setup) -> int:
    """Its Burnouts are dear: run only for the mission, for Ops or for an installation."""
    may_capture = sites.may_capture(state, setup)
    if state.mission == NONE or (may_capture and mission.captures_left(state, setup)):
        return 50
    return 10 if state.decks.left <= 3 or may_capture else _NEVER


@rule
def _option_score(state: State, setup: Setup, verb: int) -> int:
    if verb == do.REVEAL or (verb == do.CAPTURE and mission.captures_left(state, setup)):
        return 100
    if verb == do.GAIN_OPS:
        return 50 if state.decks.left < 3 else 20
    if verb == do.CAPTURE or verb == do.REPAIR or bits.has(do.JOINING, verb):
        return 40
    if verb == do.LOWER_NET:
        return 30
    if verb == do.LOSE_OPS:
        return -5 if state.decks.left > 4 else -30
    if verb == do.GAIN_TP or verb == do.SKILL:
        return 10
    if verb == do.SCATTER and state.nexus != NONE:
        return -40
    return -10 if bits.has(do.HARMING, verb) or verb == do.REVERT else 0
