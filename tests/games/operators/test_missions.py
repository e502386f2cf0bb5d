"""The missions, their cards, and the Special Operations."""

from collections import Counter

import pytest

from ot_envs.engine.config import configure
from ot_envs.games.operators.data.pack import ABILITIES
from ot_envs.games.operators.rules.battle import MAX_BATTLES
from ot_envs.games.operators.rules.boards import tabulate
from tests.games.operators.table import (
    CHANGE,
    FIRST_BATTLE,
    arrange,
    battle,
    deal,
    draw,
    in_bag,
    last_battle,
    offered,
    play,
    team,
    tracks,
    who,
)
from tests.support import refusal, setup_of, state_of


def win_duel(game, winner, card=(), next_card=()):
    """Fox is red and Hawk is blue. Plays on to the next combat's first draw, if there is one."""
    arrange(game, "Hawk" if winner == "red" else "Fox", 1)
    draw(game, **{winner: ["knife"]}, then=card)
    if not game.is_over:
        game.apply("pass", dice=[*next_card, *FIRST_BATTLE])


@pytest.mark.parametrize(
    ("card", "bullet", "vest"),
    [*[(f"A{i}", 2, 2) for i in (1, 2, 3)], *[(f"B{i}", 3, 1) for i in (1, 2, 3)], ("C3", 3, 2)],
)
def test_a_and_b_cards_take_one_off_a_price(card, bullet, vest):
    game = battle("Fox", "Hawk", card=card)
    arrange(game, "Fox", 8, 0, 10)
    play(game, "stop", f"buy bullet (${bullet})", f"buy bulletproof vest (${vest})")
    assert tracks(game, "Fox")[2] == 10 - bullet - vest


def test_a_price_never_drops_below_zero():
    game = battle("Fox", "Hawk", card="B1")
    setup_of(game).printed_prices[:] = 0
    tabulate(setup_of(game))
    play(game, "stop", "buy bulletproof vest ($0)")
    assert tracks(game, "Fox")[2] == 1


@pytest.mark.parametrize(
    ("card", "token", "mine", "theirs", "bystander"),
    [
        ("C1", "pills", (7, 0), (8, 1), 8),
        ("C2", "helmet", (5, 2), (8, 1), 8),
        ("C3", "bulletproof vest", (5, 3), (8, 1), 8),
        ("D1", "flash-bang", (5, 0), (8, 0), 8),
        ("D2", "grenade", (5, 0), (7, 0), 6),
        ("D3", "health pack", (8, 0), (8, 1), 8),
        *[(f"E{i}", "knife", (5, 0), (6, 1), 8) for i in (1, 2, 3)],
        ("C1", "health pack", (7, 0), (8, 1), 8),
        ("A1", "bullet", (5, 0), (7, 0), 8),
    ],
)
def test_c_d_and_e_cards_add_one_to_their_token(card, token, mine, theirs, bystander):
    game = battle("Fox Dozer", "Hawk Switch", card=card)
    arrange(game, "Fox", 5)
    arrange(game, "Hawk", 8, 1)
    draw(game, [token])
    assert (tracks(game, "Fox")[:2], tracks(game, "Hawk")[:2]) == (mine, theirs)
    assert (tracks(game, "Switch")[0], team(game, "blue").flash_banged) == (bystander, card == "D1")


def test_a_card_adds_to_an_ability():
    game = battle("Coyote", "Hawk", "Knife specialist", card="E1")
    draw(game, ["knife"])
    assert tracks(game, "Hawk")[0] == 5


@pytest.mark.parametrize("number", [1, 2, 3])
def test_capture_the_point_turns_a_card_of_each_deck_in_order(number):
    game = deal([f"A{number}", *FIRST_BATTLE], mission="capture_the_point", red="Fox", blue="Hawk")
    for winner, deck in zip(["red", "red", "blue", "blue"], "BCDE", strict=True):
        win_duel(game, winner, next_card=[f"{deck}{number}"])
        assert f"Card {deck}{number}" in game.describe()
    win_duel(game, "blue")
    assert game.returns == {"red": -1, "blue": 1}


def test_capture_the_point_ends_at_the_third_card():
    game = battle("Fox", "Hawk", card="A1")
    with refusal("B1, B2, B3"):
        win_duel(game.clone(), "red", next_card=["C1"])
    for card in ("B1", "C1", None):
        win_duel(game, "red", next_card=[card])
    assert game.returns["red"] == 1


