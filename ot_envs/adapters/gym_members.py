"""What both Gymnasium envs have: a generator, and a spec that datasets store as JSON."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec

from ot_envs.engine.config import first_pack_file
from ot_envs.registry import RELEASED_WIDTHS, find_game

from .observer import Observer
from .settings import HostedEnv

_ASSIGNED = -1  # Gymnasium's `np_random_seed` once a generator has been assigned


class GymnasiumEnv(HostedEnv):
    """`gymnasium.make` and `make_vec` assign the spec as soon as the env is made."""

    _spec: EnvSpec | None = None
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    @property
    def spec(self) -> EnvSpec | None:
        """What makes this env again, with the same spaces in any later version."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        if spec is not None:
            settings = _storable(spec.kwargs)
            if self._is_from_first_release(spec):
                self._go_back_to_first_release(settings)
            else:
                settings["widths"] = list(self._observer.widths)
            spec = replace(spec, kwargs=settings)
        self._spec = spec

    def _seed_to_deal(self, seed: int | None) -> int | None:
        """Without a seed, a generator that was assigned to `np_random` decides the games."""
        if seed is None and self._np_random_seed == _ASSIGNED and self._np_random:
            return int(self._np_random.integers(2**63))
        return seed

    def _set_spaces(self) -> None:
        raise NotImplementedError

    def _is_from_first_release(self, spec: EnvSpec) -> bool:
        """Every id has been registered with `widths` ever since."""
        config = self._host.batch.config
        is_ours = config.rules.name in RELEASED_WIDTHS and spec.id == find_game(config.name).id
        return is_ours and "widths" not in spec.kwargs

    def _go_back_to_first_release(self, settings: Mapping[str, Any]) -> None:
        batch, old = self._host.batch, self._observer
        rules = batch.config.rules
        if settings.get("pack") is None:
            self._change(batch.rows, {"pack": first_pack_file(rules)})
        self._observer = Observer(batch.config, old.flat, old.planes, RELEASED_WIDTHS[rules.name])
        self._set_spaces()
        self._publish()


def _storable(value: Any) -> Any:
    """With paths as text, and NumPy's and torch's numbers as Python's."""
    if isinstance(value, Mapping):
        return {key: _storable(part) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_storable, value))
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "ndim") else value
