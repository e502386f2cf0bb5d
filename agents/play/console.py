"""The conversation at the prompt."""

import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote
from textwrap import wrap

from PIL import Image

from ot_envs import InputError
from ot_envs.config.files import creating, expanded
from ot_envs.engine.history import Line
from ot_envs.errors import inert

from ..reporting.terminal import say
from .menu import Choice, Menu, legal_choices
from .position import glance_at, primer_of, question_of
from .real_dice import Entry, Question
from .saves import Saves
from .session import Session
from .signals import handling_endings, wakeful_input

_HELP = (
    "Type a move's number, enough of its name, or a place's coordinate.",
    "Where there is only one move, Enter plays it.",
    "  hint            the best moves, with their win chances",
    "  undo            take back your last move, die or card",
    "  moves           every legal move, in one list",
    "  back            leave a group of moves",
    "  look            the whole position",
    "  log             all that you have seen happen",
    "  rules           the game in brief",
    "  picture [FILE]  draw the position as a PNG",
    "  save [FILE]     keep the game, and play on",
    "  quit            keep the game, and leave; so do Ctrl-C and Ctrl-D",
)
_RECAP = 20  # lines of the log, on resuming
_WIDTH = 79


class Console:
    def __init__(self, session: Session, saves: Saves) -> None:
        self._session, self._saves = session, saves
        self._seat = session.viewer
        self._menu = Menu([])
        self._told = dict.fromkeys(session.people, 0)  # lines of each one's log
        self._instructed: set[str] = set()
        self._commands: dict[str, Callable[[], bool | None]] = {
            "help": lambda: say(*_HELP),
            "hint": self._hint,
            "undo": self._undo,
            "moves": lambda: self._offer(fold=False),
            "back": self._offer,
            "look": self._look,
            "log": lambda: say(*map(_with_dice, session.lines(self._seat))),
            "rules": lambda: _say_wrapped(*primer_of(session.config).splitlines()),
            "quit": self._quit,
        }
        self._file_commands: dict[str, Callable[[Path | None], None]] = {
            "picture": self._picture,
            "save": self._save,
        }

    def run(self, *, resumed: bool) -> None:
        """Play to the end or until the person leaves. Whatever stops it, the game is saved."""
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing)
        try:
            with handling_endings(signal.default_int_handler):
                self._greet(resumed)
                self._play()
        except (KeyboardInterrupt, EOFError):
            pass
        finally:
            with handling_endings(signal.SIG_IGN):
                self._leave()
        self._session.end()

    def _greet(self, resumed: bool) -> None:
        session = self._session
        others = "".join(f" {seat} is played by {name}." for seat, name in session.agents.items())
        people = ", ".join(session.people)
        say(f"{session.config.name}, seed {session.seed}. You are {people}.{others}")
        say("Type help for the commands.")
        if resumed:
            self._told = {s: max(len(session.lines(s)) - _RECAP, 0) for s in session.people}

    def _play(self) -> None:
        session = self._session
        while True:
            while session.awaits_agent:
                session.advance()
            self._seat = session.viewer
            self._show()
            if session.is_over:
                break
            self._saves.save_now_and_then()
            self._ask()
        for seat in session.people:
            outcome = ("draw", "win", "lose")[round(session.game.returns[seat])]
            say(f"You {outcome}" + f" as {seat}" * (len(session.people) > 1) + ".")

    def _show(self) -> None:
        """The news and the question come last, where they stay on the screen."""
        session = self._session
        _say_wrapped(*(each for each in session.instructions if each not in self._instructed))
        self._instructed.update(session.instructions)
        if not session.question:
            say("", *glance_at(session.game, self._seat).split("\n"))
        lines = session.lines(self._seat)
        if news := lines[self._told[self._seat] :]:
            say("", *map(_with_dice, news))
        self._told[self._seat] = len(lines)
        say("")
        if not session.question and (question := question_of(session.game, self._seat)):
            say(question)
        self._offer()

    def _ask(self) -> None:
        """Until the game has changed."""
        while True:
            try:
                if self._obey(self._read()):
                    return
            except InputError as error:
                say(str(error))

    def _read(self) -> str:
        try:
            return wakeful_input(inert(f"{self._seat}> ")).strip()
        except UnicodeDecodeError:
            raise InputError("That is not text in this terminal's encoding.") from None
        except OSError:  # the terminal has gone
            raise EOFError from None

    def _obey(self, typed: str) -> bool | None:
        """Returns True if the game has changed."""
        word, _, rest = typed.partition(" ")
        word, is_move = word.lower(), bool(self._menu.named(typed))
        if word in self._commands and not rest and not is_move:
            return self._commands[word]()
        if word in self._file_commands and not is_move:
            self._file_commands[word](_typed_path(rest))
            return False
        return self._answer(typed) if self._session.question else self._move(typed)

    def _move(self, typed: str) -> bool:
        menu, legal = self._menu, self._session.game.legal_actions()
        if not typed and len(legal) > 1:
            say(*menu.lines())
            return False
        found = self._choose(typed) if typed else menu.choices
        if len(found) == 1:
            say(f"You: {found[0].name}")
            self._session.play(found[0].action)
        return len(found) == 1

    def _answer(self, typed: str) -> bool:
        """Several faces, or cards with commas, are given for as long as the rules ask alike."""
        session, question = self._session, self._session.question
        assert question
        if not typed:
            session.give(None)
            return True
        if not question.deck:
            parts = typed.replace(",", " ").split()
            if not parts or set(parts) - set(map(str, question.choices)):
                sides = len(question.choices)
                raise InputError(
                    f"Type each face by itself, from 1 to {sides}. Or type undo or help."
                )
            entries: list[Entry] = list(map(int, parts))
        else:
            entries = []
            for part in [typed] if self._menu.named(typed) else typed.split(","):
                if len(found := self._choose(part.strip())) > 1:
                    return False
                entries.append(found[0].name)
        while entries and _is_alike(session.question, question, entries[0]):
            session.give(entries.pop(0))
        if entries:
            say(f"Not used, as the rules now want something else: {', '.join(map(str, entries))}")
        return True

    def _choose(self, typed: str) -> Sequence[Choice]:
        try:
            found = self._menu.read(typed)
        except InputError as error:
            near = self._menu.nearest(typed, [*self._commands, *self._file_commands])
            advice = f"Did you mean {near!r}?" if near else "Type moves or help."
            raise InputError(f"{error} {advice}") from None
        if len(found) > 1:
            self._menu = Menu(found, fold=False)
            say("Which one? (back for all of them)", *self._menu.lines())
        return found

    def _look(self) -> None:
        if self._session.played:
            say("", *self._session.game.describe(self._seat).split("\n"))
        self._offer()

    def _offer(self, *, fold: bool = True) -> None:
        if question := self._session.question:
            cards = enumerate(question.choices) if question.deck else ()
            self._menu = Menu(
                [Choice(i, str(card), "", None) for i, card in cards], fold=False, kind="card"
            )
            so_far = f" So far: {', '.join(map(str, question.given))}." * bool(question.given)
            purpose = f" ({question.purpose})" * bool(question.purpose)
            say(
                *self._menu.lines(),
                f"{question.prompt}{purpose}{so_far} Enter leaves it to chance.",
            )
        else:
            self._menu = Menu(legal_choices(self._session.game), fold=fold)
            for line in self._menu.lines():
                say(line)

    def _hint(self) -> None:
        (adviser, action, chances, _), name = self._session.hint(), self._session.game.action_name
        if self._menu.key_for(action) is None:
            self._offer(fold=False)
        say(*(f"{chance:>6.1%}  {name(move)}" for move, chance in list(chances.items())[:8]))
        say(f"Hint from {adviser}: {name(action)} (type {self._menu.key_for(action)})")

    def _undo(self) -> bool:
        say(f"Taken back: {self._session.undo()}")
        self._told = {seat: len(self._session.lines(seat)) for seat in self._told}
        return True

    def _picture(self, path: Path | None) -> None:
        path = path or self._saves.free_name(".png")
        if not self._session.played:
            raise InputError("There is nothing to draw until the deal is finished.")
        if path.suffix.lower() != ".png":
            raise InputError(f"A picture's name ends in .png, unlike {path}.")
        with creating(path, force=self._saves.force) as draft:
            Image.fromarray(self._session.game.picture(self._seat)).save(draft, "PNG")
        say(f"Drew {path}.")

    def _save(self, path: Path | None) -> None:
        self._saves.save(path)
        say(f"Saved in {self._saves.path}.")

    def _quit(self) -> None:
        raise EOFError

    def _leave(self) -> None:
        trouble = self._saves.save_somewhere()
        command = "replay" if self._session.is_over else "play --resume"
        with suppress(OSError):  # the terminal has gone
            say("", *trouble, f"Saved. Next: ot-envs {command} {quote(str(self._saves.path))}")


def _is_alike(now: Question | None, first: Question, entry: Entry) -> bool:
    if now is None or now.deck != first.deck or entry not in now.choices:
        return False
    return bool(now.deck) or now.choices == first.choices


def _with_dice(line: Line) -> str:
    return line.text + f" [{' '.join(map(str, line.handful))}]" * bool(line.handful)


def _say_wrapped(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        say(*wrap(paragraph, _WIDTH))


def _typed_path(typed: str) -> Path | None:
    name = typed.strip().strip("\"'")
    if not name.isprintable():
        raise InputError(f"{name!r} is no name for a file.")
    return expanded(name) if name else None
