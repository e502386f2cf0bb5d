"""Combat. A script gives the OPFOR picked, the Team's and the OPFOR's edge dice, then volleys."""

import pytest

from tests.games.phobos.arrange import (
    CLINIC,
    RELAY,
    deimos,
    members,
    offered,
    play,
    put,
    start,
    stay,
)
from tests.support import refusal, state_of

FIGHT = [{"do": "combat", "then": [{"do": "gain_tp"}], "otherwise": [{"do": "lose_tp"}]}]


def fight(*team, at=33, **position):
    return put(start(*team, card=FIGHT, at=at), team_points=1, **position)


def outcome(game):
    return ("lost", "open", "won")[state_of(game).team_points]


def test_the_opfor_numbers_the_net_level_plus_the_garrison_up_to_the_counters():
    assert "2 Guard (" in stay(fight("Gunner", net=2), "Guard", "Guard", 6, 1, *[2] * 4).describe()
    stay(fight("Gunner", at=RELAY), "Guard", "Guard", "Guard", 6, 1, *[2] * 5)
    stay(fight("Gunner", at=RELAY, friendly=["Relay"]), "Guard", 6, 1, *[2] * 3)
    stay(fight("Gunner", net=6), *["Guard"] * 3, *["Mech"] * 2, 6, 1, *[2] * 9)
    with refusal("'Mech' is not a draw"):
        stay(fight("Gunner", net=3), "Mech", "Mech", "Mech")


@pytest.mark.parametrize(
    ("position", "picked", "totals"),
    [
        ({}, ["Guard"], (3 + 1 + 1, 2 + 1)),
        ({"crashed": ["Captain"]}, ["Mech"], (3 + 1, 2 + 3)),
        ({"net": 2}, ["Mech", "Guard"], (3 + 2 + 1, 2 + 3)),
        ({"at": CLINIC}, ["Guard"], (3 + 1 + 1, 2 + 1 + 1)),
        ({"at": CLINIC, "friendly": ["Clinic"]}, ["Guard"], (3 + 1 + 1 + 1, 2 + 1)),
    ],
)
def test_tactical_edge_adds_the_net_leaders_the_best_opfor_and_installations(
    position, picked, totals
):
    dice = ("crashed" not in position) + picked.count("Guard") + 2 * picked.count("Mech")
    game = stay(fight("Captain", **position), *picked, 3, 2, *[2] * dice)
    assert "Tactical Edge: Team {}, OPFOR {}.".format(*totals) in game.log()


def test_an_installations_leader_is_not_in_the_team_for_tactical_edge():
    pack = deimos()
    pack["installations"][0]["symbols"] = ["leader"]
    game = put(start("Gunner", card=FIGHT, pack=pack), friendly=["Port"])
    assert "Tactical Edge: Team 4, OPFOR 3." in stay(game, "Guard", 3, 2, 5, 5).log()


def test_the_team_wins_a_tie_and_the_side_with_the_edge_fires_first():
    tied = stay(fight("Gunner"), "Guard", 3, 3, 5, 6)
    assert (outcome(tied), members(tied)) == ("won", {"Gunner"})
    beaten = stay(fight("Gunner"), "Guard", 3, 4, 5, 6)  # crashed first, it fires one die
    assert (outcome(beaten), members(beaten)) == ("open", {"Gunner*"})


def test_each_point_of_strength_rolls_a_die_and_each_5_or_6_hits():
    game = stay(fight("Gunner", "Skiff", "Knife"), "Mech", 6, 1, 1, 4, 3, 5, 1)
    assert "OPFOR: 1 crashed Mech (combat 1)" in game.describe()
    assert members(game) == {"Gunner", "Skiff", "Knife"}  # and a 1 is no Burnout
    play(game, "fight on", 6, 6, 6, 6)
    assert outcome(game) == "won"
    assert "OPFOR:" not in game.describe()


def test_the_player_assigns_hits_on_the_opfor():
    game = stay(fight("Gunner", net=2), "Guard", "Mech", 6, 1, 5, 5)
    assert offered(game) == {"hit effective Guard", "hit effective Mech"}
    assert offered(play(game, "hit effective Mech")) == {"hit effective Guard", "hit crashed Mech"}
    assert "OPFOR: 1 Guard (" in play(game, "hit crashed Mech", 2).describe()


def test_hits_on_the_team_crash_then_eliminate_and_gear_takes_none():
    game = stay(fight("Gunner", "Skiff", "Knife"), "Mech", 1, 6, 5, 6)
    assert offered(game) == {"hit Gunner", "hit Skiff"}
    assert members(play(game, "hit Skiff")) == {"Gunner", "Skiff*", "Knife"}
    assert members(play(game, "hit Skiff", 2, 2, 2)) == {"Gunner", "Knife"}
    assert play(game, "fight on", 5, 5).returns == {"team": -1}


@pytest.mark.parametrize(
    ("team", "crashed", "unit", "highest"),
    [
        (["Captain", "Gunner"], [], "Captain", 2),
        (["Captain", "Gunner"], [], "Gunner", 1),
        (["Captain", "Ace"], [], "Captain", 3),
        (["Captain", "Ace"], ["Ace"], "Captain", 2),
        (["Captain", "Ace"], [], "Ace", 5),
    ],
)
def test_a_breakoff_rolls_against_movement_and_loses_the_combat(team, crashed, unit, highest):
    volleys = [2] * (3 + ("Gunner" in team) - len(crashed))
    game = stay(fight(*team, crashed=crashed), "Guard", 6, 1, *volleys)
    assert outcome(play(game, f"break off with {unit}", highest + 1, *volleys)) == "open"
    assert outcome(play(game, f"break off with {unit}", highest)) == "lost"


def test_a_round_in_which_nobody_has_dice_is_lost():
    game = fight("Captain", "Rocket", crashed=["Captain"])
    play(stay(game, "Guard", 6, 1), "spend Rocket", 5, 2, 2)
    assert outcome(play(game, "fight on")) == "lost"


def test_one_shot_gear_adds_its_dice_once_and_goes_back_to_the_pool():
    game = stay(fight("Gunner", "Rocket", at=CLINIC, friendly=["Clinic"]), "Mech", 6, 1)
    assert offered(game) == {"spend Rocket", "roll"}
    play(play(game, "roll", 2, 2, 2, 2), "fight on")
    play(game, "spend Rocket", 2, 2, 2, 5, 5)
    assert (outcome(game), members(game)) == ("won", {"Gunner"})
    assert "recruit Rocket" in offered(game)


def test_every_leader_symbol_adds_to_tactical_edge():
    game = stay(fight("Captain", "Barge"), "Guard", 3, 2, 2, 2)
    assert "Tactical Edge: Team 6, OPFOR 3." in game.log()


def test_a_breakoff_gains_one_however_many_pilot_symbols_there_are():
    card = [{"do": "skill", "symbols": ["pilot"], "amount": 3}, *FIGHT]
    game = stay(put(start("Gunner", card=card), team_points=1), "Guard", 6, 1, 2, 2, 2)
    assert outcome(play(game, "break off with Gunner", 3, 2, 2, 2)) == "open"
    assert outcome(play(game, "break off with Gunner", 2)) == "lost"


def test_hits_that_eliminate_every_unit_need_no_assigning():
    game = stay(fight("Gunner", "Skiff", "Knife", net=2), "Guard", "Mech", 6, 1, 5, 5, 5, 5)
    assert outcome(game) == "won"
