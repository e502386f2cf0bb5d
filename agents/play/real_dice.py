"""Playing beside the real box: which dice and cards the people are asked for, and how.

The program keeps to itself whatever they may not see, and whatever no die could decide.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, takewhile
from typing import NamedTuple

import numpy as np

from ot_envs import Game
from ot_envs.core.dice import DIE
from ot_envs.engine.game import batch_of
from ot_envs.engine.history import Line, last_lines
from ot_envs.engine.scripts import Wanted, try_script
from ot_envs.engine.single import Single

MOST_SIDES = 20
_GLIMPSES = 12  # of what a die may lead to. What they all say is what it is for

Entry = int | str  # a face, or a card's name


class Question(NamedTuple):
    deck: str | None  # None for a die
    choices: list[Entry]
    purpose: str  # as much of the line that it leads to as is already certain
    given: list[Entry]  # the faces for that line, so far
    lines: list[Line]  # of the move, so far

    @property
    def prompt(self) -> str:
        if self.deck:
            return f"Which {self.deck} was drawn?"
        return "Roll a die" + f" with {len(self.choices)} sides" * (len(self.choices) != 6) + "."


class RealMove:
    """One move, or the deal, with the dice that it has had so far. `people` is a set of seats."""

    def __init__(
        self, before: Game, action: int, dice: Sequence[Entry], people: int, seed: Sequence[int]
    ) -> None:
        self.action, self.dice = action, list(dice)
        self._before, self._people, self._seed = before, people, seed
        after, wanted = self._try(self.dice)
        while wanted and self._is_kept(after, wanted, len(self.dice)):
            self.dice.append(self._drawn(wanted))
            after, wanted = self._try(self.dice)
        self.after = Game(after)  # it means nothing while there is a question
        self._wanted = wanted
        self.question = wanted and self._question(after, wanted)

    def given(self, entry: Entry | None) -> "RealMove":
        """With one more. None lets the program roll or draw it."""
        assert self._wanted
        dice = [*self.dice, self._drawn(self._wanted) if entry is None else entry]
        return RealMove(self._before, self.action, dice, self._people, self._seed)

    def taken_back(self) -> tuple["RealMove", Entry] | None:
        """As it stood before the last that a person gave, and that entry."""
        for place in self._asked(range(len(self.dice))[::-1]):
            earlier = self._before, self.action, self.dice[:place], self._people, self._seed
            return RealMove(*earlier), self.dice[place]
        return None

    def kept_decks(self) -> set[str]:
        """Those from which the program drew a card that the people did not see."""
        tries = ((self._try(self.dice[:n]), n) for n, e in enumerate(self.dice) if type(e) is str)
        return {
            self._before.config.rules.decks[wanted.deck]
            for (after, wanted), place in tries
            if wanted and self._is_secret(after, wanted, place)
        }

    def _try(self, dice: Sequence[Entry], seed: int | None = None) -> tuple[Single, Wanted | None]:
        return try_script(batch_of(self._before.clone(seed)), self.action, dice)

    def _asked(self, places: Sequence[int]) -> Iterator[int]:
        for place in places:
            after, wanted = self._try(self.dice[:place])
            if wanted and not self._is_kept(after, wanted, place):
                yield place

    def _is_kept(self, after: Single, wanted: Wanted, place: int) -> bool:
        has_no_die = wanted.deck == DIE and len(wanted.choices) > MOST_SIDES
        return has_no_die or len(wanted.choices) == 1 or self._is_secret(after, wanted, place)

    def _is_secret(self, after: Single, wanted: Wanted, place: int) -> bool:
        """It is face down, or the line that it leads to is told only to others."""
        told = next((line.audience for line in last_lines(after) if line.chances > place), -1)
        return wanted.deck in after.config.rules.face_down_decks or not told & self._people

    def _drawn(self, wanted: Wanted) -> Entry:
        rng, weights = np.random.default_rng([*self._seed, len(self.dice)]), wanted.weights
        chances = np.array(weights) / sum(weights) if weights else None
        entry: Entry = wanted.choices[rng.choice(len(wanted.choices), p=chances)]
        return entry

    def _question(self, after: Single, wanted: Wanted) -> Question:
        lines = [line for line in last_lines(after) if line.chances <= len(self.dice)]
        since = range(lines[-1].chances if lines else 0, len(self.dice))
        deck = None if wanted.deck == DIE else after.config.rules.decks[wanted.deck]
        faces = [self.dice[place] for place in self._asked(since) if type(self.dice[place]) is int]
        given = [] if deck else faces
        return Question(deck, list(wanted.choices), self._purpose(wanted), given, lines)

    def _purpose(self, wanted: Wanted) -> str:
        glimpses, is_its_own = [], True  # or else other dice come before that line
        for seed, entry in zip(range(_GLIMPSES), cycle(wanted.choices)):
            lines = last_lines(self._try([*self.dice, entry], seed)[0])
            seen = (e for e in lines if e.chances > len(self.dice) and e.audience & self._people)
            line = next(seen, None)
            glimpses.append(line.text.split() if line else [])
            is_its_own &= line is not None and line.chances == len(self.dice) + 1
        agreed = [each[0] if len(set(each)) == 1 else None for each in zip(*glimpses, strict=False)]
        if len(set(map(len, glimpses))) > 1:  # the words part ways at the first that differs
            agreed = [*takewhile(bool, agreed), None]
        if all(agreed) or not (any(agreed) if is_its_own else agreed[0]):
            return ""
        runs = groupby(agreed, bool)
        return " ".join(" ".join(map(str, run)) if known else "..." for known, run in runs)


def instructions(note: str, kept_decks: Sequence[str]) -> list[str]:
    """What the people must do with the real components."""
    return [
        "Roll and draw for every side, the opponent's too, and say what came. Make each move that "
        "is announced on your own table. The program rolls whatever you may not see. " + note,
        *(
            f"The program holds the face-down {deck} cards. Don't shuffle or draw yours: keep them "
            "face up beside you. When one is named, find that card and put it in play."
            for deck in kept_decks
        ),
    ]
