"""`Games`, and `ask`: a batch does what its games would do one by one."""

import copy
import pickle

import numpy as np
import pytest

import ot_envs
from ot_envs import Games
from tests.suite.games import every_game, seats
from tests.support import fingerprint, last_legal, refusal

ROWS, MOVES = 5, 60


def fingerprints(games):
    return [fingerprint(game) for game in games]


def after(name, moves=MOVES // 2, **how):
    games = ot_envs.new_games(name, ROWS, seed=3, **how)
    for _ in range(moves):
        games.apply(games.ask("random"))
    return games


@every_game
@pytest.mark.parametrize("history", [False, True])
def test_each_row_plays_as_its_single_game_does(name, history):
    games = ot_envs.new_games(name, ROWS, seed=7, history=history)
    singles = [ot_envs.new_game(name, seed=7 + row) for row in range(ROWS)]
    for move in range(MOVES):
        player = ("scripted", "random", last_legal)[move % 3]
        actions = games.ask(player)
        for game, action in zip(singles, actions, strict=True):
            if not game.is_over:
                assert game.ask(player) == action
                game.apply(action)
        games.apply(np.where(games.is_over, -5, actions))  # a finished row ignores anything

        assert games.is_over.tolist() == [game.is_over for game in singles]
        assert [(*games.seats, None)[i] for i in games.to_move] == [g.to_move for g in singles]
        assert games.returns.tolist() == [list(game.returns.values()) for game in singles]
        assert [np.flatnonzero(m).tolist() for m in games.masks] == [
            game.legal_actions() for game in singles
        ]
        for seat in (None, *games.seats):
            for key, rows in games.observe(seat).items():
                assert np.array_equal(rows, [game.observe(seat)[key] for game in singles])
    assert fingerprints(games) == fingerprints(singles)
    assert [game.log() for game in games] == [game.log() * history for game in singles]


@every_game
def test_a_resample_is_that_of_each_game(name):
    games = after(name, 6)
    before = fingerprints(games)
    for seat in games.seats:
        singles = [game.resample(seat, 20 + row) for row, game in enumerate(games)]
        assert fingerprints(games.resample(seat, 20)) == fingerprints(singles)
        assert fingerprints(games.resample(seat, 20 + np.arange(ROWS))) == fingerprints(singles)
    movers = [game.resample(game.to_move, 4) for game in games.take(~games.is_over)]
    assert fingerprints(games.take(~games.is_over).resample(seed=[4] * len(movers))) == (
        fingerprints(movers)
    )
    assert fingerprints(games) == before


@every_game
def test_an_illegal_action_in_one_row_changes_none(name):
    games = after(name, 2)
    before, actions = fingerprints(games), games.ask("scripted")
    actions[3] = games.masks[3].argmin()
    with refusal("game 3", games.actions[actions[3]], "illegal"):
        games.apply(actions)
    assert fingerprints(games) == before


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        lambda games: pickle.loads(pickle.dumps(games)),
        lambda games: games.take(range(ROWS)),
        lambda games: games[:],
        lambda games: Games.of(games, history=bool(games[0].log())),
    ],
)
def test_a_copy_has_the_same_future_and_its_own_present(duplicate, history):
    games = after("hvt-duel", 4, history=history)
    twin, before = duplicate(games), fingerprints(games)
    twin.apply(twin.ask("scripted"))
    assert fingerprints(games) == before != fingerprints(twin)
    games.apply(games.ask("scripted"))
    assert fingerprints(games) == fingerprints(twin)
    if history:
        assert [game.log() for game in games] == [game.log() for game in twin]
        assert games.keys("hvt").tolist() == twin.keys("hvt").tolist()


def test_rows_may_repeat_count_from_the_end_or_be_none():
    games = after("hvt", 2)
    prints = fingerprints(games)
    assert fingerprints(games.take([1, 1, -1])) == [prints[1], prints[1], prints[4]]
    assert fingerprint(games[-2]) == prints[3]
    for none in (games.take([]), after("hvt-duel", 2, history=True).take([])):
        none = none.resample(seed=0)
        none.apply(none.ask("scripted"))
        assert none.observe()["observation"].shape == (0, len(none.features))
    with pytest.raises(IndexError):
        games[ROWS]


