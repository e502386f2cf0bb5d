"""Nothing that a program may use is ever taken away."""

import inspect
import os
from pathlib import Path

import typer

import ot_agents
import ot_envs
from ot_agents.cli.app import app
from ot_agents.evaluation.suites import SUITES
from ot_agents.players.loading import NAMES
from ot_agents.training.recipe_files import built_in_recipes
from ot_envs.adapters.aec import GameAECEnv
from ot_envs.adapters.single import GameEnv
from ot_envs.adapters.vector import GameVectorEnv
from ot_envs.engine.config import configure
from tests.suite.games import env_id

GOLDEN = Path(__file__).with_name("golden") / "public.txt"


def arguments(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.name != "self":
            where = f" #{place}" if parameter.kind < parameter.VAR_POSITIONAL else ""
            default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
            yield f"{name}({parameter.name}{default}){where}"


def python_names():
    for package in (ot_envs, ot_agents):
        for name in package.__all__:
            yield (full := f"{package.__name__}.{name}")
            try:
                found = getattr(package, name)
            except ImportError:  # its extra is installed only for tests/ecosystem
                continue
            if inspect.isfunction(found) and "ecosystem" not in found.__module__:
                yield from arguments(full, found)
            for member, value in vars(found).items() if inspect.isclass(found) else ():
                if not member.startswith("_"):
                    yield f"{full}.{member}"
                    yield from arguments(f"{full}.{member}", value) if callable(value) else ()
    for env in (GameEnv, GameVectorEnv, GameAECEnv):
        yield from arguments(env.__name__, env)


def flags(name, command):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)


def surface():
    yield from python_names()
    yield from flags("ot-envs", typer.main.get_command(app))
    for kind, names in (("player", NAMES), ("recipe", built_in_recipes()), ("suite", SUITES)):
        yield from (f"{kind} {name}" for name in names)
    for name in ot_envs.game_names():
        config = configure(name)
        yield f"game {name} {env_id(name)} {' '.join(config.seat_names)}"
        for option, default in config.options.model_dump(mode="json").items():
            yield f"game {name} {option}={default}"


def test_the_public_surface_only_grows():
    now = set(surface())
    listed = set(GOLDEN.read_text(encoding="utf-8").splitlines())
    assert sorted(listed - now) == [], "released programs may use these"
    if os.environ.get("UPDATE_GOLDEN"):
        GOLDEN.write_text("\n".join(sorted(now)) + "\n", encoding="utf-8")
    else:
        assert sorted(now - listed) == [], "these will be kept for ever; UPDATE_GOLDEN=1 adds them"
