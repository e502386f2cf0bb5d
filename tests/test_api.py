"""Every public function and class says what it takes, and has an example that runs."""

import ast
import doctest
import re

import gymnasium as gym
import numpy as np
import pytest

import ot_agents
import ot_envs
from experiments import api

PUBLIC = api.definitions()
# The envs' methods are Gymnasium's and PettingZoo's, and documented there.
MEMBERS = {
    f"{name}.{member.name}": member
    for name, node in (PUBLIC | {"Policy": api.given()["Policy"]}).items()
    for member in api.members(node)
    if name not in api.ENVS or ast.get_docstring(member)
}
EVERYTHING = PUBLIC | MEMBERS


@pytest.mark.parametrize("name", EVERYTHING)
def test_the_docstring_names_each_argument(name):
    node = EVERYTHING[name]
    text = ast.get_docstring(node)
    assert text
    if name in PUBLIC:
        assert ">>> " in text
    if name in api.ENVS:
        node = next(each for each in node.body if getattr(each, "name", "") == "__init__")
    if isinstance(node, ast.FunctionDef) and name.rpartition(".")[0] not in api.ENVS:
        assert [each for each in api.parameters(node) if not re.search(rf"\b{each}\b", text)] == []


@pytest.mark.parametrize(
    "name", [name for name, node in EVERYTHING.items() if ">>> " in (ast.get_docstring(node) or "")]
)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"gym": gym, "np": np, "ot_agents": ot_agents, "ot_envs": ot_envs}
    text = ast.get_docstring(EVERYTHING[name])
    example = doctest.DocTestParser().get_doctest(text, names, name, None, None)
    assert (
        not doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example).failed
    )
