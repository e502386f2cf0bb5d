"""The policy that a run starts from."""

from pathlib import Path

from ot_envs import InputError
from ot_envs.engine.config import Config

from ..networks.policy import Policy
from ..players.loading import load
from .recipe import Recipe


def starting_policy(recipe: Recipe, config: Config, seat: int) -> Policy | None:
    if recipe.start is None:
        return None
    own = Path(recipe.start, config.seats[seat].role)  # self-play has a folder for each role
    policy = load(own if own.is_dir() else recipe.start, config.name, config.seat_names[seat])
    advice = "to copy its play, make it the teacher of an [imitation]"
    if not isinstance(policy, Policy):
        raise InputError(f"a run starts from a policy file, which {recipe.start} is not; {advice}")
    manifest = policy.manifest
    if manifest.mask_is_input:
        raise InputError(f"{recipe.start} reads the mask, which our networks do not; {advice}")
    if manifest.is_dqn != bool(recipe.dqn):
        was = "DQN" if manifest.is_dqn else "PPO"
        raise InputError(
            f"{recipe.start} was trained by {was}, so use a {was} recipe; or, {advice}"
        )
    return policy
