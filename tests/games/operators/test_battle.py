"""Tokens, the order of evaluation, and how a battle starts and ends."""

import pytest

from ot_envs.games.operators.rules.battle import MAX_BATTLES, MAX_DRAWS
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
    stock,
    team,
    tracks,
)
from tests.support import state_of

PRESSING = ["press on", "stop"]


def test_the_fox_and_stalker_example_replays():
    game = battle("Fox", "Stalker", mode="casual")
    arrange(game, "Fox", life=8, armor=2)
    arrange(game, "Stalker", life=8, armor=1)
    draw(game, ["knife", "bullet", "money 1"], ["3-bullet", "helmet", "money 2"])
    assert game.log()[-4:] == [
        "Stalker takes 3 damage: 6 life, 0 armor.",
        "Fox takes 3 damage: 7 life, 0 armor.",
        "Fox has 7 life, 0 armor and 1 money.",
        "Stalker has 6 life, 1 armor and 2 money.",
    ]
    assert (tracks(game, "Fox"), tracks(game, "Stalker")) == ((7, 0, 1), (6, 1, 2))


@pytest.mark.parametrize(
    ("token", "mine", "theirs"),
    [
        ("knife", (8, 0, 1), (7, 1, 1)),
        ("bullet", (8, 0, 1), (7, 0, 1)),
        ("3-bullet", (8, 0, 1), (6, 0, 1)),
        ("grenade", (8, 0, 1), (8, 0, 1)),
        ("helmet", (8, 1, 1), (8, 1, 1)),
        ("bulletproof vest", (8, 2, 1), (8, 1, 1)),
        ("assault shield", (8, 3, 1), (8, 1, 1)),
        ("pills", (9, 0, 1), (8, 1, 1)),
        ("health pack", (10, 0, 1), (8, 1, 1)),
        ("money 1", (8, 0, 2), (8, 1, 1)),
        ("money 2", (8, 0, 3), (8, 1, 1)),
        ("money 3", (8, 0, 4), (8, 1, 1)),
        ("money 4", (8, 0, 5), (8, 1, 1)),
        ("hostage", (8, 0, 1), (8, 1, 1)),
    ],
)
def test_each_token(token, mine, theirs):
    game = battle("Fox", "Hawk")
    arrange(game, "Hawk", 8, 1, 1)
    draw(game, [token])
    assert (tracks(game, "Fox"), tracks(game, "Hawk")) == (mine, theirs)


@pytest.mark.parametrize(("mode", "expected"), [("casual", (9, 2, 2 + 3)), ("elite", (7, 1, 3))])
def test_a_mode_sets_the_side_of_the_boards(mode, expected):
    game = deal(FIRST_BATTLE, mode=mode, red=["Fox"], blue=["Hawk"])
    assert tracks(game, "Fox") == expected
    play(game, "stop")
    assert ("develop Nanotechnology ($3)" in offered(game)) == (mode == "elite")


def test_no_track_passes_ten():
    game = battle("Fox", "Hawk")
    arrange(game, "Fox", 9, 9, 9)
    draw(game, ["health pack", "assault shield", "money 4"])
    assert tracks(game, "Fox") == (10, 10, 10)


def test_damage_comes_before_armor_and_healing():
    game = battle("Fox", "Hawk")
    arrange(game, "Fox", 10)
    draw(game, ["assault shield", "pills"], ["bullet"])
    assert tracks(game, "Fox") == (9, 3, 0)


def test_the_fallen_deal_their_damage_and_evaluate_nothing_else():
    game = battle("Fox Dozer", "Hawk Switch")
    arrange(game, "Fox", 1, 4, 5)
    draw(game, ["grenade", "health pack", "money 4"], ["knife", "money 2"])
    assert (tracks(game, "Fox"), tracks(game, "Hawk")) == ((0, 0, 0), (7, 0, 3))
    assert game.to_move == "blue"
    assert "buy pills ($1)" in offered(game)


def test_a_grenade_hits_every_enemy_and_can_kill_a_bystander():
    game = battle("Fox Dozer Goliat", "Hawk Switch Coyote")
    arrange(game, "Switch", 1, 0, 4)
    arrange(game, "Coyote", 1, 2)
    draw(game, ["grenade"])
    play(game, "pass")
    assert [tracks(game, name) for name in ("Hawk", "Switch", "Coyote", "Dozer")] == [
        (7, 0, 1),
        (0, 0, 0),
        (1, 1, 0),
        (8, 0, 1),
    ]
    assert offered(game) == PRESSING


