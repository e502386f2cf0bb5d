"""What a player is shown, what the scripted one makes of it, and small runs of the experiments."""

from itertools import combinations

import pytest

from experiments import operators_balance, operators_random
from tests.games.operators.cases import check_invariants
from tests.games.operators.table import FIRST_BATTLE, arrange, battle, deal, draw, play, stock, team
from tests.support import feature


def scripted(game):
    return game.action_name(game.ask("scripted"))


@pytest.mark.parametrize(("life", "armor"), [(1, 0), (2, 5), (3, 1), (5, 2), (8, 1), (10, 0)])
@pytest.mark.parametrize("hand", [1, 3])
def test_the_knockout_chance_is_that_of_counting_every_hand(life, armor, hand):
    game = battle("Fox", "Hawk")
    arrange(game, "Hawk", life, armor)
    team(game, "red").flash_banged = hand == 1
    weapons = ["knife"] * 4 + ["bullet"] * 2 + ["3-bullet"] * 3 + ["grenade"]
    stock(game, "red", *weapons)

    def kills(tokens):
        shot = sum({"bullet": 2, "3-bullet": 3, "grenade": 1}.get(token, 0) for token in tokens)
        return tokens.count("knife") + max(shot - armor, 0) >= life

    hands = list(combinations(weapons + ["money 1"] * 12, hand))
    expected = 1000 * sum(map(kills, hands)) // len(hands)
    assert feature(game, "teams[0].knockout", "red") == pytest.approx(expected, abs=0.01)
    assert feature(game, "teams[1].knockout", "blue") == pytest.approx(expected, abs=0.01)


def test_each_seat_sees_the_table_from_its_own_side():
    game = battle("Fox Dozer", "Hawk Switch", "Drone", "Nanotechnology", card="A1")
    arrange(game, "Dozer", 4, 3, 2)
    stock(game, "red", "knife", count=6)
    assert feature(game, "teams[0].bag[knife]") == pytest.approx(27_720 * 6 / 18)
    play(game, "stop")
    expected = {
        "attacking": (1, 0),
        "teams[0].members[1].life": (4, 8),
        "teams[1].members[1].armor": (0, 3),
        "teams[0].bag[knife]": (27_720 * 6 / 21, 0),
        "teams[0].in_bag": (18, 12),
        "developed[nanotechnology]": (2, -2),
        "developed[drone]": (-1, 1),
        "undeveloped[camouflage]": (-2, 2),
        "prices[bullet]": (2 + 1, 2 + 1),
        "prices[knife]": (0, 0),
        "card[bullet]": (-1, -1),
    }
    seen = {name: (feature(game, name, "red"), feature(game, name, "blue")) for name in expected}
    assert seen == {name: pytest.approx(values) for name, values in expected.items()}


@pytest.mark.parametrize(("armed", "choice"), [("red", "press on"), ("blue", "stop")])
def test_scripted_presses_on_when_its_bag_is_the_better(armed, choice):
    game = battle("Fox", "Hawk")
    stock(game, armed, "bullet", count=3)
    assert scripted(game) == choice


def test_scripted_stops_when_it_alone_could_fall():
    game = battle("Fox", "Hawk")
    stock(game, "red", "bullet", count=4)
    stock(game, "blue", "knife", count=3)
    assert scripted(game) == "press on"
    arrange(game, "Fox", 1, 7, 1)
    assert scripted(game) == "stop"


@pytest.mark.parametrize(("bullets", "choice"), [(0, "buy pills ($1)"), (6, "pass")])
def test_scripted_buys_only_what_raises_its_bags_average(bullets, choice):
    game = battle("Fox", "Hawk")
    stock(game, "red", "bullet", count=bullets)
    play(game, "stop")
    assert scripted(game) == choice


@pytest.mark.parametrize(
    ("mission", "choice"),
    [("skirmish", "buy bullet ($3)"), ("hostage_rescue", "develop Teamwork ($3)")],
)
def test_scripted_invests_when_more_combats_are_to_come(mission, choice):
    game = battle("Chronos", "Hawk", mission=mission)
    arrange(game, "Chronos", 8, 0, 3)
    play(game, "stop")
    assert scripted(game) == choice


@pytest.mark.parametrize(
    ("red", "ability", "mine", "theirs", "choice"),
    [
        ("Switch Fox", "Surveillance", ["money 1"], ["3-bullet"] * 3, "put back hostage"),
        ("Stalker Fox", "Bullet storm", ["bullet"], [], "draw extra"),
        ("Coyote Fox", "Scout", [], ["knife", "3-bullet"], "scout 3-bullet"),
        ("Fox Dozer", "Grenade specialist", ["grenade"], [], "focus grenades"),
        ("Goliat Fox", "Commander", ["health pack"] * 2, [], "give life"),
        ("Murdoc Fox", "Adrenalin burst", ["money 1", "money 4"], [], "life for money 1"),
        ("Fox Dozer", "Sacrifice", [], ["knife", "3-bullet", "bullet"], "take 3-bullet"),
        ("Hawk Fox", "Camouflage", ["bulletproof vest"], ["knife", "bullet"], "put back bullet"),
    ],
)
def test_scripted_uses_its_abilities(red, ability, mine, theirs, choice):
    game = battle(red, "Hammer Chronos", ability)
    draw(game, mine, theirs)
    assert scripted(game) == choice


def test_the_invariants_notice_a_token_from_nowhere():
    game = deal(FIRST_BATTLE, red="Fox", blue="Hawk")
    check_invariants(game)
    stock(game, "red", "Fox's pills")
    with pytest.raises(AssertionError):
        check_invariants(game)


@pytest.mark.many_games
def test_random_games_keep_the_invariants_and_use_every_action():
    found = operators_random.survey(games_each=200)
    assert (found.never_legal, found.capped) == (set(), 0)


@pytest.mark.parametrize("mode", ["casual", "elite"])
@pytest.mark.many_games
def test_the_boards_are_balanced_and_scripted_is_sound(mode):
    figures = operators_balance.figures(mode, games=20_000)
    assert [figure for figure in figures if not figure.low <= figure.wins <= figure.high] == []


@pytest.mark.parametrize("mode", ["casual", "elite"])
@pytest.mark.many_games
def test_scripted_beats_a_ranking_that_is_fitted_against_it(mode):
    """In a Skirmish, where such a player comes closest. It must itself be far above random."""
    figure = operators_balance.against_blind(mode, "skirmish", games=16_000, rounds=20)
    assert figure.low <= figure.wins <= 0.65
