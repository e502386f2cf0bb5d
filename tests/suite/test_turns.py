"""What a player is shown is fair, unless it says that it is not."""

import numpy as np
import pytest

import ot_envs
from tests.suite.games import every_game
from tests.support import fingerprint, random_walk, refusal


class Looking:
    """Keeps what `look` makes of its turn."""

    def __init__(self, look, **attributes):
        vars(self).update(look=look, **attributes)

    def act(self, turn):
        self.seen = self.look(turn)
        return turn.ask("random")


def seen_in(games, look, **attributes):
    player = Looking(look, **attributes)
    games.ask(player)
    return player.seen


@every_game
def test_its_games_look_the_same_and_depend_on_no_secret_and_no_die(name):
    for game in random_walk(ot_envs.new_game(name, seed=1), limit=25):
        if game.is_over:
            break
        other = game.resample(game.to_move, seed=5)
        other._batch.episodes["seed"] = game._batch.episodes["seed"]  # the player's own noise
        (shown,), (twin,) = (seen_in(each, ot_envs.Turn.games) for each in (game, other))
        assert fingerprint(shown) == fingerprint(twin)
        assert shown.log() == []
        for key, array in game.observe().items():
            assert np.array_equal(shown.observe()[key], array)


@every_game
def test_the_true_games_are_for_a_player_that_declares_it(name):
    game = ot_envs.new_game(name, seed=1)
    (shown,) = seen_in(game, ot_envs.Turn.true_games, sees_secrets=True)
    assert fingerprint(shown) == fingerprint(game)
    with refusal("sees_secrets"):
        seen_in(game, ot_envs.Turn.true_games)
    with refusal("sees_secrets"):  # nor can a fair player have another look for it
        seen_in(game, lambda turn: turn.ask(Looking(ot_envs.Turn.true_games, sees_secrets=True)))


@every_game
def test_a_player_that_needs_history_gets_its_own_seats(name):
    games = ot_envs.new_games(name, 3, seed=0, history=True)
    for _ in range(4):
        games.apply(games.ask("scripted"))
    games = games.take(~games.is_over)

    def look(turn):
        return turn.logs(), turn.keys.tolist(), turn.games().keys().tolist()

    keys = games.keys().tolist()
    wanted = [game.log(game.to_move) for game in games], keys, keys
    assert seen_in(games, look, needs_history=True) == wanted
    assert seen_in(games[0], look, needs_history=True) == tuple(each[:1] for each in wanted)


@pytest.mark.parametrize("look", [ot_envs.Turn.logs, lambda turn: turn.keys])
def test_history_is_refused_where_it_was_not_asked_for_or_kept(look):
    with refusal("needs_history"):
        seen_in(ot_envs.new_game("hvt"), look)
    with refusal("history=True"):
        seen_in(ot_envs.new_games("hvt", 2), look, needs_history=True)


def test_part_of_a_turn_has_the_same_rows():
    def look(turn):
        part = turn.take([3, 1])
        names = ("observations", "masks", "episodes", "uniforms", "rows")
        return [np.array_equal(getattr(part, n), getattr(turn, n)[[3, 1]]) for n in names]

    assert seen_in(ot_envs.new_games("hvt", 4, seed=0), look) == [True] * 5
