"""The whole opponent as one WebAssembly file, with a JavaScript module and a manifest beside it."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from ot_envs import InputError, __version__
from ot_envs.compiler import wasm
from ot_envs.config.files import creating
from ot_envs.config.names import words
from ot_envs.engine.config import Config, configure, reconfigure
from ot_envs.engine.game import deal, scene_of
from ot_envs.engine.standalone import SHARED, memory_for, program_for
from ot_envs.errors import quoted
from ot_envs.registry import find_game

from ..hvt.exports import difficulties_of
from ..networks.player import NetworkPlayer
from ..players.levels import LEVELS
from ..reporting.progress import working
from ..reporting.report import Report
from .learnt import learnt_config
from .opponents import Players, Table, pack_opponents, seat_opponents

FORMAT = 1
KIT = Path(__file__).with_name("kit")
MAX_SETUPS = 64
_DEALS_COMPARED = 16

Setups = Mapping[str, Mapping[str, Any]]  # each one's options, by its name


def write_wasm(
    players: Players,
    path: Path,
    game: str | None,
    setups: Setups | None,
    options: Mapping[str, Any],
    *,
    force: bool,
) -> Report:
    wasm.require_linker()
    configs = _configs(players, game, setups, options)
    first = next(iter(configs.values()))
    entry, rules = find_game(first.name), first.rules
    if entry.entry_point.startswith("__main__:"):
        raise InputError(f"to export {entry.name}, register it from a module, not from __main__")
    files = [path, *map(path.with_suffix, (".mjs", ".d.mts", ".wasm.manifest.json"))]

    with ExitStack() as stack:
        module, script, types, notes = (
            stack.enter_context(creating(f, force=force)) for f in files
        )
        with working("preparing the opponents"):
            tables = seat_opponents(players, list(configs.values()))
            manifest = _manifest(configs, tables)
        with working("compiling the rules"):
            code = wasm.compile_program(rules.name, partial(program_for, entry))
        with working("linking"):
            records = np.concatenate(
                [each.setups for each in configs.values()], dtype=rules.setup.dtype
            )
            text = json.dumps(manifest, separators=(",", ":"))
            memory = memory_for(rules, records, *pack_opponents(tables), text.encode())
            module.write_bytes(
                wasm.link(code, memory._asdict(), [*program_for(entry).functions, *SHARED])
            )
        kit = (KIT / "kit.mjs").read_text(encoding="utf-8")
        script.write_text(kit.replace("./kit.wasm", f"./{quote(path.name)}"), encoding="utf-8")
        types.write_bytes((KIT / "kit.d.mts").read_bytes())
        notes.write_text(text, encoding="utf-8")

    summary = {key: manifest[key] for key in ("version", "game", "rules_revision")}
    return summary | {"setups": list(configs), "files": list(map(str, files))}


def _configs(
    players: Players, game: str | None, setups: Setups | None, options: Mapping[str, Any]
) -> dict[str, Config]:
    policies = [player for player in players.values() if isinstance(player, NetworkPlayer)]
    if not (policies or game):
        raise InputError("there are several pretrained policies; choose their game with --game")
    config = (
        learnt_config(policies[0], game, options) if policies else configure(str(game), options)
    )
    if not setups:
        is_fixed = ("difficulty",) in map(words, options)
        own = difficulties_of(config)
        return dict(list(own.items())[:1] if is_fixed else own) or {"default": config}
    is_table = isinstance(setups, Mapping) and all(
        isinstance(name, str) and isinstance(each, Mapping) for name, each in setups.items()
    )
    if not is_table:
        raise InputError(f"setups has a table of options for each name, not {quoted(setups)}")
    if len(setups) > MAX_SETUPS:
        raise InputError(f"one file holds at most {MAX_SETUPS} set-ups, not {len(setups)}")
    return {name: reconfigure(config, changes) for name, changes in setups.items()}


def _manifest(configs: Mapping[str, Config], tables: Sequence[Table]) -> Report:
    first = next(iter(configs.values()))
    rules, events = first.rules, first.rules.events
    dealt = rules.dealt_names.items()
    return {
        "format": FORMAT,
        "version": __version__,
        "game": first.name,
        "rules_revision": rules.revision,
        "game_bytes": program_for(find_game(first.name)).memory.game.itemsize,
        "features": [{"name": name, **f._asdict()} for name, f in first.features.items()],
        "actions": first.actions,
        "events": [
            {"type": name, "template": template}
            for name, template in zip(events.names, events.templates, strict=True)
        ],
        "decks": list(rules.decks),
        "levels": list(LEVELS),
        "packs": {each.pack_hash: each.pack.model_dump(mode="json") for each in configs.values()},
        "setups": [
            {
                "name": name,
                "options": config.options.model_dump(mode="json"),
                "pack_hash": config.pack_hash,
                "seats": [
                    {**seat._asdict(), "opponent": opponent and opponent.summary()}
                    for seat, opponent in zip(config.seats, table, strict=True)
                ],
                "names": _fixed_names(config),
                "dealt_names": {key: list(own.candidates(config.pack)) for key, own in dealt},
            }
            for (name, config), table in zip(configs.items(), tables, strict=True)
        ],
    }


def _fixed_names(config: Config) -> dict[str, list[str]]:
    """The lists of names that are the same in every game. A host gets numbers for any other."""
    seen = [config.rules.names(scene_of(deal(config, seed))) for seed in range(_DEALS_COMPARED)]
    fixed = (key for key in seen[0] if key not in config.rules.dealt_names)
    lists = {key: list(seen[0][key]) for key in fixed}
    return {key: own for key, own in lists.items() if all(list(s[key]) == own for s in seen)}
