"""NET Runs, Recruit, Repair, installations, the TAZ, Burnouts and the easier variants."""

import pytest

from tests.games.phobos.arrange import (
    CALM,
    CLINIC,
    PORT,
    RELAY,
    deck,
    friendly,
    members,
    offered,
    pass_operation,
    play,
    put,
    start,
    stay,
)
from tests.support import state_of

OUTCOMES = {"reveal the mission", "gain 1 Op", "raise the NET by 1"}


def test_a_net_run_needs_a_cyber_symbol_on_the_team_or_a_friendly_installation():
    assert "NET Run" not in offered(stay(start("Gunner")))
    assert "NET Run" not in offered(stay(put(start("Hacker"), crashed=["Hacker"])))
    play(stay(start("Gunner", "Modem")), "NET Run", 2)
    play(stay(put(start("Gunner"), friendly=["Relay"])), "NET Run", 2)
    play(stay(put(start("Hacker", "Modem"), friendly=["Relay"])), "NET Run", 2, 2, 2, 2)


def test_one_shot_gear_that_makes_an_action_possible_must_be_spent():
    game = play(stay(start("Gunner", "Worm")), "NET Run")
    assert offered(game) == {"spend Worm"}
    assert members(play(game, "spend Worm", 2, 2)) == {"Gunner"}
    assert offered(play(stay(start("Hacker", "Worm")), "NET Run")) == {"spend Worm", "roll"}


def test_a_net_run_gives_one_outcome_and_a_phase_has_one_special_action():
    game = play(stay(start("Hacker", "Tinker")), "NET Run", 5, 6)
    assert offered(game) == OUTCOMES
    assert offered(play(game, "raise the NET by 1")) == {"end the phase", "buy an Op"}
    assert state_of(game).net == 2


def test_with_every_positive_counts_each_gives_an_outcome_of_a_net_run_only():
    game = play(stay(start("Hacker", every_positive_counts=True)), "NET Run", 5, 6)
    play(play(game, "reveal the mission", "Alpha", 1, 2), "gain 1 Op", "Raid")
    assert "end the phase" in offered(game)
    game = start("Captain", "Barge", at=PORT, every_positive_counts=True)
    play(stay(put(game, friendly=["Port"], team_points=0)), "Recruit", 5, 5)
    assert state_of(game).team_points == 3


def test_a_net_run_captures_the_installation_in_the_cell():
    game = play(stay(start("Hacker", at=RELAY)), "NET Run", 5, 2)
    assert friendly(play(game, "capture the installation")) == {"Relay"}
    play(stay(play(game, "end the phase")), "NET Run", 5, 2, 2)
    assert offered(game) == OUTCOMES


def test_a_burnout_follows_the_outcome_and_crashes_an_acting_unit_or_costs_an_op():
    game = play(stay(start("Hacker", "Gunner")), "NET Run", 1, 5)
    assert members(game) == {"Hacker", "Gunner"}
    play(game, "raise the NET by 1")
    assert (members(game), len(deck(game))) == ({"Hacker*", "Gunner"}, 2)
    game = play(stay(start("Hacker", "Gunner")), "NET Run", 1, 1)
    assert (members(game), len(deck(game))) == ({"Hacker*", "Gunner"}, 1)


@pytest.mark.parametrize(
    ("dice", "outcome", "team"),
    [([5, 1, 2], False, "Hacker"), ([5, 1, 6], True, "Hacker"), ([5, 1, 1], False, "Hacker*")],
)
def test_required_cancelling_leaves_only_positives_or_burnouts(dice, outcome, team):
    game = play(stay(start("Hacker", "Modem", burnout_cancelling="required")), "NET Run", *dice)
    assert (offered(game) == OUTCOMES) == outcome
    assert team in members(play(game, "raise the NET by 1") if outcome else game)


def test_optional_cancelling_is_the_players_choice():
    game = play(stay(start("Hacker", "Modem", burnout_cancelling="optional")), "NET Run", 5, 5, 1)
    assert offered(game) == {"cancel a Burnout", "keep the results"}
    kept = play(game.clone(), "keep the results")
    assert "Hacker*" in members(play(kept, "raise the NET by 1"))
    assert "Hacker" in members(play(play(game, "cancel a Burnout"), "raise the NET by 1"))


def test_recruit_needs_a_leader_and_a_friendly_installation_that_recruits():
    def may_recruit(unit, at, *sites):
        return "Recruit" in offered(stay(put(start(unit, at=at), friendly=sites)))

    assert may_recruit("Captain", PORT, "Port")
    assert not may_recruit("Gunner", PORT, "Port")
    assert not may_recruit("Captain", PORT)
    assert not may_recruit("Captain", RELAY, "Relay", "Port")


def test_team_points_old_and_new_buy_what_the_installation_offers():
    game = stay(put(start("Captain", at=PORT), friendly=["Port"], team_points=4))
    assert {name for name in offered(game) if "recruit " in name} == {
        "recruit Skiff",
        "recruit Barge",
    }
    assert "recruit Skiff" not in offered(play(game, "recruit Barge"))
    play(play(game, "Recruit", 2, 5), "recruit Skiff")
    assert (members(game), state_of(game).team_points) == ({"Captain", "Barge", "Skiff"}, 1)


