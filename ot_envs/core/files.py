"""Reading files as people save them, and writing files whole or not at all."""

import codecs
import os
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError

PathLike = str | os.PathLike[str]
MAX_TEXT_BYTES = 1_000_000


def read_text(path: PathLike, what: str) -> str:
    """A small text file in UTF-8 or UTF-16, with any line ends."""
    try:
        with Path(path).expanduser().open("rb") as file:
            raw = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {what} {path}: {error.strerror}") from None
    if len(raw) > MAX_TEXT_BYTES:
        raise InputError(f"{what} {path} is over the limit of {MAX_TEXT_BYTES:,} bytes")
    utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{what} {path}, line {line}: not UTF-8; save it as UTF-8") from None
    if "\0" in text:
        raise InputError(f"{what} {path} is not UTF-8 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: PathLike, what: str) -> dict[str, Any]:
    text = read_text(path, what)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{what} {path} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{what} {path} is not valid TOML: {error}") from None


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a draft to write. It replaces `path` only if the block finishes."""
    target = Path(path).expanduser()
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
