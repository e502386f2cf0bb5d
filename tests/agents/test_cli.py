import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

import ot_envs
from tests.support import run_python


def test_list_names_games_and_options(cli):
    games = json.loads(cli("list --json")[1])["games"]
    assert tuple(game["name"] for game in games) == ot_envs.game_names()
    assert all(option["description"] for game in games for option in game["options"].values())
    assert "ot_envs/HVTDuel-v0" in cli("list")[1]
    assert "last_resort free" in cli("list hvt")[1]


def test_a_rollouts_episode_can_be_kept_and_replayed(cli):
    told = cli("rollout hvt-duel --agent pretrained --episode 41 --record game.json")[1]
    code, replayed, _ = cli("replay game.json")
    assert code == 0
    assert [line for line in told.splitlines()[:-1] if line not in replayed] == []


def test_solve_prints_a_stamped_value(cli):
    report = json.loads(
        cli("solve hvt --set team=fighter,demo,medic --set target=Vanchev --json")[1]
    )
    assert report["value"] == pytest.approx(0.568701146, abs=1e-9)
    assert report.keys() >= {"version", "rules_revision", "pack_hash"}


def test_rollout_keeps_each_episode_and_reruns_one(cli, tmp_path):
    line = "rollout hvt-duel --agent scripted --agent operators=random --seed 3"
    report = json.loads(cli(f"{line} --episodes 40 --out games.jsonl --json")[1])
    assert report["agents"] == {"hvt": {"name": "scripted"}, "operators": {"name": "random"}}
    assert report.keys() >= {"episodes", "decisions", "decisions_per_second", "illegal_actions"}
    assert report["seats"]["hvt"].keys() == {"win_rate", "ci95", "mean_return"}
    rows = [json.loads(row) for row in (tmp_path / "games.jsonl").read_text().splitlines()]
    won = next(row for row in rows if row["returns"]["operators"] == 1)
    story = cli(f"{line} --episode {won['episode']}")[1]
    assert "The operators win." in story
    assert f"after {won['decisions']} decisions" in story


def test_the_demos_steps_chain_together(cli, tmp_path):
    small = "steps = 512\n[ppo]\nnum_envs = 16\nbatch_size = 256\n[curve]\npoints = 1\nepisodes = 8"
    (tmp_path / "solo.toml").write_text(f'game = "hvt"\n{small}')
    (tmp_path / "duel.toml").write_text(f'game = "hvt-duel"\n{small}')
    hard = "--set difficulty=impossible"
    trained = json.loads(cli(f"train solo.toml --out a {hard} --seed 2 --json")[1])
    assert trained["options"]["difficulty"] == "impossible"
    scores = cli(f"eval hvt --agent a {hard} --episodes 100")[1]
    assert "beside random" in scores
    assert "0.71%" in scores
    assert cli("train duel.toml --out b --agent operators=a")[0] == 0
    assert cli("export b --game hvt-duel --seat hvt --out b.onnx")[1].startswith("wrote b.onnx")
    duels = json.loads(cli("rollout hvt-duel --agent hvt=b.onnx --agent operators=a --json")[1])
    assert duels["illegal_actions"] == 0
    assert duels["agents"]["operators"]["policy_hash"] == trained["policy_hash"]


