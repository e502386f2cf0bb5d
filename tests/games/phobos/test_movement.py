"""Surface, vehicle and hop moves. Cell 34 is STOP terrain; odd rows are 11 to 16, 31 to 36..."""

from tests.games.phobos.arrange import (
    PORT,
    cell,
    deal,
    deck,
    destinations,
    offered,
    play,
    put,
    start,
    stay,
)

AROUND_33 = {22, 23, 32, 33, 34, 42, 43}


def test_the_team_moves_together_as_far_as_its_slowest_cadre():
    assert destinations(start("Captain", "Gunner", "Knife")) == AROUND_33
    two_away = {12, 13, 14, 21, 24, 31, 41, 44, 52, 53, 54}
    assert destinations(start("Captain", "Ace")) == AROUND_33 | two_away
    assert cell(play(start("Captain", "Ace"), "walk to 54")) == 54


def test_a_crashed_cadre_moves_by_its_back():
    assert destinations(put(start("Captain"), crashed=["Captain"])) == AROUND_33


def test_stop_terrain_ends_a_move_unless_every_cadre_flies():
    assert 35 not in destinations(start("Captain", "Flier"))
    assert 35 in destinations(start("Flier"))
    assert 36 in destinations(start("Captain", at=34))


def test_an_opfor_installation_stops_even_a_vehicle():
    pack_dice = [3, 2, 6, 6, 1, 1, "Calm 1", 3, 3]  # the Port lies between 33 and 31
    game = deal(pack_dice, team=["Gunner", "Barge"], ops_cards=1)
    assert {31, 32} & destinations(game) == {32}
    assert 31 in destinations(put(game, friendly=["Port"]), "ride")


def test_a_vehicle_carries_the_team_at_its_own_speed_over_any_terrain():
    assert 36 in destinations(start("Gunner", "Skiff"), "ride")
    assert {35, 36} & destinations(start("Ace", "Skiff", "Barge")) == {35}


def test_a_hop_leaves_or_reaches_a_friendly_spaceport():
    assert destinations(start("Gunner", at=PORT), "hop") == set()
    assert len(destinations(put(start("Gunner", at=PORT), friendly=["Port"]))) == 42
    game = put(start("Gunner", at=16), friendly=["Port", "Relay"])
    assert destinations(game, "hop") == {PORT}
    assert cell(play(game, "hop to 61")) == PORT


def test_an_enhanced_move_needs_a_pilot_a_shuttle_and_a_positive():
    assert "Enhanced Move" not in offered(stay(start("Ace")))
    assert "Enhanced Move" not in offered(stay(start("Gunner", "Skiff")))
    game = stay(start("Ace", "Skiff"))
    assert "ride to 36" not in offered(play(game.clone(), "Enhanced Move", 4))
    play(play(game, "Enhanced Move", 5), "ride to 36")
    assert (cell(game), len(deck(game))) == (36, 2)


def test_a_hop_is_the_whole_move_of_its_operation():
    game = put(start("Ace", "Skiff", at=16), friendly=["Port"])
    assert "Enhanced Move" not in offered(play(game, "hop to 61"))
    play(stay(play(game, "end the phase")), "Enhanced Move", 5, 2)
    assert destinations(game, "hop") == set()
