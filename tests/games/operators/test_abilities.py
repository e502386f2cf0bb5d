"""Each of the twenty abilities, and the places where they meet."""

import pytest

from ot_envs.core import bits
from ot_envs.engine.config import configure
from ot_envs.games.operators.data.pack import ABILITIES
from tests.games.operators.table import (
    CHANGE,
    FIRST_BATTLE,
    arrange,
    battle,
    draw,
    in_bag,
    offered,
    play,
    stock,
    team,
    tracks,
    who,
)

PRESSING = ["press on", "stop"]


def test_the_pack_has_the_printed_abilities_and_prices():
    characters = configure("operators").pack.characters
    assert {c.name: {a.name: a.price for a in c.abilities} for c in characters} == {
        "Switch": {"Surveillance": 3, "Drone": 4},
        "Stalker": {"Bullet storm": 4, "Guerilla tactics": 3},
        "Coyote": {"Scout": 3, "Knife specialist": 3},
        "Fox": {"Grenade specialist": 4, "Nanotechnology": 3},
        "Goliat": {"Commander": 3, "Veteran": 4},
        "Murdoc": {"Adrenalin burst": 3, "First aid": 4},
        "Hammer": {"Sledgehammer": 2, "Regeneration": 4},
        "Dozer": {"Sacrifice": 2, "Impenetrable": 3},
        "Hawk": {"Camouflage": 2, "Target scope": 3},
        "Chronos": {"Rubber bullet": 3, "Teamwork": 3},
    }


def test_an_ability_works_only_once_it_is_developed():
    game = battle("Coyote", "Hawk")
    draw(game, ["knife", "money 2"])
    assert tracks(game, "Hawk")[0] == 7
    play(game, "stop", "develop Knife specialist")
    game.apply("pass", dice=["red", "knife", "money 1", "money 1", *CHANGE])
    assert tracks(game, "Hawk")[0] == 5


def test_surveillance_repeats_until_no_token_is_left():
    game = battle("Switch", "Hawk", "Surveillance")
    draw(game, ["knife", "bullet", "money 4"], ["3-bullet"] * 3)
    game.apply("put back knife", dice=["3-bullet"] * 3)
    assert offered(game) == ["pass", "put back bullet", "put back money 4"]
    game.apply("put back bullet", dice=CHANGE)
    game.apply("put back money 4", dice=["3-bullet", "money 1", "money 1"])
    assert (tracks(game, "Switch"), tracks(game, "Hawk")) == ((5, 0, 1), (8, 0, 3))
    assert (in_bag(game, "red", "knife"), in_bag(game, "blue", "3-bullet")) == (1, 2)


def test_the_drone_strikes_at_every_sixth_enemy_token():
    game = battle("Switch", "Hawk", "Drone")
    arrange(game, "Hawk", 8, 1)
    after = []
    for _ in range(3):
        draw(game)
        after.append(tracks(game, "Hawk")[:2])
    assert after == [(8, 0), (8, 0), (7, 0)]


def test_the_drone_ignores_redrawn_tokens_and_earlier_battles():
    game = battle("Switch", "Hawk", "Drone", "Surveillance")
    play(game, "stop", "pass")
    game.apply("pass", dice=FIRST_BATTLE)
    game.apply("put back money 1", dice=CHANGE)
    play(game, "pass")
    assert tracks(game, "Hawk")[0] == 8
    draw(game)
    play(game, "pass")
    assert tracks(game, "Hawk")[0] == 7


def test_bullet_storm_evaluates_only_extra_bullets_and_does_not_chain():
    game = battle("Stalker", "Hawk", "Bullet storm")
    stock(game, "red", "bullet", "knife")
    draw(game, ["bullet", "3-bullet"])
    game.apply("draw extra", dice=["bullet"])
    game.apply("draw extra", dice=["knife"])
    assert (tracks(game, "Hawk")[0], offered(game)) == (8 - 2 - 3 - 2, PRESSING)
    assert in_bag(game, "red", "knife") == 0


def test_a_token_set_aside_by_bullet_storm_cannot_be_trashed_by_a_grenade():
    game = battle("Stalker", "Hawk", "Bullet storm")
    stock(game, "red", "knife")
    draw(game, ["bullet", "grenade"])
    game.apply("draw extra", dice=["knife"])
    assert offered(game) == ["pass", "trash bullet", "trash money 1"]


def test_guerilla_tactics_give_armor_before_the_damage():
    game = battle("Stalker", "Hawk", "Guerilla tactics")
    draw(game, ["knife", "knife"], ["3-bullet"])
    assert (tracks(game, "Stalker"), tracks(game, "Hawk")) == ((7, 0, 1), (6, 0, 1))


