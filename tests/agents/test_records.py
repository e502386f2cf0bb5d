"""Records, and `ot-envs replay`."""

import json
import os
import re
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from PIL import Image, ImageSequence

import ot_agents
import ot_envs
from ot_agents.cli import main
from ot_agents.records import gif, load_record, save_record
from ot_agents.records import replay as replaying
from ot_agents.records.file import read_record
from ot_agents.rollouts.jobs import rerun
from ot_agents.rollouts.stored_episodes import episode_record
from ot_envs.engine.config import configure, hash_of, read_pack
from tests.suite.games import every_game, option_grid
from tests.support import edited_pack, random_walk, refusal, run_python, state_of

SAMPLES = Path(__file__).parents[1] / "samples"
HVT = SAMPLES / "hvt.record.json"


@pytest.fixture
def replay(monkeypatch, capsys, tmp_path):
    """Run `replay` in an empty folder: all that it prints."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["ot-envs", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        shown = "".join(capsys.readouterr())
        assert (stop.value.code or 0) == code, shown
        return shown

    return run


def played(name, limit=None, seed=1, **options):
    *_, game = random_walk(ot_envs.new_game(name, seed=seed, **options), seed, limit)
    return game


def edited(folder, change, source=HVT):
    """A copy of a record, changed on purpose."""
    contents = json.loads(source.read_text(encoding="utf-8"))
    del contents["checksum"]
    change(contents)
    path = folder / "edited.json"
    path.write_text(json.dumps(contents), encoding="utf-8")
    return path


@every_game
def test_a_record_gives_back_its_game_under_any_options(name, tmp_path):
    for options in option_grid(name):
        game = played(name, 8, **options)
        save_record(game, tmp_path / "game.json")
        again = load_record(tmp_path / "game.json")
        assert (again.log(), again.describe()) == (game.log(), game.describe())
        assert state_of(again).tobytes() == state_of(game).tobytes()


@pytest.mark.parametrize("name", ["hvt", "operators", "phobos", "tactics"])
def test_a_users_pack_travels_in_the_record(name, tmp_path):
    old = {"hvt": "Ambush", "operators": "Hawk", "phobos": "regolith", "tactics": "fireteam"}[name]
    text = configure(name).rules.pack_file.read_text(encoding="utf-8")
    (pack := tmp_path / "pack.toml").write_text(text.replace(old, "Piège"), encoding="utf-8")
    game = played(name, 10, pack=pack)
    save_record(game, tmp_path / "partie é.json")
    pack.unlink()
    assert load_record(tmp_path / "partie é.json")._config.pack == game.config.pack
    assert game.config.pack != configure(name).pack


@pytest.mark.parametrize("name", ["hvt", "operators", "phobos", "tactics"])
def test_the_samples_still_open(name, replay):
    """Never write these again: they stand for the files that people have."""
    path = SAMPLES / f"{name}.record.json"
    stored = json.loads(path.read_text(encoding="utf-8"))
    assert len(read_record(path).moves) == len(stored["moves"])
    try:
        game = load_record(path)
    except ot_envs.InputError as error:  # only a corrected rule may stop one
        game, cause = None, str(error)
    if game is None:
        assert f"rules revision 1 then, {configure(name).rules.revision} now" in cause
        assert "at the deal" not in cause
    else:
        assert (game.returns, game.config.pack_hash) == (stored["returns"], stored["pack_hash"])
    shown = replay(path, code=0 if game else 1)
    told = [line for step in (stored["deal"], *stored["moves"]) for line in step.get("log", ())]
    assert [line for line in told if line not in shown] == []


def test_a_record_finds_the_pack_that_was_built_in_when_it_was_made(tmp_path, monkeypatch):
    rules = configure("hvt").rules
    earlier = edited_pack(rules, tmp_path, ("Gregor Vanchev", "Gregor Former"))
    packs = [read_pack(rules, file) for file in (earlier, rules.pack_file)]
    monkeypatch.setattr(replaying, "_shipped_packs", lambda _: {hash_of(p): p for p in packs})
    game = played("hvt", 4, pack=earlier, target="Former")
    for _ in range(2):  # and again, once it has been resumed and saved
        save_record(game, tmp_path / "game.json")
        assert read_record(tmp_path / "game.json").pack is None
        game = load_record(tmp_path / "game.json")
        assert "Gregor Former" in game.describe()


@pytest.mark.parametrize("other", [{"rules_revision": 99}, {"features": 7}])
def test_positions_are_compared_only_at_their_own_revision_and_layout(other, tmp_path):
    save_record(game := played("hvt"), source := tmp_path / "game.json")
    moved = edited(tmp_path, lambda r: r["moves"][1].update(position="00000000"), source)
    with refusal("move 2", "another position"):
        load_record(moved)
    contents = json.loads(moved.read_text()) | other
    moved.write_text(json.dumps(contents))
    assert load_record(moved).log() == game.log()
    contents["moves"][1]["dice"].append(3)
    moved.write_text(json.dumps(contents))
    with refusal("move 2", "too long"):
        load_record(moved)


def test_a_records_options_cannot_name_a_local_file(replay, tmp_path):
    Path("private.txt").write_text("Q is for secret")
    source = SAMPLES / "tactics.record.json"
    path = edited(tmp_path, lambda r: r["options"].update(map="private.txt"), source)
    with refusal("a record must hold its map itself"):
        load_record(path)
    assert "'Q'" not in replay(path, code=1)


def test_a_game_at_a_real_table_can_be_typed_in(tmp_path):
    typed = {
        "format": 1,
        "game": "hvt",
        "rules_revision": 1,
        "options": {"difficulty": "impossible", "team": "commando", "target": "Vanchev"},
        "deal": {"dice": ["Device Defusal", "Ambush", 1]},
        "moves": [{"seat": "operators", "action": "deploy_0", "dice": [1]}],
        "returns": {"operators": -1},
    }
    (tmp_path / "table.json").write_text(json.dumps(typed))
    assert load_record(tmp_path / "table.json").log()[-1].startswith("Every operator is KIA")


def test_no_break_spaces_and_whole_numbers_with_a_point_change_nothing(replay):
    save_record(played("hvt"), "plain.json")
    retyped = json.dumps(json.loads(Path("plain.json").read_bytes(), parse_int=float))
    assert '"format": 1.0' in retyped
    Path("game.json").write_text(retyped.replace("deploy ", "deploy\xa0"), encoding="utf-8")
    assert replay("game.json") == replay("plain.json")


def test_the_dice_to_come_are_new(tmp_path):
    save_record(game := ot_envs.new_game("hvt", seed=0), tmp_path / "game.json")
    logs = []
    for seed in (1, 1, 2, 3, 4):
        again = load_record(tmp_path / "game.json", seed)
        again.apply(game.legal_actions()[0])
        logs.append(tuple(again.log()))
    assert logs[0] == logs[1]
    assert len(set(logs)) > 2


def test_an_envs_game_is_recorded_unless_its_log_is_not_a_whole_legal_game(tmp_path):
    env = gym.make("ot_envs/HVTDuel-v0", seat="operators").unwrapped
    env.reset(seed=0)
    save_record(env.game, tmp_path / "game.json")
    assert load_record(tmp_path / "game.json").log() == env.game.log()
    with refusal("no log since its deal"):
        save_record(env.game.resample("hvt"), tmp_path / "game.json")
    with pytest.warns(ot_envs.IllegalActionWarning):
        env.step(env.action_masks().argmin())
    with refusal("forfeited"):
        save_record(env.game, tmp_path / "game.json")


def respelt(value, text):
    if isinstance(value, dict):
        return {text(key): respelt(item, text) for key, item in value.items()}
    if isinstance(value, list):
        return [respelt(item, text) for item in value]
    return value if value is None else text(str(value))


@pytest.mark.parametrize("name", ["hvt", "operators", "phobos", "tactics"])
@pytest.mark.parametrize(
    ("text", "encoding", "newline"),
    [(str, "utf-8-sig", "\r\n"), (str.upper, "utf-16", "\r\n"), (" {} ".format, "utf-8", "\r")],
    ids=["quoted numbers", "upper case", "stray spaces"],
)
def test_a_record_reads_the_same_as_people_save_it(name, text, encoding, newline, tmp_path):
    save_record(game := played(name, 6), path := tmp_path / "game.json")
    contents = respelt(json.loads(path.read_text(encoding="utf-8")), text)
    path.write_text(json.dumps(contents, indent=2, ensure_ascii=False), encoding, newline=newline)
    assert load_record(path).log() == game.log()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[: len(text) // 2], ["cut short"]),
        (lambda text: "", ["cut short"]),
        (lambda text: text.replace('"medium"', '"easy"'), ["altered", "checksum"]),
        (lambda text: text.replace("rolls", "rolled", 1), ["altered"]),
        (lambda text: text.replace('"format": 1', '"format": 2'), ["format 2", "upgrade"]),
        (lambda text: text.replace('"returns"', '"retruns"'), ["did you mean 'returns'"]),
        (lambda text: text.replace('"action"', '"acton"', 1), ["moves #1", "mean 'action'"]),
        (lambda text: text.replace('"checksum"', '"checksun"'), ["did you mean 'checksum'"]),
        (lambda text: text.replace('"game"', '"game": "phobos", "game"'), ["'game'", "twice"]),
        (lambda text: '{"format": 1, "game": "hvt"}', ["not a record"]),
        (lambda text: "[1]", ["not a record"]),
        (lambda text: "[" * 33 + "]" * 33, ["more than 32 deep"]),
        (lambda text: "[" * 500_000, ["more than 32 deep"]),
        (lambda text: text + " " * 1_000_000, ["1,000,000 bytes"]),
    ],
)
def test_a_damaged_record_is_refused_by_name(damage, words, tmp_path):
    path = tmp_path / "damaged.json"
    path.write_text(damage(HVT.read_text(encoding="utf-8")), encoding="utf-8")
    with refusal("damaged.json", *words):
        load_record(path)


def test_a_failed_write_leaves_the_previous_record_whole(tmp_path, monkeypatch):
    save_record(played("hvt", 1), path := tmp_path / "game.json")
    before = path.read_bytes()

    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with refusal("game.json", "No space"):
        save_record(played("hvt"), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_after_a_correction_a_record_prints_and_the_first_difference_is_named(replay, tmp_path):
    engine = Path(__file__).parents[1] / "engine"
    shutil.copy(engine / "pig.toml", tmp_path)
    rules = (engine / "pig.py").read_text()
    corrected = rules.replace("face == 1", "face <= 2").replace("revision=1", "revision=2")
    (tmp_path / "old.py").write_text(rules)
    (tmp_path / "new.py").write_text(corrected)
    start = "import sys, ot_envs; ot_envs.register_game('pig', 'example/Pig-v0', sys.argv.pop())"
    recording = """
