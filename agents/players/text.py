"""A player that is asked in words, such as a language model."""

import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from ot_envs import Game, InputError, Turn
from ot_envs.config.names import words
from ot_envs.config.numbers import whole_number
from ot_envs.engine.game import scene_of
from ot_envs.engine.kernels import Ints
from ot_envs.errors import quoted
from ot_envs.registry import find_game

# It shows no number, which a small model would copy.
_REQUEST = 'Choose one move. End your answer with "Move:" and that move\'s number.'
_LABEL = re.compile(r"\b(?:move|answer)\b[\s*_]*:", re.IGNORECASE)
_ECHOED = 200  # characters of an answer, when it is asked for again
_uncollected = threading.local()


def from_text(
    function: Callable[[str], str], *, retries: int = 2, history: int = 40, name: str | None = None
) -> "TextPlayer":
    """Turn a function from a prompt to an answer into a player.

    The prompt has the rules in brief, the seat's latest events, its view and its numbered moves.
    A move that is the only legal one is played without asking.

    Args:
        function: It returns text that ends with "Move: N", or that names one move and no other.
        retries: How many times an answer that names no legal move is asked for again. After that
            a move is played at random.
        history: The most lines of the seat's log that a prompt holds.
        name: What reports call it. By default, the function's name.

    Returns:
        The player. Its `counts`, and a report's, have the `prompts`, the `unusable_answers` among
        them, and the `random_moves`.

    Example:
        >>> player = ot_agents.from_text(lambda prompt: "I pick the second. Move: 2")
        >>> game = ot_envs.new_game("hvt", seed=0)
        >>> game.ask(player) == game.legal_actions()[1], player.counts["prompts"]
        (True, 1)
    """
    if not callable(function):
        raise InputError(f"from_text takes a function of a prompt, not {quoted(function)}")
    limits = whole_number("retries", retries, 0), whole_number("history", history, 0)
    return TextPlayer(function, *limits, name or getattr(function, "__name__", "text"))


class TextPlayer:
    needs_history = True

    def __init__(
        self, function: Callable[[str], str], retries: int, history: int, name: str
    ) -> None:
        self.function, self.retries, self.history, self.name = function, retries, history, name
        self.counts: Counter[str] = Counter(prompts=0, unusable_answers=0, random_moves=0)

    @property
    def content(self) -> tuple[object, ...]:
        return self.function, self.retries, self.history

    def act(self, turn: Turn) -> Ints:
        rows = zip(turn.games(), turn.logs(), turn.uniforms, strict=True)
        return np.array([self._choose(*row) for row in rows], np.int64)

    def collect_counts(self) -> Counter[str]:
        """Those of this thread since it last asked. A job adds them up, wherever it ran."""
        return Counter(vars(_uncollected).pop(str(id(self)), {}))

    def _choose(self, game: Game, log: list[str], uniform: float) -> int:
        if len(legal := game.legal_actions()) == 1:
            return legal[0]
        names = list(map(game.action_name, legal))
        asked = first = prompt_for(game, log[max(len(log) - self.history, 0) :])
        for _ in range(1 + self.retries):
            if not isinstance(answer := self.function(asked), str):
                raise InputError(f"{self.name} must answer with text, not {quoted(answer)}")
            choice = read_answer(answer, names)
            self._count(prompts=1, unusable_answers=int(choice is None), random_moves=0)
            if choice is not None:
                return legal[choice]
            asked = (
                f"{first}\n\nYour answer was {answer[-_ECHOED:]!r}, which does not name one of "
                f"these moves. Answer with a number from 1 to {len(legal)}."
            )
        self._count(random_moves=1)
        return legal[int(uniform * len(legal))]

    def _count(self, **numbers: int) -> None:
        self.counts.update(numbers)
        vars(_uncollected).setdefault(str(id(self)), Counter()).update(numbers)


def prompt_for(game: Game, log: Sequence[str]) -> str:
    rules, scene, moves = game.config.rules, scene_of(game), []
    for number, action in enumerate(game.legal_actions(), 1):
        verb = rules.actions.verbs[action]
        note = rules.action_note(scene, verb, action - verb) if rules.action_note else ""
        moves.append(f"{number}. {game.action_name(action)}" + f" ({note})" * bool(note))
    primer = rules.primer_file.read_text(encoding="utf-8").strip() if rules.primer_file else ""
    summary = find_game(game.config.name).load().summary
    sections = {
        "Rules": primer,
        "Latest events": "\n".join(log),
        "Position": game.describe(),
        "Moves": "\n".join(moves),
    }
    body = (f"## {title}\n{text}" for title, text in sections.items() if text)
    opening = f"{summary}.\nYou play the seat {game.to_move!r}, and want to win."
    return "\n\n".join([opening, *body, _REQUEST])


def read_answer(answer: str, names: Sequence[str]) -> int | None:
    """The index of the move meant. What follows the last "Move:" counts, or else the last line."""
    *before, said = _LABEL.split(answer)
    lines = [line for line in said.splitlines() if words(line)] or [""]
    line = lines[0] if before else lines[-1]
    given = words(line)
    fitting = [i for i, name in enumerate(names) if _holds(given, words(name))]
    # "shoot" is no second choice in "shoot E1".
    named = [i for i in fitting if not any(_is_part(names[i], names[j]) for j in fitting)]
    leading = re.match(
        r"[^\w-]*(?:(?:move|option|number) +#?)?(\d{1,4})(?![\w/]|[.,]\d| +or\b)",
        line,
        re.IGNORECASE,
    )
    if leading and 1 <= (number := int(leading[1])) <= len(names):
        return number - 1 if number - 1 in named or not named else None
    if before and not named and any(map(str.isalpha, given)):  # such as an operator's name alone
        named = [i for i, name in enumerate(names) if _holds(words(name), given)]
    return named[0] if len(named) == 1 else None


def _holds(whole: tuple[str, ...], part: tuple[str, ...]) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def _is_part(name: str, other: str) -> bool:
    return words(name) != words(other) and _holds(words(other), words(name))
