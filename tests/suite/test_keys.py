"""Keys have perfect recall, and no secrets."""

import pickle
from itertools import islice

import numpy as np
import pytest

import ot_envs
from ot_envs.engine.history import moves
from tests.suite.games import every_game
from tests.support import random_walk


def options(name):
    """Building a squad takes many moves, in which the other seat sees nothing."""
    return {"squad": "fireteam"} if name.startswith("tactics") else {}


def view(game, seat):
    seen = [*game.observe(seat).values(), *([game.planes(seat)] if game.config.planes else [])]
    return b"".join(array.tobytes() for array in seen), game.to_move, game.returns[seat]


class Witness:
    """All that one seat has seen and done, kept whole and in order."""

    def __init__(self, seat, notes=(), told=0, last=None):
        self.seat, self.notes, self.told, self.last = seat, notes, told, last

    def after(self, game, own_action=None):
        log, now = game.log(self.seat), view(game, self.seat)
        notes = [own_action] * (own_action is not None) + log[self.told :]
        return Witness(self.seat, (*self.notes, *notes, *[now] * (now != self.last)), len(log), now)


def family(name, rng, steps=60, width=6):
    """Games that branch from one deal, by other moves and other dice, so that many look alike."""
    game = ot_envs.new_game(name, seed=0, **options(name))
    living = [(game, [Witness(seat).after(game) for seat in game.seats])]
    for _ in range(steps):
        yield from living
        parents, living = [pair for pair in living if not pair[0].is_over], []
        for _ in range(width * bool(parents)):
            parent, witnesses = parents[rng.integers(len(parents))]
            game, action = (
                parent.clone(rng.integers(3)),
                int(rng.choice(parent.legal_actions()[:3])),
            )
            game.apply(action)
            own = {parent.to_move: action}
            living.append((game, [each.after(game, own.get(each.seat)) for each in witnesses]))


@every_game
def test_keys_are_equal_exactly_when_the_seat_has_seen_and_done_the_same(name):
    games = list(family(name, np.random.default_rng(0)))
    for index, seat in enumerate(games[0][0].seats):
        pairs = {(game.key(seat), witnesses[index].notes) for game, witnesses in games}
        keys, notes = map(set, zip(*pairs, strict=True))
        assert 20 < len(keys) == len(notes) == len(pairs) < len(games)


def test_a_hidden_choice_changes_only_the_choosers_key():
    game = ot_envs.new_game("hvt-duel", seed=0)
    game.apply(game.legal_actions()[0])  # the target
    lined_up = [game.clone() for _ in range(2)]
    for each, action in zip(lined_up, game.legal_actions(), strict=False):
        each.apply(action)
    assert [len({each.key(seat) for each in lined_up}) for seat in ("hvt", "operators")] == [2, 1]


def test_a_key_recalls_what_the_observation_has_forgotten():
    game = ot_envs.new_game("hvt", seed=1, team=["fighter", "demo", "medic"])
    rolled = [game.clone() for _ in range(2)]
    for each, face in zip(rolled, (5, 6), strict=True):
        each.apply("deploy Fighter", dice=[face, "Ambush", 3])
    assert view(rolled[0], "operators") == view(rolled[1], "operators")
    assert rolled[0].key() != rolled[1].key()


@every_game
def test_a_resample_keeps_that_seats_key_and_gives_the_others_the_new_worlds(name):
    for game in islice(random_walk(ot_envs.new_game(name, seed=2), limit=60), 0, None, 4):
        for seat in game.seats:
            worlds = [game.resample(seat, seed) for seed in range(3)]
            assert {world.key(seat) for world in worlds} == {game.key(seat)}
            for other in game.seats:
                pairs = {(world.key(other), view(world, other)) for world in worlds}
                assert len(pairs) == len(dict(pairs)) == len({seen for _, seen in pairs})
                # Nothing of the true world is left in the key.
                assert worlds[1].resample(seat, 0).key(other) == worlds[0].key(other)


def test_worlds_with_other_hands_give_the_hvt_player_other_keys():
    game = ot_envs.new_game("hvt-duel", seed=0)
    game.apply(game.legal_actions()[0])
    assert len({game.resample("operators", seed).key("hvt") for seed in range(5)}) == 5


@every_game
def test_a_batch_a_single_game_and_its_dice_script_agree_on_every_key(name):
    games = ot_envs.new_games(name, 3, seed=5, history=True)
    asked_often, asked_once = (ot_envs.new_game(name, seed=5) for _ in range(2))
    for _ in range(40):
        if asked_often.is_over:
            break
        actions = games.ask("random")
        games.apply(actions)
        asked_often.apply(actions[0])
        asked_once.apply(actions[0])
        assert games.keys()[0] == asked_often.key()
    deal, *script = moves(asked_once._batch)
    scripted = ot_envs.new_game(name, dice=deal.dice)
    for action, dice in script:
        scripted.apply(action, dice)
    for seat in games.seats:
        alike = games[0], asked_often, pickle.loads(pickle.dumps(asked_once)), scripted
        assert {game.key(seat) for game in alike} == {games.keys(seat)[0]}
        worlds, world = games.resample(seat, 9), asked_once.resample(seat, 9)
        if not world.is_over:
            worlds.apply(worlds.ask("scripted"))
            world.apply(world.ask("scripted"))
        assert [worlds.keys(s)[0] for s in games.seats] == [world.key(s) for s in games.seats]


@pytest.mark.parametrize("name", ["hvt", "hvt-duel"])
def test_a_batch_without_history_keeps_only_its_slots(name):
    games = ot_envs.new_games(name, 1000, seed=0)
    games.apply(games.ask("random"))
    assert len(pickle.dumps(games)) < 1.1 * games._batch.slots.nbytes + len(
        pickle.dumps(games.config)
    )
