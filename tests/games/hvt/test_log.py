"""Each line about a roll says how it went, and whether the operator's status changed."""

import pytest

from ot_envs.games.hvt.rules.state import ACTIVE as A
from ot_envs.games.hvt.rules.state import KIA as K
from ot_envs.games.hvt.rules.state import WOUNDED as W
from tests.games.hvt.positions import NEXT_CARD, confronting, facing


@pytest.mark.parametrize(
    ("status", "face", "told"),
    [
        (A, 2, "a miss, still Active"),
        (A, 3, "a hit, now Wounded"),
        (W, 2, "a miss, still Wounded"),
        (W, 3, "a hit, now KIA"),
    ],
)
def test_a_counterattack(status, face, told):
    game = confronting(["spy", "demo"], [status, K], attack_die=3)
    game.apply("attack_with_0", dice=[1, "Spy", face])
    assert f"The target fires at The Spy, needs 3+ and rolls {face}: {told}." in game.log()


@pytest.mark.parametrize(
    ("status", "criticals", "face", "told"),
    [
        (A, "always", 1, "needs 3+ and rolls 1: a critical failure, now KIA"),
        (A, "tagged", 1, "needs 3+ and rolls 1: a failure, now Wounded"),
        (A, "always", 3, "needs 3+ and rolls 3: a success, still Active"),
        (W, "always", 3, "needs 4+ and rolls 3: a failure, now KIA"),
        (W, "always", 4, "needs 4+ and rolls 4: a success, still Wounded"),
        (W, "always", 6, "needs 4+ and rolls 6: a critical success, now Active"),
        (W, "tagged", 6, "needs 4+ and rolls 6: a success, still Wounded"),
    ],
)
def test_a_deployment(status, criticals, face, told):
    game = facing("System Failure", 5, ["hacker", "driver"], [status, W], criticals=criticals)
    game.apply("deploy_0", dice=[face, *NEXT_CARD])
    assert f"The Hacker deploys, {told}." in game.log()


@pytest.mark.parametrize(("face", "told"), [(2, "still Wounded"), (5, "now Active")])
def test_a_heal_and_a_recovery(face, told):
    game = facing("Ambush", 1, ["medic", "spy"], [A, W])
    game.apply("medic_0_heals_1", dice=[face])
    assert game.log()[-1] == f"The Medic treats The Spy, needs 3+ and rolls {face}: {told}."
    game = confronting(["medic", "spy"], [A, W])
    game.apply("recover_1", dice=[face])
    assert game.log()[-1] == f"The Spy tries to recover, needs 5+ and rolls {face}: {told}."


@pytest.mark.parametrize(("face", "told"), [(1, "a miss, 3 HP"), (2, "a hit, 2 HP")])
def test_an_attack(face, told):
    game = confronting(["fighter", "spy"])
    game.apply("attack_with_0", dice=[face])
    assert game.log()[-1] == f"The Fighter attacks, needs 2+ and rolls {face}: {told} left."


@pytest.mark.parametrize(("status", "asked"), [(A, "deploy"), (W, "heal or deploy")])
def test_the_question_names_only_what_can_be_done(status, asked):
    game = facing("System Failure", 5, ["medic", "driver"], [A, status])
    assert f"to move: {asked}" in game.describe()