def test_scout_has_one_enemy_token_redrawn():
    game = battle("Coyote", "Hawk", "Scout")
    draw(game, blue=["3-bullet", "knife"])
    game.apply("scout 3-bullet", dice=["money 1"])
    assert (tracks(game, "Coyote"), tracks(game, "Hawk")) == ((7, 0, 1), (8, 0, 2))
    assert (in_bag(game, "blue", "3-bullet"), offered(game)) == (1, PRESSING)


def test_an_attacking_scout_comes_before_bullet_storm():
    game = battle("Coyote", "Stalker", "Scout", "Bullet storm")
    stock(game, "blue", "3-bullet")
    draw(game, blue=["bullet", "bullet"])
    game.apply("scout bullet", dice=["money 1"])
    game.apply("draw extra", dice=["3-bullet"])
    assert (tracks(game, "Coyote")[0], offered(game)) == (8 - 2 - 3, PRESSING)


def test_a_defending_scout_comes_after_bullet_storm_and_may_not_pick_its_tokens():
    game = battle("Stalker", "Coyote", "Scout", "Bullet storm")
    stock(game, "red", "3-bullet", "knife")
    draw(game, ["bullet", "bullet", "helmet"])
    game.apply("draw extra", dice=["3-bullet"])
    game.apply("draw extra", dice=["knife"])
    assert (game.to_move, offered(game)) == ("blue", ["pass", "scout bullet", "scout helmet"])
    assert "Bullet storm drew the last 2" in game.describe()
    game.apply("scout bullet", dice=["bullet"])  # Bullet storm does not come up again
    assert (tracks(game, "Coyote")[0], offered(game)) == (8 - 2 - 2 - 3, PRESSING)


def test_a_defenders_surveillance_redraws_the_extra_bullets_but_not_what_was_set_aside():
    game = battle("Stalker", "Switch", "Surveillance", "Bullet storm")
    stock(game, "red", "3-bullet", "knife")
    draw(game, ["bullet", "bullet"])
    game.apply("draw extra", dice=["knife"])
    game.apply("draw extra", dice=["3-bullet"])
    game.apply("put back hostage", dice=[*CHANGE, "bullet"])
    play(game, "pass")
    assert (tracks(game, "Switch")[0], tracks(game, "Stalker")[2]) == (8 - 2, 1 + 3)
    assert (in_bag(game, "red", "knife"), in_bag(game, "red", "3-bullet")) == (0, 1)


def test_a_defenders_camouflage_may_put_back_an_extra_bullet():
    game = battle("Stalker", "Hawk", "Camouflage", "Bullet storm")
    stock(game, "red", "3-bullet")
    draw(game, ["bullet"], ["bulletproof vest"])
    game.apply("draw extra", dice=["3-bullet"])
    play(game, "put back 3-bullet", "pass")
    assert tracks(game, "Hawk") == (8 - 2, 2, 1)


@pytest.mark.parametrize(("attacker", "armor"), [("red", 1), ("blue", 0)])
def test_only_an_attacker_has_guerilla_armor_from_a_knife_that_is_scouted(attacker, armor):
    game = battle("Stalker", "Coyote", "Guerilla tactics", "Scout", attacker=attacker)
    draw(game, ["knife"])
    game.apply("scout knife", dice=["money 1"])
    assert (tracks(game, "Stalker")[1], tracks(game, "Coyote")[0]) == (armor, 8)


def test_knife_specialist_deals_two_through_armor():
    game = battle("Coyote", "Hawk", "Knife specialist")
    arrange(game, "Hawk", 8, 5)
    draw(game, ["knife", "knife"])
    assert tracks(game, "Hawk") == (4, 5, 0)


@pytest.mark.parametrize(
    ("choice", "hawk", "switch"), [("focus grenades", (4, 3), (8, 0)), ("pass", (8, 1), (6, 0))]
)
def test_grenade_specialist_may_aim_at_the_fighter_alone(choice, hawk, switch):
    game = battle("Fox Goliat", "Hawk Switch", "Grenade specialist")
    arrange(game, "Hawk", 8, 3)
    draw(game, ["grenade", "grenade"])
    play(game, choice)
    assert (tracks(game, "Hawk")[:2], tracks(game, "Switch")[:2]) == (hawk, switch)
    assert "trash money 1" in offered(game)


