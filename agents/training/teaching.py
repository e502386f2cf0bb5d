"""What the teachers of a run would play, in each of its games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ot_envs import Turn
from ot_envs.engine.players import ask, seated

from ..players.loading import load
from .env import TrainingEnv
from .feature_names import features_named
from .mix import MixEntry
from .recipe import Imitation

Targets = NDArray[np.float16]  # envs by actions: the chance that the teacher plays each
_STEPS_A_LESSON = 4


class Teachers:
    """One for each entry of a mix.

    A teacher that has `action_values(turn)` teaches their softmax at `temperature`, so that its
    student learns which mistakes matter. Any other teaches the one move that it would make.
    """

    def __init__(self, env: TrainingEnv, entries: Sequence[MixEntry], plan: Imitation) -> None:
        self._env, self._temperature = env, plan.temperature
        where = plan.pull_where and features_named(entries[0].config, plan.pull_where, "pull_where")
        self._pulls_at = [feature.position for feature in where or ()]
        self._players = [seated(load(each.teacher), each.config, [each.seat]) for each in entries]

    def now_and_then(self) -> Targets:
        """The pull's. At one step in four, and four times the weight: asking can cost a move."""
        if np.random.random() >= 1 / _STEPS_A_LESSON:
            return np.zeros_like(self._env.action_masks(), np.float16)
        targets = self() * _STEPS_A_LESSON
        if self._pulls_at:
            targets[~self._env.look()[:, self._pulls_at].any(axis=1)] = 0
        return targets

    def __call__(self) -> Targets:
        env = self._env
        targets: Targets = np.zeros(env.batch.legal.shape, np.float16)
        for entry, batch, rows in env.groups():
            player = self._players[entry]
            if self._temperature and hasattr(player, "action_values"):
                values = player.action_values(Turn(batch, rows, player))
                shares = np.exp((values - values.max(axis=1, keepdims=True)) / self._temperature)
                targets[rows] = shares / shares.sum(axis=1, keepdims=True)
            else:
                targets[rows, ask(player, batch, rows)] = 1
        return targets[:, : env.known_actions]
