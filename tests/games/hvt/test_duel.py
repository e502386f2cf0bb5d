"""§10 to §13, and co-op."""

from collections import Counter

import pytest

import ot_envs
from ot_envs.games.hvt.rules.state import ACTIVE as A
from ot_envs.games.hvt.rules.state import WOUNDED as W
from tests.games.hvt.positions import facing, statuses
from tests.support import feature, legal_names, state_of

# §20's hand: its line-up, then its discards.
LINE_UP = [
    "Security Patrol",
    "System Failure",
    "Overwatch Position",
    "Disinformation",
    "Hostile Contact",
]
DISCARDS = ["Rigged Entry Points", "Remote Threat Systems", "Asset Complication"]


def duel(line_up=LINE_UP, discards=DISCARDS, **options):
    game = ot_envs.new_game(
        "hvt-duel", team=["fighter", "demo", "medic"], dice=["Hostage Rescue"], **options
    )
    game.apply("target Vanchev", dice=[*line_up, *discards])
    for card in line_up:
        game.apply(f"line up {card}", dice=[])
    return game


def through_the_gauntlet(game):
    for place in range(5):
        game.apply("variable_1", dice=[])
        game.apply(f"deploy_{place % 3}", dice=[6, 1] if place == 4 else [6])
    return game


def test_the_hvt_player_sees_the_team_then_picks_a_target_then_lines_up_five_of_eight():
    game = ot_envs.new_game("hvt-duel", team=["fighter", "demo", "medic"], seed=0)
    assert "The Demo Expert" in game.describe("hvt")
    assert legal_names(game) == [f"target_{i}" for i in range(30)]
    game.apply("target Vanchev")
    assert "Gregor Vanchev" in game.describe("operators")
    for left in (8, 7, 6, 5, 4):
        assert (game.to_move, len(game.legal_actions())) == ("hvt", left)
        game.apply(game.legal_actions()[1])
    assert legal_names(game) == [f"variable_{n}" for n in range(1, 7)]


def test_cards_come_in_the_chosen_order_with_the_chosen_variable():
    game = duel()
    for place, card in enumerate(LINE_UP[:4]):
        assert game.to_move == "hvt"
        assert f"Challenge {place + 1} of 5: {card}" in game.describe("operators")
        game.apply("variable_6", dice=[])
        assert game.to_move == "operators"
        assert feature(game, "challenge.threshold") == [4, 3, 3, 3][place]
        game.apply(f"deploy_{place % 3}", dice=[6])


def test_the_text_gives_the_ratings_of_the_open_card_and_the_hand():
    game = duel()
    patrol = "Good: spy, commando; Ordinary: fighter, recon"
    assert patrol in game.describe("operators")
    assert f"Security Patrol (initiative), place 1. {patrol}" in game.describe("hvt")
    assert "Rigged Entry Points. Good: demo; Ordinary: technician, spy" in game.describe("hvt")


def test_the_operators_see_neither_the_hand_nor_the_order():
    one, other = duel(), duel([LINE_UP[0], *DISCARDS, "Ambush"], LINE_UP[1:4])
    for seat, same in (("operators", True), ("hvt", False)):
        numbers = [game.observe(seat)["observation"] for game in (one, other)]
        assert (numbers[0] == numbers[1]).all() == same
        assert (one.describe(seat) == other.describe(seat)) == same
        assert (one.picture(seat) == other.picture(seat)).all() == same
        assert (one.log(seat) == other.log(seat)) == same


@pytest.mark.many_games
def test_to_the_operators_any_unrevealed_card_is_equally_likely_next():
    game = duel()
    worlds = (state_of(game.resample("operators", seed)) for seed in range(1700))
    seen = Counter(int(world.line_up[1]) for world in worlds)
    assert len(seen) == 17
    assert all(60 < times < 140 for times in seen.values())  # 100, within four deviations


@pytest.mark.parametrize("picks", [False, True])
def test_the_hvt_player_may_aim_the_counterattack(picks):
    game = through_the_gauntlet(duel(hvt_picks_target=picks))
    game.apply("attack_with_0", dice=[1])
    game.apply("attack_with_1", dice=[1])
    game.apply("attack_with_2", dice=[1] if picks else [1, "Demo", 2])
    if picks:
        assert (game.to_move, legal_names(game)) == (
            "hvt",
            [f"counterattack_{i}" for i in range(3)],
        )
        game.apply("counterattack Demo", dice=[2])
    assert (game.to_move, statuses(game)) == ("operators", [A, W, A])


def test_the_duel_is_zero_sum():
    game = through_the_gauntlet(duel())
    for slot in range(3):
        game.apply(f"attack_with_{slot}", dice=[6])
    assert game.returns == {"hvt": -1, "operators": 1}


def test_command_passes_with_each_challenge_and_each_turn():
    game = facing("Ambush", 1, ["medic", "spy"], name="hvt-coop", players=3)
    movers = []
    for action, dice in [
        ("deploy_1", [2, "Disinformation", 1]),
        ("medic_0_heals_1", [6]),
        ("deploy_0", [6, "System Failure", 1]),
        ("deploy_0", [6, "Timed Failsafe", 1]),
        ("deploy_0", [6, "Security Patrol", 1]),
        ("deploy_0", [6, 1]),
        ("attack_with_0", [6]),
        ("attack_with_1", [6, "Spy", 1]),
        ("attack_with_0", [6]),
    ]:
        movers.append(game.to_move)
        game.apply(action, dice=dice)
    assert movers == [f"player_{seat}" for seat in (0, 1, 1, 2, 0, 1, 2, 2, 0)]
    assert game.returns == {"player_0": 1, "player_1": 1, "player_2": 1}
