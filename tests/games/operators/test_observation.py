"""Who stands where, and the rest of what is public: as features, and as entities."""

import numpy as np
import pytest

import ot_envs
from ot_envs.games.operators.data.pack import ABILITIES, KINDS
from tests.games.operators.table import FIRST_BATTLE, arrange, battle, deal, draw, play, stock
from tests.support import feature


def rows(game, kind):
    """The mover's view of one kind of entity, in plain numbers."""
    entities, scales = game.entities[kind], [f.scale for f in game.features.values()]
    plain = np.rint(game.observe()["observation"] * scales).astype(int)
    return [dict(zip(entities.columns, row, strict=True)) for row in plain[entities.features]]


def named(game, kind, row):
    (actions,) = game.entities[kind].actions.values()
    return game.action_name(int(actions[row]))


def test_each_place_shows_its_characters_values_and_abilities():
    red, blue = ["Fox", "Dozer", "Coyote"], ["Hawk", "Switch", "Goliat"]
    dice = [2, "red", *["money 1"] * 6]
    game = ot_envs.new_game("operators", mode="elite", red=red, blue=blue, dice=dice)
    boards = {character.name: character for character in game.config.pack.characters}
    damage = {"knife": 1, "bullet": 2, "3-bullet": 3, "grenade": 1}
    recovery = {
        "helmet": 1,
        "bulletproof vest": 2,
        "assault shield": 3,
        "pills": 1,
        "health pack": 2,
    }
    for kind, team in (("friends", red), ("enemies", blue)):
        for i, row in enumerate(rows(game, kind)[:3]):
            board = boards[team[(1 + i) % 3]]
            assert (row["full_life"], row["full_armor"]) == (board.elite.life, board.elite.armor)
            assert row["damage"] == sum(damage.get(token, 0) for token in board.gear)
            assert row["recovery"] == sum(recovery.get(token, 0) for token in board.gear)
            shown = {ABILITIES[-row[f"abilities[{slot}]"] - 1] for slot in (0, 1)}
            assert (shown, row["opposite"]) == ({a.name for a in board.abilities}, i + 1)
        assert not any(rows(game, kind)[3].values())


def test_a_board_shows_what_was_bought_and_developed():
    game = battle("Fox", "Hawk")
    arrange(game, "Fox", 8, 0, 10)
    play(game, "stop")
    (before, *_), nanotechnology = rows(game, "friends"), ABILITIES.index("Nanotechnology")
    assert rows(game, "abilities")[nanotechnology]["ability_prices"] == 3 + 1
    play(game, "buy bullet", "buy bulletproof vest", "develop Nanotechnology")
    after, *_ = rows(game, "friends")
    assert [(row["damage"], row["recovery"]) for row in (before, after)] == [(5, 3), (3, 1)]
    assert after["abilities[1]"] == -before["abilities[1]"] == nanotechnology + 1
    assert rows(game, "abilities")[nanotechnology]["ability_prices"] == 0
    assert rows(game, "gear")[KINDS.index("bullet")]["prices"] == 5 + 1


def test_the_pairs_are_shown():
    game = deal([2, *FIRST_BATTLE], red="Fox,Dozer,Goliat", blue="Hawk,Switch,Coyote")
    arrange(game, "Coyote", 0)
    play(game, "stop", "pass")
    game.apply(
        "pass", dice=FIRST_BATTLE
    )  # Goliat against Hawk; then Fox and Hawk, Dozer and Switch
    assert [row["opposite"] for row in rows(game, "friends")[:3]] == [1, 1, 2]
    assert [row["opposite"] for row in rows(game, "enemies")[:3]] == [2, 3, 0]
    assert [feature(game, f"places[{team}]") for team in (0, 1)] == pytest.approx([0, 1])


def test_what_abilities_did_to_a_draw_is_shown():
    game = battle("Chronos", "Stalker", "Rubber bullet", "Bullet storm")
    stock(game, "blue", "3-bullet")
    draw(game, ["bullet", "bullet", "grenade"], ["bullet"])
    game.apply("draw extra", dice=["3-bullet"])
    play(game, "rubber bullet")
    expected = {"[1].stormed": 1, "[0].rubber": 1, "[0].drawn_damage": 5, "[0].grenades": 0}
    assert {k: feature(game, f"tokens{k}") for k in expected} == pytest.approx(expected)
    play(game, "pass")
    assert feature(game, "tokens[0].grenades") == pytest.approx(1)


def test_veterans_colour_is_shown_in_the_bag_and_in_the_draw():
    game = battle("Goliat", "Coyote", "Veteran", "Scout")
    stock(game, "red", "Goliat's pills", "Goliat's flash-bang")
    draw(game, ["Goliat's bullet", "bullet"])
    shown = [feature(game, f"tokens[1].{name}") for name in ("veteran", "veteran_bag")]
    assert shown == pytest.approx([1, 2])


def test_the_unturned_hostage_cards_are_shown():
    game = battle("Fox", "Hawk", mission="hostage_rescue")
    assert feature(game, "hostages_left") == pytest.approx(450)
    arrange(game, "Hawk", 1)
    draw(game, ["knife"], then=["6 hostages"])
    assert feature(game, "hostages_left") == pytest.approx(100 * (54 - 6) // 11)


def test_a_members_action_names_that_member():
    game = battle("Fox Dozer", "Hawk Switch", variants="jungle")
    arrange(game, "Dozer", 0)
    arrange(game, "Switch", 0)
    play(game, "stop", "buy pills")
    for kind, row, name, life in [
        ("friends", 0, "Fox", 8),
        ("friends", 1, "Dozer", 0),
        ("enemies", 1, "Switch", 0),
    ]:
        assert (rows(game, kind)[row]["life"], named(game, kind, row)) == (
            life,
            f"buy {name}'s pills ($1)",
        )
    assert feature(game, "named") == pytest.approx(KINDS.index("pills") + 1)


def test_a_tokens_action_names_that_token():
    game = battle("Switch", "Coyote", "Surveillance", "Scout")
    draw(game, ["knife", "pills", "pills"], ["helmet", "bullet", "bullet"])
    for kind, expected in [
        ("tokens", {"put back knife": 1, "put back pills": 2}),
        ("enemy_tokens", {"scout knife": 1, "scout pills": 2}),
    ]:
        drawn = {i: row["draw"] for i, row in enumerate(rows(game, kind)) if row["draw"]}
        assert {named(game, kind, i): count for i, count in drawn.items()} == expected
        play(game, "pass")
    play(game, "stop")
    assert rows(game, "gear")[KINDS.index("pills")]["prices"] == 1 + 1
    assert named(game, "gear", KINDS.index("pills")) == "buy pills ($1)"


def test_the_draft_shows_what_is_left_by_its_values():
    game = ot_envs.new_game("operators", variants="renegades", dice=["red"])
    play(game, "ban Fox", "ban Scout")
    prices = {a.name: a.price for c in game.config.pack.characters for a in c.abilities}
    for i, row in enumerate(rows(game, "abilities")):
        banned = ABILITIES[i] == "Scout"
        assert row["ability_prices"] == (0 if banned else prices[ABILITIES[i]] + 1)
        assert banned or named(game, "abilities", i) == f"ban {ABILITIES[i]}"
    for i, (row, board) in enumerate(
        zip(rows(game, "characters"), game.config.pack.characters, strict=True)
    ):
        banned = board.name == "Fox"
        assert row["health"] == (0 if banned else board.elite.life + board.elite.armor)
        assert banned or named(game, "characters", i) == f"ban {board.name}"
