"""Checks that games played from an export are Python's. It also runs by itself, for any game:

python -m tests.javascript.parity GAME...
"""

import hashlib
import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

import ot_agents
import ot_envs

NEAR_TIE = 1e-4


def node(*arguments, **how):
    done = subprocess.run(["node", *arguments], capture_output=True, encoding="utf-8", **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def views(game):
    seen = (array for seat in game.seats for array in game.observe(seat).values())
    return hashlib.sha1(b"".join(array.tobytes() for array in seen)).hexdigest()


def check_games(export, player, played, pack=None):
    """Returns the number of moves, and how many were near ties that fell the other way."""
    manifest = json.loads(export.with_suffix(".wasm.manifest.json").read_text())
    options = {setup["name"]: setup["options"] | {"pack": pack} for setup in manifest["setups"]}
    policy_for = cache(lambda name, seat: ot_agents.load(name, manifest["game"], seat))
    moves = ties = 0
    for theirs in played:
        game = ot_envs.new_game(manifest["game"], seed=theirs["seed"], **options[theirs["setup"]])
        name = "@".join(filter(None, (str(player), theirs.get("level"))))
        for move in theirs["moves"]:
            assert (move["seat"], move["views"]) == (game.to_move, views(game))
            policy = policy_for(name, game.to_move)
            seen = [array[None] for array in game.observe().values()]
            (shares,), ours = policy.probabilities(*seen), game.ask(policy)
            assert move["best"] == pytest.approx(shares.max(), abs=NEAR_TIE)
            if move["action"] != ours:
                assert shares[move["action"]] == pytest.approx(shares[ours], abs=NEAR_TIE)
                ties += 1
            chance = policy.manifest.value and np.clip((policy.values(*seen)[0] + 1) / 2, 0, 1)
            assert move["winChance"] == pytest.approx(chance, abs=NEAR_TIE)
            game.apply(move["action"])
        assert game.is_over
        assert (theirs["views"], theirs["returns"]) == (views(game), game.returns)
        assert "logs" not in theirs or theirs["logs"] == [game.log(seat) for seat in game.seats]
        moves += len(theirs["moves"])
    return moves, ties


def check_under_node(export, player, games=200, pack=None):
    lines = node(Path(__file__).with_name("play.mjs"), export.with_suffix(".mjs"), str(games))
    played = list(map(json.loads, lines.splitlines()))
    assert len(played) == games
    return check_games(export, player, played, pack)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with TemporaryDirectory() as folder:
            file = ot_agents.export("pretrained", Path(folder, "kit.wasm"), game=name)
            counts = file.stat().st_size, *check_under_node(file, "pretrained")
        print("{}: {:,} bytes; {:,} moves are Python's, {} near ties aside".format(name, *counts))