@pytest.mark.parametrize(
    ("rescues", "winner"),
    [
        ("red 3, red 3, red 3, blue 6, blue 4", "blue"),
        ("red 4, red 4, red 4, blue 6, blue 6", "red"),
        ("red 6, blue 5, red 6, blue 3, blue 4", "blue"),
        ("red 6, red 5, red 6, red 5, blue 5", "red"),
    ],
)
def test_hostage_rescue_is_five_combats_won_by_hostages_then_cards(rescues, winner):
    game, rescued = battle("Fox", "Hawk", mission="hostage_rescue"), Counter()
    for colour, value in map(str.split, rescues.split(",")):
        assert not game.is_over
        before = in_bag(game, colour, "hostage") + 2  # the helper pads the last draw with two
        win_duel(game, colour, card=[f"{value} hostages"])
        rescued[colour] += int(value)
        assert team(game, colour).hostages == rescued[colour]
        assert game.is_over or in_bag(game, colour, "hostage") == before + int(value)
    assert game.returns[winner] == 1


@pytest.mark.parametrize("value", [3, 4, 5, 6])
def test_each_hostage_card_is_turned_only_once(value):
    game = battle("Fox", "Hawk", mission="hostage_rescue")
    for _ in range(3):
        win_duel(game, "red", card=[f"{value} hostages"])
    assert team(game, "red").hostages == 3 * value
    with refusal(f"'{value} hostages' is not"):
        win_duel(game, "red", card=[f"{value} hostages"])


def test_the_pack_has_27_mission_cards_for_28_hostages():
    pack = configure("operators").pack
    assert Counter(card.deck for card in pack.point_cards) == dict.fromkeys("ABCDE", 3)
    assert Counter(pack.hostage_cards.values) == dict.fromkeys([3, 4, 5, 6], 3)
    assert sum(sorted(pack.hostage_cards.values)[-5:]) == 28


def test_a_new_combat_restores_tracks_and_keeps_gear_and_abilities():
    game = battle("Fox", "Hawk", "Nanotechnology", card="A1")
    arrange(game, "Fox", 1, 0, 5)
    arrange(game, "Hawk", 1)
    draw(game, ["knife"], ["knife"])
    play(game, "buy pills")
    game.apply("pass", dice=["B1", *FIRST_BATTLE])
    assert (tracks(game, "Fox"), tracks(game, "Hawk")) == ((7, 1, 3), (7, 1, 3))
    assert in_bag(game, "red", "Fox's pills") == 1
    draw(game, blue=["3-bullet"] * 3)
    assert tracks(game, "Fox")[0] == 3


def test_the_losers_may_swap_two_characters():
    game = battle("Fox Dozer Goliat", "Hawk Switch Coyote", card="A1", seats="characters")
    for name, life in [("Hawk", 1), ("Switch", 0), ("Coyote", 0)]:
        arrange(game, name, life)
    draw(game, ["knife"])
    play(game, "pass")
    assert game.to_move == "blue_0"
    assert offered(game) == ["pass", "swap Hawk", "swap Switch", "swap Coyote"]
    play(game, "swap Coyote")
    game.apply("swap Hawk", dice=["B1", 1, "blue", *CHANGE, *CHANGE])
    assert (last_battle(game), game.to_move) == ("Coyote attacks Fox.", "blue_2")


def test_the_mission_goes_on_after_a_capped_combat():
    game = battle("Fox", "Hawk", card="A1")
    arrange(game, "Fox", 2)
    state_of(game).battles = MAX_BATTLES - 1
    play(game, "stop")
    game.apply("pass", dice=["B1", *FIRST_BATTLE])
    assert (team(game, "blue").cards, tracks(game, "Fox")[0]) == (1, 7)
    assert game.describe().startswith("Capture the Point, combat 2, battle 1,")


