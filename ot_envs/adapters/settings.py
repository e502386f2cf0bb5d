"""An env's settings as its attributes, so that assigning one takes effect or is refused."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from gymnasium.error import ResetNeeded

from ot_envs.config.names import plain_key
from ot_envs.engine.batch import TWO_THREADS
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Flags, Ints
from ot_envs.errors import InputError, quoted, unknown

from . import rendering
from .host import Host
from .observer import Observer
from .seating import Opponent, Request

Env = TypeVar("Env", bound="HostedEnv")
P = ParamSpec("P")
T = TypeVar("T")
_SHARED = ("strict", "render_mode")  # the settings that change for all of a batch's envs or none


def exclusive(method: Callable[Concatenate[Env, P], T]) -> Callable[Concatenate[Env, P], T]:
    """Refuses a second thread, which could send a game's rules out of bounds.

    A single env's quickest methods take the lock themselves: this would add a tenth to them.
    """

    @wraps(method)
    def guarded(self: Env, /, *args: P.args, **kwargs: P.kwargs) -> T:
        lock = self._host.lock
        if not lock.acquire(False):
            raise InputError(TWO_THREADS)
        try:
            return method(self, *args, **kwargs)
        finally:
            lock.release()

    return guarded


class HostedEnv:
    """What every adapter has. Its `setting_names` are attributes, which show the first env's."""

    setting_names: frozenset[str] = frozenset()
    opponent: Opponent
    seat: str
    flat: bool
    planes: bool
    strict: bool
    render_mode: str | None

    def _set_up(
        self, host: Host, observer: Observer, render_mode: str | None, **fixed: Any
    ) -> None:
        """`fixed` holds the adapter's own arguments, none of which can change."""
        self._host, self._observer = host, observer
        self.strict = host.referee.strict
        self.render_mode = rendering.check_render_mode(render_mode)
        fixed |= {"flat": observer.flat, "planes": observer.planes}
        for name, value in fixed.items():
            setattr(self, name, value)
        self._fixed = {*fixed, "seat", "widths"}
        # An option of a game from outside may share its name with a member of the env.
        self._option_names = type(host.batch.config.options).model_fields.keys() - dir(self)
        self._publish()
        self.setting_names = frozenset([*self._settings_of(0), *fixed, *_SHARED])

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.setting_names:
            self._assign(name, [(self._host.batch.rows, value)])
        else:
            object.__setattr__(self, name, value)

    def _settings_of(self, row: int) -> dict[str, Any]:
        """What one env's next game is dealt and shown with."""
        seating = self._host.plan.upcoming[row]
        return {
            **{name: getattr(seating.config.options, name) for name in self._option_names},
            "pack": seating.config.pack,
            "seat": seating.seat,
            "opponent": seating.opponents.given,
            "widths": self._observer.widths,
        }

    def _publish(self) -> None:
        """As plain attributes, since a `__getattr__` would slow every other one."""
        for name, value in self._settings_of(0).items():
            object.__setattr__(self, name, value)

    def _apply(self, requests: Iterable[Request], *, at_once: bool = False) -> None:
        self._host.change(requests, at_once=at_once)
        self._publish()

    @exclusive
    def _assign(self, name: str, values: Sequence[tuple[Ints, Any]]) -> None:
        """Give some envs each of these values."""
        if name not in _SHARED:
            self._apply([(rows, self._read({name: value})) for rows, value in values], at_once=True)
            return
        (rows, value), *others = values
        if others or len(np.unique(rows)) < len(self._host.batch.slots):
            raise InputError(f"the envs share {name}; give them all the same value")
        if name == "strict":
            self._host.referee.strict = value = bool(value)
        else:
            rendering.check_render_mode(value)
        object.__setattr__(self, name, value)

    def _read(self, options: Mapping[str, Any] | None) -> dict[str, Any]:
        """The settings in a `reset`'s options. The host checks their values."""
        if options is not None and not isinstance(options, Mapping):
            raise InputError(f"options are a dict of settings by name, not {quoted(options)}")
        settings = {}
        for key, value in (options or {}).items():
            name = plain_key(key)
            if name in self._fixed:
                raise InputError(f"{name} is fixed when an env is made; make a new env")
            if name in _SHARED:
                raise InputError(f"{name} is no option of the game; assign env.{name}")
            if not _is_foreign(key, value):
                settings[name if name == "opponent" else str(key)] = value
        return settings

    def _change(self, rows: Ints, options: Mapping[str, Any] | None) -> None:
        if options is not None and (settings := self._read(options)):
            self._apply([(rows, settings)])

    def _require_deal(self) -> None:
        if not self._host.has_dealt:
            raise ResetNeeded("no game has been dealt; call reset()")