def test_nanotechnology_revives_once_and_the_evaluation_goes_on():
    game = battle("Fox", "Hawk", "Nanotechnology")
    arrange(game, "Fox", 1, 0, 4)
    draw(game, ["pills", "money 2"], ["3-bullet"] * 3)
    assert (tracks(game, "Fox"), offered(game)) == ((3 + 1, 0, 6), PRESSING)
    assert "Nanotechnology used" in game.describe()
    draw(game, blue=["bullet", "bullet"])
    assert game.returns["blue"] == 1


def test_nanotechnology_saves_a_bystander_from_a_grenade():
    game = battle("Dozer Fox", "Hawk Switch", "Nanotechnology")
    arrange(game, "Fox", 1, 0, 4)
    draw(game, blue=["grenade", "grenade"])
    assert tracks(game, "Fox") == (3, 0, 4)


def test_commander_splits_armor_and_life_with_one_teammate():
    game = battle("Goliat Fox Dozer", "Hawk Switch Coyote", "Commander")
    draw(game, ["assault shield", "health pack"])
    assert offered(game) == ["pass", "share with Fox", "share with Dozer"]
    play(game, "share with Dozer", "give life", "give life")
    assert offered(game) == ["pass", "give armor"]
    assert game.describe().endswith("to Dozer (3 armor, 0 life left)")
    play(game, "give armor", "pass")
    assert [tracks(game, name) for name in ("Goliat", "Fox", "Dozer")] == [
        (8, 2, 1),
        (8, 0, 1),
        (10, 1, 1),
    ]


def test_veteran_adds_one_to_tokens_of_his_own_colour():
    game = battle("Goliat Fox", "Hawk Switch", "Veteran")
    draw(game, ["Goliat's bullet", "Goliat's bulletproof vest", "Goliat's pills"])
    assert (tracks(game, "Goliat"), tracks(game, "Hawk")[0]) == ((10, 3, 1), 5)
    draw(game, ["Fox's bullet", "bullet", "Goliat's flash-bang"])
    assert tracks(game, "Hawk")[0] == 1


def test_colour_is_asked_for_where_veteran_makes_it_matter():
    game = battle("Goliat Fox", "Coyote Switch", "Veteran", "Scout")
    draw(game, ["Fox's bullet", "Goliat's bullet"])
    play(game, "scout bullet")
    assert offered(game) == ["scout another bullet", "scout Goliat's bullet"]
    game.apply("scout Goliat's bullet", dice=["money 1"])
    assert tracks(game, "Coyote")[0] == 6


def test_adrenalin_burst_turns_any_money_token_into_one_life():
    game = battle("Murdoc", "Hawk", "Adrenalin burst")
    draw(game, ["money 4", "money 2", "money 2"])
    play(game, "life for money 4", "life for money 2", "pass")
    assert tracks(game, "Murdoc") == (10, 0, 3)


def test_first_aid_heals_each_living_teammate_by_one_a_token():
    game = battle("Murdoc Hammer Fox", "Hawk Switch Coyote", "First aid", "Regeneration")
    arrange(game, "Murdoc", 2)
    arrange(game, "Hammer", 2)
    arrange(game, "Fox", 0)
    draw(game, ["health pack", "pills"])
    assert [tracks(game, name)[0] for name in ("Murdoc", "Hammer", "Fox")] == [5, 4, 0]


def test_sledgehammer_trashes_one_token_after_the_purchases():
    game = battle("Hammer", "Hawk")
    draw(game, ["money 1", "knife"])
    play(game, "stop", "develop Sledgehammer", "pass")
    assert offered(game) == ["pass", "trash knife", "trash money 1"]
    game.apply("trash knife", dice=FIRST_BATTLE)
    assert (in_bag(game, "red", "knife"), team(game, "red").trashed) == (0, 1)


def test_the_fallen_have_no_sledgehammer():
    game = battle("Hammer Fox", "Hawk Switch", "Sledgehammer")
    arrange(game, "Hammer", 1)
    draw(game, blue=["knife"])
    game.apply("pass", dice=FIRST_BATTLE)
    assert offered(game) == PRESSING


def test_regeneration_adds_one_life_a_token():
    game = battle("Hammer", "Hawk", "Regeneration")
    arrange(game, "Hammer", 2)
    draw(game, ["health pack", "pills"])
    assert tracks(game, "Hammer")[0] == 2 + 3 + 2