def test_renegades_ban_then_draft_characters_then_any_abilities():
    game = deal(["red"], variants="renegades")
    movers = []
    for move in (
        *("ban Fox", "ban Scout", "pass"),
        *("pick Hawk", "pick Dozer", "pick Switch", "pick Coyote"),
        *("pick Knife specialist", "pick Veteran", "pick Commander", "pick Teamwork"),
        *("pick Drone", "pick First aid", "pick Sacrifice"),
    ):
        movers.append(game.to_move[0])
        play(game, move)
        assert not {"pick Fox", "pick Scout", move} & set(offered(game))
    assert "".join(movers) == "bbr" + "rbbr" + "rbbrrbb"
    game.apply("pick Regeneration", dice=[1, *FIRST_BATTLE])
    assert (last_battle(game), tracks(game, "Hawk")) == ("Hawk attacks Dozer.", (7, 1, 3))
    play(game, "stop")
    developable = [name for name in offered(game) if "develop" in name]
    assert developable == ["develop Knife specialist ($3)", "develop Teamwork ($3)"]


def test_ten_renegades_leave_nothing_to_ban():
    game = deal(["blue"], variants="renegades", team_size=5)
    assert (game.to_move, len(offered(game)), offered(game)[0]) == ("blue", 10, "pick Switch")


def test_only_commanders_are_elite_and_they_pick_any_two_abilities():
    game = deal(["blue"], variants="commanders", red="Fox,Dozer", blue="Hawk,Switch")
    assert (game.to_move, offered(game)) == ("blue", ["promote Hawk", "promote Switch"])
    play(game, "promote Switch", "promote Fox")
    assert (len(offered(game)), tracks(game, "Fox")) == (20, (7, 1, 0))
    play(game, "pick Scout", "pick Drone", "pick Veteran")
    game.apply("pick Nanotechnology", dice=[1, *FIRST_BATTLE])
    assert [tracks(game, name) for name in ("Fox", "Dozer", "Hawk", "Switch")] == [
        (7, 1, 3),
        (9, 2, 2),
        (9, 2, 5),
        (7, 1, 0),
    ]
    play(game, "stop")
    assert {"develop Scout ($3)", "develop Nanotechnology ($3)"} < set(offered(game))
    assert "grenade $6" in game.describe()  # only a commander's board has the Elite prices
    play(game, "pass")
    assert "buy grenade ($4)" in offered(game)
    assert not [name for name in offered(game) if "develop" in name]


def test_in_the_jungle_the_attacker_buys_first_from_the_fallen_of_either_side():
    game = battle("Fox Dozer", "Hawk Switch", variants="jungle")
    arrange(game, "Switch", 0)
    play(game, "stop", "buy pills")
    assert offered(game) == ["buy Fox's pills ($1)", "buy Switch's pills ($1)"]
    play(game, "buy Switch's pills")
    game.apply("buy pills", dice=FIRST_BATTLE)
    assert (in_bag(game, "red", "Switch's pills"), in_bag(game, "blue", "Hawk's pills")) == (1, 1)


def test_in_the_jungle_gear_goes_home_between_combats_unless_it_was_trashed():
    game = battle("Fox", "Hawk", variants="jungle", card="A1")
    arrange(game, "Fox", 8, 0, 10)
    play(game, "stop", "buy pills", "buy grenade", "pass")
    game.apply("pass", dice=["red", "Fox's pills", "Fox's grenade", "money 1", *CHANGE])
    play(game, "trash pills")
    win_duel(game, "red", next_card=["B1"])
    arrange(game, "Fox", 8, 0, 10)
    play(game, "stop")
    assert ("buy grenade ($6)" in offered(game), "buy pills ($1)" in offered(game)) == (True, False)
    assert in_bag(game, "red", "Fox's grenade") == 0


def test_in_the_jungle_a_grenade_chooses_whose_gear_never_goes_home():
    game = battle("Fox Dozer", "Hawk Switch", variants="jungle")
    draw(game, ["grenade", "Fox's pills", "Switch's pills"])
    play(game, "trash pills")
    assert offered(game) == ["trash Fox's pills", "trash Switch's pills"]
    play(game, "trash Switch's pills")
    assert "draw: grenade (used), Fox's pills\n" in game.describe()


def test_perfect_soldiers_start_with_all_gear_and_abilities():
    dice = ["red", "Hawk's bullet", "money 1", "money 1", *CHANGE]
    game = deal(dice, variants="perfect_soldiers", red="Hawk", blue="Fox")
    assert (tracks(game, "Fox"), team(game, "red").in_bag) == ((5, 0, 3), 15 + 6 - 3)
    assert who(game, "Fox").developed >> ABILITIES.index("Nanotechnology") & 1
    game.apply("stop", dice=FIRST_BATTLE)  # there is nothing left to buy