def test_an_op_can_be_bought_in_any_special_actions_phase():
    game = play(stay(put(start("Gunner"), team_points=3)), "buy an Op", "Horde")
    assert (deck(game)[-1], offered(game)) == ("Horde", {"end the phase"})


def test_gear_is_flipped_by_a_recruit_action_and_a_team_point():
    game = stay(put(start("Captain", "Knife", at=PORT), friendly=["Port"], team_points=1))
    assert "flip Knife" not in offered(game)
    play(play(game, "Recruit", 2), "flip Knife")
    assert (members(game), offered(game)) == ({"Captain", "Modem"}, {"end the phase"})


@pytest.mark.parametrize(
    ("position", "found"),
    [({"friendly": ["Clinic"]}, True), ({"taz": 33}, True), ({"friendly": ["Port"]}, False)],
)
def test_the_special_unit_needs_a_successful_recruit_in_the_lab_or_the_taz(position, found):
    at = {"Clinic": CLINIC, "Port": PORT}[position["friendly"][0]] if "taz" not in position else 33
    game = stay(put(start("Captain", at=at), **position))
    if "taz" in position:
        play(game, "draw the card")
    assert "recruit Mutant" not in offered(game)
    assert ("recruit 1 unit" in offered(play(game, "Recruit", 5))) == found
    if found:
        assert members(play(game, "recruit 1 unit")) == {"Captain", "Mutant"}


def test_only_a_special_unit_comes_back_in_the_mission_that_eliminates_it():
    join = {"do": "reinforce", "units": ["Mutant", "Captain"], "amount": 2}
    lose = {"do": "eliminate", "units": ["Mutant", "Captain"], "amount": 2}
    game = stay(start("Gunner", "Captain", card=[join, lose, join]))
    assert members(play(game, "eliminate Captain")) == {"Gunner", "Mutant"}


def test_each_positive_of_a_repair_restores_one_troop_anywhere():
    game = start("Tinker", "Captain", "Gunner", "Skiff", "Modem")
    stay(put(game, crashed=["Captain", "Gunner", "Skiff"], friendly=["Clinic"]))
    play(game, "Repair", 5, 4, 6)
    assert offered(game) == {"repair Captain", "repair Gunner", "repair Skiff"}
    play(play(game, "repair Skiff"), "repair Gunner")
    assert members(game) == {"Tinker", "Captain*", "Gunner", "Skiff", "Modem"}
    assert "Repair" not in offered(stay(start("Gunner")))


def test_the_taz_is_built_with_cyber_and_nano_in_a_cell_without_an_installation():
    assert "Build the TAZ" not in offered(stay(start("Hacker")))
    assert "Build the TAZ" not in offered(stay(start("Tinker")))
    assert "Build the TAZ" not in offered(stay(start("Hacker", "Tinker", at=PORT)))
    game = stay(start("Hacker", "Tinker"))
    assert friendly(play(game.clone(), "Build the TAZ", 2, 3, 4, 4)) == set()
    assert friendly(play(game, "Build the TAZ", 2, 3, 4, 5)) == {"TAZ"}
    play(play(game, "end the phase"), "walk to 32")
    assert "TAZ in 33" in game.describe()
    assert not {"Build the TAZ", "lift the TAZ"} & offered(game)
    play(game.clone(), "NET Run", 2, 2, 2)  # one more die for each
    play(game, "Repair", 2, 2, 2)


def test_a_card_may_be_skipped_in_the_taz_but_never_twice_running():
    game = stay(put(start("Gunner"), taz=33))
    assert offered(game) == {"draw the card", "skip the card"}
    play(play(game, "skip the card"), "end the phase")
    assert deck(game) == CALM
    assert deck(pass_operation(game)) == CALM[1:]
    assert deck(play(stay(game), "draw the card")) == CALM[2:]


def test_lifting_the_taz_takes_no_special_action():
    game = play(stay(put(start("Hacker", "Tinker"), taz=33)), "draw the card")
    assert friendly(play(game, "lift the TAZ")) == set()
    assert "Build the TAZ" in offered(game)


def test_the_taz_may_be_lifted_after_the_special_action_too():
    game = play(stay(put(start("Hacker"), taz=33, team_points=0)), "draw the card")
    assert offered(play(game, "NET Run", 2, 2, 2)) == {"lift the TAZ", "end the phase"}


def test_an_op_cannot_be_bought_when_every_card_is_in_the_deck():
    rest = ["Trial", "Raid", "Leak", "Mutiny", "Quake", "Echo"]
    game = play(start(deck=[*CALM, *rest]), "buy an Op", "Horde")
    assert "buy an Op" not in offered(game)


def test_required_cancelling_goes_on_for_every_pair():
    game = start("Hacker", "Modem", burnout_cancelling="required")
    play(stay(put(game, friendly=["Relay"])), "NET Run", 5, 5, 1, 1)
    assert (offered(game), members(game)) == ({"end the phase", "buy an Op"}, {"Hacker", "Modem"})
