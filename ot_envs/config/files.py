"""Reading files as people save them, and writing files whole or not at all."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ot_envs.errors import InputError, quoted

from .documents import MAX_DEPTH, Document

PathLike = str | os.PathLike[str]
MAX_TEXT_BYTES = 1_000_000


def expanded(path: PathLike) -> Path:
    """With `~` spelt out. As in a shell, "~nobody" stays as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_text(path: PathLike, what: str) -> str:
    """A small text file in UTF-8 or UTF-16, with any line ends."""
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
    target = expanded(path)
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    draft = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        try:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
