"""Telling players apart, so that a result is never taken for another player's."""

from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike

from ot_envs.engine.kernels import Observation
from ot_envs.engine.players import FunctionPlayer, PlayerLike, as_player

from ..networks.player import NetworkPlayer
from ..reporting.report import Report
from .content import content_hash, is_ours
from .text import TextPlayer


class Named(FunctionPlayer):
    """A function that reports call by the name that it was loaded under."""

    def __init__(self, function: Callable[[Observation], ArrayLike], name: str) -> None:
        super().__init__(function)
        self.name = name


def describe_player(given: PlayerLike) -> Report:
    """A player's stamp: its `name`, a hash of its content, and `sees_secrets` if it does.

    A network has a `policy_hash`, and `expert` or a user's own player a `player_hash`. The others
    are known by name. Describe a player before it plays, since play may change its state.
    """
    player = as_player(given)
    inner = player.function if isinstance(player, FunctionPlayer) else player
    stamp: Report = {"name": _name(player, inner)}
    if isinstance(player, NetworkPlayer) and is_ours(type(player).__module__):
        stamp = {"name": player.source, "policy_hash": player.digest}
    elif inner is not player or not is_ours(type(player).__module__):
        stamp["player_hash"] = content_hash(inner)
    elif isinstance(player, TextPlayer):
        stamp["player_hash"] = content_hash(player.content)
    elif digest := getattr(player, "digest", None):
        stamp["player_hash"] = digest
    if getattr(player, "sees_secrets", False):
        stamp["sees_secrets"] = True
    return stamp


def identity_of(stamp: Report) -> str:
    """What two stamps share if they are of the same player. Its file may move or be renamed."""
    return str(stamp.get("policy_hash") or stamp.get("player_hash") or stamp["name"])


def _name(player: object, inner: object) -> str:
    while isinstance(inner, partial):
        inner = inner.func
    given = getattr(player, "name", None) or getattr(inner, "name", None)
    return str(given or getattr(inner, "__name__", type(inner).__name__))
