"""Options and packs."""

import re

import pytest

import ot_envs
from ot_envs.engine.config import configure
from ot_envs.games.operators import RULES
from tests.games.operators.cases import check_invariants
from tests.games.operators.table import offered, play, tracks
from tests.support import edited_pack, random_walk, refusal, state_of


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"variants": "renegades,commanders"}, ["renegades", "commanders"]),
        ({"variants": "renegades", "mode": "casual"}, ["renegades", "casual"]),
        ({"variants": "commanders", "mode": "elite"}, ["commanders", "elite"]),
        ({"variants": "jungle,perfect soldiers"}, ["jungle", "perfect_soldiers"]),
        ({"variants": "jungel"}, ["jungel", "perfect_soldiers"]),
        ({"team_size": 6}, ["team_size", "6"]),
        ({"red": "Fox", "team_size": 2}, ["red", "Fox", "team_size 2"]),
        ({"red": "Fox", "blue": "Hawk,Dozer"}, ["blue", "one size"]),
        ({"red": []}, ["red", "1 to 5"]),
        ({"red": "Fox,Hawk", "blue": "Dozer,fox"}, ["Fox", "twice"]),
        ({"red": "Fox,Hak"}, ["Hak", "Chronos"]),
    ],
)
def test_bad_options_are_refused(options, words):
    with refusal(*words):
        ot_envs.new_game("operators", **options)


def test_a_list_implies_the_team_size_and_a_variant_the_mode():
    options = configure("operators", {"blue": "fox,hawk,dozer", "variants": "Renegades"}).options
    assert (options.team_size, options.mode) == (3, "elite")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('name = "Drone"', 'name = "Scout"', ["Scout", "twice"]),
        ('name = "Drone"', 'name = "Airstrike"', ["Airstrike", "Teamwork"]),
        ('name = "Switch"', 'name = "fox"', ["Fox", "twice"]),
        ('gear = ["', 'gear = ["knife", "', ["gear", "6"]),
        ("casual = { life = ", "casual = { life = -", ["characters #1.casual.life"]),
        ("tokens = [", "tokens = [{ token = 'pills', count = 1 },", ["16, not 15"]),
        ("values = [", "values = [11, ", ["hostage_cards", "11"]),
        ('token = "pills"', 'token = "hostage"', ["hostage", "health pack"]),
    ],
)
def test_bad_packs_are_refused(tmp_path, old, new, words):
    with refusal(*words):
        ot_envs.new_game("operators", pack=edited_pack(RULES, tmp_path, (old, new)))


def pack_with(folder, token, life):
    """Every starting token is the same, and every board has that life and no armor."""
    text = RULES.pack_file.read_text(encoding="utf-8")
    text = re.sub(r"life = \d+, armor = \d+", f"life = {life}, armor = 0", text)
    bag = f'tokens = [{{ token = "{token}", count = 15 }}]'
    path = folder / "pack.toml"
    path.write_text(re.sub(r"tokens = \[.*?\n\]", bag, text, flags=re.DOTALL), encoding="utf-8")
    return path


def test_an_owners_values_reach_the_game(tmp_path):
    game = ot_envs.new_game("operators", pack=pack_with(tmp_path, "knife", 5), red="Fox")
    assert tracks(game, "Fox") == (2, 0, 2)


def test_a_deal_that_settles_the_game_still_stops_at_a_decision(tmp_path):
    pack = pack_with(tmp_path, "knife", 1)
    game = ot_envs.new_game(
        "operators", pack=pack, team_size=1, dice=["Fox", "Hawk", "blue", *["knife"] * 6]
    )
    assert offered(game) == ["pass"]
    play(game, "pass")
    assert game.returns == {"red": -1, "blue": 1}


@pytest.mark.many_games
def test_a_pack_in_which_nobody_can_be_hurt_still_ends(tmp_path):
    pack = pack_with(tmp_path, "pills", 5)
    start = ot_envs.new_game("operators", pack=pack, mode="elite", seed=0)
    *_, game = random_walk(start)
    check_invariants(game)
    assert (state_of(game).capped, sorted(game.returns.values())) == (True, [-1, 1])
