import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement

from tests.support import run_python


def test_every_extra_is_installed_here_and_none_conflicts():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    for extra in project["optional-dependencies"].values():
        for needed in map(Requirement, extra):
            assert version(needed.name) in needed.specifier
    run_python("import runpy; runpy.run_module('pip', run_name='__main__')", "check")
    assert version("gymnasium") == "1.2.2"
