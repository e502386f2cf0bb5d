import sys

import numpy as np
import pytest

from ot_agents.cli import main
from ot_agents.networks.layout import Layout
from ot_agents.networks.manifest import Manifest
from ot_agents.networks.policy import Policy
from ot_agents.training.recipe_files import read_recipe
from ot_envs.engine.config import configure


@pytest.fixture
def make_policy():
    """A network with random weights."""

    def make(game="hvt", seats=(0,), scale=1.0, widths=(), **how):
        config, rng = configure(game), np.random.default_rng(0)
        roles = {config.seats[seat].role for seat in seats}
        layout, how = Layout.of(config, *widths), {"activation": "tanh", "temperature": 1.0, **how}
        manifest, (features, actions) = Manifest.of(config, roles, layout, **how), layout.widths
        outputs = actions + sum(pointer.width for pointer in manifest.pointers)
        shapes = [(features + actions * manifest.mask_is_input, 16), (16, outputs)]
        layers = [(rng.normal(0, scale, shape), rng.normal(0, 1, shape[1])) for shape in shapes]
        return Policy(manifest, layers)

    return make


@pytest.fixture
def tiny():
    """Changes to a recipe that make a run of a second or two."""

    def changes(name):
        plan = read_recipe(name)
        small = {"steps": 1024, "network": {"layers": [16]}, "curve": {"points": 2, "episodes": 16}}
        if plan.start:
            del small["network"]
        if any(part.teacher == "optimal" for part in plan.mix):
            small["mix"] = [{"teacher": "optimal", "options": {"difficulty": "impossible"}}, {}]
        if plan.vary:
            small["vary"] = {"share": 0.1}
        if plan.self_play:
            small["self_play"] = {"exploiter_steps": 256, "snapshots": 2}
        if plan.imitation:
            small["imitation"] = {"steps": 256, "teacher": "scripted"}
        if plan.dqn:
            sizes = {"buffer_size": 384, "learning_starts": 256, "target_update_interval": 320}
            return small | {"dqn": {"num_envs": 32, "train_freq": 8, "batch_size": 32, **sizes}}
        return small | {"ppo": {"num_envs": 32, "n_steps": 8, "batch_size": 128}}

    return changes


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Run a command in an empty folder: its exit code, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["ot-envs", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return stop.value.code or 0, out, err

    return run
