"""The notes beside the moves."""

from tests.games.phobos.arrange import PORT, play, put, start, stay
from tests.support import notes


def test_a_special_actions_chance_says_what_it_leaves_out():
    """Two dice show a 5 or a 6 in 1 - (2/3)**2 of rolls."""
    assert notes(stay(start("Hacker")))["NET Run"].startswith("dice: 2, 55% for a positive.")
    cancelling = stay(start("Hacker", burnout_cancelling="required"))
    assert "55% for a positive before 1s cancel" in notes(cancelling)["NET Run"]
    assert notes(stay(start("Gunner", "Worm")))["NET Run"].startswith("spends one-shot gear")


def test_flipping_gear_gives_its_cost_and_its_other_side():
    game = stay(put(start("Captain", "Knife", at=PORT), friendly=["Port"], team_points=1))
    assert notes(play(game, "Recruit", 2))["flip Knife"].startswith("1 TP, becomes Modem, cyber")
