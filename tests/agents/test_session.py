"""The loop that both tables share: undo, hints, and real dice."""

from pathlib import Path

import numpy as np
import pytest

import ot_envs
from ot_agents.play.opening import Wishes, new_session, resumed_session
from ot_agents.records.replay import positions
from ot_envs.engine.config import configure
from tests.games.hvt.test_walkthrough import DEAL
from tests.support import refusal

SMALL = {"tactics": {"squad": "hammer"}, "tactics-skirmish": {"squad": "hammer"}}


def session_of(game, seat=None, dice=None, hint="scripted", **options):
    config = configure(game, options or SMALL.get(game))
    agent = "scripted" if len(config.seats) > 1 else None
    return new_session(config, Wishes(seat, {}, agent, hint, 4, dice))


def until_asked(session):
    while session.awaits_agent:
        session.advance()
    return session


def go_on(session, rng):
    """One input, at random. Returns the question that it answered, if any."""
    if question := session.question:
        session.give(question.choices[rng.integers(len(question.choices))])
    else:
        session.play(session.game.ask("scripted"))
    until_asked(session)
    return question


def stand(session):
    record = session.record()
    return record.deal, record.moves, record.play.pending, session.question


@pytest.mark.parametrize("dice", ["program", "real"])
@pytest.mark.parametrize(
    ("game", "seat"),
    [
        ("hvt-duel", "operators"),
        ("operators", "blue"),
        ("phobos", None),
        ("tactics-skirmish", "blue"),
    ],
)
def test_every_input_can_be_resumed_from_and_undone(game, seat, dice):
    session, rng, stands = until_asked(session_of(game, seat, dice)), np.random.default_rng(0), []
    while len(stands) < 40 and not session.is_over:
        stands.append(stand(session))
        go_on(session, rng)
        if len(stands) % 8 == 3:
            session = resumed_session(session.record(), Path(), Wishes(hint="scripted"))
    for before in reversed(stands):
        assert session.can_undo
        session.undo()
        assert stand(session) == before
    assert (session.can_undo, len(session.record().play.undos)) == (False, len(stands))
    with refusal("nothing to undo"):
        session.undo()
    assert stand(session) == stands[0]


def test_an_undo_brings_no_other_dice():
    session = session_of("hvt")
    session.play(0)
    first = stand(session)
    assert session.undo() == session.game.action_name(0)
    session.play(0)
    assert stand(session) == first


@pytest.mark.parametrize(
    ("game", "seat", "asked", "kept"),
    [
        ("hvt-duel", "operators", {None, "scenario", "operator", "team"}, ["challenge"]),
        ("hvt-duel", "hvt", {None, "scenario", "operator", "challenge", "team"}, []),
        ("phobos", None, {None, "mission", "opfor", "cell"}, ["ops"]),
        ("operators", "red", {None, "character", "team", "token"}, []),
        ("tactics", None, {None}, []),
    ],
)
def test_real_dice_ask_for_all_that_the_person_may_see_and_no_more(game, seat, asked, kept):
    session, rng, questions = (
        until_asked(session_of(game, seat, "real")),
        np.random.default_rng(1),
        [],
    )
    while not session.is_over:
        questions += filter(None, [go_on(session, rng)])
    decks = {question.deck for question in questions}
    assert decks <= asked
    assert ("challenge" in decks) == (seat == "hvt")
    assert max(len(q.choices) for q in questions if not q.deck) <= 20
    assert [text.split()[5] for text in session.instructions[1:]] == kept
    *_, again = positions(session.record())
    assert (again.log(), again.is_over) == (session.game.log(), True)


def test_the_program_deals_its_hidden_cards_evenly():
    """Eight of 18 cards are drawn, so each is in 4/9 of the hands."""
    config, counts = configure("hvt-duel", {"team": "spy,spy,spy", "target": "Vanchev"}), {}
    for seed in range(150):
        session = new_session(config, Wishes("operators", {}, "random", "random", seed, "real"))
        session.give(None)
        for card in session.played[0].step.dice[1:]:
            counts[card] = counts.get(card, 0) + 1
    deviation = (150 * 4 / 9 * 5 / 9) ** 0.5
    assert len(counts) == 18
    assert max(abs(count - 150 * 4 / 9) for count in counts.values()) < 3.5 * deviation


def test_a_hint_ranks_by_the_exact_chances_where_they_are_known():
    session = session_of("hvt", dice="real", hint=None)
    for entry in DEAL:
        session.give(next(c for c in session.question.choices if str(entry) in str(c)))
    advice, game = session.hint(), session.game
    assert advice.adviser == "optimal"
    assert next(iter(advice.chances)) == advice.action == game.ask("optimal")
    assert sorted(advice.chances) == game.legal_actions()
    for action, chance in advice.chances.items():
        games = ot_envs.Games.of([game.clone(seed) for seed in range(4000)])
        games.apply(np.full(4000, action))
        while not games.is_over.all():
            games.apply(games.ask("optimal"))
        assert chance == pytest.approx((games.returns > 0).mean(), abs=0.025)


def test_a_networks_hint_is_near_the_exact_one():
    exact, estimated = (session_of("hvt", hint=name).hint() for name in ("optimal", "pretrained"))
    assert estimated.chances == pytest.approx(exact.chances, abs=0.06)
