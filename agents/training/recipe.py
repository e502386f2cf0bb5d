"""A recipe: everything that decides a training run."""

import os
from abc import abstractmethod
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ot_envs.config.models import Model, Name
from ot_envs.config.names import plain_key

from ..networks.manifest import Activation, Temperature

T = TypeVar("T")
_MAX_HELD = 1 << 21  # decisions held in memory at once


def _with_plain_keys(table: dict[str, T]) -> dict[str, T]:
    """So that tables can be merged, however their keys were typed."""
    if len(plain := {plain_key(key): value for key, value in table.items()}) < len(table):
        raise ValueError("a key is given twice")
    return plain


def _as_in_toml(value: Any) -> Any:
    """A caller's path, or NumPy or torch value, as a recipe's file would hold it."""
    if isinstance(value, list | tuple):
        return list(map(_as_in_toml, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _without_nones(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nones(part) for key, part in value.items() if part is not None}
    return list(map(_without_nones, value)) if isinstance(value, list) else value


Keyed = Annotated[dict[str, T], AfterValidator(_with_plain_keys)]
Option = Annotated[Any, BeforeValidator(_as_in_toml)]
PlayerName = Annotated[str, BeforeValidator(_as_in_toml)]


class Network(Model):
    layers: tuple[Annotated[int, Field(ge=1, le=4096)], ...] = Field(
        default=(128, 128), max_length=8
    )
    activation: Activation = "relu"
    pointers: Keyed[tuple[str, ...]] = Field(default_factory=dict)  # features, by verb
    embedding: int = Field(default=0, ge=0, le=1024)  # of each entity; 0 reads plain features
    embed: tuple[str, ...] | None = None  # the kinds of entity; by default, those that are sets

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.embedding and (self.pointers or not self.layers):
            raise ValueError("with an embedding, give one or more layers and no pointers")
        if self.embed and not self.embedding:
            raise ValueError("embed needs an embedding")
        return self


class Learning(Model):
    """Most of an algorithm's keys are Stable-Baselines3's own."""

    num_envs: int = Field(default=512, ge=1)
    learning_rate: float = Field(default=1e-3, gt=0)
    anneal: bool = True  # the learning rate falls in a straight line to 0
    gamma: float = Field(default=1.0, gt=0, le=1)

    @property
    @abstractmethod
    def rollout(self) -> int:
        """The decisions between two updates."""

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.rollout > _MAX_HELD:
            raise ValueError(f"a rollout of {self.rollout:,} decisions is over {_MAX_HELD:,}")
        return self


class Ppo(Learning):
    n_steps: int = Field(default=32, ge=2)
    batch_size: int = Field(default=2048, ge=2)
    n_epochs: int = Field(default=2, ge=1)
    gae_lambda: float = Field(default=0.9, ge=0, le=1)
    clip_range: float = Field(default=0.2, gt=0)
    ent_coef: float = Field(default=0.01, ge=0)
    final_ent_coef: float | None = Field(default=None, ge=0)  # reached in a straight line
    vf_coef: float = Field(default=0.5, ge=0)

    def entropy_at(self, done: float) -> float:
        final = self.ent_coef if self.final_ent_coef is None else self.final_ent_coef
        return self.ent_coef + done * (final - self.ent_coef)

    @property
    def rollout(self) -> int:
        return self.num_envs * self.n_steps

    @model_validator(mode="after")
    def _batches_are_whole(self) -> Self:
        if self.rollout % self.batch_size:
            raise ValueError(
                f"batch_size {self.batch_size} must divide num_envs x n_steps, {self.rollout}"
            )
        return self


class Dqn(Learning):
    train_freq: int = Field(default=8, ge=1)
    gradient_steps: int = Field(default=4, ge=1)
    batch_size: int = Field(default=1024, ge=1, le=_MAX_HELD)
    buffer_size: int = Field(default=65_536, ge=1, le=_MAX_HELD)
    learning_starts: int = Field(default=8192, ge=0)
    n_steps: int = Field(default=1, ge=1, le=100)
    target_update_interval: int = Field(default=16_384, ge=1)
    exploration_fraction: float = Field(default=0.1, gt=0, le=1)
    exploration_final_eps: float = Field(default=0.1, ge=0, le=1)
    caution: float = Field(default=0, ge=0)

    @property
    def rollout(self) -> int:
        return self.num_envs * self.train_freq


class Imitation(Model):
    """The first `steps` decisions are spent copying a teacher. The keys after it are PPO's."""

    steps: int = Field(ge=0)
    teacher: PlayerName = "scripted"
    learning_rate: float = Field(default=3e-3, gt=0)
    smoothing: float = Field(default=0.02, ge=0, lt=1)  # the share left to explore with
    n_epochs: int = Field(default=1, ge=1)
    temperature: float = Field(default=0, ge=0)  # of a teacher's action values; 0 copies its move
    # Kickstarting: the weight that copying keeps in PPO's loss, at the run's start and at its end.
    pull: float = Field(default=0, ge=0)
    final_pull: float = Field(default=0, ge=0)
    pull_where: str | None = None  # a feature: it pulls only at decisions where that is not 0

    def pull_at(self, done: float) -> float:
        return self.pull + done * (self.final_pull - self.pull)


class SelfPlay(Model):
    """The shares of games against `scripted`, the newest snapshot and the newest exploiter.

    The rest meet any member of the pool.
    """

    snapshots: int = Field(default=40, ge=1, le=1000)
    scripted: float = Field(default=0.2, ge=0, le=1)
    latest: float = Field(default=0.4, ge=0, le=1)
    exploiter: float = Field(default=0, ge=0, le=1)
    exploiter_steps: int = Field(default=500_000, ge=1)
    one_network: bool = False  # for all roles

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        shares = self.scripted, self.latest, *[self.exploiter] * bool(self.exploiter)
        if round(sum(shares), 9) > 1:
            raise ValueError(f"the shares {' and '.join(map(str, shares))} add up to more than 1")
        return self


class Mix(Model):
    """One of the games that a run trains on. Its options and opponents go over the recipe's."""

    share: float = Field(default=1, gt=0)
    game: str | None = None
    seat: Name | None = None
    options: Keyed[Option] = Field(default_factory=dict)
    opponents: Keyed[PlayerName] = Field(default_factory=dict)
    teacher: PlayerName | None = None  # in place of the imitation's


class Vary(Model):
    """What is drawn anew as training goes on. A pack's lists and numbers are named by paths."""

    options: Keyed[Annotated[tuple[Option, ...], Field(min_length=1)]] = Field(default_factory=dict)
    shuffle: tuple[str, ...] = ()
    nudge: tuple[str, ...] = ()
    chance: float = Field(default=0.25, gt=0, le=1)  # that a number goes up or down by 1
    share: float = Field(default=1, gt=0, le=1)  # of the games; the rest are left as they are


class Curve(Model):
    """At each point the policy is scored, and it and a checkpoint are saved."""

    points: int = Field(default=20, ge=1)
    episodes: int = Field(default=8192, ge=1)


class Recipe(Model):
    format: Literal[1] = 1
    game: str
    seat: Name | None = None  # by default, the first
    options: Keyed[Option] = Field(default_factory=dict)
    opponents: Keyed[PlayerName] = Field(default_factory=dict)  # by seat; the rest play at random
    mix: tuple[Mix, ...] = Field(default=(), max_length=64)
    vary: Vary | None = None
    rewards: dict[str, float] = Field(default_factory=dict)  # for a feature's rise, by its name
    start: PlayerName | None = None  # the policy that it fine-tunes
    steps: int = Field(ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    temperature: Temperature = 0.0  # of the saved policy
    network: Network = Field(default_factory=Network)
    ppo: Ppo | None = None  # the algorithm, unless there is a dqn table
    dqn: Dqn | None = None
    imitation: Imitation | None = None
    self_play: SelfPlay | None = None
    curve: Curve = Field(default_factory=Curve)

    @property
    def learning(self) -> Learning:
        return self.dqn or self.ppo or Ppo()

    def as_saved(self) -> dict[str, Any]:
        """TOML has no None, and a run that starts from a policy has that policy's network."""
        unused = {"network"} if self.start else None
        return dict(_without_nones(self.model_dump(mode="json", exclude=unused)))

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.dqn and self.ppo:
            raise ValueError("give dqn or ppo, not both")
        if self.start and self.network != Network():
            raise ValueError("a run that starts from a policy has that policy's network")
        seated = self.seat or self.opponents or any(p.seat or p.opponents for p in self.mix)
        if self.self_play and seated:
            raise ValueError("self_play trains every seat, so it takes no seat and no opponents")
        return self
