"""The base of options, packs and recipes: lenient about spelling, strict about meaning."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from ot_envs.errors import InputError, quoted, unknown

from .documents import Document, Place
from .names import plain_key, words
from .numbers import plain_number

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")
_PROBLEMS_SHOWN = 3
_JOINERS = dict.fromkeys((0x200C, 0x200D))  # invisible, but Persian and emoji need them


def _printable(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())  # as pasted from a web page, say
    if not name.translate(_JOINERS).isprintable():
        raise ValueError(f"{name!r} holds a control character")
    return name


Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(_printable)]
Threshold = Annotated[int, Field(ge=2, le=6)]


class Problem(NamedTuple):
    place: Place
    text: str

    def __str__(self) -> str:
        # "unknown key 'x'" and "unknown mode 'x'" already name the place's last step.
        last = self.place[-1] if self.place else None
        named = self.text.startswith(("unknown key ", f"unknown {last} "))
        place = spelt(self.place[:-1] if named else self.place)
        return f"{place}: {self.text}" if place else self.text


def spelt(place: Place) -> str:
    """As in "targets #3.name". People count from 1."""
    return "".join(f" #{p + 1}" if isinstance(p, int) else f".{p}" for p in place).removeprefix(".")


class _ConflictsError(ValueError):
    """Its arguments are problems."""


class Model(BaseModel):
    """Keys and choices may be in any letter case, and a list may be one string with commas."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    def conflicts(self) -> Iterable[Problem]:
        """Values that are each valid, but do not fit together."""
        return ()

    @model_validator(mode="before")
    @classmethod
    def _respell_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tidied = {}
        for typed, value in given.items():
            key = plain_key(typed)
            if key not in cls.model_fields:
                # Raising would hide the table's other problems. As an extra key, it joins them.
                key, value = str(typed), unknown("key", typed, cls.model_fields)
            if key in tidied:
                raise ValueError(f"{key} is given twice")
            tidied[key] = value
        return tidied

    @field_validator("*", mode="before")
    @classmethod
    def _respell_value(cls, value: Any, info: ValidationInfo) -> Any:
        key = str(info.field_name)
        return _respell(key, value, cls.model_fields[key].annotation)

    @model_validator(mode="after")
    def _has_no_conflicts(self) -> Self:
        if found := list(self.conflicts()):
            raise _ConflictsError(*found)
        return self


def _respell(key: str, value: Any, hint: Any) -> Any:
    if type(value) is hint:
        return value
    origin, arguments, value = get_origin(hint), get_args(hint), plain_number(value)
    if origin is Annotated:
        return _respell(key, value, arguments[0])
    if origin in (Union, UnionType) and arguments[1:] == (type(None),) and value is not None:
        return _respell(key, value, arguments[0])
    if origin is tuple and arguments[-1] is ...:
        if isinstance(value, str):
            value = [item for item in value.split(",") if item.strip()]
        if isinstance(value, list | tuple):
            return [_respell(key, item, arguments[0]) for item in value]
    if origin is Literal:
        if type(value) is str and value in arguments:
            return value
        for choice in arguments:
            if words(str(choice)) == words(str(value)) and not str(value).strip().startswith("-"):
                return choice
        raise unknown(key, value, arguments)
    if hint in (int, float) and isinstance(value, bool):
        raise ValueError(f"should be a number, not {value}")
    if hint is int and isinstance(value, str):
        return value.strip().removesuffix("+")  # cards print a die's face as "3+"
    if hint is bool and isinstance(value, str):
        return value.strip()
    return value


def parse(model: type[M], given: object, where: str) -> M:
    """Validate `given`, or raise one line that names the first few problems and their places."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = problems_in(error)
    shown = []
    for problem in problems[:_PROBLEMS_SHOWN]:
        line = given.line_of(problem.place) if isinstance(given, Document) else None
        shown.append(f"line {line}, {problem}" if line else str(problem))
    if len(problems) > _PROBLEMS_SHOWN:
        shown.append(f"and {len(problems) - _PROBLEMS_SHOWN} more")
    raise InputError(f"{where}: {' | '.join(shown)}")


def problems_in(error: ValidationError) -> list[Problem]:
    """In plain words, and without those that only follow from another."""
    details = error.errors(include_url=False)
    # A bad entry also leaves its list "too short", and a misspelt key leaves one "missing".
    spoilt = {d["loc"][:end] for d in details for end in range(len(d["loc"]))}
    misspelt = {d["loc"][:-1] for d in details if d["type"] == "extra_forbidden"}
    return [
        problem
        for d in details
        if not (d["type"] == "too_short" and d["loc"] in spoilt)
        and not (d["type"] == "missing" and d["loc"][:-1] in misspelt)
        for problem in _problems(d)
    ]


def _problems(detail: ErrorDetails) -> list[Problem]:
    kind, given, context = detail["type"], detail["input"], detail.get("ctx", {})
    if isinstance(conflicts := context.get("error"), _ConflictsError):
        return [Problem((*detail["loc"], *place), text) for place, text in conflicts.args]
    if kind == "value_error":
        text = str(context["error"])
    elif kind == "extra_forbidden":
        text = str(given)
    elif kind == "missing":
        text = "missing"
    elif kind in ("too_short", "too_long"):
        limit = "at least {min_length}" if kind == "too_short" else "at most {max_length}"
        text = f"the list takes {limit.format_map(context)}, not {len(given)}"
    elif kind in ("model_type", "dict_type"):
        text = f"should be a table of keys and values, not {quoted(given)}"
    else:
        message = (
            detail["msg"]
            .removeprefix("Input ")
            .removeprefix("String ")
            .replace("valid tuple", "list")
        )
        text = f"{message}, not {quoted(given)}"
    return [Problem(detail["loc"], text)]


def names_in(model: Model, *lists: str) -> dict[Place, str]:
    """The names of the entries of some of a model's lists."""
    return dict(
        ((key, i), entry) if isinstance(entry, str) else ((key, i, "name"), entry.name)
        for key in lists
        for i, entry in enumerate(getattr(model, key))
    )


def repeats(what: str, names: Mapping[Place, str]) -> Iterator[Problem]:
    """For `conflicts`: names that a person could not tell apart by typing them."""
    seen = set()
    for place, name in names.items():
        if words(name) in seen:
            yield Problem(place, f"{what} {name!r} appears twice")
        seen.add(words(name))


def refusals(place: Place, look_up: Callable[[T], object], name: T) -> Iterator[Problem]:
    """For `conflicts`: what a look-up has against this name, if anything."""
    try:
        look_up(name)
    except InputError as error:
        yield Problem(place, str(error))
