"""What a policy says of itself: the game that it was made for, and how its network is wired."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    PositiveFloat,
    SerializerFunctionWrapHandler,
    model_serializer,
)

from ot_envs import InputError
from ot_envs.config.models import Model, parse
from ot_envs.engine.config import Config

from .encoders import Encoder
from .layout import Layout
from .pointers import Pointer

FORMAT = 2
MANIFEST_KEY = "ot_envs_policy"


def _usable(temperature: float) -> float:
    if temperature and not 1e-6 <= temperature <= 1e6:  # beyond these, float32 overflows
        raise ValueError(f"{temperature} is neither 0 nor from 1e-6 to 1e6")
    return temperature


Temperature = Annotated[float, AfterValidator(_usable)]  # 0 takes the best action
Activation = Literal["relu", "tanh"]
# Where a position's value comes from: a second network, a dueling DQN's Q, or a user's module.
Value = Literal["critic", "dueling", "module"]


class Manifest(Model):
    format: int = FORMAT
    game: str
    rules: str
    rules_revision: int
    roles: tuple[str, ...]  # empty: any
    features: dict[str, float]  # each one's scale, in order
    actions: tuple[str, ...]
    activation: Activation | None  # None for a torch module of the user's own
    mask_is_input: bool = False  # if so, the first layer reads the mask and then the observation
    pointers: tuple[Pointer, ...] = ()
    encoders: tuple[Encoder, ...] = ()
    value: Value | None = None
    temperature: Temperature
    margin: PositiveFloat | None = None  # below the best score, past which it plays no action
    # Free in form, so that a new note needs no new format and leaves every digest as it is.
    training: dict[str, Any] = Field(default_factory=dict)

    @classmethod
    def of(
        cls, config: Config, roles: Iterable[str], layout: Layout | None = None, **how: Any
    ) -> Self:
        features, actions = layout or Layout.of(config)
        rules = config.rules
        values = {"game": config.name, "rules": rules.name, "rules_revision": rules.revision}
        seat = {"roles": sorted(roles), "features": features, "actions": actions}
        return parse(cls, values | seat | how, "the policy")

    @classmethod
    def read(cls, text: str | None, source: str) -> Self:
        try:
            given = json.loads(text or "")
            version = given["format"]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"{source} is not an ot-envs policy: it has no manifest") from None
        if version not in (1, FORMAT):
            raise InputError(
                f"{source} has policy format {version!r}; this release reads up to {FORMAT}"
            )
        return parse(cls, given, f"the manifest of {source}")

    @property
    def layout(self) -> Layout:
        return Layout(self.features, self.actions)

    @property
    def is_dqn(self) -> bool:
        return self.value == "dueling" or "dqn" in (self.training.get("recipe") or ())

    @property
    def knows_win_chance(self) -> bool:
        """After shaping, its value is in other rewards than the game's."""
        return self.value is not None and not self.training.get("shaped")

    @model_serializer(mode="wrap")
    def _in_its_own_format(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """So that a policy of format 1 keeps the digest that results know it by."""
        later = ["encoders", "value"] * (self.format == 1) + ["margin"] * (self.margin is None)
        return {key: value for key, value in dump(self).items() if key not in later}
