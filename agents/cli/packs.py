"""A pack for editing, and what is wrong with an edited one, or with a map."""

import re
from pathlib import Path

from pydantic import ValidationError

from ot_envs import InputError, game_names
from ot_envs.config.documents import Document, Place
from ot_envs.config.files import PathLike, creating, read_toml
from ot_envs.config.models import parse, problems_in, spelt
from ot_envs.config.names import find_name
from ot_envs.core.spec import GameSpec
from ot_envs.engine.config import Config, game_named_in, hash_of, read_pack
from ot_envs.games.tactics.data.mapfile import parse_map, read_map_file
from ot_envs.games.tactics.data.sheets import MapError
from ot_envs.registry import find_game

from ..reporting.report import Report
from ..reporting.stand_ins import components

_PROBLEMS_LISTED = 100
_TOML_LINE = re.compile(r"""^[ \t]*(\[|["']?\w[\w"' -]*=(?![,;\t]))""", re.MULTILINE)


def built_in(game: str) -> bytes:
    """The file as it ships, comments included."""
    return find_game(game).load().rules.pack_file.read_bytes()


def write_built_in(game: str, out: Path, *, force: bool = False) -> None:
    contents = built_in(game)
    with creating(out, force=force) as draft:
        draft.write_bytes(contents)


def check(path: PathLike) -> Report:
    """Of a pack or a Tactics map: whatever has no line of TOML is taken for a map."""
    if Path(path).suffix.lower() != ".toml":
        text = read_map_file(path, "file")
        if not _TOML_LINE.search(text):
            return _check_map(path, text)
    return _check_pack(path)


def _check_map(path: PathLike, text: str) -> Report:
    """The first problem or, if there is none, the rows as they were read."""
    report: Report = {"file": str(path), "game": "tactics", "problem_count": 0, "problems": []}
    try:
        return report | {"map": parse_map(text)}
    except MapError as error:
        problem = {"line": error.line, "place": "map", "message": str(error)}
        return report | {"problem_count": 1, "problems": [problem], "map": None}


def _check_pack(path: PathLike) -> Report:
    """A pack's problems or, if it has none, its stand-ins. A file that is no pack raises."""
    document = read_toml(path, "pack")
    modes = _modes(document, path)
    rules = next(iter(modes.values())).rules
    report: Report = {"file": str(path), "game": rules.name, "pack_hash": None}
    report |= {"problem_count": 0, "problems": [], "stand_ins": [], "warnings": []}
    try:
        rules.pack.model_validate(document)
    except ValidationError as error:
        problems = problems_in(error)
        listed = [
            {**_located(document, problem.place), "message": str(problem)}
            for problem in problems[:_PROBLEMS_LISTED]
        ]
        listed.sort(key=lambda problem: problem["line"] or 0)
        return report | {"problem_count": len(problems), "problems": listed}

    pack = read_pack(rules, path)
    for name, spec in modes.items():
        try:
            Config(name, parse(spec.options, {}, "options"), pack)
        except InputError as error:
            report["warnings"].append(f"{name} cannot be played with its default options: {error}")
    stand_ins = [
        {**_located(document, place), "name": getattr(part, "name", None)}
        for place, part in components(pack)
        if part.stand_in
    ]
    stand_ins.sort(key=lambda stand_in: stand_in["line"])
    return report | {"pack_hash": hash_of(pack), "stand_ins": stand_ins}


def _modes(document: Document, path: PathLike) -> dict[str, GameSpec]:
    """Each way to play the rulebook that the pack names."""
    specs = {name: find_game(name).load() for name in game_names()}
    rulebooks = list(dict.fromkeys(spec.rules.name for spec in specs.values()))
    if (game := game_named_in(document)) is None:
        raise InputError(
            f'pack {path} has no line game = "NAME"; choose from: {", ".join(rulebooks)}'
        )
    try:
        rulebook = rulebooks[find_name("game", game, rulebooks, partial=False)]
    except InputError as error:
        raise InputError(f"pack {path}: line {document.line_of(('game',))}, {error}") from None
    return {name: spec for name, spec in specs.items() if spec.rules.name == rulebook}


def _located(document: Document, place: Place) -> Report:
    return {"line": document.line_of(place), "place": spelt(place)}
