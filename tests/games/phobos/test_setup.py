"""Set-up, recruiting, the sequence of play, and how a mission ends."""

import pytest

import ot_envs
from tests.games.phobos.arrange import (
    CALM,
    cell,
    deal,
    deck,
    friendly,
    members,
    offered,
    pass_operation,
    pile,
    play,
    put,
    start,
    stay,
)
from tests.support import refusal, state_of


def test_installations_are_placed_at_random_in_vacant_cells():
    game = deal([2, 5, 2, 5, 5, 2, 2, 5, 6, 6, "Raid", 4, 1], ops_cards=1)
    assert game.log()[:3] == [
        "Port is placed in cell 25.",
        "Clinic is placed in cell 52.",
        "Relay is placed in cell 66.",
    ]
    assert (cell(game), friendly(game), state_of(game).net) == (41, set(), 1)
    assert "Mission: face down" in game.describe()


def test_eight_cards_are_dealt_and_the_swarm_starts_in_the_reserve():
    for seed in range(20):
        game = ot_envs.new_game("phobos", seed=seed)
        assert (len(deck(game)), len(pile(game, "reserve"))) == (8, 6)
        assert "OPFOR Hyper Swarm" in pile(game, "reserve")
    with refusal("'Horde' is not a draw"):
        start(deck=["Horde"])


def test_gear_a_cadre_a_vehicle_and_an_op_cost_1_2_3_and_2():
    game = start()
    for move, dice, left in [
        ("recruit Modem", [], 13),
        ("recruit Captain", [], 11),
        ("recruit Skiff", [], 8),
        ("buy an Op", ["Raid"], 6),
        ("begin the mission", [], 6),
    ]:
        assert state_of(play(game, move, *dice)).team_points == left
    assert members(game) == {"Modem", "Captain", "Skiff"}
    assert deck(game) == [*CALM, "Raid"]


def test_a_counter_is_recruited_once_on_either_side_and_a_special_unit_is_not_for_sale():
    game = start()
    assert {"recruit Knife", "recruit Modem"} <= offered(game)
    play(game, "recruit Knife")
    assert not {"recruit Knife", "recruit Modem", "recruit Mutant"} & offered(game)


def test_a_team_must_begin_with_a_cadre():
    game = play(start(team_points=3), "recruit Knife")
    cadres = ("Captain", "Hacker", "Tinker", "Gunner", "Ace", "Flier")
    assert offered(game) == {f"recruit {name}" for name in cadres}
    assert offered(play(game, "recruit Ace")) == {"begin the mission"}


def test_a_named_team_is_paid_for():
    game = start("gunner", "worm", "Barge")
    assert (members(game), state_of(game).team_points) == ({"Gunner", "Worm", "Barge"}, 8)


def test_an_operation_is_move_card_combat_action_resolution():
    game = put(start("Hacker", card=[{"do": "combat"}]), mission="Alpha", nexus=32)
    play(game, "walk to 32", "Guard", 6, 1, 5)
    play(game, "fight on", 5)
    play(game, "NET Run", 2, 2)
    play(game, "end the phase")
    assert offered(game) == {"resolve the mission", "wait"}
    assert state_of(play(game, "wait")).operation == 2
    assert (deck(game), pile(game, "seen")) == (CALM, {"Trial"})


def test_the_mission_is_lost_only_when_a_card_must_be_drawn_and_none_is_left():
    game = pass_operation(start("Gunner", deck=["Calm 1"]))
    assert not game.is_over
    assert stay(game).returns == {"team": -1}


def test_the_mission_is_lost_with_the_last_cadre():
    game = start("Gunner", "Skiff", card=[{"do": "eliminate", "units": ["cadre"]}])
    assert stay(game).returns == {"team": -1}


def test_a_mission_that_outlasts_the_cap_is_lost():
    game = pass_operation(start("Gunner", max_operations=2))
    assert not game.is_over
    assert pass_operation(game).returns == {"team": -1}


def test_a_net_run_reveals_the_mission_and_places_the_nexus():
    game = play(stay(start("Hacker")), "NET Run", 5, 2)
    with refusal("'Omega' is not a draw"):
        game.apply("reveal the mission", dice=["Omega", 2, 6])
    play(game, "reveal the mission", "Beta", 2, 6)
    assert "Mission: Beta, Nexus in 26" in game.describe()
    assert "resolve the mission" not in offered(play(game, "end the phase"))
    assert "reveal the mission" not in offered(play(stay(game), "NET Run", 5, 2))


def test_a_named_mission_is_the_one_revealed():
    game = play(stay(start("Hacker", mission="omega")), "NET Run", 5, 2)
    with refusal("one of: Omega"):
        game.apply("reveal the mission", dice=["Alpha", 1, 1])


@pytest.mark.parametrize(("last_die", "won"), [(5, True), (4, False)])
def test_mission_resolution_is_net_plus_opfor_and_then_the_objective(last_die, won):
    game = start("Captain", "Gunner", "Barge", "Modem", "Flier")
    pass_operation(put(game, mission="Beta", net=2, friendly=["Relay"]))
    play(game, "resolve the mission", "Guard", "Guard", "Guard", 6, 1, 5, 5, 5, 5)
    play(game, "hit effective Guard")
    play(game, "hit effective Guard")
    # Captain, Barge, Modem and the Relay, and two for the NET. A 1 is no Burnout here.
    play(game, "fight on", 5, 5, 2, 2, 1, 1, 1, 1, 6, last_die)
    assert game.returns == {"team": int(won)}
    assert "Captain" in members(game)


def test_a_failed_resolution_may_be_tried_again_against_fresh_opfor():
    game = pass_operation(put(start("Gunner"), mission="Gamma"))
    play(game, "resolve the mission", "Mech", 6, 1, 5, 2, 2)
    play(game, "break off with Gunner", 1)  # and no objective is rolled
    play(pass_operation(game), "resolve the mission", "Guard", 6, 1, 5, 5, 4, 4)
    play(pass_operation(game), "resolve the mission", "Guard", 6, 1, 5, 5, 4, 6)
    assert game.returns == {"team": 1}