def test_nothing_that_it_returns_reaches_the_games():
    games = after("hvt-duel", 2)
    before = fingerprints(games)
    for array in (games.masks, games.to_move, games.returns, *games.observe().values()):
        array[:] = 1
    games[0].apply(games[0].legal_actions()[0])
    with pytest.raises(ValueError, match="read-only"):
        games.states["to_move"] = 0
    assert fingerprints(games) == before


def test_threads_change_nothing():
    one, two = (ot_envs.new_games("hvt", 4096, seed=0, threads=n) for n in (1, 2))
    for games in (one, two):
        for _ in range(5):
            games.apply(games.ask("scripted"))
    assert np.array_equal(one.observe()["observation"], two.observe()["observation"])


@every_game
def test_pretrained_can_be_asked_in_any_seat(name):
    games = after(name, 5)
    games = games.take(~games.is_over)
    assert games.ask("pretrained").tolist() == [game.ask("pretrained") for game in games]


def test_numpy_and_torch_numbers_are_numbers():
    import torch

    games = ot_envs.new_games("operators", np.int8(2), seed=torch.tensor(4), team_size=np.int64(1))
    twin = ot_envs.new_games("operators", 2, seed=4, team_size=torch.tensor(1))
    games.apply(torch.from_numpy(games.masks).argmax(1))
    twin.apply(twin.masks.argmax(1))
    assert fingerprints(games.take(torch.tensor([1]))) == fingerprints(twin[1:])
    game, other = (ot_envs.new_game("hvt", seed=1, team="fighter,demo,medic") for _ in range(2))
    game.apply(torch.tensor(0), dice=[torch.tensor(5), "Ambush", np.uint8(3)])
    other.apply(0, dice=[5, "Ambush", 3])
    assert fingerprint(game) == fingerprint(other)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda games: games.apply([0]), ["5 games", "(1,)"]),
        (lambda games: games.apply([0.0] * ROWS), ["float64"]),
        (lambda games: games.apply([[0], [0, 1], 0, 0, 0]), ["ragged"]),
        (lambda games: games.apply([10**6] * ROWS), ["1000000"]),
        (lambda games: games.take([ROWS]), ["no row 5"]),
        (lambda games: games.take([True]), ["5 booleans"]),
        (lambda games: games.take(np.array([2**64 - 1], np.uint64)), ["no row"]),
        (lambda games: games.resample("nobody"), ["nobody"]),
        (lambda games: games.resample(seed=[1, 2]), ["seed", "5 games"]),
        (lambda games: games.resample(seed=[-1] * ROWS), ["seed", "-1"]),
        (lambda games: games.keys(), ["history=True"]),
        (lambda games: games[0].key(), ["history=True"]),
        (lambda games: games.planes(), ["no planes"]),
        (lambda games: games.ask("nobody"), ["nobody"]),
        (lambda games: games.ask(lambda seen: seen["action_mask"].argmin(1)), ["illegal"]),
        (lambda games: Games.of([]), ["at least one"]),
        (lambda games: Games.of([3]), ["int"]),
        (lambda games: Games.of([games[0], ot_envs.new_game("hvt", pool="all")]), ["game 1"]),
        (lambda games: ot_envs.new_games("hvt", 0), ["count", "not 0"]),
    ],
)
def test_a_mistake_is_refused(call, words):
    with refusal(*words):
        call(after("hvt", 1))


@every_game
def test_entities_are_features_and_actions_of_the_game(name):
    game = ot_envs.new_game(name, seed=0)
    assert game.entities
    for kind in game.entities.values():
        assert kind.features.shape == (len(kind.rows), len(kind.columns))
        assert len(set(kind.columns)) == len(kind.columns)
        assert len(np.unique(kind.features)) == kind.features.size
        assert game.observe(seats(name)[0])["observation"][kind.features].ndim == 2
        for actions in kind.actions.values():
            assert actions.shape == (len(kind.rows),)
            assert -1 <= actions.min() <= actions.max() < len(game.actions)
