"""The JavaScript example, under Node, against the Python game and policy."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.networks.layout import Layout
from ot_agents.networks.manifest import Manifest
from ot_agents.networks.player import NetworkPlayer
from ot_agents.networks.policy import Policy
from ot_envs.engine.config import configure
from ot_envs.games.hvt import RULES
from ot_envs.games.hvt.data.options import DIFFICULTIES
from tests.support import edited_pack
from tests.test_docs import ROOT, blocks, run

EXAMPLE = ROOT / "examples" / "javascript"
DECISIONS = 7  # the target, five cards and a variable


@pytest.fixture
def policy():
    return ot_agents.load("pretrained", "hvt-duel", "hvt")


@pytest.fixture
def new_policy():
    """On all of today's features."""
    return random_policy(Layout.of(configure("hvt-duel")))


def random_policy(layout):
    manifest = Manifest.of(configure("hvt-duel"), ["hvt"], layout, activation="relu", temperature=1)
    weights = np.random.default_rng(0).normal(0, 0.3, manifest.layout.widths)
    return Policy(manifest, [(weights, np.zeros(len(manifest.actions)))])


def node(*arguments, stdin=None):
    done = subprocess.run(["node", *arguments], input=stdin, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def ask_javascript(export, openings):
    files = export, export.with_suffix(".manifest.json")
    driver = Path(__file__).with_name("driver.mjs")
    return json.loads(node(driver, *files, stdin=json.dumps(openings)))


def deal_openings(pack, count):
    """Teams of every size from every card, and hands in any order."""
    rng = np.random.default_rng(0)

    def some(cards, size):
        return [cards[i].name for i in rng.choice(len(cards), size, replace=False)]

    return [
        {
            "difficulty": difficulty,
            "team": some(pack.operators, level.operators),
            "hand": some(pack.challenges, 8),
            "uniforms": rng.random(DECISIONS).tolist(),
        }
        for difficulty, level in DIFFICULTIES.items()
        for _ in range(count // len(DIFFICULTIES))
    ]


def check_opening(policy, opening, answer, options):
    table = {key: opening[key] for key in ("difficulty", "team")}
    game = ot_envs.new_game("hvt-duel", seed=0, **table, **options)
    named = [answer["target"], *answer["line_up"], f"variable {answer['variable']}:"]
    steps = zip(named, answer["inputs"], opening["uniforms"], strict=True)
    for step, (name, inputs, uniform) in enumerate(steps):
        seen = game.observe("hvt")
        features, actions = policy.manifest.layout.widths
        assert inputs["action_mask"] == seen["action_mask"][:actions].tolist()
        # To float32's last digit: the engine multiplies by 1 / scale.
        np.testing.assert_allclose(inputs["observation"], seen["observation"][:features], rtol=2e-7)
        observations, masks = seen["observation"][None], seen["action_mask"][None]
        turn = SimpleNamespace(observations=observations, masks=masks, uniforms=np.array([uniform]))
        (ours,) = NetworkPlayer.act(policy, turn)  # by its probabilities and this uniform
        (theirs,) = (a for a in game.legal_actions() if name in game.action_name(a))
        if theirs != ours:  # only a dead heat for the best action may fall either way
            (shares,) = policy.probabilities(observations, masks)
            assert (policy.manifest.temperature, shares[theirs]) == (
                0,
                pytest.approx(shares[ours], abs=1e-6),
            )
        game.apply(theirs, dice=opening["hand"] if step == 0 else None)


@pytest.mark.parametrize("which", ["policy", "new_policy"])  # the best action, and sampling
def test_javascript_sees_and_chooses_as_python_does(which, request, tmp_path):
    policy = request.getfixturevalue(which)
    openings = deal_openings(configure("hvt-duel").pack, 300)
    answers = ask_javascript(ot_agents.export(policy, tmp_path / "hvt.onnx"), openings)
    for opening, answer in zip(openings, answers, strict=True):
        check_opening(policy, opening, answer, {})
    assert len({answer["target"] for answer in answers}) > 1


def test_javascript_follows_the_exports_pack_and_rulings(new_policy, tmp_path):
    policy = new_policy
    pack = edited_pack(
        RULES,
        tmp_path,
        ('"Sela Okafor", archetype = "hacker"', '"Sela Okafor", archetype = "medic"'),
        ('["demo", "technician"]\nthreshold = 2', '["fighter", "spy"]\nthreshold = 5'),
    )
    options = {"criticals": "tagged", "wounded_deploy": "free", "hvt_picks_target": True}
    options["pack"] = pack
    openings = deal_openings(configure("hvt-duel", options).pack, 40)
    answers = ask_javascript(ot_agents.export(policy, tmp_path / "hvt.onnx", **options), openings)
    for opening, answer in zip(openings, answers, strict=True):
        check_opening(policy, opening, answer, options)


def test_javascript_plays_a_manifest_of_0_1_0(tmp_path):
    policy = random_policy(Layout.released(configure("hvt-duel")))
    export, openings = tmp_path / "hvt.onnx", deal_openings(configure("hvt-duel").pack, 8)
    today = ask_javascript(ot_agents.export(policy, export), openings)
    file = export.with_suffix(".manifest.json")
    released = json.loads((ROOT / "tests" / "samples" / "policy.manifest.json").read_text())
    file.write_text(json.dumps(json.loads(file.read_text()) | {"tables": released["tables"]}))
    assert ask_javascript(export, openings) == today


def test_javascript_refuses_an_impossible_opening(policy, tmp_path):
    good = deal_openings(configure("hvt-duel").pack, 4)[0]
    mistakes = {
        "no card is named Nobody": {"team": ["Nobody"]},
        "team of 0": {"team": []},
        "8 different cards": {"hand": good["hand"][:7] + good["hand"][:1]},
    }
    export = ot_agents.export(policy, tmp_path / "hvt.onnx")
    answers = ask_javascript(export, [good | mistake for mistake in mistakes.values()])
    for words, answer in zip(mistakes, answers, strict=True):
        assert words in answer["error"]


def test_the_manuals_commands_print_an_opening(tmp_path, monkeypatch):
    (typed,) = blocks(ROOT / "docs" / "export.md", "console")
    _cd, _install, export, play = (line.split()[1:] for line in typed.splitlines())
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_*"))
    (tmp_path / "node_modules").symlink_to(EXAMPLE / "node_modules")
    monkeypatch.chdir(tmp_path)
    run(export, monkeypatch)
    lines = node(*play[1:]).splitlines()
    said = {key: value.strip().split(", ") for key, value in (line.split(":", 1) for line in lines)}
    assert list(said) == ["Team", "Target", "Hand", "Line-up", "Variable"]
    assert len(set(said["Line-up"]) & set(said["Hand"])) == 5


def test_the_manuals_server_gives_the_page_and_its_scripts_as_modules():
    (line,) = re.findall("`python (-m http.*?)`", (ROOT / "docs" / "export.md").read_text("utf-8"))
    command, fetch = [sys.executable, "-u", *line.split(), "0"], build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, cwd=EXAMPLE, stdout=subprocess.PIPE, text=True) as server:
        try:
            (address,) = re.findall(r"http://127.0.0.1:\d+/", server.stdout.readline())
            with fetch(address) as page, fetch(f"{address}opponent.js") as script:
                assert page.read() == (EXAMPLE / "index.html").read_bytes()
                assert script.headers.get_content_type().endswith("/javascript")
        finally:
            server.terminate()


def test_the_manuals_snippet_runs(policy, tmp_path):
    (snippet,) = blocks(ROOT / "docs" / "export.md", "js")
    export = ot_agents.export(policy, tmp_path / "hvt.onnx")
    hand = [card.name for card in configure("hvt-duel").pack.challenges[:8]]
    script = tmp_path / "snippet.mjs"
    script.write_text(
        f"const manifest = {export.with_suffix('.manifest.json').read_text()};"
        f"const hand = {json.dumps(hand)};"
        + snippet.replace("./opponent.js", (EXAMPLE / "opponent.js").as_uri()).replace(
            '"hvt.onnx"', f"Buffer.from('{export.read_bytes().hex()}', 'hex')"
        )
        + "console.log(JSON.stringify(lineUp));"
    )
    assert len(set(json.loads(node(script))) & set(hand)) == 5
