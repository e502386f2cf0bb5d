"""§8 and §9."""

import pytest

from ot_envs.games.hvt.rules.state import ACTIVE as A
from ot_envs.games.hvt.rules.state import KIA as K
from ot_envs.games.hvt.rules.state import WOUNDED as W
from tests.games.hvt.positions import chance, confronting, statuses
from tests.support import legal_names, state_of


# Vanchev is vulnerable to a Demo Expert on 2+, Vex to a Spy or a Hacker on 4+.
@pytest.mark.parametrize(
    ("target", "team", "others", "active", "wounded"),
    [
        ("Vanchev", ["demo", "spy", "recon"], [A, A], 2, 4),
        ("Vex", ["hacker", "demo", "recon"], [A, A], 4, 5),
        ("Vanchev", ["commando", "demo", "recon"], [A, A], 2, 4),
        ("Vanchev", ["fighter", "spy", "recon"], [A, A], 2, 4),
        ("Vanchev", ["sniper", "demo", "recon"], [A, A], 2, 4),
        ("Vanchev", ["medic", "spy", "recon"], [A, A], 4, 5),  # nobody matches
        ("Vanchev", ["medic", "demo", "recon"], [A, A], 5, 6),
        ("Vanchev", ["medic", "demo", "recon"], [W, A], 5, 6),
        ("Vanchev", ["medic", "demo", "recon"], [K, A], 4, 5),  # nobody alive matches
    ],
)
def test_attack_priority(target, team, others, active, wounded):
    for status, need in ((A, active), (W, wounded)):
        for face in range(1, 7):
            game = confronting(team, [status, *others], target)
            game.apply("attack_with_0", dice=[face])
            assert state_of(game).hp == 3 - (face >= need)
            assert statuses(game) == [status, *others]  # a 1 only misses, a 6 only hits


@pytest.mark.parametrize(("face", "expected"), [(1, W), (4, W), (5, A), (6, A)])
def test_recovering_is_a_flat_five_plus_and_takes_the_action(face, expected):
    game = confronting(["fighter", "spy"], [W, A])
    game.apply("recover_0", dice=[face])
    assert statuses(game) == [expected, A]
    assert legal_names(game) == ["attack_with_1"]


def test_each_living_operator_acts_once_a_turn_in_any_order():
    game = confronting(["spy", "demo", "recon"], [A, K, A])
    game.apply("attack_with_2", dice=[1])
    assert legal_names(game) == ["attack_with_0"]
    game.apply("attack_with_0", dice=[1, "Spy", 1])
    assert legal_names(game) == ["attack_with_0", "attack_with_2"]


# Drobyshev's attacks are 2+, 3+ and 4+.
@pytest.mark.parametrize(("die", "need"), [(1, 2), (2, 2), (3, 3), (4, 3), (5, 4), (6, 4)])
def test_one_die_picks_the_attack_for_the_whole_fight(die, need):
    game = confronting(["spy", "demo"], [A, K], "Drobyshev", die)
    game.apply("attack_with_0", dice=[1, "Spy", need - 1])
    assert statuses(game) == [A, K]
    game.apply("attack_with_0", dice=[1, "Spy", need])
    assert statuses(game) == [W, K]


def test_a_counterattack_picks_evenly_among_the_living():
    game = confronting(["spy", "demo", "recon"], [A, K, W])
    game.apply("attack_with_0", dice=[1])
    for after in ([W, K, W], [A, K, K]):
        hit = chance(game, "attack_with_2", lambda g, after=after: statuses(g) == after)
        assert hit == pytest.approx(1 / 2 * 5 / 6)


def test_impossible_fires_twice_and_a_dead_team_loses():
    game = confronting(["fighter"])
    game.apply("attack_with_0", dice=[1, "Fighter", 2, "Fighter", 1])
    assert statuses(game) == [W]
    game.apply("attack_with_0", dice=[1, "Fighter", 2])
    assert game.returns == {"operators": -1}


def test_the_operators_win_the_moment_the_target_falls():
    game = confronting(["fighter", "sniper", "spy", "spy"])
    game.apply("attack_with_0", dice=[2])
    game.apply("attack_with_1", dice=[6])
    assert game.returns == {"operators": 1}


def test_the_mission_fails_after_three_turns():
    game = confronting(["fighter", "spy"], [A, K])
    game.apply("attack_with_0", dice=[6, "Fighter", 1])
    game.apply("attack_with_0", dice=[6, "Fighter", 1])
    game.apply("attack_with_0", dice=[1])
    assert game.returns == {"operators": -1}
