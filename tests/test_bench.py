"""The benchmark counts what it says, and docs/speed.md holds its last results."""

import numpy as np
import pytest

from experiments.bench import ours, report


def test_the_page_has_every_parts_table_as_the_json_gives_it():
    page = (report.DOCS / "speed.md").read_text(encoding="utf-8")
    assert [name for name in report.PARTS if f"<!-- {name} -->" not in page] == []
    assert report.fill(page, report.read_results(report.DOCS)) == page


@pytest.mark.parametrize("name", ["hvt", "hvt-duel"])
def test_a_step_that_only_resets_a_game_is_no_decision(name, monkeypatch):
    envs = ours.make_batch(name, 1024)
    monkeypatch.setattr(ours, "make_batch", lambda *_, **__: envs)
    contestant, moves = ours.batch(name, 1024), envs._host.batch.episodes["moves"]
    for _ in range(30):
        decisions = contestant.play()
        assert decisions == np.count_nonzero(moves) < 1024  # a game just dealt has made none
    first, second = np.split(envs._host.batch.episodes["dice"], 2)
    assert (first != second).all()
