"""Whether an SB3 model learnt from the game's own observations, which are all that a policy gets.

Wrappers are not saved with a model, but the last observation that it was shown is.
"""

from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import DummyVecEnv

from ot_envs import InputError
from ot_envs.adapters.single import GameEnv
from ot_envs.core.features import number_type
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Masks, Observations

from ..networks.layout import Layout
from .vec_env import BatchVecEnv

_WRAPPED_POSITIONS = 64
_REWRITTEN = "cannot convert a model that learnt from {}: a policy gets the game's own {}"


def config_in_use(model: Any) -> Config | None:
    """What the model's env deals, if it has one of ours."""
    if (env := model.get_env()) is None:
        return None
    if isinstance(env.unwrapped, BatchVecEnv):
        return env.unwrapped.batch.config
    game = env.get_attr("game", 0)[0] if env.has_attr("game") else None
    return getattr(game, "config", None)


def check_inputs(
    model: Any, config: Config, layout: Layout, observations: Observations, masks: Masks
) -> None:
    """Refuse a model whose env rewrote what it saw or did. The positions are real ones."""
    normalizer, last = model.get_vec_normalize_env(), model._last_obs
    if getattr(normalizer, "norm_obs", False):
        raise InputError(_REWRITTEN.format("VecNormalize's observations", "observations"))
    if last is not None:
        if not _could_be_real(last, config, layout):
            cause = "observations that a wrapper rewrote, as VecNormalize does"
            raise InputError(_REWRITTEN.format(cause, "observations"))
    elif model.num_timesteps and _may_have_been_wrapped(model, config, layout):
        raise InputError(
            "cannot tell whether a wrapper rewrote this model's observations: giving it an env "
            "dropped the last one. Load it without env=, or with force_reset=False"
        )
    if layout == Layout.of(config):
        for wrapper in _wrappers(model):
            _check_wrapper(wrapper, observations, masks)


def _could_be_real(seen: Any, config: Config, layout: Layout) -> bool:
    """A real feature is a whole number over its scale, clipped. A real mask is 0s and 1s."""
    if isinstance(seen, dict):
        if not np.isin(seen["action_mask"], (0, 1)).all():
            return False
        seen = seen["observation"]
    real = (seen >= config.kernels.lows[: len(layout.features)]) & (seen <= 1)
    if number_type(config.rules.observation) is np.int16:
        values = seen * np.array(list(layout.features.values()))
        real &= np.isclose(values, values.round(), rtol=1e-6, atol=1e-4) | (np.abs(seen) == 1)
    return bool(real.all())


def _may_have_been_wrapped(model: Any, config: Config, layout: Layout) -> bool:
    """The traces that wrappers leave on a model which has lost its last observation."""
    env, space = model.get_env(), model.observation_space
    box: Any = space["observation"] if isinstance(space, spaces.Dict) else space
    lows = config.kernels.lows[: len(layout.features)]
    return bool(
        (model._last_original_obs is not None and model.get_vec_normalize_env() is None)
        or not ((box.low == lows).all() and (box.high == 1).all())
        or (env is not None and any(env.env_is_wrapped(gymnasium.ObservationWrapper)))
    )


def _wrappers(model: Any) -> Iterator[gymnasium.Wrapper[Any, Any, Any, Any]]:
    """Those around its first env, if that is one of ours in this process."""
    envs = getattr(model.get_env(), "unwrapped", None)
    env = envs.envs[0] if isinstance(envs, DummyVecEnv) else None
    while isinstance(env, gymnasium.Wrapper) and isinstance(env.unwrapped, GameEnv):
        yield env
        env = env.env


def _check_wrapper(wrapper: Any, observations: Observations, masks: Masks) -> None:
    name = type(wrapper).__name__
    if isinstance(wrapper, gymnasium.ActionWrapper):
        if any(wrapper.action(action) != action for action in range(masks.shape[1])):
            raise InputError(_REWRITTEN.format(f"actions that {name} rewrote", "actions"))
    elif isinstance(wrapper, gymnasium.ObservationWrapper):
        for observation, mask in zip(observations[:_WRAPPED_POSITIONS], masks, strict=False):
            given = in_space(wrapper.env.observation_space, observation.copy(), mask.copy())
            shown = wrapper.observation(given)
            shown = shown if isinstance(shown, dict) else {"observation": shown}
            real = {"observation": observation, "action_mask": mask}
            if not all(np.array_equal(shown[key], real[key]) for key in shown.keys() & real):
                raise InputError(_REWRITTEN.format(f"what {name} showed it", "observations"))


def in_space(space: spaces.Space[Any], observations: Observations, masks: Masks) -> Any:
    """Positions in the form that the space gives them."""
    if isinstance(space, spaces.Dict):
        return {"observation": observations, "action_mask": masks}
    return observations
