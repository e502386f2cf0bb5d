"""The file format. Reading it needs no game, so a record outlives the rules that made it."""

import hashlib
import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ot_envs import InputError
from ot_envs.config.files import MAX_TEXT_BYTES, PathLike, creating, read_text
from ot_envs.config.models import Model, Name, parse
from ot_envs.config.names import plain, plain_key, unaccented, words

FORMAT = 1
MAX_DEPTH = 32


class Step(Model):
    """The deal, or what followed a move."""

    dice: tuple[int | str, ...] = ()  # every face and card, as `Game.apply` takes them
    log: tuple[str, ...] = ()  # as it was told then, secrets included
    position: str | None = None  # a hash of what the seats then observed


class Move(Step):
    seat: Name
    action: str  # its fixed name
    name: str | None = None  # what it meant there


class Pending(Model):
    """A move that is waiting for real dice."""

    action: str | None = None  # None for the deal
    dice: tuple[int | str, ...] = ()


class Undo(Model):
    after: int = Field(ge=0)  # how many moves stood afterwards
    undone: str  # the person's move, or the die or card that they had given


class Sitting(Model):
    """What `ot-envs play` needs to carry on."""

    seed: int = Field(ge=0)
    agents: dict[Name, str]  # by seat; people had the others
    dice: Literal["program", "real"] = "program"
    pending: Pending | None = None
    undos: tuple[Undo, ...] = ()


class GameRecord(Model):
    format: Literal[1]
    game: Name
    version: Name | None = None
    rules_revision: int = Field(ge=1)
    features: int | None = None  # how many each `position` covers; None for as many as in 0.1.0
    # These two are checked only when the game is played again.
    options: dict[str, Any] = Field(default_factory=dict)
    pack: dict[str, Any] | None = None  # None for a built-in one
    pack_hash: Name | None = None
    play: Sitting | None = None
    deal: Step
    moves: tuple[Move, ...]
    returns: dict[Name, Annotated[int, Field(ge=-1, le=1)]] | None = None  # None until the end
    checksum: str | None = None  # of the rest of the file; one typed by hand has none

    @property
    def is_dealt(self) -> bool:
        """Not if it was saved while a person was giving the deal's cards."""
        return not (self.play and self.play.pending and self.play.pending.action is None)

    @model_validator(mode="after")
    def _ends_with_a_move(self) -> Self:
        if self.returns is not None and not self.moves:
            raise ValueError("it has returns but no moves")
        return self


def write_record(record: GameRecord, path: PathLike, *, force: bool) -> None:
    contents = record.model_dump(mode="json", exclude={"checksum"}, exclude_defaults=True)
    contents["checksum"] = _checksum(_decoded(_json(contents), path))  # as it will be read
    entries = (f" {_json(key)}: {_laid_out(key, value)}" for key, value in contents.items())
    raw = ("{\n" + ",\n".join(entries) + "\n}\n").encode()
    if len(raw) > MAX_TEXT_BYTES:
        raise InputError(f"record {path} would be over the limit of {MAX_TEXT_BYTES:,} bytes")
    with creating(path, force=force) as draft:
        draft.write_bytes(raw)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _laid_out(key: str, value: Any) -> str:
    """A line for each move, which starts with who did what."""
    if key != "moves" or not value:
        return _json(value)
    lines = (_json({k: m[k] for k in ("seat", "action", "name") if k in m} | m) for m in value)
    return "[\n  " + ",\n  ".join(lines) + "\n ]"


def read_record(path: PathLike) -> GameRecord:
    return _checked(_decoded(read_text(path, "record"), path), path)


def _decoded(text: str, path: PathLike) -> Any:
    too_deep = InputError(f"record {path} is nested more than {MAX_DEPTH} deep")
    try:
        contents = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_number)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"record {path} is cut short or is not JSON: {error}") from None
    level = [contents]
    for _ in range(MAX_DEPTH):
        level = [inner for outer in level for inner in _inside(outer)]
    if level:
        raise too_deep
    return contents


def _number(typed: str) -> float:
    """3.0 is 3."""
    number = float(typed)
    return int(number) if number.is_integer() else number


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"{key!r} is given twice")
        found[key] = value
    return found


def _inside(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        yield from value.values() if isinstance(value, dict) else value


def _checked(contents: Any, path: PathLike) -> GameRecord:
    keys = {words(key): key for key in contents} if isinstance(contents, dict) else {}
    if not keys.keys() & {("deal",), ("moves",)}:
        raise InputError(f"{path} is not a record of a game: it has no deal and no moves")
    found = contents.get(keys.get(("format",)), FORMAT)
    if isinstance(found, int) and found > FORMAT:
        raise InputError(f"record {path} has format {found}; upgrade ot-envs, which reads {FORMAT}")
    record = parse(GameRecord, contents, f"record {path}")
    contents.pop(keys.get(("checksum",)), None)
    if record.checksum is not None and plain(record.checksum) != _checksum(contents):
        raise InputError(
            f'record {path} has been altered since it was written; delete its "checksum" '
            "if that was meant"
        )
    return record


def _checksum(contents: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(_gist(contents), sort_keys=True).encode()).hexdigest()[:16]


def _gist(value: Any) -> Any:
    """What is left without layout, letter case, accents, and quotes around numbers."""
    if isinstance(value, dict):
        return {plain_key(k): _gist(v) for k, v in value.items() if v is not None}
    if isinstance(value, list):
        return [_gist(item) for item in value]
    return _gist_of_text(str(value))


@lru_cache(maxsize=1 << 14)  # a game in the browser is written after every move
def _gist_of_text(text: str) -> str:
    return plain(unaccented(text)).removesuffix("+")
