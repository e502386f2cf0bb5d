"""Reading files as people save them, and writing files whole or not at all."""

import json
import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from ot_envs.errors import InputError, quoted

from .documents import MAX_DEPTH, Document

PathLike = str | os.PathLike[str]
MAX_TEXT_BYTES = 1_000_000
_stored_in: ContextVar[str | None] = ContextVar("stored_in", default=None)


def expanded(path: PathLike) -> Path:
    """With `~` spelt out. As in a shell, "~nobody" stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def reading_no_files(source: str) -> Iterator[None]:
    """For checking options out of somebody else's file, which may not name one of the user's."""
    token = _stored_in.set(source)
    try:
        yield
    finally:
        _stored_in.reset(token)


def read_text(path: PathLike, what: str) -> str:
    """A small text file in UTF-8 or UTF-16, with any line ends."""
    if source := _stored_in.get():
        raise InputError(f"{source} must hold its {what} itself, not name {quoted(str(path))}")
    try:
        with expanded(path).open("rb") as file:
            raw = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {what} {path}: {error.strerror}") from None
    except ValueError:  # a NUL
        raise InputError(f"cannot read {what} {quoted(str(path))}: no such path") from None
    if len(raw) > MAX_TEXT_BYTES:
        raise InputError(f"{what} {path} is over the limit of {MAX_TEXT_BYTES:,} bytes")
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{what} {path}, line {line}: not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{what} {path} is not UTF-8 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: PathLike, what: str) -> Document:
    text = read_text(path, what)
    try:
        return Document(text)
    except RecursionError:
        raise InputError(f"{what} {path} is nested more than {MAX_DEPTH} levels deep") from None
    except ValueError as error:
        cause = str(error)
    # The line is quoted, so that a curly quote or a stray character shows.
    if at := re.search(r"at line (\d+)", cause):
        cause += ": " + quoted(text.split("\n")[int(at[1]) - 1].strip(" "))
    if cause.startswith(("Invalid value", "Expected newline")):
        cause += '; text and "3+" go in straight quotes, true and false in lower case'
    elif cause.startswith(("Unescaped", "Invalid hex")):
        cause += "; a path with backslashes goes in 'single quotes'"
    raise InputError(f"{what} {path} is not valid TOML: {cause}")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a draft to write. It replaces `path` only if the block finishes."""
    with _drafting(path) as (draft, target):
        yield draft
        sync(draft)
        draft.replace(target)


@contextmanager
def creating(path: PathLike, *, force: bool = False) -> Iterator[Path]:
    """As `replacing`, but without `force` an existing file is refused, before the block runs.

    A file that appears meanwhile stays too: the draft is kept beside it, and the error says where.
    """
    check_new(path, force=force)
    with _drafting(path) as (draft, target):
        yield draft
        sync(draft)
        if force or reserve(target):
            draft.replace(target)
        else:
            spare = draft.replace(reserve_beside(target, "new"))
            raise InputError(f"{path} appeared meanwhile and was left alone; see {spare} instead")


def check_new(path: PathLike, *, force: bool = False) -> None:
    """Refuse a path that is no place for a file or, without `force`, that has one."""
    with explaining_writes(path), suppress(FileNotFoundError, NotADirectoryError):
        if not stat.S_ISREG(expanded(path).stat().st_mode):
            raise InputError(f"cannot write {path}: it is not a regular file")
        if not force:
            raise InputError(f"{path} already exists; choose another name, or give --force")


def followed(path: PathLike) -> Path:
    """The file that writing to `path` writes: the target, if it is a symbolic link."""
    given = expanded(path)
    return given.resolve() if given.is_symlink() else given


def reserve(file: Path) -> bool:
    """Create a file empty, unless it exists. Of several processes that try, one succeeds."""
    with suppress(FileExistsError):
        file.touch(exist_ok=False)
        return True
    return False


def reserve_beside(file: Path, label: str) -> Path:
    """A new empty file, named as in games.LABEL-1.jsonl."""
    names = (file.with_suffix(f".{label}-{number}{file.suffix}") for number in count(1))
    return next(filter(reserve, names))


@contextmanager
def explaining_writes(path: PathLike) -> Iterator[None]:
    """Turn the system's refusal, such as a full disk, into one line."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot write {path}: {cause}") from None


@contextmanager
def _drafting(path: PathLike) -> Iterator[tuple[Path, Path]]:
    check_new(path, force=True)
    with explaining_writes(path):
        target = followed(path)
        draft = target.with_name(f".{secrets.token_hex(4)}.{Path(path).name}")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)


def sync(file: Path) -> None:
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())
