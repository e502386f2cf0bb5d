"""A sensible beginner: score each legal action against passing, and take the first of the best.

Scores are in tenths of a point of damage.
"""

import numpy as np

from ot_envs.core import bits
from ot_envs.core.actions import Mask
from ot_envs.core.jit import rule
from ot_envs.core.records import Array, wide
from ot_envs.core.spec import NONE
from ot_envs.core.streams import below

from .data import pack
from .data.setup import Setup
from .data.tokens import ARMOR, BLAST, EFFECT, FLASH, LIFE, PIERCING
from .rules import actions, agenda
from .rules.boards import gear_kind, price
from .rules.evaluation import absorbed
from .rules.picks import token_owner
from .rules.purchase import for_sale, offer_of
from .rules.state import PLAIN, RUBBER, Operator, State, Team
from .rules.team import bystander_who_can, fighter, living, named_by
from .rules.tokens import count_kind, effect_of, kind_at, kind_value, next_hand, value_at
from .view.odds import CERTAIN, knockout_odds

# A point of stab, shot, blast, flash, armor, life, money and nothing.
_POINT = np.array([12, 10, 10, 10, 7, 8, 3, 0])
_DAZZLE = 12
_KNOCKOUT = 50
_SAFE = 6  # life enough to save up, or to take money rather than heal
_LEAN_BAG = 10  # too few tokens to trash another

# What each ability adds, on the same scale as a token's lead over the bag's average.
_LIFTS = {
    "Surveillance": 18, "Drone": 13, "Bullet storm": 20, "Guerilla tactics": 10,
    "Scout": 26, "Knife specialist": 21, "Grenade specialist": 5, "Nanotechnology": 32,
    "Commander": 3, "Veteran": 12, "Adrenalin burst": 30, "First aid": 4,
    "Sledgehammer": 24, "Regeneration": 6, "Sacrifice": 4, "Impenetrable": 5,
    "Camouflage": 11, "Target scope": 17, "Rubber bullet": 4, "Teamwork": 16,
}  # fmt: skip
_ABILITY = np.array([_LIFTS[ability] for ability in pack.ABILITIES])


@rule
def choose(state: State, setup: Setup, mask: Mask, noise: int) -> int:
    best, best_score = NONE, 0
    for action in range(len(mask)):
        if mask[action]:
            score = 0 if action == actions.PASS else _score(state, setup, action, noise)
            if best == NONE or score > best_score:
                best, best_score = action, score
    return best


@rule
def _score(state: State, setup: Setup, action: int, noise: int) -> int:
    stage = state.stage
    if stage == agenda.PRESS:
        return _edge(state, setup) if action == actions.PRESS_ON else 0
    if stage == agenda.PURCHASE:
        return _purchase_score(state, setup, action)
    if state.kind != NONE:  # spare my own colours, and go for the enemy's
        return 1 if action >= actions.ENEMY else 0
    if action >= actions.CHARACTER:  # the boards are evenly matched
        return 0 if stage == agenda.BAN else below(noise, action, 100)
    if action >= actions.ABILITY:
        return wide(_ABILITY[action - actions.ABILITY])
    if action >= actions.FRIEND:  # the sturdiest commands, the frailest is helped
        health = _health(named_by(state, action))
        if stage == agenda.SWAP:
            return 0
        return health if stage == agenda.PICK_COMMANDER else 2 * pack.TRACK - health
    if action >= actions.TOKEN:
        return _token_score(state, setup, action - actions.TOKEN)
    team = state.teams[state.side]
    if action == actions.DRAW_EXTRA:
        return 1
    if action == actions.FOCUS:
        return 3 - living(state.teams[1 - state.side])
    # Commander hands out what would be lost, and evens the two out.
    giver, recipient = fighter(team), team.members[state.partner]
    if action == actions.GIVE_LIFE:
        mine, theirs = giver.life + wide(team.tally.value[LIFE]), recipient.life
    else:
        mine, theirs = giver.armor + wide(team.tally.value[ARMOR]), recipient.armor
    return max(mine - pack.TRACK, mine - theirs - 3)


@rule
def _health(operator: Operator) -> int:
    return operator.life + operator.armor


@rule
def _worth(state: State, setup: Setup, side: int, kind: int) -> int:
    """Of one token to a team's fighter."""
    effect = wide(EFFECT[kind])
    worth = wide(_POINT[effect]) * kind_value(state, setup, state.teams[side], kind)
    if effect == BLAST:
        return worth * living(state.teams[1 - side]) + 3
    return worth + _DAZZLE if effect == FLASH else worth


