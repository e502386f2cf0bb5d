"""WebAssembly exports, under Node and under wasmtime, against Python."""

import hashlib
import json
import os
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
import wasmtime

import ot_agents
import ot_envs
from ot_agents.cli import main
from ot_agents.networks.manifest import Manifest
from ot_agents.networks.policy import Policy
from ot_envs.engine.config import configure
from ot_envs.games import hvt
from tests.javascript.parity import check_games, check_under_node, node
from tests.support import edited_pack, refusal
from tests.test_docs import ROOT

ot_envs.register_game("pig", "example/Pig-v0", "tests.engine.pig:SPEC")


@pytest.fixture(scope="module")
def pig(tmp_path_factory):
    """A policy that banks a pot of about 20. Its activation is the one that needs a library."""
    manifest = Manifest.of(configure("pig"), ["player"], activation="tanh", temperature=0.5)
    layers = [(np.array([[0.1], [-0.1], [20]]), np.array([-4])), (np.array([[-1, 1]]), np.zeros(2))]
    path = tmp_path_factory.mktemp("pig") / "pig.safetensors"
    Policy(manifest, layers).save(path)
    return path, ot_agents.export(path, path.with_suffix(".wasm"))


def manifest_of(export):
    return json.loads(export.with_suffix(".wasm.manifest.json").read_text())


class Host:
    """The module's plain exports, used as docs/export.md says."""

    def __init__(self, export):
        self._store = store = wasmtime.Store()
        module = wasmtime.Module.from_file(store.engine, export)
        self._exports = wasmtime.Instance(store, module, []).exports(store)
        self.manifest = json.loads(self.read("manifest", 1 << 20).partition(b"\0")[0])

    def __getattr__(self, name):
        return lambda *numbers: self._exports[name](self._store, *numbers)

    def read(self, name, size):
        start = self._exports[name].value(self._store)
        return bytes(self._exports["memory"].read(self._store, start, start + size))

    def views(self, seats):
        features, actions = len(self.manifest["features"]), len(self.manifest["actions"])
        digest = hashlib.sha1()
        for seat in range(len(seats)):
            assert self.observe(seat) == 0
            digest.update(
                self.read("observation", 4 * features) + self.read("action_mask", actions)
            )
        return digest.hexdigest()

    def play(self, seed):
        setups, level = self.manifest["setups"], seed // 4 % 4
        assert self.deal(seed % len(setups), seed, 0, 0) == 0
        setup, moves = setups[seed % len(setups)], []
        seats = [seat["name"] for seat in setup["seats"]]
        while (seat := self.to_move()) != -1:
            move = {"seat": seats[seat], "views": self.views(seats), "action": self.ask(level)}
            odds = np.frombuffer(self.read("odds", 4 * len(self.manifest["actions"])), "<f4")
            (value,) = struct.unpack("<f", self.read("value", 4))
            chance = None if np.isnan(value) else np.clip((value + 1) / 2, 0, 1)
            moves.append(move | {"best": odds.max(), "winChance": chance})
            assert self.apply(move["action"], 0) == 0
        return {
            "seed": seed,
            "setup": setup["name"],
            "level": [None, *self.manifest["levels"]][level],
            "moves": moves,
            "views": self.views(seats),
            "returns": {name: self.result(seat) for seat, name in enumerate(seats)},
        }


@pytest.mark.parametrize("game", ["hvt", "hvt-duel", "hvt-coop", "pig"])
def test_200_games_are_pythons_under_node_and_wasmtime(game, request, tmp_path):
    player, export = request.getfixturevalue("pig") if game == "pig" else ("pretrained", None)
    export = export or ot_agents.export(player, tmp_path / "a game #1.wasm", game=game)
    assert check_under_node(export, player)[0] > 1000
    assert check_games(export, player, map(Host(export).play, range(200)))[0] > 1000


def test_the_duel_is_small_and_holds_both_seats_and_every_difficulty(duel):
    assert duel.stat().st_size + duel.with_suffix(".mjs").stat().st_size < 1_500_000
    manifest = manifest_of(duel)
    assert Host(duel).manifest == manifest
    assert [each["name"] for each in manifest["setups"]] == ["medium", "easy", "hard", "impossible"]
    levels = [seat["opponent"]["levels"] for seat in manifest["setups"][0]["seats"]]
    assert levels == [["easy", "normal", "hard"]] * 2


def test_the_module_mirrors_saves_and_refuses(tmp_path):
    export = ot_agents.export("pretrained", tmp_path / "solo.wasm", game="hvt")
    env = os.environ | {"KIT": export.with_suffix(".mjs").as_uri()}
    assert "pass 5" in node("--test", Path(__file__).with_name("kit.test.mjs"), env=env)


