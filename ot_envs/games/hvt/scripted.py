"""Rules of thumb for both sides: score each legal action, and take the first of the best."""

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.spec import NONE

from .data.setup import Setup
from .rules import actions
from .rules.confrontation import attack_tier, face_to_hit
from .rules.sets import living_archetypes
from .rules.state import MAX_TEAM, TURNS, WOUNDED, State
from .view.odds import faces_from, faces_to_clear, firepower

_FIRST = 1000  # outweighs every other score


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    best, best_score = NONE, 0
    for action in range(len(mask)):
        if mask[action]:
            if action < actions.CHOOSE_TARGET:
                score = _operators_score(state, setup, action)
            else:
                score = _hvt_score(state, setup, action)
            if best == NONE or score > best_score:
                best, best_score = action, score
    return best


@rule
def _operators_score(state: State, setup: Setup, action: int) -> int:
    if action < actions.HEAL:  # send whoever the team can expect to lose least by
        place = action - actions.DEPLOY
        operator = state.team[place]
        failures = 6 - faces_to_clear(setup, operator, state.challenge, state.variable)
        return -failures * _worth(state, setup, place) + (0 if operator.deployed else 4)
    if action < actions.STRIKE:  # heal at once, the most valuable patient first
        return _FIRST + _worth(state, setup, (action - actions.HEAL) % MAX_TEAM)
    place = (action - actions.STRIKE) % MAX_TEAM
    hits = faces_from(
        face_to_hit(state.team[place], setup.targets[state.target], living_archetypes(state))
    )
    if action < actions.RECOVER:
        return hits
    return 2 if hits == 1 and state.turn + 1 < TURNS else 0  # rest rather than hope for a 6


@rule
def _hvt_score(state: State, setup: Setup, action: int) -> int:
    if action < actions.CHOOSE_CARD:  # hard to hit, then hard-hitting
        target = action - actions.CHOOSE_TARGET
        score = -10 * firepower(state, setup, target, living_archetypes(state))
        for need in setup.targets[target].attacks:
            score -= need
        return score
    if action < actions.CHOOSE_VARIABLE:
        card = bits.nth(state.hand, action - actions.CHOOSE_CARD)
        return -_ease(state, setup, card, NONE)
    if action < actions.COUNTERATTACK:
        challenge, index = setup.challenges[state.challenge], action - actions.CHOOSE_VARIABLE
        variable = challenge.variables[index]
        return (
            (8 if variable.kills else 0)
            - (1 if variable.recovers else 0)
            - _ease(state, setup, state.challenge, index)
        )
    place = action - actions.COUNTERATTACK
    return _worth(state, setup, place) + (1 if state.team[place].status == WOUNDED else 0)


@rule
def _worth(state: State, setup: Setup, place: int) -> int:
    """What an operator adds: hits on the target, a body, and heals."""
    operator = state.team[place]
    tier = attack_tier(operator.archetype, setup.targets[state.target], living_archetypes(state))
    return faces_from(tier) + 1 + operator.heals + (2 if operator.status == WOUNDED else 0)


@rule
def _ease(state: State, setup: Setup, challenge: int, variable: int) -> int:
    """Mostly the best operator's odds, and a little of everyone's."""
    best = total = 0
    for operator in state.team:
        faces = faces_to_clear(setup, operator, challenge, variable)
        best, total = max(best, faces), total + faces
    return 4 * best + total