@rule
def _total(state: State, setup: Setup, side: int, counts: Array[int]) -> int:
    total = 0
    for kind in range(len(counts)):
        if counts[kind]:
            total += wide(counts[kind]) * _worth(state, setup, side, kind)
    return total


@rule
def _expected(state: State, setup: Setup, side: int, tokens: int) -> int:
    """The worth of that many tokens out of what is left in the bag."""
    team = state.teams[side]
    return tokens * _total(state, setup, side, team.kinds) // max(team.in_bag, 1)


@rule
def _average(state: State, setup: Setup, side: int) -> int:
    """The worth of a token once the row is back in the bag."""
    team = state.teams[side]
    return _total(state, setup, side, team.owned) // max(team.in_bag + team.drawn, 1)


@rule
def _edge(state: State, setup: Setup) -> int:
    """How much more the next draw promises the attacker than the defender."""
    edge = 0
    for turn in range(2):
        side = state.side ^ turn
        promise = _expected(state, setup, side, next_hand(state.teams[side]))
        promise += _KNOCKOUT * knockout_odds(state, setup, side) // CERTAIN
        edge += -promise if turn else promise
    return edge


@rule
def _purchase_score(state: State, setup: Setup, action: int) -> int:
    """Buy what lifts the bag most, unless something twice as good is worth saving for."""
    if state.kind != NONE:
        return -price(state, setup, offer_of(state, setup, named_by(state, action).character))
    buyer, average = fighter(state.teams[state.side]), _average(state, setup, state.side)
    if action >= actions.ABILITY:
        lift = wide(_ABILITY[action - actions.ABILITY])
    else:
        lift = _worth(state, setup, state.side, action - actions.TOKEN) - average
    goal = 0
    offers = for_sale(state, setup, state.side) if buyer.life >= _SAFE else 0
    for gear in bits.members(offers):
        if price(state, setup, gear) > buyer.money:
            goal = max(goal, _worth(state, setup, state.side, gear_kind(setup, gear)) - average)
    return lift if 2 * lift > goal else 0


@rule
def _token_score(state: State, setup: Setup, kind: int) -> int:
    stage, side = state.stage, state.side
    team, enemies = state.teams[side], state.teams[1 - side]
    if stage == agenda.SACRIFICE:
        return _sacrifice_score(state, setup, team, kind)
    worth = _worth(state, setup, side ^ wide(agenda.SCOUT <= stage <= agenda.CAMOUFLAGE), kind)
    if stage == agenda.CAMOUFLAGE:
        return worth
    if stage == agenda.ADRENALIN:
        life = fighter(team).life
        return 0 if life == pack.TRACK else (6 if life > _SAFE else 10) - worth
    if stage >= agenda.GRENADE:
        lean = team.in_bag + team.drawn <= _LEAN_BAG
        return 0 if lean else _average(state, setup, side) - worth
    usual = _expected(state, setup, 1 - side, 1)
    if stage == agenda.SURVEILLANCE:
        luck = 0
        for index in range(enemies.earlier, enemies.drawn):
            luck += _worth(state, setup, 1 - side, kind_at(setup, enemies, index)) - usual
        return luck - worth
    if stage == agenda.SCOUT:
        return worth - usual
    # One rubber bullet costs the enemy two tokens, but only if the battle goes on.
    for index in range(team.earlier, team.drawn):
        if team.row[index].use == RUBBER:
            return 0
    dazzling = count_kind(setup, team, pack.FLASH_BANG, team.drawn)
    return 2 * usual - worth if side == state.attacker and team.in_bag and not dazzling else 0


@rule
def _sacrifice_score(state: State, setup: Setup, team: Team, kind: int) -> int:
    """Take the biggest blow that I survive, if I am then still the healthier."""
    enemies, guard = token_owner(state), team.members[bystander_who_can(team, pack.SACRIFICE)]
    blow = incoming = 0
    for index in range(enemies.earlier, enemies.drawn):
        drawn = kind_at(setup, enemies, index)
        if enemies.row[index].use == PLAIN and EFFECT[drawn] <= FLASH:
            value = value_at(state, setup, enemies, index)
            incoming += value
            blow = max(blow, value) if drawn == kind else blow
    stab = blow if effect_of(enemies, kind) == PIERCING else 0
    survives = blow - absorbed(guard, stab, blow - stab) < guard.life
    return blow if survives and _health(guard) - blow > _health(fighter(team)) - incoming else 0