class HostedBatch(HostedEnv):
    """An adapter for many envs, whose members can be reached one env at a time."""

    def action_masks(self) -> Flags:
        """The legal actions, where MaskablePPO looks for them.

        Returns:
            Booleans of shape (envs, actions).
        """
        return self._host.batch.legal[:, : self._observer.actions].astype(np.bool_)

    def _shared_members(self) -> dict[str, Any]:
        """Those that a single env has too, and that are the same in every env."""
        raise NotImplementedError

    @exclusive
    def _get(self, name: str, rows: Iterable[int]) -> list[Any]:
        """A member of each of these envs. A method comes as a function."""
        if name in self._settings_of(0):
            return [self._settings_of(row)[name] for row in rows]
        if name in self.setting_names:
            return [getattr(self, name) for _ in rows]
        if name in (shared := self._shared_members()):
            return [shared[name] for _ in rows]
        if name == "game":
            return [self._game_in(row) for row in rows]
        methods: dict[str, Callable[..., Any]] = {
            "action_masks": self._mask_of,
            "render": self._frame_of,
            "get_wrapper_attr": lambda row, name: self._get(name, [row])[0],
        }
        if name not in methods:
            members = sorted([*self.setting_names, *shared, "game", *methods])
            raise AttributeError(str(unknown("member of a batch's env", name, members)))
        return [partial(methods[name], row) for row in rows]

    def _call(self, name: str, rows: Ints, args: Sequence[Any], kwargs: Any) -> list[Any]:
        """`_get`, with each method called."""
        if name == "set_wrapper_attr":  # SB3's way past its wrappers
            setting, value = args
            self._set(setting, rows, [value] * len(rows))
            return [True] * len(rows)
        members = self._get(name, rows.tolist())
        if name in self.setting_names:  # an opponent may be a function
            return members
        return [member(*args, **kwargs) if callable(member) else member for member in members]

    def _set(self, name: str, rows: Ints, values: Sequence[Any]) -> None:
        """Set a setting in each of these envs."""
        if name not in self.setting_names:
            raise unknown("setting", name, sorted(self.setting_names))
        if len(rows):
            self._assign(name, _grouped(rows, values, _identity))

    def _change_each(self, options: Sequence[Mapping[str, Any] | None]) -> None:
        """Give each env its own options."""
        settings = [self._read(each) for each in options]
        requests: list[Request] = _grouped(
            self._host.batch.rows,
            settings,
            lambda each: tuple((name, _identity(value)) for name, value in each.items()),
        )
        self._apply(requests)

    def _game_in(self, row: int) -> Game:
        self._require_deal()
        return self._host.game_in(row)

    def _mask_of(self, row: int) -> Flags:
        return self._host.batch.legal[row, : self._observer.actions].astype(np.bool_)

    @exclusive
    def _frame_of(self, row: int, mode: str | None = None) -> rendering.Frame:
        seating = self._host.plan.current[row]
        seat = None if seating.plays_all else seating.seat
        return rendering.render(self._game_in(row), seat, mode or self.render_mode)


def _is_foreign(key: str, value: Any) -> bool:
    """Minari's collector passes its own option on, and PettingZoo's `api_test` makes one up."""
    return key == "minari_autoseed" or (key == "options" and isinstance(value, int))


def _identity(value: Any) -> Hashable:
    return repr(value) if isinstance(value, str | int | float) else id(value)


def _grouped(rows: Ints, values: Sequence[T], key: Callable[[T], Hashable]) -> list[tuple[Ints, T]]:
    """Each distinct value with its rows, so that a file is read once for all of them."""
    groups: dict[Hashable, tuple[list[int], T]] = {}
    for row, value in zip(rows.tolist(), values, strict=True):
        groups.setdefault(key(value), ([], value))[0].append(row)
    return [(np.array(its, np.int64), value) for its, value in groups.values()]
