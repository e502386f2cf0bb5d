"""What carries over from one mission to the next."""

from ot_envs.core.spec import NONE
from ot_envs.games.phobos.rules.state import ACCOMPLISHED
from tests.games.phobos.arrange import (
    CALM,
    RELAY,
    cell,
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
from tests.support import feature, refusal, state_of

WIPE_OUT = [{"do": "eliminate", "units": ["Gunner"]}]


def win(game, mission, *after):
    """Accomplish a mission with the Gunner, against one Guard. `after` sets up the next."""
    pass_operation(put(game, mission=mission))
    objective = [5] * (2 if mission == "Gamma" else 1)
    return play(game, "resolve the mission", "Guard", 6, 1, 5, 5, *objective, *after)


def test_a_won_mission_leaves_its_enhancer_its_ops_as_points_and_one_more_opfor():
    game = put(start("Gunner", campaign=True), team_points=1)
    win(game, "Alpha", "Raid", "Calm 1", "Calm 2", 2, 2)
    assert (cell(game), members(game), state_of(game).team_points) == (22, {"Gunner"}, 1 + 2)
    assert "Mission: face down" in game.describe()
    assert "Port in 61" in game.describe()
    stay(play(game, "begin the mission"), "Guard", "Guard", 6, 1, 2, 2, 2, 2)
    assert feature(game, "symbols[cyber]") == 1
    assert [feature(game, f"mission.could_be[{card}]") for card in range(4)] == [0, 1, 1, 0]


def test_enhancers_add_up():
    game = stay(put(start("Gunner", campaign=True), accomplished=0b11))
    assert feature(game, "symbols[leader]") == 1
    play(game, "NET Run", 2, 2)


def test_the_net_stays_after_a_win():
    game = pass_operation(put(start("Gunner", campaign=True), mission="Gamma"))
    play(put(game, net=2), "resolve the mission", "Guard", "Guard", 6, 1, 5, 5)
    play(play(game, "hit crashed Guard", 2), "fight on", 5, 5, 5, 2, 2, *CALM, 1, 2)
    assert (state_of(game).net, state_of(game).accomplished) == (2, 0b100)


def test_a_mission_that_begins_at_the_top_of_the_net_shows_its_deck():
    game = pass_operation(put(start("Gunner", campaign=True), mission="Alpha"))
    play(put(game, net=6, ending=ACCOMPLISHED), "wait", "Raid", "Leak", "Echo", 1, 2)
    assert "Ops deck: Raid, Leak, Echo" in game.describe()


def test_a_failed_mission_goes_back_lowers_the_net_and_loses_the_unused_points():
    game = start("Gunner", "Ace", card=[{"do": "lose_ops", "amount": 9}], campaign=True)
    stay(put(game, mission="Beta", net=3, team_points=5), *CALM, "Raid", 1, 2)
    assert (state_of(game).net, state_of(game).team_points, game.is_over) == (2, 0, False)
    assert [feature(game, f"mission.could_be[{card}]") for card in range(4)] == [1, 1, 1, 0]


def test_troops_recover_gear_keeps_its_side_skills_lapse_and_the_eliminated_return():
    card = [*WIPE_OUT, {"do": "skill", "symbols": ["sniper"]}, {"do": "lose_ops", "amount": 9}]
    game = put(start("Gunner", "Ace", "Modem", card=card, campaign=True), crashed=["Ace"])
    stay(game, *CALM, "Raid", 1, 2)
    assert (members(game), feature(game, "symbols[sniper]")) == ({"Ace", "Modem"}, 0)
    assert "recruit Gunner" in offered(put(game, team_points=2))


def test_the_next_mission_starts_on_a_friendly_installation_or_the_taz():
    game = put(start("Gunner", campaign=True), friendly=["Relay"])
    assert cell(win(game.clone(), "Gamma", *CALM)) == RELAY
    assert offered(win(put(game, taz=44), "Gamma", *CALM)) == {"start in 11", "start in 44"}
    assert (cell(play(game, "start in 44")), friendly(game)) == (44, {"Relay", "TAZ"})


def test_a_team_with_no_cadre_gets_the_price_of_one_and_enough_failures_lose_the_campaign():
    game = start("Gunner", card=WIPE_OUT, campaign=True, campaign_failures=2)
    stay(put(game, team_points=9), "Trial", *CALM, 1, 2)
    assert (state_of(game).team_points, game.is_over) == (2, False)
    assert offered(play(game, "recruit Gunner")) == {"begin the mission"}
    play(game, "begin the mission")
    assert stay(game).returns == {"team": -1}


def test_a_removed_card_stays_out_of_later_missions():
    game = start("Gunner", card=[{"do": "remove_card"}, *WIPE_OUT], campaign=True)
    with refusal("'Trial' is not a draw"):
        stay(game, "Trial", *CALM, 1, 2)


def test_the_final_mission_comes_fourth_and_wins_the_campaign():
    game = stay(put(start("Gunner", campaign=True), accomplished=0b111))
    play(game, "NET Run", 5, 2)
    with refusal("one of: Omega"):
        game.apply("reveal the mission", dice=["Alpha", 3, 3])
    play(play(game, "reveal the mission", "Omega", 3, 3), "end the phase")
    game.apply("resolve the mission", dice=["Guard", "Guard", "Guard", "Mech", 6, 1, 5, 5])
    play(play(game, "hit effective Mech"), "hit crashed Mech", 2, 2, 2)
    for left in (2, 1):
        play(play(game, "fight on", 5, 5), "hit crashed Guard", *[2] * left)
    assert play(game, "fight on", 5, 5, 5).returns == {"team": 1}


def test_every_mission_of_a_campaign_deals_the_ladders_number_of_cards():
    game = start("Gunner", deck=["Calm 1", "Calm 2"], campaign=True)
    assert deck(win(game, "Gamma", "Leak", "Raid", 1, 2)) == ["Leak", "Raid"]
    assert "Horde" in pile(game, "reserve")


def test_a_failed_mission_keeps_its_installations_but_not_its_nexus_or_its_clock():
    game = start("Gunner", card=WIPE_OUT, campaign=True)
    stay(put(game, mission="Beta", friendly=["Relay"], team_points=20), *CALM, "Raid")
    state = state_of(game)
    assert (friendly(game), cell(game), state.team_points) == ({"Relay"}, RELAY, 2)
    assert (state.nexus, state.operation) == (NONE, 0)


def test_a_mission_lost_in_combat_leaves_no_opfor_behind():
    game = put(start("Gunner", card=[{"do": "combat"}], campaign=True), crashed=["Gunner"])
    stay(game, "Mech", 1, 6, 5, 5, *CALM, "Raid", 1, 2)
    assert "OPFOR:" not in game.describe()
    assert members(play(game, "recruit Gunner")) == {"Gunner"}


def test_burnouts_end_with_their_mission():
    game = stay(put(start("Captain", "Barge", deck=["Calm 1"], campaign=True), taz=33))
    play(play(game, "draw the card"), "Recruit", 1, 1, "Calm 2")
    assert (state_of(game).failures, feature(game, "burnouts")) == (1, 0)
