"""§2, §13, the cards, and what a user may get wrong."""

import pytest

import ot_envs
from ot_envs.engine.config import configure
from ot_envs.games.hvt import RULES
from ot_envs.games.hvt.data.pack import ARCHETYPES
from tests.support import edited_pack, feature, refusal, state_of


def teams(size, games=300, **options):
    cards = configure("hvt").pack.operators
    for seed in range(games):
        team = state_of(ot_envs.new_game("hvt", seed=seed, **options)).team["card"][:size]
        yield [cards[card] for card in team]


def test_the_box_is_complete():
    pack = configure("hvt").pack
    assert (len(pack.targets), len(pack.scenarios), len(pack.challenges)) == (30, 20, 18)
    for generic, copies in ((False, 2), (True, 1)):
        archetypes = [card.archetype for card in pack.operators if card.generic == generic]
        assert sorted(archetypes) == sorted(ARCHETYPES * copies)
    for card in pack.operators:
        assert card.init == (card.archetype in ("sniper", "hacker", "spy", "commando", "recon"))
    assert sum(card.initiative for card in pack.challenges) == 8
    assert {(card.crit_fail, card.crit_success) for card in pack.challenges} == {((1,), (4,))}
    assert [card.name for card in pack.targets if card.threshold == 4] == [
        "Senator Harlan Vex",
        "Minister Cécile Beaumont",
    ]


@pytest.mark.parametrize(
    ("difficulty", "operators", "hp", "counterattacks"),
    [("easy", 4, 2, 1), ("medium", 3, 3, 1), ("hard", 2, 3, 1), ("impossible", 1, 2, 2)],
)
def test_the_difficulty_table(difficulty, operators, hp, counterattacks):
    game = ot_envs.new_game("hvt", seed=0, difficulty=difficulty)
    assert sum(feature(game, f"team[{slot}].active") for slot in range(4)) == operators
    assert (feature(game, "hp"), feature(game, "counterattacks")) == (hp, counterattacks)


@pytest.mark.parametrize(
    ("pool", "cards", "generic"), [("named", 20, {0}), ("generic", 10, {1}), ("all", 30, {0, 1})]
)
def test_operators_are_drawn_from_the_pool_without_replacement(pool, cards, generic):
    drawn = list(teams(3, pool=pool))
    assert all(len(set(team)) == 3 for team in drawn)
    assert len({card for team in drawn for card in team}) == cards
    assert {card.generic for team in drawn for card in team} == generic


@pytest.mark.parametrize(("difficulty", "size"), [("medium", 3), ("easy", 4)])
def test_a_balanced_draw_deals_the_guaranteed_places_first(difficulty, size):
    drawn = list(teams(size, difficulty=difficulty, balanced_draw=True))
    first, *middle, last = ({team[slot].archetype for team in drawn} for slot in range(size))
    assert first == {"commando", "fighter"}
    assert all(place == set(ARCHETYPES) - first - {"sniper"} for place in middle)
    assert last == set(ARCHETYPES)


def test_a_team_is_given_by_name_or_archetype():
    game = ot_envs.new_game("hvt", team="MEDIC, engstrom ,medic", target="cecile beaumont")
    for name in ("The Medic 1", "Dr. Sofia Engström", "The Medic 2", "Cécile Beaumont"):
        assert name in game.describe()


def test_the_scenario_is_shown_and_changes_nothing():
    one, other = (
        ot_envs.new_game("hvt", team=["spy"] * 3, dice=[scenario, "Vanchev", "Ambush", 1])
        for scenario in ("Hostage Rescue", "Device Defusal")
    )
    assert "Device Defusal" in other.describe()
    state_of(other).scenario = state_of(one).scenario
    assert state_of(other).tobytes() == state_of(one).tobytes()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"difficulty": "hrad"}, ["'hrad'", "did you mean 'hard'", "impossible"]),
        ({"team": ["spy"]}, ["['spy']", "medium 3"]),
        ({"team": "spy,wizard,demo"}, ["'wizard'", "sniper", "Sela Okafor"]),
        ({"team": "Okafor,Sela,demo"}, ["Sela Okafor", "twice"]),
        ({"target": "The Ledger"}, ["Brauer", "Ashby"]),
        ({"balanced_draw": True, "difficulty": "hard"}, ["easy and medium", "hard"]),
        ({"balanced_draw": True, "team": "spy,spy,spy"}, ["not both"]),
        ({"hvt_picks_target": True}, ["'hvt_picks_target'"]),
    ],
)
def test_options_that_make_no_sense_are_refused(options, words):
    with refusal(*words):
        ot_envs.new_game("hvt", **options)


def test_a_users_pack_changes_the_game(tmp_path):
    pack = edited_pack(RULES, tmp_path, ("variables = [3, 4,", 'Variables = ["6+", 4,'))
    dice = ["Hostage Rescue", "Vanchev", "Rigged Infrastructure", 1]
    for options, faces in (({}, 4), ({"pack": pack}, 1)):
        game = ot_envs.new_game("hvt", team=["demo"] * 3, dice=dice, **options)
        assert feature(game, "team[0].clears") == faces


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("variables = [3, 4,", "variables = [7, 4,"), ["challenges #1.variables #1", "not 7"]),
        (("variables = [3, 4,", "variables = [4,"), ["challenges #1.variables", "at least 6"]),
        (('"sniper"', '"snipper"'), ["operators #1", "did you mean 'sniper'"]),
        (("threshold = 2\n", "threshold = 3\n"), ["targets #1", "2, 4, 5"]),
        (('"Coordinated Strike"', '"AMBUSH"'), ["'Ambush' appears twice"]),
        (('ordinary = ["hacker"', 'ordinary = ["demo"'), ["challenges #1", "'demo'"]),
        (('"Sela Okafor"', '"Sela\\u001b[2J"'), ["operators #2.name", "control character"]),
    ],
)
def test_a_mistake_in_a_pack_is_named_with_its_place(edit, words, tmp_path):
    with refusal(*words):
        ot_envs.new_game("hvt", pack=edited_pack(RULES, tmp_path, edit))


def test_names_read_the_same_however_their_spaces_and_accents_are_encoded(tmp_path):
    pack = edited_pack(
        RULES, tmp_path, ("Sofia Engström", "Sofia\N{NO-BREAK SPACE} Engstro\u0308m")
    )
    assert configure("hvt", {"pack": pack}).pack_hash == configure("hvt").pack_hash


def test_a_pool_too_small_for_the_team_is_refused(tmp_path):
    pack = edited_pack(RULES, tmp_path, *[(", generic = true", "")] * 8)
    with refusal("'generic' pool", "too few"):
        ot_envs.new_game("hvt", pack=pack, pool="generic")
    with refusal("no generic card", "'spy'"):
        ot_envs.new_game("hvt", pack=pack, team="spy,driver,driver")
