"""The shape of a network in training: from a recipe, or from the policy that a run starts with."""

from typing import Self

from ot_envs.config.models import Model
from ot_envs.engine.config import Config

from ..networks.encoders import Encoder, find_encoders, plain_pointers
from ..networks.layout import Layout
from ..networks.manifest import Activation, Value
from ..networks.pointers import Pointer, find_pointers
from ..networks.policy import Policy
from .recipe import Recipe


class Architecture(Model):
    layers: tuple[int, ...]
    activation: Activation
    pointers: tuple[Pointer, ...] = ()
    encoders: tuple[Encoder, ...] = ()
    reads_entities: bool = False  # and so nothing that depends on a pack's order
    value: Value

    @classmethod
    def of_recipe(cls, recipe: Recipe, config: Config, layout: Layout) -> Self:
        network = recipe.network
        pointers = find_pointers(config, network.pointers, layout)
        encoders: tuple[Encoder, ...] = ()
        if network.embedding:
            encoders = find_encoders(config, network.embedding, network.embed)
            pointers = tuple(plain_pointers(config, encoders))
        return cls(
            layers=network.layers,
            activation=network.activation,
            pointers=pointers,
            encoders=encoders,
            reads_entities=bool(network.embedding),
            value="dueling" if recipe.dqn else "critic",
        )

    @classmethod
    def of_policy(cls, policy: Policy, recipe: Recipe) -> Self:
        manifest = policy.manifest
        return cls(
            layers=tuple(len(layer.biases) for layer in policy.layers[:-1]),
            activation=policy.network.activation,
            pointers=manifest.pointers,
            encoders=manifest.encoders,
            reads_entities=bool(manifest.encoders),
            value="dueling" if recipe.dqn else "critic",
        )
