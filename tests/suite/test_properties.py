"""What holds at every position of every game, under every option."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ot_envs
from ot_agents.play.menu import legal_choices
from ot_agents.play.position import glance_at
from ot_envs.engine.batch import Batch
from ot_envs.engine.config import configure
from ot_envs.engine.game import action_number, drawing_of
from ot_envs.engine.history import moves
from ot_envs.engine.players import Lineup
from ot_envs.engine.seeds import seed_keys
from ot_envs.engine.single import Single
from ot_envs.registry import find_game
from ot_envs.render.svg import to_svg
from tests.suite.games import cases, every_game, option_grid
from tests.support import fingerprint, random_walk, state_of

seeded = settings(max_examples=25, deadline=None, derandomize=True, database=None)
SEEDS = st.integers(0, 2**64)


def some_game(name, data):
    options = data.draw(st.sampled_from(option_grid(name)))
    return ot_envs.new_game(name, seed=data.draw(SEEDS), **options)


def some_position(name, data):
    """A position before the end of a random game."""
    walk = random_walk(some_game(name, data), data.draw(SEEDS), limit=400)
    positions = [game.clone() for game in walk if not game.is_over]
    return positions[data.draw(SEEDS) % len(positions)]


def everything_seen(game, seat):
    seen = game.observe(seat)
    moves = legal_choices(game) if game.to_move == seat else []
    numbers = seen["observation"].tobytes(), seen["action_mask"].tobytes()
    words = moves, game.describe(seat), glance_at(game, seat)
    return (
        game.to_move,
        numbers,
        words,
        to_svg(drawing_of(game, seat).drawing, {m.action for m in moves}),
    )


@every_game
@seeded
@given(data=st.data())
def test_invariants_hold_throughout_a_game(name, data):
    game = some_game(name, data)
    assert not game.is_over
    low = np.array([feature.low for feature in game.features.values()])
    for _ in random_walk(game, data.draw(SEEDS), limit=400):
        cases(name).check_invariants(game)
        assert bool(game.legal_actions()) != game.is_over
        assert game.is_over or set(game.returns.values()) == {0}
        for seat in game.seats:
            seen = game.observe(seat)
            assert ((low <= seen["observation"]) & (seen["observation"] <= 1)).all()
            expected = game.legal_actions() if seat == game.to_move else []
            assert np.flatnonzero(seen["action_mask"]).tolist() == expected


@every_game
@pytest.mark.parametrize("player", ["random", "scripted"])
def test_games_end_without_an_illegal_action_or_an_overrun(name, player):
    for options in option_grid(name):
        config = configure(name, options)
        lineup = Lineup(config, range(len(config.seats)), player)
        batch = Batch.of(config, seed_keys(0, 32))
        batch.deal()
        rows = batch.rows
        assert len(lineup.waiting(batch, rows)) == len(rows)
        for _ in range(100_000):
            if not len(rows := lineup.waiting(batch, rows)):
                break
            assert np.isfinite(batch.observe(rows)).all()
            assert batch.advance(rows, lineup.choose(batch, rows)) == 0, options
        assert not len(rows), options
        for row in batch.rows[:4]:
            cases(name).check_invariants(ot_envs.Game(Single.copy_of(batch, row)))


@every_game
@seeded
@given(data=st.data())
def test_looking_changes_nothing(name, data):
    game = some_position(name, data)
    before = fingerprint(game), game.config.setups.tobytes()
    for seat in game.seats[:3]:
        everything_seen(game, seat)
        game.log(seat)
    game._batch.scripted_actions(game._batch.rows)
    assert (fingerprint(game), game.config.setups.tobytes()) == before


@every_game
@seeded
@given(data=st.data())
def test_a_resampled_world_looks_the_same_and_plays_on(name, data):
    game = some_position(name, data)
    seat = data.draw(st.sampled_from(game.seats))
    world = game.resample(seat, seed=1)
    assert everything_seen(world, seat) == everything_seen(game, seat)
    if seat == game.to_move:
        twin = game.clone(seed=1)._batch  # the same noise, so only a secret could tell them apart
        assert world._batch.scripted_actions(twin.rows) == twin.scripted_actions(twin.rows)
    for _ in random_walk(world, limit=30):
        cases(name).check_invariants(world)


@every_game
def test_resampling_redraws_secrets_without_reading_them(name):
    redrawn = False
    for seed in range(4):
        walk = random_walk(ot_envs.new_game(name, seed=seed), seed, limit=150)
        for game in islice(walk, seed % 3, None, 3):
            for seat in game.seats:
                world = game.resample(seat, seed=1)
                redrawn |= state_of(world).tobytes() != state_of(game).tobytes()
                from_another = game.resample(seat, seed=2).resample(seat, seed=1)
                assert state_of(from_another).tobytes() == state_of(world).tobytes()
    assert redrawn == (name in cases(name).HIDDEN_INFORMATION)


@every_game
@seeded
@given(data=st.data())
def test_each_legal_action_has_its_own_name(name, data):
    game = some_position(name, data)
    names = [game.action_name(action) for action in game.legal_actions()]
    assert len(set(names)) == len(names)
    assert len(set(game.actions)) == len(game.actions)
    assert [action_number(game, name) for name in names] == game.legal_actions()
    assert [action_number(game, a.upper()) for a in game.actions] == list(range(len(game.actions)))
    by_name, by_number = game.clone(), game.clone()
    by_name.apply(names[-1])
    by_number.apply(game.legal_actions()[-1])
    assert fingerprint(by_name) == fingerprint(by_number)


@every_game
@settings(seeded, max_examples=8)
@given(data=st.data())
def test_a_game_replays_from_its_named_moves_and_dice(name, data):
    options = data.draw(st.sampled_from(option_grid(name)))
    *_, game = random_walk(ot_envs.new_game(name, seed=data.draw(SEEDS), **options), limit=100)
    deal, *played = moves(game._batch)
    again = ot_envs.new_game(name, dice=deal.dice, **options)
    for action, dice in played:
        again.apply(action, dice=dice)
    assert state_of(again).tobytes() == state_of(game).tobytes()
    assert again.log() == game.log()


@every_game
def test_outcomes_add_up_and_hold_what_really_happens(name):
    listed = 0
    for game in random_walk(ot_envs.new_game(name, seed=3), limit=40):
        for action in game.legal_actions()[:1]:
            try:
                outcomes = game.outcomes(action, limit=700)
            except ot_envs.InputError as refusal:
                assert "700 ways" in str(refusal)  # noqa: PT017
                continue
            listed += 1
            assert sum(chance for chance, _ in outcomes) == pytest.approx(1)
            played = game.clone()
            played.apply(action)
            assert state_of(played).tobytes() in {state_of(g).tobytes() for _, g in outcomes}
    assert listed


@every_game
def test_every_option_is_tried_and_has_an_effect(name):
    def course(options):
        games = (ot_envs.new_game(name, seed=seed, **options) for seed in range(6))
        walks = (game for start in games for game in random_walk(start, limit=300))
        return [(game.to_move, game.observe()["observation"].tobytes()) for game in walks]

    defaults, *others = option_grid(name)
    assert defaults == {}
    assert {key for options in others for key in options} - {"pack"} == set(
        find_game(name).load().options.model_fields
    )
    usual = course(defaults)
    assert [options for options in others if course(options) == usual] == []
