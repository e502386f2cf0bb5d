"""Finding a card, an action or a seat by the name that a person typed."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ot_envs.errors import InputError, unknown


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def plain(text: str) -> str:
    """Without case, and with underscores for spaces. Signs stay: "+1" is not "-1"."""
    return "_".join(text.casefold().split())


@lru_cache(maxsize=4096)
def words(text: str) -> tuple[str, ...]:
    """The words of a name, without case, accents or punctuation."""
    return tuple(re.findall(r"[^\W_]+", unaccented(text).casefold()))


def plain_key(key: object) -> str:
    """As options, keys and fixed names are spelt: its `words`, joined by underscores."""
    return "_".join(words(str(key)))


def find_name(what: str, typed: object, names: Sequence[str], *, partial: bool = True) -> int:
    """The index of the name meant: all of it or, if `partial`, enough words to tell it apart."""
    if typed in names:
        return names.index(typed)
    wanted = words(typed) if isinstance(typed, str) else ()
    matches = [i for i, name in enumerate(names) if wanted and words(name) == wanted]
    if not matches and wanted and partial:
        matches = [i for i, name in enumerate(names) if set(wanted) <= set(words(name))]
    if not matches:
        raise unknown(what, typed, dict.fromkeys(filter(None, names)))
    if len(matches) > 1:
        raise InputError(f"{what} {typed!r} could be: {', '.join(names[i] for i in matches)}")
    return matches[0]
