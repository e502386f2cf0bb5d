"""The conversation at the prompt."""

import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from shlex import quote

from PIL import Image

from ot_envs import InputError
from ot_envs.config.files import creating, expanded
from ot_envs.errors import inert

from ..reporting.terminal import say
from .menu import Menu, legal_choices
from .saves import Saves
from .session import Session
from .signals import handling_endings, wakeful_input

_HELP = (
    "Type a move's number, enough of its name, or a place's coordinate.",
    "Where there is only one move, Enter plays it.",
    "  hint            what a good player would do",
    "  moves           every legal move, in one list",
    "  back            leave a group of moves",
    "  look            the position again",
    "  log             all that you have seen happen",
    "  picture [FILE]  draw the position as a PNG",
    "  save [FILE]     keep the game, and play on",
    "  quit            keep the game, and leave; so do Ctrl-C and Ctrl-D",
)
_RECAP = 20  # lines of the log, on resuming


class Console:
    def __init__(self, session: Session, saves: Saves) -> None:
        self._session, self._saves = session, saves
        self._seat = session.people[0]
        self._menu = Menu([])
        self._commands: dict[str, Callable[[], None]] = {
            "help": lambda: say(*_HELP),
            "hint": self._hint,
            "moves": lambda: self._offer(Menu(legal_choices(session.game), fold=False)),
            "back": self._offer,
            "look": self._look,
            "log": lambda: say(*session.game.log(self._seat)),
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
            seen = {seat: session.news(seat) for seat in session.people}
            say("", "Lately:", *seen.get(session.game.to_move or "", seen[self._seat])[-_RECAP:])

    def _play(self) -> None:
        session = self._session
        while True:
            session.let_agents_move()
            self._seat = session.game.to_move or self._seat
            if news := session.news(self._seat):
                say("", *news)
            self._look()
            if session.game.is_over:
                break
            self._saves.save_now_and_then()
            session.play(self._ask())
        for seat in session.people:
            outcome = ("draw", "win", "lose")[round(session.game.returns[seat])]
            say(f"You {outcome}" + f" as {seat}" * (len(session.people) > 1) + ".")

    def _ask(self) -> int:
        while True:
            try:
                if (action := self._obey(self._read())) is not None:
                    return action
            except InputError as error:
                say(str(error))

    def _read(self) -> str:
        try:
            return wakeful_input(inert(f"{self._seat}> ")).strip()
        except UnicodeDecodeError:
            raise InputError("That is not text in this terminal's encoding.") from None
        except OSError:  # the terminal has gone
            raise EOFError from None

    def _obey(self, typed: str) -> int | None:
        """The action chosen, if this line settles it."""
        menu, (word, _, rest) = self._menu, typed.partition(" ")
        word, is_move = word.lower(), bool(menu.named(typed))
        if not typed and len(legal := self._session.game.legal_actions()) == 1:
            return legal[0]
        if not typed:
            say(*menu.lines())
        elif word in self._commands and not rest and not is_move:
            self._commands[word]()
        elif word in self._file_commands and not is_move:
            self._file_commands[word](_typed_path(rest))
        else:
            try:
                found = menu.read(typed)
            except InputError as error:
                near = menu.nearest(typed, [*self._commands, *self._file_commands])
                advice = f"Did you mean {near!r}?" if near else "Type moves or help."
                raise InputError(f"{error} {advice}") from None
            if len(found) == 1:
                say(f"You: {found[0].name}")
                return found[0].action
            say("Which one? (back for all the moves)")
            self._offer(Menu(found, fold=False))
        return None

    def _look(self) -> None:
        say("", *self._session.game.describe(self._seat).split("\n"))
        if not self._session.game.is_over:
            self._offer()

    def _offer(self, menu: Menu | None = None) -> None:
        self._menu = menu or Menu(legal_choices(self._session.game))
        say(*self._menu.lines())

    def _hint(self) -> None:
        adviser, action = self._session.hint(self._seat)
        if self._menu.key_for(action) is None:
            self._offer(Menu(legal_choices(self._session.game), fold=False))
        name = self._session.game.action_name(action)
        say(f"Hint from {adviser}: {name} (type {self._menu.key_for(action)})")

    def _picture(self, path: Path | None) -> None:
        path = path or self._saves.free_name(".png")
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
        command = "replay" if self._session.game.is_over else "play --resume"
        with suppress(OSError):  # the terminal has gone
            say("", *trouble, f"Saved. Next: ot-envs {command} {quote(str(self._saves.path))}")


def _typed_path(typed: str) -> Path | None:
    name = typed.strip().strip("\"'")
    if not name.isprintable():
        raise InputError(f"{name!r} is no name for a file.")
    return expanded(name) if name else None
