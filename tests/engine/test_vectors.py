"""The hand-vectorised code, against plain NumPy."""

import numba
import numpy as np
import pytest

import ot_envs
from ot_envs.core import bags
from ot_envs.core.records import scratch
from ot_envs.engine.sampling import pick_legal
from ot_envs.engine.seeds import seed_key, seed_keys
from tests.suite.games import every_game
from tests.support import random_walk, setup_of, state_of


@pytest.mark.parametrize("width", [3, 63, 159])
@pytest.mark.parametrize("rows", [0, 1, 200])
def test_the_sampler_takes_the_legal_action_of_its_rank(width, rows):
    rng = np.random.default_rng(width)
    masks = rng.random((rows, width)) < np.linspace(1, 0, rows)[:, None] ** 2
    masks[-1:, -1] = True  # the very last flag, which a whole vector would read beyond
    uniforms = rng.random(rows)
    legal = [np.flatnonzero(mask) for mask in masks]
    expected = [a[int(u * len(a))] if len(a) else 0 for a, u in zip(legal, uniforms, strict=True)]
    frozen = masks.astype(np.int8) * -3
    frozen.setflags(write=False)
    for given in masks, frozen, masks * 256, masks * 0.5, np.asfortranarray(masks):
        assert pick_legal(given, uniforms).tolist() == expected
    assert masks.flags.writeable


@pytest.mark.parametrize("compiled", [False, True])
def test_a_bag_holds_its_tokens_in_order_of_kind(compiled):
    def exchange(bag, kind, count, out):
        bags.put(bag, kind, count)
        for rank in range(len(out)):
            out[rank] = bags.nth(bag, rank)

    run = numba.njit(exchange) if compiled else exchange
    rng, bag, counts = np.random.default_rng(0), scratch(bags.Bag), np.zeros(bags.MAX_KINDS, int)
    for kind in rng.permutation(2 * bags.MAX_KINDS) % bags.MAX_KINDS:
        count = rng.integers(-counts[kind], min(5, bags.MAX_TOKENS - counts.sum()), endpoint=True)
        counts[kind] += count
        tokens = np.empty(counts.sum(), int)
        run(bag, int(kind), int(count), tokens)
        assert tokens.tolist() == np.repeat(np.arange(bags.MAX_KINDS), counts).tolist()
        assert bags.held(bag, kind) == counts[kind]


@every_game
def test_an_observation_is_what_the_plain_rules_write_scaled_and_clipped(name):
    for game in random_walk(ot_envs.new_game(name, seed=0), limit=25):
        rules, features = game.config.rules, game.features.values()
        named, mask = scratch(rules.observation), np.zeros(len(game.actions), np.int8)
        rules.observe(state_of(game), setup_of(game), 0, named)
        if not game.is_over:
            rules.legal(state_of(game), setup_of(game), mask)
        numbers = np.frombuffer(named.tobytes(), np.int16)
        expected = np.clip(numbers / [f.scale for f in features], [f.low for f in features], 1)
        assert game.observe(game.seats[0])["observation"] == pytest.approx(expected, abs=1e-6)
        assert game.observe()["action_mask"].tolist() == mask.tolist()


@pytest.mark.parametrize("seed", [0, 2**63 - 2, 2**64 - 5])
def test_seed_keys_are_splitmix64(seed):
    def splitmix(index):
        z = (index + 1) * 0x9E3779B97F4A7C15 % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    assert seed_keys(seed, 4).tolist() == [splitmix(seed + i) for i in range(4)]
    assert seed_key(seed) == splitmix(seed)
