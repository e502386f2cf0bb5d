"""Self-play's opponents: past snapshots of a policy, and the scripted player."""

import numpy as np

from ot_envs import Player, Turn
from ot_envs.core.streams import stream
from ot_envs.engine.kernels import Ints
from ot_envs.engine.players import ScriptedPlayer

from ..networks.policy import Policy
from .recipe import SelfPlay

_SCRIPTED = -1


class PoolPlayer:
    """Draws a member for each game at its first move, and keeps it until that game ends.

    `snapshots` is shared with the trainer, which only ever appends to it.
    """

    def __init__(self, snapshots: list[Policy], shares: SelfPlay, games: int) -> None:
        self._snapshots, self._shares = snapshots, shares
        self.seated = np.full((2, games), -1)  # for each row: its episode, and its member

    def act(self, turn: Turn) -> Ints:
        rows, (episodes, members) = turn.rows, self.seated
        new = episodes[rows] != turn.episodes
        episodes[rows[new]], members[rows[new]] = turn.episodes[new], self._draw(turn)[new]
        actions = np.empty(len(turn), np.int64)
        for member in np.unique(members[rows]).tolist():
            player: Player = ScriptedPlayer() if member == _SCRIPTED else self._snapshots[member]
            its = members[rows] == member
            actions[its] = player.act(turn.take(its))
        return actions

    def _draw(self, turn: Turn) -> Ints:
        kind, which = (stream(turn.seeds, -2 - i) / 2**64 for i in np.arange(2))
        count, shares = len(self._snapshots), self._shares
        if not count:
            return np.full(len(turn), _SCRIPTED)
        past = np.minimum((which * count).astype(np.int64), count - 1)
        cases = [kind < shares.scripted, kind < shares.scripted + shares.latest]
        return np.select(cases, [_SCRIPTED, count - 1], past)