from ot_agents.records import save_record
game = ot_envs.new_game("pig", dice=[1])
for face in (5, 3, 2, 6):
    game.apply("roll", dice=[face])
save_record(game, "pig.json")
"""
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    run_python(start + recording, "old:SPEC", env=env)
    command = [sys.executable, "-c", f"{start}; from ot_agents.cli import main; main()"]
    done = subprocess.run(
        [*command, "replay", "pig.json", "new:SPEC"], capture_output=True, text=True, env=env
    )
    assert done.returncode == 1, done.stderr
    assert "4. north: roll\n    north rolls 6." in done.stdout
    assert "differ at move 4 (north: roll): south is to move" in done.stdout
    assert "rules revision 1 then, 2 now" in done.stdout
    # Here the game is not even installed.
    assert "north rolls 6." in replay("pig.json", code=1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda r: r["moves"][2].update(action="attack_with_0"), ["move 3", "illegal"]),
        (lambda r: r["moves"][1]["dice"].append(3), ["move 2", "too long"]),
        (lambda r: r["moves"][1].update(seat="hvt"), ["move 2", "operators is to move"]),
        (lambda r: r["moves"].pop(), ["play goes on"]),
        (lambda r: r["moves"].append(r["moves"][-1]), ["already over"]),
        (lambda r: r.update(returns={"operators": 0}), ["the game ends"]),
        (lambda r: r.update(game="phobos"), ["the deal", "unknown key 'difficulty'"]),
        (lambda r: r["options"].update(dificulty=1), ["did you mean 'difficulty'"]),
        (lambda r: r["options"].update(pack="pack.toml"), ["unknown key 'pack'"]),
        (lambda r: r.update(pack={"game": "hvt", "format": 1}), ["pack", "missing"]),
    ],
)
def test_a_record_that_does_not_fit_the_rules_prints_but_is_not_played_on(
    change, words, replay, tmp_path
):
    save_record(played("hvt"), "game.json")
    path = edited(tmp_path, change, tmp_path / "game.json")
    with refusal("edited.json", *words):
        load_record(path)
    shown = replay(path, code=1)
    assert "Challenge 1: " in shown
    assert [word for word in words if word not in shown.splitlines()[-1]] == []


def test_control_characters_in_a_record_never_reach_the_terminal(replay, tmp_path):
    def in_the_text(record):
        record["deal"]["log"][0] = "\x1b[2J[bold]\x9b"
        record["moves"][0].update(name="\x1b]0;title\x07", action="\x1b[2J")

    shown = replay(edited(tmp_path, in_the_text), code=1)
    assert "\\x1b[2J[bold]\\x9b" in shown
    shown += replay(edited(tmp_path, lambda r: r.update(returns={"\x1b[2J": 5})), code=2)
    assert all(line.isprintable() for line in shown.split("\n"))


def test_a_seat_is_shown_only_what_it_saw(replay):
    save_record(played("hvt-duel", 7), "duel.json")
    hand = read_record("duel.json").moves[0].dice
    for flags, known in (([], 8), (["--seat", "hvt"], 8), (["--seat", "operators"], 1)):
        shown = replay("duel.json", *flags)
        assert sum(card in shown for card in hand) == known
    assert re.findall(r"^\d+", replay("duel.json", "--moves", "2-4"), re.MULTILINE) == list("234")
    assert "within 0-7" in replay("duel.json", "--moves", "8-9", code=2)
    assert "unknown seat" in replay("duel.json", "--seat", "nobody", code=2)


def test_a_gif_shows_the_table_after_each_move(replay):
    walk = random_walk(ot_envs.new_game("hvt", seed=1), limit=3)
    games = [game.clone() for game in walk]
    save_record(games[-1], "game.json")
    assert "wrote game.gif" in replay("game.json", "--gif", "game.gif")
    tables = [game.picture().astype(int) for game in games]
    with Image.open("game.gif") as written:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(written)]
    errors = [[abs(frame[: len(table)] - table).mean() for table in tables] for frame in frames]
    assert np.argmin(errors, axis=1).tolist() == [0, 1, 2, 3]
    assert np.diagonal(errors).max() < 3
    assert "--force" in replay("game.json", "--gif", "game.gif", code=2)
    assert ".gif file" in replay("game.json", "--gif", "game.json", code=2)


def test_a_gif_holds_only_a_few_frames_at_a_time(replay, monkeypatch):
    frames, most, captioned = weakref.WeakValueDictionary(), [], gif._captioned
    quantize = Image.Image.quantize

    def counted(make):
        def making(*arguments, **how):
            frames[len(most)] = frame = make(*arguments, **how)
            most.append(len(frames))
            return frame

        return making

    monkeypatch.setattr(gif, "_captioned", counted(captioned))
    monkeypatch.setattr(Image.Image, "quantize", counted(quantize))
    save_record(played("hvt-duel"), "game.json")
    replay("game.json", "--gif", "game.gif")
    with Image.open("game.gif") as written:
        assert max(most) <= 6 < written.n_frames


def test_a_rollouts_episode_is_played_again_only_as_it_was(tmp_path):
    ot_agents.rollout("hvt", "scripted", episodes=5, seed=3, out=tmp_path, difficulty="hard")
    rerun("hvt", "scripted", 4, 3, tmp_path / ".4.json", difficulty="hard")
    assert episode_record(tmp_path, 4).moves == read_record(tmp_path / ".4.json").moves
    with refusal("no episode 5"):
        episode_record(tmp_path, 5)
    job = (tmp_path / "_job.json").read_text()
    for old, new, words in (
        ('"scripted"', '"tests.support:last_legal"', "--record"),
        ('"pack_hash": "', '"pack_hash": "0', "another pack"),
        ('"agents"', '"players"', "not the job file"),
    ):
        (tmp_path / "_job.json").write_text(job.replace(old, new))
        with refusal(words):
            episode_record(tmp_path, 4)
