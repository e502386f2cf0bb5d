"""The trained policies that come with the package. Each file is named after its recipe."""

import hashlib
import tomllib
from functools import cache
from pathlib import Path

import numpy as np

from ot_envs import InputError, Player, Turn
from ot_envs.engine.config import Config, configure
from ot_envs.engine.kernels import Ints
from ot_envs.engine.networks.network import Network

from ...networks.policy import Policy
from ..levels import Calibration, at_level

FOLDER = Path(__file__).parent
MARGINS_FILE = FOLDER / "margins.toml"  # of the levels, by game and role


class PretrainedPlayer:
    """Stands for whichever shipped policy plays the game and seat that it is put in.

    A `setting` is a temperature, or the name of a level.
    """

    def __init__(self, setting: float | str | None = None) -> None:
        self._setting = setting
        shown = f"{setting:g}" if isinstance(setting, float) else setting
        self.name = "pretrained" if setting is None else f"pretrained@{shown}"

    @property
    def digest(self) -> str:
        files = [_read(path).digest for path in sorted(FOLDER.glob("*.safetensors"))]
        return hashlib.sha256(repr([self.name, *files]).encode()).hexdigest()

    def policy_for(self, config: Config, seat: int) -> Policy:
        role = config.seats[seat].role
        if (policy := _shipped(config.rules.name, role)) is None:
            raise InputError(
                f"no pretrained policy plays {config.seat_names[seat]!r} in {config.name}"
            )
        return policy if self._setting is None else _set(policy, self._setting, config.name, role)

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


def settled(player: Player, config: Config, seat: int) -> Player:
    """`pretrained` as the policy itself, which can be stamped, saved and exported."""
    return player.policy_for(config, seat) if isinstance(player, PretrainedPlayer) else player


@cache
def _shipped(rules: str, role: str) -> Policy | None:
    for path in sorted(FOLDER.glob(f"{rules}-*.safetensors")):
        policy = _read(path)
        if policy.manifest.rules == rules and role in policy.manifest.roles:
            return policy
    return None


@cache
def _set(policy: Policy, setting: float | str, game: str, role: str) -> Policy:
    if not isinstance(setting, str):
        return policy.at_temperature(setting)
    margins = tomllib.loads(MARGINS_FILE.read_text()).get(game, {}).get(role, {})
    margin = margins.get(setting) or Calibration(policy, configure(game), role).margin(setting)
    return at_level(policy, setting, margin)


@cache
def _read(path: Path) -> Policy:
    policy = Policy.load(path)
    policy.source = "pretrained"
    return policy
