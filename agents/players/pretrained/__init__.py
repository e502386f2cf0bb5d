"""The trained policies that come with the package. Each file is named after its recipe."""

from functools import cache
from pathlib import Path

import numpy as np

from ot_envs import InputError, Turn
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Ints
from ot_envs.engine.networks.network import Network

from ...networks.policy import Policy

FOLDER = Path(__file__).parent


class PretrainedPlayer:
    """Stands for whichever shipped policy plays the game and seat that it is put in."""

    name = "pretrained"

    def __init__(self, temperature: float | None = None) -> None:
        self._temperature = temperature

    def policy_for(self, config: Config, seat: int) -> Policy:
        policy = _shipped(config.rules.name, config.seats[seat].role, self._temperature)
        if policy is None:
            raise InputError(
                f"no pretrained policy plays {config.seat_names[seat]!r} in {config.name}"
            )
        return policy

    def check_seat(self, config: Config, seat: int) -> None:
        self.policy_for(config, seat).check_seat(config, seat)

    def as_compiled(self, config: Config, seat: int) -> Network:
        return self.policy_for(config, seat).network

    def act(self, turn: Turn) -> Ints:
        actions = np.empty(len(turn), np.int64)
        for seat in np.unique(turn.seats).tolist():
            its = turn.seats == seat
            policy = self.policy_for(turn.config, seat)
            actions[its] = policy.act(turn.take(its))
        return actions


@cache
def _shipped(rules: str, role: str, temperature: float | None) -> Policy | None:
    for path in sorted(FOLDER.glob(f"{rules}-*.safetensors")):
        policy = _read(path)
        if policy.manifest.rules == rules and role in policy.manifest.roles:
            return policy if temperature is None else policy.at_temperature(temperature)
    return None


@cache
def _read(path: Path) -> Policy:
    policy = Policy.load(path)
    policy.source = PretrainedPlayer.name
    return policy