def test_a_grenade_trashes_one_evaluated_token_but_not_itself_or_a_hostage():
    game = battle("Fox", "Hawk")
    draw(game, ["grenade", "knife"], ["helmet"])
    assert offered(game) == ["pass", "trash knife", "trash money 1"]
    play(game, "trash money 1")
    assert offered(game) == PRESSING
    play(game, "stop", "pass")
    game.apply("pass", dice=FIRST_BATTLE)
    assert in_bag(game, "red", "money 1") == 15 - 1 - 3


def test_each_grenade_trashes_and_one_may_trash_the_other():
    game = battle("Fox", "Hawk")
    draw(game, ["grenade", "grenade"])
    play(game, "trash money 1", "trash grenade")
    assert (team(game, "red").trashed, offered(game)) == (2, PRESSING)


def test_the_attacker_chooses_first():
    game = battle("Fox", "Hawk", attacker="blue")
    draw(game, ["grenade"], ["grenade"])
    movers = []
    for move in ("pass", "pass", "stop", "pass"):
        movers.append(game.to_move)
        play(game, move)
    assert [*movers, game.to_move] == ["blue", "red", "blue", "blue", "red"]


def test_flash_bangs_cut_the_next_draw_to_one_token_and_do_not_add_up():
    game = battle("Fox", "Hawk")
    draw(game, ["flash-bang", "flash-bang"])
    draw(game, sizes=(3, 1))
    draw(game, sizes=(3, 3))
    assert (team(game, "blue").drawn, tracks(game, "Hawk")) == (3 + 3 + 1 + 3, (8, 0, 1))


def test_a_flash_bang_ends_with_its_battle():
    game = battle("Fox", "Hawk")
    draw(game, ["flash-bang"])
    play(game, "stop", "pass")
    game.apply("pass", dice=FIRST_BATTLE)
    assert team(game, "blue").drawn == 3


def test_a_short_bag_gives_a_last_draw_and_ends_the_battle():
    game = battle("Fox", "Hawk")
    stock(game, "blue", "money 1", count=-12)
    draw(game, blue=["knife", "knife"], sizes=(3, 2))
    assert tracks(game, "Fox") == (6, 0, 1)
    assert offered(game) == ["pass", "buy pills ($1)"]


def test_a_bag_that_starts_empty_gives_a_battle_of_one_draw():
    game = battle("Fox", "Hawk")
    stock(game, "blue", "money 1", count=-12)
    team(game, "blue").drawn = 0
    play(game, "stop", "pass")
    game.apply("pass", dice=["blue", *CHANGE])
    assert (game.to_move, tracks(game, "Fox")[2], offered(game)[0]) == ("blue", 4, "pass")


def fight_on(game, battles):
    """The next pairs, as red's and blue's fighter. Nobody is hurt, and nobody buys."""
    pairs = []
    for _ in range(battles):
        play(game, "stop", "pass")
        game.apply("pass", dice=FIRST_BATTLE)
        pairs.append(last_battle(game).removesuffix(".").replace(" attacks ", " "))
    return pairs


def four_a_side(first_pair, *fallen):
    teams = {"red": "Fox,Dozer,Goliat,Murdoc", "blue": "Hawk,Switch,Coyote,Hammer"}
    game = deal([first_pair, *FIRST_BATTLE], **teams)
    for name in fallen:
        arrange(game, name, 0)
    return game


@pytest.mark.parametrize(
    ("fallen", "pairs"),
    [
        ("", "Murdoc Hammer, Fox Hawk, Dozer Switch, Goliat Coyote"),
        # The other pairs stay, and Fox takes the enemy after Hawk.
        ("Hawk", "Murdoc Hammer, Fox Switch, Dozer Switch, Goliat Coyote"),
        ("Murdoc", "Fox Hammer, Fox Hawk, Dozer Switch, Goliat Coyote"),
        # Fox and Hammer have each lost theirs, and make one pair.
        ("Hawk Murdoc", "Fox Hammer, Dozer Switch, Goliat Coyote, Fox Hammer"),
        ("Fox Hawk", "Murdoc Hammer, Dozer Switch, Goliat Coyote, Murdoc Hammer"),
        # Fox takes Coyote, who is then in more pairs than Hammer is.
        ("Hawk Switch", "Murdoc Hammer, Fox Coyote, Dozer Hammer, Goliat Coyote"),
    ],
)
def test_pairs_fight_in_order_and_only_those_who_lose_their_opposite_pair_anew(fallen, pairs):
    game = four_a_side(3, *fallen.split())
    assert last_battle(game) == "Goliat attacks Coyote."
    assert fight_on(game, 4) == pairs.split(", ")


