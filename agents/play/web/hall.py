"""The games that one server has open. Each is a record, which is written after every change.

A game goes by its file's name, so a page finds it again after the server has been restarted.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ot_envs import InputError, game_names
from ot_envs.config.files import reading_no_files
from ot_envs.config.names import plain_key
from ot_envs.engine.config import configure, read_options
from ot_envs.registry import find_game

from ...networks.trained_on import FILE_OPTIONS
from ...records.file import GameRecord, read_record
from ...reporting.options import options_of
from ...reporting.report import Report
from ...reporting.terminal import say
from ..opening import Wishes, new_session, resumed_session
from ..saves import Saves
from ..session import Session
from .review import Review

_LISTED = 20  # of the folder's newest records


class Settings(BaseModel):
    game: str
    options: dict[str, str] = {}

    def typed_options(self) -> dict[str, str]:
        if any(plain_key(key) in FILE_OPTIONS for key in self.options):
            raise InputError("give a pack or a map on the command line, with --set")
        return {key: value for key, value in self.options.items() if value.strip()}


class Order(Settings):
    """A page names only built-in players: any other name could read a file or import a module."""

    seat: str | None = None
    opponent: Literal["best", "pretrained", "scripted", "random"] = "best"
    level: Literal["easy", "normal", "hard"] = "hard"
    dice: Literal["program", "real"] = "program"


class Table(NamedTuple):
    session: Session
    saves: Saves


class Hall:
    """`home` is what the page opens on: by default, the choice of a game."""

    def __init__(self, hint: str | None) -> None:
        self.home: dict[str, str] = {}
        self.tables: dict[str, Table] = {}
        self._hint = hint
        self._shown: dict[str, Review] = {}  # from the command line, whether finished or not
        self._reviews: dict[str, tuple[GameRecord, Review]] = {}

    def catalogue(self) -> Report:
        return {"games": list(map(_described, game_names())), "saved": list(self._saved())}

    def seats(self, settings: Settings) -> list[str]:
        with reading_no_files("the page"):
            options = read_options(find_game(settings.game).name, settings.typed_options())
        return [seat.name for seat in options.seating()]

    def deal(self, order: Order) -> str:
        is_alone = len(self.seats(order)) == 1 or order.seat == "all"
        config = configure(order.game, order.typed_options())
        named = f"pretrained@{order.level}" if order.opponent == "pretrained" else order.opponent
        agent = None if is_alone or named == "best" else named
        session = new_session(config, Wishes(order.seat, {}, agent, self._hint, dice=order.dice))
        return self.seat(session, Saves(session, None, resumed=False, force=False))

    def seat(self, session: Session, saves: Saves) -> str:
        """Returns the table's name."""
        session.settle()
        if saves.path:
            saves.save()
        elif trouble := saves.save_somewhere():
            say(f"{trouble[0]}. The game is kept in {saves.path}.")
        assert saves.path
        self.tables[saves.path.name] = Table(session, saves)
        return saves.path.name

    def table(self, name: str) -> Table:
        if name not in self.tables:
            path = self._file(name)
            session = resumed_session(read_record(path), path, Wishes(hint=self._hint))
            session.settle()
            self.tables[name] = Table(session, Saves(session, path, resumed=True, force=False))
        return self.tables[name]

    def show(self, name: str, record: GameRecord, seat: str | None) -> dict[str, str]:
        """Offer a record for review. Returns the `home` that opens it."""
        self._shown[name] = review = Review(record, self._hint)
        review.adviser(seat := review.seat_named(seat))
        return {"review": name, "seat": seat}

    def review(self, name: str) -> Review:
        if name in self._shown:
            return self._shown[name]
        table = self.tables.get(name)
        record = table.session.record() if table else read_record(self._file(name))
        if record.returns is None:
            raise InputError("a game can be reviewed once it is over")
        if name not in self._reviews or self._reviews[name][0] != record:
            self._reviews[name] = record, Review(record, self._hint)
        return self._reviews[name][1]

    def _file(self, name: str) -> Path:
        for path in Path().glob("*.json"):
            if path.name == name:
                return path
        raise InputError(f"there is no game {name!r} in the folder that the server was started in")

    def _saved(self) -> Iterator[Report]:
        files = (path for path in Path().glob("*.json") if path.is_file())
        for path in sorted(files, key=lambda path: -path.stat().st_mtime)[:_LISTED]:
            with suppress(InputError):
                record = read_record(path)
                yield {"name": path.name, "game": record.game, "over": bool(record.returns)}


def _described(name: str) -> Report:
    spec = find_game(name).load()
    options = options_of(read_options(name, {}))
    return {
        "name": name,
        "summary": spec.summary,
        "options": [{"name": k, **each} for k, each in options.items() if k not in FILE_OPTIONS],
    }
