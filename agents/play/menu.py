"""The legal moves as a short list to choose from, and reading a choice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from textwrap import wrap

from ot_envs import Game, InputError
from ot_envs.config.names import words
from ot_envs.engine.game import scene_of

_LONG = 12  # past this many entries, moves that start with the same word fold into one
_FOLD = 3  # if there are at least this many of them
_PLACES_LISTED = 40
_WIDTH = 79


@dataclass(frozen=True)
class Choice:
    action: int
    name: str
    note: str
    place: str | None  # the coordinate that its name ends in


def legal_choices(game: Game) -> list[Choice]:
    rules, scene, choices = game.config.rules, scene_of(game), []
    for action in game.legal_actions():
        name, verb = game.action_name(action), rules.actions.verbs[action]
        note = rules.action_note(scene, verb, action - verb) if rules.action_note else ""
        place = name.split()[-1] if verb in rules.place_verbs else None
        choices.append(Choice(action, name, note, place))
    return choices


class Menu:
    """Places go by their coordinates. Other moves, and groups of them, go by number or name."""

    def __init__(self, choices: Sequence[Choice], *, fold: bool = True, kind: str = "move") -> None:
        self.choices, self._folded, self._kind = choices, fold, kind
        self._places = {words(c.place): c for c in choices if c.place}
        others = [choice for choice in choices if not choice.place]
        groups = _grouped(others) if fold and len(others) > _LONG else [[c] for c in others]
        # A number that is also a coordinate is left to the place.
        numbers = (str(n) for n in count(1) if (str(n),) not in self._places)
        self._entries = dict(zip(numbers, groups, strict=False))

    def lines(self) -> Iterator[str]:
        width = max((len(choice.name) for choice in self.choices if choice.note), default=0)
        for number, (first, *rest) in self._entries.items():
            if rest:
                yield f"{number:>3}  {first.name.split()[0]} ... ({1 + len(rest)} choices)"
            else:
                yield f"{number:>3}  {first.name:<{width}}  {first.note}".rstrip()
        by_verb: dict[str, list[str]] = {}
        for _, choice in sorted(self._places.items(), key=lambda item: _in_order(item[0])):
            verb, _, place = choice.name.rpartition(" ")
            by_verb.setdefault(verb, []).append(place)
        for verb, places in by_verb.items():
            listed = " ".join(places)
            if self._folded and len(places) > _PLACES_LISTED:
                example = places[len(places) // 2]
                listed = f"one of {len(places)} places, such as {example} (`moves` lists them)"
            yield from wrap(
                f"{verb} {listed}", _WIDTH, initial_indent=" " * 5, subsequent_indent=" " * 7
            )

    def key_for(self, action: int) -> str | None:
        """The number or the coordinate that plays an action at once, if it has one here."""
        keys = {group[0].action: key for key, group in self._entries.items() if len(group) == 1}
        keys |= {choice.action: choice.place for choice in self.choices if choice.place}
        return keys.get(action)

    def named(self, typed: str) -> list[Choice]:
        """The moves whose whole name this is."""
        exact = [c for c in self.choices if c.name.casefold() == typed.casefold()]
        return exact or [c for c in self.choices if words(c.name) == words(typed)]

    def read(self, typed: str) -> list[Choice]:
        """The move meant, or several to choose among. Raises `InputError` if there is none."""
        wanted = words(typed)
        if not wanted or typed.startswith("-"):
            raise InputError(f"{typed!r} is no {self._kind} here.")
        if wanted in self._places:
            return [self._places[wanted]]
        if typed in self._entries:
            return self._entries[typed]
        if all(word.isdecimal() for word in wanted):
            raise InputError(f"{typed} is not on the list.")
        if found := self.named(typed) or self._matching(wanted):
            return found
        raise InputError(f"{typed!r} is no {self._kind} here.")

    def _matching(self, wanted: tuple[str, ...]) -> list[Choice]:
        """By a name's first words or else by any of them, where a word may be cut short."""
        # Half a coordinate, or one turned round, must not pick a place.
        names = [(c, words(c.name.removesuffix(c.place or ""))) for c in self.choices]
        return [choice for choice, name in names if name[: len(wanted)] == wanted] or [
            choice
            for choice, name in names
            if all(sum(_starts(word, p) for word in name) >= wanted.count(p) for p in wanted)
        ]

    def nearest(self, typed: str, commands: Sequence[str]) -> str | None:
        """What a typo most resembles."""
        names = [choice.name for choice in self.choices if not choice.place]
        known = {text.lower(): text for text in (*names, *commands)}
        known |= {word: word for name in names for word in words(name) if word not in known}
        close = get_close_matches(typed.lower(), known, n=1)
        return known[close[0]] if close and not typed.isdecimal() else None


def _starts(word: str, part: str) -> bool:
    return word == part or (len(part) >= 3 and not part.isdecimal() and word.startswith(part))


def _grouped(choices: Sequence[Choice]) -> list[list[Choice]]:
    by_word: dict[tuple[str, ...], list[Choice]] = {}
    for choice in choices:
        by_word.setdefault(words(choice.name)[:1], []).append(choice)
    groups = []
    for alike in by_word.values():
        groups += [alike] if _FOLD <= len(alike) < len(choices) else [[c] for c in alike]
    return groups


def _in_order(coordinate: tuple[str, ...]) -> list[tuple[int, str]]:
    return [(len(part), part) for part in coordinate]
