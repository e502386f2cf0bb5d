"""The solver's players solve a set-up once, within a fixed number of bytes."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ot_agents
import ot_envs
from ot_agents.hvt.solver import memory
from ot_agents.hvt.solver.duel import Duel
from ot_agents.hvt.solver.matchups import Cards
from ot_agents.hvt.solver.solo import Solo
from ot_envs.engine.config import configure


@pytest.fixture
def solves(monkeypatch):
    """How often each matchup is solved, from an empty cache."""
    counts = Counter()
    monkeypatch.setattr(memory, "KEPT", memory.Cache(memory.KEPT.limit))
    for mode in (Solo, Duel):

        def counting(mission, solve=mode.solve):
            counts[mission._matchup] += 1
            return solve(mission)

        monkeypatch.setattr(mode, "solve", counting)
    return counts


@pytest.mark.parametrize("game", ["hvt", "hvt-duel"])
def test_a_job_solves_each_set_up_once_on_any_thread(game, solves):
    options = {"difficulty": "impossible", "team": "spy"}
    agents = "optimal" if game == "hvt" else {"hvt": "optimal", "operators": "clairvoyant"}
    ot_agents.rollout(game, agents, episodes=3 * 4096, threads=3, **options)
    setups = ot_agents.solve(game, **options)["setups"]
    assert list(solves.values()) == [1] * setups


def test_clairvoyant_needs_no_whole_solve(solves):
    ot_agents.rollout("hvt-duel", {"hvt": "random", "operators": "clairvoyant"}, episodes=20)
    assert not solves


def test_a_full_cache_stays_within_its_bytes_and_changes_no_move(solves):
    games = ot_envs.new_games("hvt", 12, seed=0, difficulty="hard")
    moves = games.ask("optimal")
    memory.KEPT = small = memory.Cache(memory.KEPT.nbytes // 4)
    assert (games.ask("optimal") == moves).all()
    assert (games.ask("optimal") == moves).all()
    assert 0 < small.nbytes <= small.limit
    assert min(solves.values()) == 3  # two teams that share a matchup may each solve it


@pytest.mark.parametrize(("game", "mode"), [("hvt", Solo), ("hvt-duel", Duel)])
def test_all_of_easy_fits_in_the_cache(game, mode, solves):
    """A set-up's size goes by its Medics alone."""
    cards = Cards(configure(game, {"difficulty": "easy"}))
    matchups = {cards.matchup(team, target) for team in cards.teams() for target in cards.targets()}
    by_medics = [
        [m for m in matchups if sum(cards.rank[card] == 0 for card in m.team) == medics]
        for medics in range(3)
    ]
    total = 0
    for alike in by_medics:
        before = memory.KEPT.nbytes
        mode.of(cards, alike[0]).opening()
        total += (memory.KEPT.nbytes - before) * len(alike)
    assert sum(map(len, by_medics)) == 4849
    assert total < memory.KEPT.limit


def test_an_interrupted_solve_is_made_again():
    def interrupted():
        raise KeyboardInterrupt

    cache = memory.Cache(memory.MB)
    with pytest.raises(KeyboardInterrupt):
        cache.get("key", interrupted)
    assert cache.get("key", lambda: np.ones(1)).tolist() == [1]


def test_threads_work_side_by_side_only_within_the_budget():
    budget, pair, working, most = memory.Budget(10), threading.Barrier(2), [], []

    def work(need):
        with budget.reserve(need):
            working.append(need)
            if need == 5:
                pair.wait(60)
            most.append(sum(working))
            working.remove(need)

    with ThreadPoolExecutor(7) as pool:
        list(pool.map(work, [5, 5, 5, 11, 5, 5, 5]))
    assert set(most) <= {5, 10, 11}
    assert 10 in most
