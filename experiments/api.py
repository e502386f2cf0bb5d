"""The API reference, from the docstrings. `python -m experiments.reference` writes it."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent

import ot_agents
import ot_envs

# The env classes are reached through `gym.make` and its like, and not by name.
ENVS = {
    "GameEnv": "adapters/single.py",
    "GameVectorEnv": "adapters/vector.py",
    "GameAECEnv": "adapters/aec.py",
}
# Nor are these, which functions return or pass to a caller's own.
GIVEN = {
    "Entities": (ot_envs, "engine.entities"),
    "SearchResult": (ot_agents, "search.guided"),
    "Run": (ot_agents, "training.trainer"),
    "Progress": (ot_agents, "training.steering"),
    "Transitions": (ot_agents, "training.env"),
}
Definition = ast.FunctionDef | ast.ClassDef
_SECTION = re.compile(r"^(Args|Attributes|Returns|Yields|Raises|Example):\n", re.MULTILINE)


def definitions() -> dict[str, Definition]:
    """Every public function and class. They are read as source, so no extra has to be installed."""
    found = {}
    for package in (ot_envs, ot_agents):
        imports = (n for n in ast.walk(_source(package.__name__)) if isinstance(n, ast.ImportFrom))
        modules = {name.name: node.module for node in imports for name in node.names}
        for name in package.__all__:
            found[f"{package.__name__}.{name}"] = _find(package, modules[name], name)
    for name, file in ENVS.items():
        found[name] = _find(ot_envs, file.removesuffix(".py").replace("/", "."), name)
    return found


def given() -> dict[str, Definition]:
    """A `Policy` shows only its methods with an example, some of which any network player has."""
    policy = _find(ot_agents, "networks.policy", "Policy")
    shared = members(_find(ot_agents, "networks.player", "NetworkPlayer"))
    methods = [
        each for each in shared + members(policy) if ">>>" in (ast.get_docstring(each) or "")
    ]
    policy.body[1:] = methods
    return {"Policy": policy} | {name: _find(*place, name) for name, place in GIVEN.items()}


def _source(package: str, module: str = "") -> ast.Module:
    path = Path(find_spec(package).origin).parent.joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return ast.parse(file.read_text(encoding="utf-8"))


def _find(package, module: str, name: str) -> Definition:
    body = _source(package.__name__, module).body
    return next(node for node in body if isinstance(node, Definition) and node.name == name)


def members(node: Definition) -> list[ast.FunctionDef]:
    """A class's public methods and properties."""
    body = node.body if isinstance(node, ast.ClassDef) else []
    functions = (each for each in body if isinstance(each, ast.FunctionDef))
    return [f for f in functions if not f.name.startswith("_") and not _is_setter(f)]


def _is_setter(node: ast.FunctionDef) -> bool:
    return any(ast.unparse(mark).endswith(".setter") for mark in node.decorator_list)


def is_property(node: Definition) -> bool:
    return any(ast.unparse(mark) in ("property", "lazy") for mark in node.decorator_list)


def parameters(node: ast.FunctionDef) -> list[str]:
    names = (each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))
    return [name for name in names if name not in ("self", "cls")]


def page() -> Iterator[str]:
    yield "# API reference\n"
    yield "Generated from the docstrings. The examples use these names:\n"
    yield "```pycon\n>>> import gymnasium as gym, numpy as np, ot_agents, ot_envs\n```\n"
    found = definitions() | given()
    yield ", ".join(f"[`{name}`](#{name.replace('.', '').lower()})" for name in found) + "\n"
    for name, node in found.items():
        yield f"## `{name}`\n"
        yield from _entry(node)
        documented = [member for member in members(node) if ast.get_docstring(member)]
        if properties := list(filter(is_property, documented)):
            yield "| property | meaning |\n| --- | --- |"
            for each in properties:
                yield f"| `{each.name}` | {' '.join(ast.get_docstring(each).split())} |"
            yield ""
        for method in (each for each in documented if not is_property(each)):
            yield f"### `{node.name}.{method.name}`\n"
            yield from _entry(method)


def _entry(node: Definition) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef):
        yield f"`{node.name}({_signature(node)})`\n"
    text, *sections = _SECTION.split(inspect.cleandoc(ast.get_docstring(node) or ""))
    yield text.strip() + "\n"
    for title, indented in zip(sections[::2], sections[1::2], strict=True):
        body = dedent(indented).strip()
        if title == "Example":
            yield f"```pycon\n{re.sub(' *# doctest:.*', '', body)}\n```\n"
        elif title in ("Args", "Attributes", "Raises"):
            for item in re.split(r"\n(?=\S)", body):
                name, _, meaning = " ".join(item.split()).partition(": ")
                yield f"- {'raises ' * (title == 'Raises')}`{name}`: {meaning}"
            yield ""
        else:
            yield f"{title}: {body}\n"


def _signature(node: ast.FunctionDef) -> str:
    """Without the types, which are mostly private aliases."""
    arguments = ast.parse(f"def f({ast.unparse(node.args)}): ...").body[0].args
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    return re.sub(r"^(self|cls)(, )?", "", ast.unparse(arguments))
