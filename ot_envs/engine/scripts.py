"""Playing a move with given dice, and listing every way that the dice can fall.

Both try the move with a script that is too short, read off the question that it could not
answer, and try again with one more answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from ot_envs.config.names import find_name
from ot_envs.config.numbers import plain_number
from ot_envs.core.dice import DIE
from ot_envs.core.table import MAX_SCRIPT, TABLES
from ot_envs.errors import InputError

from .single import Single

Dice = Sequence[int | str]
_FACE = re.compile(r" *[0-9]{1,9} *")  # "3" for 3


@dataclass(frozen=True)
class _Question:
    deck: int
    choices: int
    weights: list[int]  # empty for a die


class Wanted(NamedTuple):
    deck: int  # or DIE
    choices: Sequence[Any]  # the faces, or the names of the cards, that can come
    weights: Sequence[int] = ()  # of those cards


def _attempt(batch: Single, action: int, tickets: Sequence[int]) -> tuple[Single, _Question | None]:
    if len(tickets) > MAX_SCRIPT:
        raise InputError(f"one move can script at most {MAX_SCRIPT} dice")
    after = Single.copy_of(batch)
    table = TABLES.logged[0]
    table["script"][: len(tickets)] = tickets
    table["scripted"], table["script_length"], table["script_used"] = True, len(tickets), 0
    try:
        after.play(action)
    finally:
        table["scripted"] = False
    if table["script_used"] <= len(tickets):
        after.pin()
        return after, None
    asked = table["question"]
    deck, choices = int(asked["deck"]), int(asked["choices"])
    weights = [] if deck == DIE else asked["weights"][:choices].tolist()
    return after, _Question(deck, choices, weights)


def play_script(batch: Single, action: int, dice: Dice) -> Single:
    """The game after `action`, with exactly these faces and cards."""
    after, question = _follow(batch, action, dice)
    if question:
        raise InputError(f"the dice script is too short: next comes {_wanted(after, question)}")
    return after


def try_script(batch: Single, action: int, dice: Dice) -> tuple[Single, Wanted | None]:
    """The same, but it says what a short script lacks. The game has then rolled the rest itself."""
    after, question = _follow(batch, action, dice)
    if question is None:
        return after, None
    if question.deck == DIE:
        return after, Wanted(DIE, range(1, question.choices + 1))
    named = zip(_deck(after, question)[1], question.weights, strict=False)
    names, weights = zip(*(card for card in named if card[1]), strict=True)
    return after, Wanted(question.deck, names, weights)


def _follow(batch: Single, action: int, dice: Dice) -> tuple[Single, _Question | None]:
    if isinstance(dice, str) or not hasattr(dice, "__len__"):
        raise InputError(f"dice is a list of faces and card names, not {dice!r}")
    tickets: list[int] = []
    while True:
        after, question = _attempt(batch, action, tickets)
        if len(tickets) == len(dice):
            return after, question
        if question is None:
            extra = list(dice[len(tickets) :])
            raise InputError(f"the dice script is too long: {extra} would be left over")
        try:
            tickets.append(_ticket(after, question, dice[len(tickets)]))
        except InputError as error:
            raise InputError(f"dice script, entry {len(tickets) + 1}: {error}") from None


def _deck(batch: Single, question: _Question) -> tuple[str, Sequence[str]]:
    rules = batch.config.rules
    deck = rules.decks[question.deck]
    return deck, rules.names(batch.config.scene(batch.states[0]))[deck]


def _wanted(batch: Single, question: _Question) -> str:
    if question.deck == DIE:
        return f"a die face from 1 to {question.choices}"
    deck, names = _deck(batch, question)
    left = (name for name, weight in zip(names, question.weights, strict=False) if weight)
    return f"a draw from {deck!r}, one of: {', '.join(left)}"


def _ticket(batch: Single, question: _Question, entry: object) -> int:
    if question.deck == DIE:
        face = (
            int(entry) if isinstance(entry, str) and _FACE.fullmatch(entry) else plain_number(entry)
        )
        if isinstance(face, int) and 1 <= face <= question.choices:
            return face - 1
    elif isinstance(entry, str):
        deck, names = _deck(batch, question)
        index = find_name(deck, entry, names)
        if question.weights[index]:
            return sum(question.weights[:index])
    raise InputError(f"{entry!r} is not {_wanted(batch, question)}")


def list_outcomes(batch: Single, action: int, limit: int) -> Iterator[tuple[float, Single]]:
    """Every way that the dice can fall after `action`, with its chance."""
    pending: list[tuple[float, tuple[int, ...]]] = [(1.0, ())]
    ways = 1
    while pending:
        chance, tickets = pending.pop()
        after, question = _attempt(batch, action, tickets)
        if question is None:
            yield chance, after
            continue
        weights = [weight for weight in question.weights if weight]
        ways += (len(weights) or question.choices) - 1
        if ways > limit:
            raise InputError(
                f"the dice can fall in more than {limit:,} ways after this move; "
                "raise limit=, or sample with clone(seed)"
            )
        weights = weights or [1] * question.choices
        total = sum(weights)
        answers = list(zip(weights, accumulate(weights, initial=0), strict=False))
        pending += [(chance * w / total, (*tickets, ticket)) for w, ticket in reversed(answers)]