def test_a_new_pair_stays_while_both_live():
    game = four_a_side(3, "Hawk")
    assert fight_on(game, 2) == ["Murdoc Hammer", "Fox Switch"]
    arrange(game, "Murdoc", 0)  # Hammer takes Fox, the next; Switch keeps both of his
    assert fight_on(game, 4) == ["Dozer Switch", "Goliat Coyote", "Fox Hammer", "Fox Switch"]
    assert "Pairs: Fox v Switch, Dozer v Switch, Goliat v Coyote, Fox v Hammer" in game.describe()


def test_the_winner_of_a_battle_is_paired_anew_in_its_own_place():
    game = four_a_side(1)
    arrange(game, "Hawk", 1)
    draw(game, ["knife"])
    game.apply("pass", dice=FIRST_BATTLE)
    assert last_battle(game) == "Dozer attacks Switch."
    assert fight_on(game, 3) == ["Goliat Coyote", "Murdoc Hammer", "Fox Switch"]


@pytest.mark.parametrize("attacker", ["red", "blue"])
def test_the_attacker_wins_if_both_sides_die_at_once(attacker):
    game = battle("Fox", "Hawk", attacker=attacker)
    arrange(game, "Fox", 1)
    arrange(game, "Hawk", 1)
    draw(game, ["knife"], ["knife"])
    assert game.returns[attacker] == 1


def test_a_surviving_bystander_wins_when_both_fighters_die():
    game = battle("Fox Dozer", "Hawk Switch")
    for name, life in [("Fox", 1), ("Dozer", 0), ("Hawk", 1)]:
        arrange(game, name, life)
    draw(game, ["knife"], ["knife"])
    assert game.returns == {"red": -1, "blue": 1}


def test_a_battle_has_a_last_draw():
    game = battle("Fox", "Hawk")
    state_of(game).draws = MAX_DRAWS - 1
    draw(game)
    assert offered(game) == ["pass", "buy pills ($1)"]


@pytest.mark.parametrize(
    ("fox", "attacker", "winner"),
    [
        ((9, 0), "blue", "red"),
        ((7, 9), "red", "blue"),
        ((8, 3), "blue", "red"),
        ((8, 2), "blue", "blue"),
        ((8, 2), "red", "red"),
    ],
)
def test_a_capped_combat_goes_by_life_then_armor_then_the_attacker(fox, attacker, winner):
    game = battle("Fox", "Hawk", attacker=attacker)
    arrange(game, "Fox", *fox)
    arrange(game, "Hawk", 8, 2)
    state_of(game).battles = MAX_BATTLES - 1
    play(game, "stop")
    assert game.returns[winner] == 1


def test_gear_is_paid_for_and_goes_into_the_team_bag():
    game = battle("Fox Dozer", "Hawk Switch")
    arrange(game, "Fox", 8, 0, 9)
    play(game, "stop", "buy bullet ($3)")
    assert "buy bullet ($5)" in offered(game)
    play(game, "develop Grenade specialist ($4)")
    assert offered(game) == ["pass", "buy bulletproof vest ($2)", "buy pills ($1)"]
    play(game, "pass")
    assert (tracks(game, "Fox")[2], in_bag(game, "red", "Fox's 2nd bullet")) == (2, 1)


def test_a_fallen_teammates_board_is_open_and_a_fallen_enemys_is_not():
    game = battle("Fox Dozer Goliat", "Hawk Switch Coyote")
    arrange(game, "Goliat", 0)
    arrange(game, "Switch", 0)
    play(game, "stop", "buy pills")
    assert offered(game) == ["buy Fox's pills ($1)", "buy Goliat's pills ($1)"]
    play(game, "buy Goliat's pills")
    assert in_bag(game, "red", "Goliat's pills") == 1


def test_a_seat_for_each_character():
    game = battle("Fox Dozer", "Hawk Switch", seats="characters")
    assert (game.seats, game.to_move) == (("red_0", "red_1", "blue_0", "blue_1"), "red_0")
    arrange(game, "Hawk", 0)
    play(game, "stop")
    game.apply("pass", dice=["blue", *CHANGE, *CHANGE])
    assert game.to_move == "blue_1"
    arrange(game, "Switch", 1)
    draw(game, ["knife"])
    assert game.returns == {"red_0": 1, "red_1": 1, "blue_0": -1, "blue_1": -1}
