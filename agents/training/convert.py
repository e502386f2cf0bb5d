"""From a Stable-Baselines3 model to a policy that needs no torch."""

from typing import Any

from gymnasium import spaces
from stable_baselines3.common.torch_layers import CombinedExtractor, FlattenExtractor
from torch import nn

from ot_envs import InputError, game_names
from ot_envs.engine.config import configure

from ..networks.layout import Layout
from ..networks.policy import Layer, Manifest, Policy

_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}


def from_sb3(
    model: Any, game: str | None = None, seat: str | None = None, *, temperature: float = 0.0
) -> Policy:
    """The actor of a MaskablePPO, PPO or A2C model, as a player that can be saved and exported.

    Without `game`, it is the first that fits. Without `seat`, the policy may take any.
    """
    configs = map(configure, game_names() if game is None else [game])
    layouts = ((c, layout) for c in configs for layout in (Layout.of(c), Layout.released(c)))
    fitting = [(config, layout) for config, layout in layouts if _fits(model, layout)]
    if not fitting:
        raise InputError(f"the model's spaces are not those of {game or 'any registered game'}")
    config, layout = next((pair for pair in fitting if seat in pair[0].seat_names), fitting[0])
    extractor, layers = _actor(model)
    manifest = Manifest.of(
        config,
        [] if seat is None else [config.seats[config.seat_index(seat)].role],
        layout,
        activation=_ACTIVATIONS[model.policy.activation_fn],
        mask_is_input=extractor is CombinedExtractor,  # a Dict space sorts its keys
        temperature=temperature,
        training={"steps": int(model.num_timesteps)},
    )
    return Policy(manifest, layers)


def _fits(model: Any, layout: Layout) -> bool:
    seen = model.observation_space
    if isinstance(seen, spaces.Dict) and set(seen.keys()) == {"action_mask", "observation"}:
        seen = seen["observation"]
    actions = spaces.Discrete(len(layout.actions))
    return bool(seen.shape == (len(layout.features),) and model.action_space == actions)


def _actor(model: Any) -> tuple[type, list[Layer]]:
    actor, extractor = model.policy, type(getattr(model.policy, "pi_features_extractor", None))
    if extractor not in (FlattenExtractor, CombinedExtractor) or hasattr(actor, "lstm_actor"):
        raise InputError(
            f"cannot convert a {type(actor).__name__}: choose an actor-critic MlpPolicy or "
            "MultiInputPolicy with the default features extractor"
        )
    if actor.activation_fn not in _ACTIVATIONS:
        raise InputError(f"cannot convert {actor.activation_fn.__name__}; choose from: ReLU, Tanh")
    if getattr(model.get_vec_normalize_env(), "norm_obs", False):
        raise InputError("cannot convert a model that was trained on VecNormalize's observations")

    modules = [*actor.mlp_extractor.policy_net, actor.action_net]
    linear = [module for module in modules if isinstance(module, nn.Linear)]
    layers = [(m.weight.numpy(force=True).T, m.bias.numpy(force=True)) for m in linear]
    # An input that was 0 throughout training still has its random weights. Where it is not 0, as
    # when a solo policy sits in the duel, they would only add noise.
    if (moments := actor.optimizer.state.get(linear[0].weight, {}).get("exp_avg_sq")) is not None:
        layers[0] = layers[0][0] * moments.any(dim=0).numpy(force=True)[:, None], layers[0][1]
    return extractor, layers
