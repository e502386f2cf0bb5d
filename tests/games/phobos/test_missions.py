"""Missions that ask for installations (ruling 19), and cards that scatter the Team (ruling 20)."""

import pytest

from tests.games.phobos.arrange import (
    CALM,
    RELAY,
    cell,
    deal,
    deck,
    deimos,
    offered,
    play,
    put,
    start,
    stay,
)
from tests.support import feature, refusal, state_of

SEIZE = {"name": "Alpha", "captures": 1}
STORM = {"name": "Alpha", "captures": 1, "opfor": 0, "symbols": ["sniper"], "positives": 1}
RESOLVE = ["resolve the mission", "Guard", 6, 1, 5, 5, 2, 5, 2]  # beside a friendly site or none


def with_mission(card):
    pack = deimos()
    pack["missions"][0] = card
    return pack


def revealing(mission, *, nexus=RELAY, then=(), **position):
    """The Team stands on the Relay, and the first card has just turned the mission up."""
    card = [{"do": "reveal"}, *then]
    game = start("Hacker", "Gunner", card=card, at=RELAY, pack=with_mission(mission))
    return stay(put(game, team_points=0, **position), "Alpha", *divmod(nexus, 10))


def capture(game):
    return play(play(game, "NET Run", 5, 1), "capture the installation")


def test_a_mission_is_won_by_taking_one_more_installation():
    game = revealing(SEIZE, friendly=["Port"], nexus=44)
    assert (game.is_over, feature(game, "captures_left")) == (False, 1)
    assert "Installations to take: 1" in game.describe()
    assert capture(game).returns == {"team": 1}  # at once: before the Burnout


def test_such_a_mission_has_no_resolution_and_the_taz_does_not_count():
    game = revealing(SEIZE, taz=44)
    assert feature(play(game, "end the phase"), "phase[movement]")
    assert feature(game, "captures_left") == 1


def test_an_installation_that_is_given_back_must_be_made_good():
    game = revealing(SEIZE, friendly=["Port"], then=[{"do": "revert"}])
    assert feature(game, "captures_left") == 2
    assert not capture(game).is_over


def test_a_team_that_holds_every_installation_has_none_left_to_take():
    assert revealing(SEIZE, friendly=["Port", "Clinic", "Relay"]).returns == {"team": 1}


def test_a_card_with_both_tasks_is_won_by_the_later_one():
    game = play(revealing(STORM), "NET Run", 5, 2)
    play(game, "capture the installation")
    assert play(game, *RESOLVE).returns == {"team": 1}

    game = play(revealing(STORM, nexus=12), "end the phase")
    play(play(play(game, "walk to 12"), "end the phase"), *RESOLVE)
    assert (game.is_over, feature(game, "objective_met")) == (False, 1)
    assert "resolve the mission" not in offered(play(stay(game), "end the phase"))
    assert capture(play(game, "walk to 11")).returns == {"team": 1}


def test_the_next_mission_forgets_what_this_one_asked():
    card = [{"do": "reveal"}, {"do": "lose_ops", "amount": 9}]
    game = start("Gunner", card=card, pack=with_mission(SEIZE), campaign=True)
    stay(game, "Alpha", 4, 4, *CALM, "Raid", 1, 2)
    assert (feature(game, "captures_left"), feature(game, "objective_met")) == (0, 0)


@pytest.mark.parametrize(
    ("card", "words"),
    [
        ({"name": "Alpha"}, ["or captures", "opfor is missing"]),
        (SEIZE | {"opfor": 1, "positives": 2}, ["symbols is missing"]),
        (SEIZE | {"captures": 4}, ["takes 4 installations", "has 3"]),
    ],
)
def test_a_mission_that_cannot_be_played_is_refused(card, words):
    with refusal(*words):
        deal([], with_mission(card))


def test_a_failed_challenge_throws_the_team_to_a_distant_cell():
    card = [
        {"do": "challenge", "symbols": ["pilot"], "otherwise": [{"do": "scatter", "amount": 4}]}
    ]
    game = start("Ace", card=card, at=RELAY)
    assert cell(stay(game.clone(), 5)) == RELAY
    with refusal("'14' is not a draw"):  # three cells along the top row
        stay(game.clone(), 4, "14")
    assert (cell(stay(game, 4, "15")), deck(game)) == (15, CALM)
    assert "The Team is thrown off course, to cell 15." in game.log()
    assert feature(game, "phase[special_action]")


def test_on_a_map_too_small_it_is_thrown_as_far_as_there_is():
    # From the top left corner, cells 66 and 76 are 8 away and no other is.
    game = start("Ace", card=[{"do": "scatter", "amount": 9}], at=RELAY)
    with refusal("one of: 66, 76"):
        stay(game, "65")


def test_being_thrown_can_be_one_of_a_cards_options():
    between = [[{"do": "scatter", "amount": 2}], [{"do": "lose_ops"}]]
    game = stay(start("Ace", card=[{"do": "choose", "between": between}]))
    assert offered(game) == {"be thrown 2 or more cells", "lose 1 Op"}
    assert game.actions[game.ask("scripted")] == "choose_scatter"  # no Nexus to lose yet
    assert cell(play(game, "be thrown 2 or more cells", "55")) == 55
    assert state_of(game).decks.left == 3
