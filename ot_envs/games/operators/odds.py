"""The sum that an attacker does before pressing on."""

from ...core.jit import rule
from ...core.records import wide
from .evaluation import absorbed, may_revive
from .pack import BULLET, GRENADE, KNIFE, THREE_BULLET
from .setup import Setup
from .state import State
from .team import fighter
from .tokens import kind_value, next_hand

CERTAIN = 1000


@rule
def knockout_odds(state: State, setup: Setup, side: int) -> int:
    """The chance, out of CERTAIN, that a team's next draw fells the enemy fighter.

    It counts knives, bullets and grenades at their values, and no choice that an ability gives.
    """
    team, target = state.teams[side], fighter(state.teams[1 - side])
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
                ways = _choose(grenades, g) * _choose(bursts, t) * _choose(bullets, b)
                shot, left = g * grenade + t * burst + b * bullet, hand - g - t - b
                for k in range(left, -1, -1):
                    if k * knife + shot - absorbed(target, k * knife, shot) < target.life:
                        break
                    lethal += ways * _choose(knives, k) * _choose(others, left - k)
    return CERTAIN * lethal // _choose(team.in_bag, hand)


@rule
def _choose(n: int, k: int) -> int:
    """The binomial coefficient, for k up to 3."""
    if k < 2:
        return n if k else 1
    return n * (n - 1) // 2 if k == 2 else n * (n - 1) * (n - 2) // 6