@pytest.mark.parametrize(
    ("token", "fox", "dozer"),
    [("3-bullet", (6, 0), (6, 0)), ("knife", (4, 0), (7, 1)), ("grenade", (4, 0), (8, 0))],
)
def test_sacrifice_takes_one_tokens_damage(token, fox, dozer):
    game = battle("Fox Dozer", "Hawk Switch", "Sacrifice", seats="characters")
    arrange(game, "Dozer", 8, 2)
    draw(game, blue=["3-bullet", "knife", "grenade"])
    assert game.to_move == "red_1"
    play(game, f"take {token}")
    assert (tracks(game, "Fox")[:2], tracks(game, "Dozer")[:2]) == (fox, dozer)


@pytest.mark.parametrize(("red", "life"), [("Dozer Fox", 8), ("Fox Dozer", 0)])
def test_sacrifice_is_only_for_a_living_bystander(red, life):
    game = battle(red, "Hawk Switch", "Sacrifice")
    arrange(game, "Dozer", life)
    draw(game, blue=["bullet"])
    assert offered(game) == PRESSING


@pytest.mark.parametrize(
    ("card", "choices"), [("A1", PRESSING), ("D1", ["pass", "take flash-bang"])]
)
def test_sacrifice_takes_a_flash_bang_only_when_it_does_damage(card, choices):
    game = battle("Fox Dozer", "Hawk Switch", "Sacrifice", card=card)
    draw(game, blue=["flash-bang"])
    assert offered(game) == choices


def test_impenetrable_absorbs_a_knife_specialists_knives():
    game = battle("Coyote", "Dozer", "Knife specialist", "Impenetrable")
    arrange(game, "Dozer", 8, 3)
    draw(game, ["knife", "knife"])
    assert tracks(game, "Dozer") == (7, 0, 0)


def test_impenetrable_absorbs_a_focused_grenade():
    game = battle("Fox", "Dozer", "Grenade specialist", "Impenetrable")
    arrange(game, "Dozer", 8, 3)
    draw(game, ["grenade"])
    play(game, "focus grenades")
    assert tracks(game, "Dozer") == (8, 1, 0)


@pytest.mark.parametrize(("vests", "put_back"), [(0, 0), (1, 2), (2, 3)])
def test_camouflage_puts_back_two_enemy_tokens_for_each_vest(vests, put_back):
    game = battle("Hawk", "Fox", "Camouflage")
    draw(game, ["bulletproof vest"] * vests, ["bullet"] * 3)
    play(game, *["put back bullet"] * put_back)
    assert (tracks(game, "Hawk")[0], offered(game)) == (8 - 2 * (3 - put_back), PRESSING)
    assert in_bag(game, "blue", "bullet") == put_back


def test_target_scope_adds_one_to_bullets_but_not_to_3_bullets():
    game = battle("Hawk", "Fox", "Target scope")
    arrange(game, "Fox", 8, 4)
    draw(game, ["bullet", "3-bullet"])
    assert tracks(game, "Fox") == (6, 0, 0)


def test_a_rubber_bullet_is_a_flash_bang_and_deals_no_damage():
    game = battle("Chronos", "Fox", "Rubber bullet")
    draw(game, ["bullet", "bullet", "3-bullet"])
    assert offered(game) == ["pass", "rubber bullet"]
    play(game, "rubber bullet", "pass")
    draw(game, sizes=(3, 1))
    assert tracks(game, "Fox")[0] == 8 - 2 - 3


def test_teamwork_gives_each_living_teammate_one_armor_a_money_token():
    game = battle("Chronos Hammer Fox", "Hawk Switch Coyote", "Teamwork")
    arrange(game, "Fox", 0)
    draw(game, ["money 4", "money 1"])
    assert [tracks(game, name) for name in ("Chronos", "Hammer", "Fox")] == [
        (8, 0, 6),
        (8, 2, 1),
        (0, 0, 0),
    ]


@pytest.mark.parametrize(("attacker", "defender"), [("red", "blue"), ("blue", "red")])
def test_the_attacker_uses_all_its_abilities_in_order_and_then_the_defender(attacker, defender):
    order = ["Surveillance", "Scout", "Camouflage", "Bullet storm"]
    game = battle("Fox", "Dozer", attacker=attacker)
    for name in ("Fox", "Dozer"):
        who(game, name).developed = bits.of(map(ABILITIES.index, [*order, "Guerilla tactics"]))
    draw(game, *[["bullet", "bulletproof vest", "knife"]] * 2)
    asked = []
    while offered(game) != PRESSING:
        guerillas = sum("Guerilla" in line for line in game.log())
        asked.append((game.to_move, game.describe().splitlines()[-1].split(": ")[1], guerillas))
        play(game, "pass")
    assert asked == [(attacker, a, 0) for a in order] + [(defender, a, 1) for a in order]
