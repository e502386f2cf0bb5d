"""The features and actions that a network knows.

A game only ever gains features and actions at the end, so an older network knows the first so many.
"""

from itertools import islice
from typing import NamedTuple, Self

from ot_envs import InputError
from ot_envs.engine.config import Config
from ot_envs.registry import RELEASED_WIDTHS


class Layout(NamedTuple):
    features: dict[str, float]  # each one's scale, in order
    actions: tuple[str, ...]

    @classmethod
    def of(cls, config: Config, features: int | None = None, actions: int | None = None) -> Self:
        """The game's whole layout, or its first so many features and actions."""
        named = islice(config.features.items(), features)
        return cls({name: float(each.scale) for name, each in named}, config.actions[:actions])

    @classmethod
    def released(cls, config: Config) -> Self:
        """The layout that the game had in 0.1.0."""
        return cls.of(config, *RELEASED_WIDTHS.get(config.rules.name, ()))

    @property
    def widths(self) -> tuple[int, int]:
        return len(self.features), len(self.actions)

    def check(self, config: Config, source: str) -> None:
        """Refuse a game whose observation or action table does not start with this layout."""
        start = self.of(config, *self.widths)
        for what, mine, theirs in (
            ("observation", list(self.features.items()), list(start.features.items())),
            ("action table", list(self.actions), list(start.actions)),
        ):
            for had, has in zip(mine, [*theirs, "nothing"], strict=False):
                if had != has:
                    raise InputError(
                        f"{source} was made for another {what}: "
                        f"it has {had!r} where {config.name} has {has!r}"
                    )
