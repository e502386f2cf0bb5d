"""A game with its options and pack settled."""

import hashlib
import os
from collections.abc import Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from ot_envs.config.files import PathLike, read_toml
from ot_envs.config.models import parse
from ot_envs.config.names import find_name, plain, plain_key, words
from ot_envs.core.features import Means
from ot_envs.core.records import fields, zeros
from ot_envs.core.spec import NOBODY, Options, Pack, Rules, Scene, payoff
from ot_envs.errors import InputError, quoted, unknown
from ot_envs.registry import find_game

from .entities import Entities, find_entities
from .kernels import kernels_for


class Config:
    """Immutable, and shared by every game that is dealt from it."""

    def __init__(self, name: str, options: Options, pack: Pack) -> None:
        self.name = name
        self.options = options
        self.pack = pack
        self.rules = find_game(name).load().rules
        self.kernels = kernels_for(self.rules)
        self.seats = options.seating()
        self.seat_names = tuple(seat.name for seat in self.seats)
        self.features = self.kernels.features
        self.actions = tuple(self.rules.actions.names)

        sides = [seat.side for seat in self.seats]
        self.setups = zeros(self.rules.setup)
        self.setups["sides"][0, : len(sides)] = sides
        self.rules.prepare(self.setups[0], pack, options)
        if self.rules.tabulate:
            self.kernels.tabulate.run(self.setups)
        # Indexed by winner, then seat. NOBODY is -1, the last row.
        self.payoffs = np.array(
            [[payoff(w, side) for side in sides] for w in (0, 1, NOBODY)], float
        )

    @cached_property
    def pack_hash(self) -> str:
        return hash_of(self.pack)

    @cached_property
    def action_numbers(self) -> dict[str, int]:
        return {plain(name): number for number, name in enumerate(self.actions)}

    @cached_property
    def entities(self) -> dict[str, Entities]:
        kinds, table = self.rules.entities, self.rules.actions
        return {name: find_entities(kind, self.features, table) for name, kind in kinds.items()}

    @cached_property
    def planes(self) -> dict[str, str]:
        """Each plane's description, by name and in order. Most games have none."""
        declared = fields(self.rules.planes) if self.rules.planes else []
        return {f.name: n.description for f in declared for n in f.notes if isinstance(n, Means)}

    def is_like(self, other: "Config") -> bool:
        """Whether the two deal the same games."""
        mine, theirs = ((each.name, each.options, each.pack) for each in (self, other))
        return self is other or mine == theirs

    def seat_index(self, seat: str) -> int:
        return find_name("seat", seat, self.seat_names, partial=False)

    def scene(self, state: Any) -> Scene[Any, Any, Any]:
        return Scene(state, self.setups[0], self.pack, self.seats)

    def __reduce__(self) -> tuple[Any, ...]:
        return Config, (self.name, self.options, self.pack)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def configure(game: str, settings: Mapping[str, Any] | None = None) -> Config:
    """Check a game's name and settings: its options, and `pack`."""
    entry = find_game(game)
    spec = entry.load()
    settings = dict(settings or {})
    pack_file = settings.pop(next((k for k in settings if words(k) == ("pack",)), "pack"), None)
    options = read_options(entry.name, settings)
    if pack_file is not None:
        return Config(entry.name, options, read_pack(spec.rules, pack_file))
    return _with_built_in_pack(entry.name, options, frozenset(options.model_fields_set))


def reconfigure(config: Config, settings: Mapping[str, Any]) -> Config:
    """The same game with some settings changed. The rest stay, and no file is read again."""
    spec, changes = find_game(config.name).load(), dict(settings)
    pack = config.pack
    for key in [key for key in changes if words(key) == ("pack",)]:
        path = changes.pop(key)
        pack = _built_in_pack(spec.rules) if path is None else read_pack(spec.rules, path)
    changed = {plain_key(key) for key in changes}
    kept = config.options.model_dump(exclude=changed, exclude_unset=True)
    options = read_options(config.name, kept | changes) if changes else config.options
    if (options, pack) == (config.options, config.pack):
        return config
    if pack == _built_in_pack(spec.rules):
        return _with_built_in_pack(config.name, options, frozenset(options.model_fields_set))
    return Config(config.name, options, pack)


def read_options(name: str, settings: Mapping[str, Any]) -> Options:
    spec = find_game(name).load()
    for key in settings:
        if plain_key(key) not in spec.options.model_fields:
            raise unknown(f"{name} option", key, [*spec.options.model_fields, "pack"])
    return parse(spec.options, settings, f"{name} options")


def read_pack(rules: Rules[Any, Any, Any], given: PathLike | Mapping[str, Any] | Pack) -> Pack:
    """From its TOML file, or from its values, as a dataset stores them."""
    if isinstance(given, Pack) and type(given) is rules.pack:  # another game's own
        return given
    if isinstance(given, Mapping):
        path, contents = "values", given
    elif isinstance(given, str | os.PathLike):
        path, contents = os.fspath(given), read_toml(given, "pack")
    else:
        raise InputError(f"pack is the path of a TOML file, not {quoted(given)}")
    game = game_named_in(contents)
    if game is not None and words(game) != words(rules.name):
        raise InputError(f"pack {path} is for the game {game!r}, not {rules.name!r}")
    pack: Pack = parse(rules.pack, contents, f"pack {path}")
    return pack.model_copy(update={"game": rules.name})  # its spelling is no part of the hash


def hash_of(pack: Pack) -> str:
    """Of its values: comments and layout do not count."""
    return hashlib.sha256(pack.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:16]


def game_named_in(contents: Mapping[str, Any]) -> str | None:
    return next((str(value) for key, value in contents.items() if words(key) == ("game",)), None)


def first_pack_file(rules: Rules[Any, Any, Any]) -> Path:
    """The built-in pack as it was first released: what a format-1 file that names none means."""
    return shipped_pack_files(rules)[0]


def shipped_pack_files(rules: Rules[Any, Any, Any]) -> list[Path]:
    """Every pack that has been built in, oldest first. Records know one only by its hash."""
    return [*sorted(rules.pack_file.parent.glob("released/*.toml")), rules.pack_file]


@cache
def _built_in_pack(rules: Rules[Any, Any, Any]) -> Pack:
    return read_pack(rules, rules.pack_file)


@lru_cache(maxsize=256)
def _with_built_in_pack(name: str, options: Options, given: frozenset[str]) -> Config:
    """Equal options are kept apart by which were `given`: `reconfigure` keeps only those."""
    return Config(name, options, _built_in_pack(find_game(name).load().rules))