def test_each_seed_trains_as_it_would_alone(cli, tmp_path):
    small = (
        "steps = 512\n[ppo]\nnum_envs = 16\nbatch_size = 256\n[curve]\npoints = 1\nepisodes = 64"
    )
    (tmp_path / "solo.toml").write_text(f'game = "hvt"\n{small}')
    line = "train solo.toml --out many --seeds 3,5"
    report = json.loads(cli(f"{line} --json")[1])
    three, five = report["runs"]
    alone = json.loads(cli("train solo.toml --out one --seed 5 --json")[1])
    assert three["policy_hash"] != five["policy_hash"] == alone["policy_hash"]
    assert report["win_rate"] == (three["win_rate"] + five["win_rate"]) / 2
    assert json.loads((tmp_path / "many" / "seeds.json").read_text()) == report
    assert "resume it" in cli(line)[2]
    assert "many/seed-5" in cli(f"{line} --resume")[1]
    assert "its temperature was 0.0" in cli(f"{line} --resume --set temperature=1")[2]
    longer = json.loads(cli(f"{line} --resume --steps 1024 --json")[1])
    assert [run["steps"] for run in longer["runs"]] == [1024, 1024]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rollout chess", ["'chess'", "hvt-duel"]),
        ("rollout hvt --set difficulty=brutal", ["'brutal'", "impossible"]),
        ("rollout hvt --set seed=1", ["'seed'", "difficulty"]),
        ("rollout hvt --set hard", ["KEY=VALUE", "'hard'"]),
        ("rollout hvt --set pack=none.toml", ["none.toml"]),
        ("rollout hvt --agent smart", ["'smart'", "scripted"]),
        ("rollout hvt --agent red=random", ["'red'", "operators"]),
        ("rollout hvt --agent random --agent scripted", ["twice"]),
        ("rollout hvt --agent .", ["policy.safetensors"]),
        ("rollout hvt --episodes 0", ["not 0"]),
        ("rollout hvt --episodes many", ["'many'"]),
        ("rollout hvt --episode -1", ["not -1"]),
        ("rollout hvt --seed -1", ["not -1"]),
        ("rollout hvt --out results.csv", ["results.csv", ".jsonl"]),
        ("rollout hvt --out /dev/null/results.jsonl", ["cannot write"]),
        ("rollout hvt --out /dev/null", ["cannot write"]),
        ("rollout hvt --threads 0 --out results", ["not 0"]),
        ("rollout hvt --threads 2 --ray local", ["not both"]),
        ("rollout hvt --shard 4/4", ["'4/4'", "0 to N - 1"]),
        ("rollout hvt --shard 2", ["'2'", "I/N"]),
        ("rollout hvt --shard 0/9 --episodes 8", ["8 episodes", "9 shards"]),
        ("rollout hvt --dataset games", ["'games'", "-v0"]),
        ("rollout hvt --dataset ../games-v0", ["'../games-v0'"]),
        ("rollout hvt --episode 3 --dataset games-v0", ["--episode", "--dataset"]),
        ("rollout hvt --agent ~runs/first", ["~runs/first"]),
        ("rollout hvt --record game.json", ["--episode"]),
        ("eval --agent random", ["GAME", "--suite"]),
        ("eval --agent random --suite standard-v1 --seed 2", ["fixes", "--seed"]),
        ("eval operators --agent red=random --versus scripted", ["one --agent NAME"]),
        ("eval hvt-coop --set players=3 --agent scripted --versus random", ["one side"]),
        ("export pretrained --out p.onnx --set mode=elite", ["--game"]),
        ("train hvt-ppo --out run --seeds 0,x", ["'0,x'"]),
        ("train hvt-ppo --out run --seeds 1,1", ["[1, 1]"]),
        ("train hvt-ppo --out run --seeds 1,2 --seed 3", ["not both"]),
        ("train hvt-ppo --out run --ray local", ["--seeds"]),
        ("rollout hvt --colour", ["--colour"]),
        ("rollout", ["GAME"]),
        ("dance", ["'dance'", "rollout"]),
        ("eval hvt", ["--agent"]),
        ("solve hvt --set target=Nobody", ["'Nobody'", "Gregor Vanchev"]),
        ("solve phobos", ["phobos", "hvt-coop"]),
        ("train hvt-dqm --out run", ["'hvt-dqm'", "hvt-ppo"]),
        ("train hvt-ppo --out run --agent scripted", ["has none"]),
        ("export random --out x.onnx", ["'random'"]),
        ("export nothing --out x.onnx", ["'nothing'"]),
    ],
)
def test_a_mistake_gets_one_line_and_exit_code_two(cli, line, words, tmp_path):
    code, out, err = cli(line)
    (message,) = (row for row in err.splitlines() if "compiling" not in row)
    assert (code, out) == (2, "")
    assert [word for word in words if word not in message] == []
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("package", "line", "extra"),
    [
        ("torch", "train hvt-ppo --out run", "train"),
        ("ray", "rollout hvt --ray local", "ray"),
        ("pyarrow", "rollout hvt --out results", "data"),
        ("h5py", "rollout hvt --dataset games-v0", "data"),
    ],
)
def test_a_missing_extra_gets_its_install_command(package, line, extra, tmp_path):
    code = f"import sys; sys.modules[{package!r}] = None; from ot_agents.cli import main; main()"
    command = [sys.executable, "-c", code, *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.endswith(f'pip install ".[{extra}]"\n')
    assert done.stderr.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("package", "extra"), [("ray", "rllib"), ("torch", "torchrl")])
def test_an_adapter_names_its_own_extra(package, extra):
    code = f"import sys; sys.modules[{package!r}] = None; from ot_agents import make_{extra}_env"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.endswith(f'pip install ".[{extra}]"\n')


@pytest.mark.timeout(300)
def test_progress_is_a_bar_on_a_terminal_and_nothing_in_a_pipe():
    pty = pytest.importorskip("pty")
    command = [sys.executable, "-c", "from ot_agents.cli import main; main()"]
    command += ["rollout", "hvt", "--json"]
    forcing = {"FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"}
    env = {key: value for key, value in os.environ.items() if key not in forcing}
    env["TERM"] = "xterm"
    piped = subprocess.run(command, capture_output=True, env=env, check=True)
    assert [line for line in piped.stderr.splitlines() if b"compiling" not in line] == []

    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=env) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as file, suppress(OSError):  # noqa: PTH123
            while data := file.read(4096):  # Linux ends a terminal with an error
                shown += data
        assert json.load(process.stdout)["seats"] == json.loads(piped.stdout)["seats"]
    assert b"playing" in shown
    assert b"100%" in shown


def test_help_and_import_load_neither_torch_nor_numba():
    code = """
import importlib, sys, warnings
warnings.simplefilter("error")
import ot_agents.cli, ot_envs
importlib.reload(ot_envs.registry)
try:
    ot_agents.cli.main()
finally:
    assert not {"torch", "numba"} & set(sys.modules)
"""
    done = run_python(code, "--help")
    assert b"rollout" in done.stdout
    assert done.stderr == b""
