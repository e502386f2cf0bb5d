"""§3 to §7."""

import pytest

from ot_envs.games.hvt.rules.state import ACTIVE as A
from ot_envs.games.hvt.rules.state import KIA as K
from ot_envs.games.hvt.rules.state import WOUNDED as W
from tests.games.hvt.positions import NEXT_CARD, confronting, facing, statuses
from tests.support import arranging, legal_names, refusal, state_of


def results(card, variable, archetype, status=A, **options):
    """The operator's status after each face from 1 to 6."""
    found = []
    for face in range(1, 7):
        game = facing(card, variable, [archetype, "driver"], [status, W], **options)
        game.apply("deploy_0", dice=[face, *NEXT_CARD])
        found.append(statuses(game)[0])
    return found


# System Failure has no initiative. Variable 1 is 3+, variable 2 is 4+.
@pytest.mark.parametrize(
    ("archetype", "variable", "expected"),
    [
        ("hacker", 1, [K, W, A, A, A, A]),  # Good: the printed 3+ is higher
        ("hacker", 2, [K, W, W, A, A, A]),
        ("medic", 1, [K, W, W, A, A, A]),  # Ordinary: 4+ is higher
        ("fighter", 2, [K, W, W, W, A, A]),  # unlisted, so Bad
    ],
)
def test_the_higher_of_tier_and_printed_threshold_is_needed(archetype, variable, expected):
    assert results("System Failure", variable, archetype) == expected


@pytest.mark.parametrize(
    ("archetype", "expected"),
    [("hacker", [K, K, K, W, W, A]), ("medic", [K, K, K, K, W, A]), ("spy", [K, K, K, K, K, A])],
)
def test_a_wound_costs_a_tier_a_failure_kills_and_a_six_heals(archetype, expected):
    assert results("System Failure", 1, archetype, W) == expected


@pytest.mark.parametrize(
    ("archetype", "status", "expected"),
    [
        ("commando", A, [K, W, A, A, A, A]),  # Good, with Init
        ("fighter", A, [K, W, W, A, A, A]),  # Good, without: one wound, and a 2 is no natural 1
        ("commando", W, [K, K, K, W, W, A]),  # Init survives a wound
        ("demo", A, [K, W, W, W, W, A]),
        ("demo", W, [K, K, K, K, K, A]),  # would need a 7, but a natural 6 always clears
    ],
)
def test_pressure_takes_one_off_the_roll_without_init(archetype, status, expected):
    assert results("Ambush", 1, archetype, status) == expected


@pytest.mark.parametrize(
    ("variable", "status", "expected"),
    [
        (1, A, [K, W, A, A, A, A]),  # tagged as a critical failure
        (5, A, [W, W, A, A, A, A]),
        (4, W, [K, K, K, W, W, A]),  # tagged as a critical success
        (2, W, [K, K, K, W, W, W]),
    ],
)
def test_tagged_criticals_apply_only_on_their_variables(variable, status, expected):
    assert results("System Failure", variable, "hacker", status, criticals="tagged") == expected


def test_the_wounded_deploy_only_as_a_last_resort():
    team = ["spy", "demo", "recon"]
    assert legal_names(facing("Ambush", 1, team, [W, A, K])) == ["deploy_1"]
    assert legal_names(facing("Ambush", 1, team, [W, W, K])) == ["deploy_0", "deploy_1"]
    free = facing("Ambush", 1, team, [W, A, K], wounded_deploy="free")
    assert legal_names(free) == ["deploy_0", "deploy_1"]


def test_everyone_deploys_once():
    game = facing("Ambush", 1, ["spy", "demo", "recon"])
    for card in ("Disinformation", "System Failure", "Timed Failsafe"):
        assert legal_names(game) == ["deploy_0", "deploy_1", "deploy_2"]
        game.apply("deploy_0", dice=[6, card, 1])
    assert legal_names(game) == ["deploy_1", "deploy_2"]
    game.apply("deploy_2", dice=[6, *NEXT_CARD])
    assert legal_names(game) == ["deploy_1"]


def test_a_revealed_card_does_not_come_again():
    with refusal("'Ambush' is not a draw from 'challenge'"):
        facing("Ambush", 1, ["spy"]).apply("deploy_0", dice=[6, "Ambush", 1])


def test_the_mission_fails_as_soon_as_everyone_is_kia():
    game = facing("Ambush", 1, ["spy", "demo"], [A, K])
    game.apply("deploy_0", dice=[1])
    assert game.returns == {"operators": -1}


@pytest.mark.parametrize("medic", [A, W])
@pytest.mark.parametrize(("face", "expected"), [(1, W), (2, W), (3, A), (6, A)])
def test_a_heal_is_a_flat_three_plus(medic, face, expected):
    game = facing("Ambush", 1, ["medic", "demo", "spy"], [medic, W, A])
    game.apply("medic_0_heals_1", dice=[face])
    assert statuses(game) == [medic, expected, A]
    assert "deploy_2" in legal_names(game)  # the Medic need not be the one to deploy


def test_each_medic_has_two_attempts_whether_or_not_they_work():
    game = facing("Ambush", 1, ["medic", "medic", "spy"], [A, W, W])
    heals = [f"medic_{medic}_heals_{patient}" for medic in (0, 1) for patient in (1, 2)]
    assert legal_names(game) == ["deploy_0", *heals]
    game.apply("medic_0_heals_2", dice=[2])
    game.apply("medic_0_heals_2", dice=[3])
    assert legal_names(game) == ["deploy_0", "deploy_2", "medic_1_heals_1"]


def test_no_heal_by_a_dead_medic_of_the_dead_or_after_the_gauntlet():
    assert legal_names(facing("Ambush", 1, ["medic", "spy"], [K, W])) == ["deploy_1"]
    assert legal_names(facing("Ambush", 1, ["medic", "spy"], [A, K])) == ["deploy_0"]
    late = confronting(["medic", "spy"], [A, W])
    assert legal_names(late) == ["attack_with_0", "attack_with_1", "recover_1"]


def test_the_fifth_challenge_leads_to_the_confrontation():
    game = facing("Ambush", 1, ["spy"])
    with arranging(game) as state:
        state.cleared = 3
    game.apply("deploy_0", dice=[6, *NEXT_CARD])
    game.apply("deploy_0", dice=[6, 3])
    assert legal_names(game) == ["attack_with_0"]
    assert state_of(game).cleared == 5
