"""What there is to ask about each game."""

from collections.abc import Callable

from ot_envs.engine.config import Config

from ...hvt import balance as hvt
from ...reporting.balance_plan import Plan
from . import any_game, operators, phobos, tactics

_PLANS: dict[str, Callable[[Config], Plan]] = {
    "hvt": hvt.plan,
    "operators": operators.plan,
    "phobos": phobos.plan,
    "tactics": tactics.plan,
}


def plan_for(config: Config) -> Plan:
    return _PLANS.get(config.rules.name, any_game.plan)(config)
