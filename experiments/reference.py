"""Writes the pages in docs/reference from the code: python -m experiments.reference"""

import json
import re
from itertools import groupby

import ot_envs
from ot_agents.cli import catalogue
from ot_envs.engine.config import configure

from . import api
from .pages import DOCS, markdown

FOLDER = DOCS / "reference"
_INDEX = re.compile(r"\[([^]]*)\]")


def pages():
    """The text of each page, by its path: one for each rulebook, and the API's."""
    rulebooks = {}
    for config in map(configure, ot_envs.game_names()):
        if config.rules.reset.__module__.startswith("ot_envs."):
            rulebooks.setdefault(config.rules.name, []).append(config)
    lines = {name: page(modes) for name, modes in rulebooks.items()} | {"api": api.page()}
    return {FOLDER / f"{name}.md": "\n".join(each) for name, each in lines.items()}


def page(modes):
    config, name = modes[0], modes[0].rules.name
    yield f"# `{name}`: options, actions and features\n"
    yield f"Generated from the code. [The game's page](../games/{name}.md) explains them.\n"
    yield "## Options\n"
    yield markdown(("option", "values", "default", "meaning"), options(modes)) + "\n"
    yield f"## Actions\n\nThere are {len(config.actions)}.\n"
    yield markdown(("numbers", "names"), actions(config.rules.actions)) + "\n"
    yield f"## Features\n\nThere are {len(config.features)}."
    yield "Each is a plain number, divided by its scale and clipped to its range."
    yield "A row with brackets stands for an array, and gives the position of its first entry.\n"
    header = ("feature", "position", "scale", "range", "meaning")
    yield markdown(header, features(config.features)) + "\n"
    if config.entities:
        yield "## Entities\n"
        yield markdown(("kind", "rows", "columns", "actions"), entities(config.entities)) + "\n"
    if config.planes:
        yield "## Planes\n"
        rows = ((i, f"`{name}`", text) for i, (name, text) in enumerate(config.planes.items()))
        yield markdown(("channel", "name", "meaning"), rows) + "\n"


def entities(kinds):
    for name, kind in kinds.items():
        yield f"`{name}`", len(kind.rows), len(kind.columns), listed(kind.actions)


def options(modes):
    found = {}
    for config in modes:
        schemas = type(config.options).model_json_schema()["properties"]
        for key, option in catalogue.game(config.name)["options"].items():
            found.setdefault(key, {})[config.name] = option | {"schema": schemas.get(key, {})}
    for key in sorted(found, key="pack".__eq__):
        option, *_ = found[key].values()
        only = f" ({listed(found[key])} only)" if len(found[key]) < len(modes) else ""
        defaults = [default(option)] + [
            f"{default(other)} in `{name}`"
            for name, other in found[key].items()
            if other["default"] != option["default"]
        ]
        yield f"`{key}`{only}", values(option["schema"]), "; ".join(defaults), option["description"]


def values(schema):
    match schema:
        case {"anyOf": [kind, _]}:
            return values(kind)
        case {"enum": choices}:
            return listed(choices)
        case {"minimum": low, "maximum": high}:
            return f"{low} to {high}"
        case {"type": "boolean"}:
            return listed(["false", "true"])
        case {"items": {"enum": choices}}:
            return f"any of {listed(choices)}"
        case {"type": "array"}:
            return "a list"
    return "text"


def default(option):
    value = option["default"]
    if value is None or value == []:
        return ""
    return listed(value if isinstance(value, list) else [json.dumps(value).strip('"')])


def actions(action_table):
    for first, block in groupby(action_table.verbs):
        end = first + len(list(block))
        numbers = first if end == first + 1 else f"{first} to {end - 1}"
        yield numbers, span(action_table.names[first:end])


def features(layout):
    arrays = {}
    for name in layout:
        arrays.setdefault(_INDEX.sub("[{}]", name), []).append(name)
    for pattern, names in arrays.items():
        first = layout[names[0]]
        axes = [list(dict.fromkeys(axis)) for axis in zip(*map(_INDEX.findall, names), strict=True)]
        labels = "".join(f". Entries: {span(axis)}" for axis in axes if axis[0] != "0")
        name = pattern.format(*(f"0..{len(a) - 1}" if a[0] == "0" else "NAME" for a in axes))
        low, meaning = f"{first.low:g} to 1", first.description + labels
        yield f"`{name}`", first.position, f"{first.scale:g}", low, meaning


def span(names):
    """Names that differ only in their numbers are given by their ends."""
    if len(names) > 2 and len({re.sub(r"[+-]?\d+", "0", name) for name in names}) == 1:
        return f"`{names[0]}` … `{names[-1]}`"
    return listed(names)


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
