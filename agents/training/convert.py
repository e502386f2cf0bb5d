"""From a Stable-Baselines3 model to a policy that needs no torch, and plays just as it does."""

from contextlib import suppress
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.torch_layers import CombinedExtractor, FlattenExtractor
from torch import nn

from ot_envs import InputError, game_names
from ot_envs.engine.config import Config, configure
from ot_envs.engine.kernels import Masks, Observations
from ot_envs.engine.networks.network import Dense
from ot_envs.engine.players import Lineup

from ..networks.layout import Layout
from ..networks.manifest import Manifest
from ..networks.policy import Policy
from ..networks.trained_on import describe_game
from ..rollouts.episodes import episode_batch, play_out
from .model_inputs import check_inputs, config_in_use, in_space

_ACTIVATIONS = {nn.ReLU: "relu", nn.Tanh: "tanh"}
_GAMES, _POSITIONS = 128, 4096  # that a conversion is checked on


def from_sb3(
    model: Any, game: str | None = None, seat: str | None = None, *, temperature: float = 0.0
) -> Policy:
    """Turn a MaskablePPO, PPO or A2C model into a policy that can be saved, scored and exported.

    The policy is compared with the model on real positions. A model that it cannot reproduce is
    refused, such as one with layers of its own, or one that learnt from normalised observations.

    Args:
        model: It has an `MlpPolicy` or a `MultiInputPolicy`, with ReLU or Tanh. Its spaces are
            the game's, or those that the game had in 0.1.0.
        game: By default the game of the model's env, or else the first that fits its spaces.
        seat: The seat that the policy is for. By default it may take any.
        temperature: 0 plays the best action, and 1 samples as the model does in training.

    Returns:
        The policy. If the model has its env, the policy carries that env's options and pack.

    Example:
        >>> from sb3_contrib import MaskablePPO
        >>> model = MaskablePPO("MlpPolicy", ot_agents.make_sb3_env("hvt", 4), n_steps=16)
        >>> ot_agents.from_sb3(model.learn(64)).save("mine.safetensors")
    """
    in_use = config_in_use(model)
    config, layout = _game_of(model, game, seat, in_use)
    _check_kind(model)
    actor = model.policy
    layers = _layers(actor, "policy_net", actor.action_net, layout)
    observations, masks = _positions(config, layout)
    check_inputs(model, config, layout, observations, masks)
    learnt = describe_game(config) if config is in_use else {}
    manifest = Manifest.of(
        config,
        [] if seat is None else [config.seats[config.seat_index(seat)].role],
        layout,
        activation=_ACTIVATIONS[model.policy.activation_fn],
        mask_is_input=isinstance(model.observation_space, spaces.Dict),
        temperature=temperature,
        training={"steps": int(model.num_timesteps), **learnt},
    )
    policy = Policy(manifest, layers)
    _check_agreement(model, policy, observations, masks)
    return _with_critic(model, policy, observations, masks)


def _game_of(
    model: Any, game: str | None, seat: str | None, in_use: Config | None
) -> tuple[Config, Layout]:
    configs = [configure(name) for name in (game_names() if game is None else [game])]
    if in_use and any(config.name == in_use.name for config in configs):
        configs.insert(0, in_use)
    layouts = ((c, layout) for c in configs for layout in (Layout.of(c), Layout.released(c)))
    fitting = [(config, layout) for config, layout in layouts if _fits(model, layout)]
    if not fitting:
        raise InputError(f"the model's spaces are not those of {game or 'any registered game'}")
    return next((pair for pair in fitting if seat in (None, *pair[0].seat_names)), fitting[0])


def _fits(model: Any, layout: Layout) -> bool:
    (features, actions), seen = layout.widths, model.observation_space
    if isinstance(seen, spaces.Dict):
        shapes = {key: space.shape for key, space in seen.items()}
        fits = shapes == {"action_mask": (actions,), "observation": (features,)}
    else:
        fits = seen.shape == (features,)
    return bool(fits and model.action_space == spaces.Discrete(actions))


