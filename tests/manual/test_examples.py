"""The examples on the public batch do what the manual says of them."""

import re

from examples import monte_carlo, recurrent
from tests.test_docs import ROOT


def test_monte_carlo_beats_scripted_in_operators():
    assert monte_carlo.main()["baselines"]["scripted"]["lead_ci95"][0] > 0


def test_the_recurrent_player_learns_and_forgets_each_game_at_its_end():
    player, score = recurrent.main("hvt", 100)
    assert score["baselines"]["random"]["lead_ci95"][0] > 0.05
    assert player.memories == {}


def test_they_import_only_the_public_packages():
    for name in ("monte_carlo", "recurrent"):
        text = (ROOT / "examples" / f"{name}.py").read_text(encoding="utf-8")
        assert set(re.findall(r"(?:from|import) (ot_\S+)", text)) <= {"ot_agents", "ot_envs"}
