"""The generator, dice scripts and outcome lists."""

from collections import Counter

import numpy as np
import pytest

import ot_envs
from ot_envs.core import bags, bits
from ot_envs.core.dice import draw, draw_from_bag, draw_weighted, roll
from ot_envs.core.records import scratch
from ot_envs.core.streams import stream
from ot_envs.core.table import Table
from tests.games.hvt.positions import facing, statuses
from tests.support import fingerprint, refusal


def test_the_generator_is_splitmix64():
    def reference(state):
        while True:
            z = state = (state + 0x9E3779B97F4A7C15) % 2**64
            z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
            z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
            yield z ^ z >> 31

    for key in (0, 2**64 - 1):
        assert stream(np.uint64(key), np.arange(5)).tolist() == [
            number for number, _ in zip(reference(key), range(5), strict=False)
        ]


def bag_of(*tokens):
    bag = scratch(bags.Bag)
    for token in tokens:
        bags.put(bag, token, 1)
    return bag


@pytest.mark.parametrize(
    ("chance", "weights"),
    [
        (lambda table: roll(table), dict.fromkeys(range(1, 7), 1)),
        (lambda table: draw(table, 0, 1 | 1 << 5 | 1 << 62), {0: 1, 5: 1, 62: 1}),
        (lambda table: draw_weighted(table, 0, np.int8([100, 0, 100, 50])), {0: 2, 2: 2, 3: 1}),
        (lambda table: draw_from_bag(table, 0, bag_of(0, 64, 64, 79), 4), {0: 1, 64: 2, 79: 1}),
    ],
)
def test_each_kind_of_chance_is_fair(chance, weights):
    table = scratch(Table)
    seen = Counter(chance(table) for _ in range(3000))
    assert seen.keys() == weights.keys()
    for result, weight in weights.items():
        assert seen[result] / 3000 == pytest.approx(weight / sum(weights.values()), abs=0.03)


def test_sets_of_bits():
    assert [bits.nth(0b101100, rank) for rank in range(3)] == [2, 3, 5]
    assert bits.count(bits.first(63)) == 63


@pytest.mark.parametrize("width", [1, 7, 32, 33, 76, 300])
def test_sampling_reaches_every_legal_action_evenly_and_no_other(width):
    rng = np.random.default_rng(width)
    masks = rng.random((5, width)) < min(1, 4 / width)
    masks[:, -1], masks[4] = True, False
    taken = ot_envs.sample_actions(np.tile(masks, (4000, 1)), rng).reshape(-1, 5)
    for row in range(4):
        shares = np.bincount(taken[:, row], minlength=width) / 4000
        assert ((shares > 0) == masks[row]).all()
        assert np.allclose(shares, masks[row] / masks[row].sum(), atol=0.03)
    assert not taken[:, 4].any()


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ([], ["too short", "die face from 1 to 6"]),
        ([6], ["too short", "'challenge'", "Disinformation"]),
        ([6, "Disinformation", 1, 4], ["too long", "[4]"]),
        ([7], ["entry 1", "7"]),
        (["Disinformation"], ["entry 1", "die face"]),
        ([6, 2, 1], ["entry 2", "'challenge'"]),
        ([6, "Rigged", 1], ["Rigged Infrastructure", "Rigged Entry Points"]),
        (6, ["list"]),
    ],
)
def test_a_script_that_does_not_fit_changes_nothing(dice, words):
    game = facing("Ambush", 1, ["spy"])
    before = fingerprint(game), game.log()
    with refusal(*words):
        game.apply("deploy_0", dice=dice)
    assert (fingerprint(game), game.log()) == before


def test_outcomes_are_merged_and_weighted():
    game = facing("Ambush", 1, ["commando"])  # needs a 3; a 1 kills
    outcomes = game.outcomes("deploy_0")
    assert len(outcomes) == 1 + 2 * 17 * 6
    by_status = Counter()
    for chance, after in outcomes:
        by_status[statuses(after)[0]] += chance
    assert by_status == pytest.approx({0: 4 / 6, 1: 1 / 6, 2: 1 / 6})


def test_too_many_outcomes_are_refused():
    with refusal("10,000 ways"):
        ot_envs.new_game("hvt-duel").outcomes("target_0")