def _check_kind(model: Any) -> None:
    actor, extractor = model.policy, getattr(model.policy, "pi_features_extractor", None)
    if type(extractor) not in (FlattenExtractor, CombinedExtractor) or hasattr(actor, "lstm_actor"):
        raise InputError(
            f"cannot convert this {type(actor).__name__}: choose an actor-critic MlpPolicy or "
            "MultiInputPolicy with the default features extractor"
        )
    if actor.activation_fn not in _ACTIVATIONS:
        raise InputError(f"cannot convert {actor.activation_fn!r}; choose from: ReLU, Tanh")


def _layers(actor: Any, body: str, head: nn.Module, layout: Layout) -> list[Dense]:
    network = nn.ModuleList([getattr(actor.mlp_extractor, body, None), head])  # type: ignore[list-item]
    layers = [_layer(module) for module in network.modules() if isinstance(module, nn.Linear)]
    keys = list(getattr(actor.pi_features_extractor, "extractors", ()))
    if keys[:1] == ["observation"]:  # a policy's mask is first
        layers[0] = Dense(np.roll(layers[0].weights, len(layout.actions), axis=0), layers[0].biases)
    return layers


def _layer(linear: nn.Linear) -> Dense:
    biases = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
    return Dense(linear.weight.numpy(force=True).T, biases.numpy(force=True))


def _with_critic(model: Any, policy: Policy, observations: Observations, masks: Masks) -> Policy:
    """A critic that is more than plain layers is left out, since play does not depend on it."""
    actor, manifest = model.policy, policy.manifest.model_copy(update={"value": "critic"})
    critic = _layers(actor, "value_net", actor.value_net, manifest.layout)
    seen = actor.obs_to_tensor(in_space(model.observation_space, observations, masks))[0]
    theirs = actor.predict_values(seen).numpy(force=True).ravel()
    with suppress(InputError):
        whole = Policy(manifest, policy.layers, critic=critic)
        if np.allclose(whole.values(observations, masks), theirs, atol=1e-4):
            return whole
    return policy


def _positions(config: Config, layout: Layout) -> tuple[Observations, Masks]:
    """From whole games, every seat's. In each, a network of this layout has a legal action."""
    batch, (features, actions) = episode_batch(config, 0, "convert", 0, _GAMES), layout.widths
    lineup, observations, masks = Lineup(config, range(len(config.seats)), "random"), [], []

    def keep() -> None:
        rows = lineup.waiting(batch, batch.rows)
        rows = rows[batch.legal[rows, :actions].any(axis=1)]
        observations.append(batch.observe(rows)[:, :features])
        masks.append(batch.legal[rows, :actions])

    play_out(batch, lineup, watch=keep)
    kept = np.random.default_rng(0).permutation(sum(map(len, masks)))[:_POSITIONS]
    return np.concatenate(observations)[kept], np.concatenate(masks)[kept]


def _check_agreement(model: Any, policy: Policy, observations: Observations, masks: Masks) -> None:
    """The two must score every legal action alike, and the model must play by those scores."""
    actor, seen = model.policy, in_space(model.observation_space, observations, masks)
    was_training = actor.training
    try:
        chosen = model.predict(seen, deterministic=True)[0]  # it leaves training mode
        with torch.no_grad():
            logits = actor.get_distribution(actor.obs_to_tensor(seen)[0]).distribution.logits
    finally:
        actor.set_training_mode(was_training)
    ours, theirs = policy.scores(observations, masks), logits.numpy(force=True)
    tolerance = 1e-5 + 1e-4 * np.abs(theirs - theirs.mean(axis=1, keepdims=True)).max(axis=1)
    gaps = np.ma.masked_array(ours - theirs, masks == 0)
    shortfall = theirs.max(axis=1) - theirs[np.arange(len(theirs)), chosen]
    differs = np.maximum(gaps.ptp(axis=1).data, shortfall) > tolerance
    if differs.any():
        raise InputError(
            f"cannot convert this {type(actor).__name__}: its linear layers alone answer otherwise "
            f"in {differs.sum():,} of {len(differs):,} positions; build it from net_arch and "
            "activation_fn, with no layers or methods of your own"
        )
