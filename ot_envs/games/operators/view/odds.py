"""The chance of a knockout, which an attacker weighs before pressing on."""

from math import comb

import numpy as np

from ot_envs.core.jit import inlined
from ot_envs.core.records import wide

from ..data.pack import BULLET, GRENADE, KNIFE, THREE_BULLET
from ..data.setup import Setup
from ..data.tokens import MAX_BAG
from ..rules.evaluation import absorbed, may_revive
from ..rules.state import State
from ..rules.team import fighter, other
from ..rules.tokens import HAND, kind_value, next_hand

CERTAIN = 1000
_CHOOSE = np.array([[comb(n, k) for k in range(HAND + 1)] for n in range(MAX_BAG + 1)])


@inlined
def knockout_odds(state: State, setup: Setup, side: int) -> int:
    """The chance, out of CERTAIN, that a team's next draw fells the enemy fighter.

    It counts knives, bullets and grenades at their values, and no choice that an ability gives.
    """
    team, target = state.teams[side], fighter(state.teams[other(side)])
    hand = next_hand(team)
    knife, bullet = kind_value(state, setup, team, KNIFE), kind_value(state, setup, team, BULLET)
    burst = kind_value(state, setup, team, THREE_BULLET)
    grenade = kind_value(state, setup, team, GRENADE)
    knives, bullets = wide(team.kinds[KNIFE]), wide(team.kinds[BULLET])
    bursts, grenades = wide(team.kinds[THREE_BULLET]), wide(team.kinds[GRENADE])
    worst = hand * max(knife, bullet, burst if bursts else 0, grenade)
    out_of_reach = hand * knife < target.life and worst < target.life + target.armor
    if out_of_reach or not target.life or may_revive(state, target):
        return 0

    others = team.in_bag - knives - bullets - bursts - grenades
    lethal = 0
    for g in range(min(hand, grenades) + 1):
        for t in range(min(hand - g, bursts) + 1):
            for b in range(min(hand - g - t, bullets) + 1):
                ways = _CHOOSE[grenades, g] * _CHOOSE[bursts, t] * _CHOOSE[bullets, b]
                shot, left = g * grenade + t * burst + b * bullet, hand - g - t - b
                for k in range(left, -1, -1):
                    if k * knife + shot - absorbed(target, k * knife, shot) < target.life:
                        break
                    lethal += ways * _CHOOSE[knives, k] * _CHOOSE[others, left - k]
    return CERTAIN * lethal // wide(_CHOOSE[team.in_bag, hand])