def test_the_plain_exports_refuse_bad_numbers_and_wait_for_dice(pig):
    host = Host(pig[1])
    assert [host.apply(0, 0), host.observe(0), host.ask(0), host.give(1)] == [-1] * 4
    assert [host.deal(1, 0, 0, 0), host.deal(-1, 0, 0, 0)] == [-1] * 2
    assert (host.deal(0, -1, -1, 1), struct.unpack("<2i", host.read("wanted", 8))) == (1, (-1, 2))
    assert [host.give(0), host.give(3), host.to_move(), host.give(2)] == [-1, -1, -1, 0]
    before = host.read("game", host.manifest["game_bytes"])
    refused = [host.apply(action, 0) for action in (1, 2, -1)]
    assert [*refused, host.ask(4), host.ask(-1), host.observe(2), host.give(1)] == [-1] * 7
    assert (host.apply(0, 1), host.read("game", len(before))) == (1, before)
    assert (host.give(5), host.event_count()) == (0, 2)
    events = np.frombuffer(host.read("events", 2 * 28), "<i4").reshape(2, 7)
    assert events[:, :4].tolist() == [[-1, 0, -1, 4], [0, -1, 1, 5]]

    host.deal(0, -1, -1, 0)
    game = ot_envs.new_game("pig", seed=2**64 - 1)
    while not game.is_over:
        assert game.seats[host.to_move()] == game.to_move
        game.apply(0), host.apply(0, 0)
    assert host.to_move() == -1


@pytest.mark.parametrize("run", ["ppo-run", "dqn-run"])
def test_a_policy_of_0_1_0_exports(run, tmp_path):
    folder = ROOT / "tests" / "samples" / run
    export = ot_agents.export(folder, tmp_path / "old.wasm")
    host = Host(export)
    seats = [seat for seat in host.manifest["setups"][0]["seats"] if seat["opponent"]]
    assert [seat["opponent"]["win_chance"] for seat in seats] == [False]
    policy = ot_agents.load(folder)
    for seed in range(20):
        game = ot_envs.new_game(
            policy.manifest.game, seed=seed, **host.manifest["setups"][0]["options"]
        )
        host.deal(0, seed, 0, 0)
        while not game.is_over:
            is_ours = game.to_move == seats[0]["name"]
            action = game.ask(policy if is_ours else "random")
            assert host.ask(0) == (action if is_ours else -1)
            game.apply(action), host.apply(action, 0)


@pytest.fixture
def export(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(flags, code=0):
        monkeypatch.setattr(sys, "argv", ["ot-envs", "export", *flags.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        shown = "".join(capsys.readouterr())
        assert (stop.value.code or 0) == code, shown
        return shown

    return run


def test_set_ups_and_a_pack_of_ones_own(export, tmp_path):
    pack = edited_pack(hvt.RULES, tmp_path, ("Gregor Vanchev", "Grégor </script> {0} $&"))
    setups = "--setup plain:pool=named --setup odd:difficulty=easy"
    setups += " --setup odd:team=medic,medic,spy,medic --set target=Gregor"
    export(f"pretrained --game hvt-duel --out a.wasm --set pack={pack.name} {setups}")
    assert [each["name"] for each in manifest_of(Path("a.wasm"))["setups"]] == ["plain", "odd"]
    check_under_node(tmp_path / "a.wasm", "pretrained", 20, pack=pack)

    for fixed, names in (("difficulty=hard", ["hard"]), ("balanced_draw=true", ["medium", "easy"])):
        shown = export(f"pretrained --game hvt --out b.wasm --force --json --set {fixed}")
        assert json.loads(shown.splitlines()[0])["setups"] == names


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("pretrained --out a.wasm", "--game"),
        ("scripted --game hvt --out a.wasm", "only a trained policy"),
        ("pretrained --game hvt --out a.js", ".wasm or .onnx"),
        ("pretrained --game hvt --out mine.wasm", "mine.mjs already exists"),
        ("pretrained --game hvt --out a.wasm --seat hvt", "unknown seat"),
        ("pretrained --game hvt --out a.wasm --setup hard", "NAME:KEY=VALUE"),
        ("pretrained --game hvt --out a.wasm --setup a:level=1", "unknown hvt option"),
        ("pretrained --game hvt --out a.onnx --setup a:pool=all", "one set-up"),
        ("pretrained --game hvt --out a.wasm --agent random", "SEAT=POLICY"),
        (f"{ROOT}/tests/samples/policy.onnx --out a.wasm", "only as .onnx"),
        (f"{ROOT}/tests/samples/ppo-run --game phobos --out a.wasm", "not phobos"),
    ],
)
def test_an_export_that_cannot_be_made_is_refused_and_leaves_nothing(export, flags, words):
    Path("mine.mjs").write_text("mine")
    assert words in export(flags, code=2)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("mine.mjs", "mine")]


def test_a_seat_without_a_policy_says_so(tmp_path):
    export = ot_agents.export("pretrained", tmp_path / "a.wasm", game="hvt-duel", seat="operators")
    code = f"(await (await import('{export.with_suffix('.mjs').as_uri()}')).load()).newGame().ask()"
    with pytest.raises(AssertionError, match='no policy for the seat "hvt"'):
        node("--input-type=module", "-e", code)
    with refusal("setups"):
        ot_agents.export("pretrained", export, game="hvt", setups=["easy"])
