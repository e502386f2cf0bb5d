"""The base of options, packs and recipes: lenient about spelling, strict about meaning."""

import unicodedata
from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..errors import InputError, unknown
from .names import words

M = TypeVar("M", bound=BaseModel)
_PROBLEMS_SHOWN = 3


def _printable(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())  # as pasted from a web page, say
    if not name.isprintable():
        raise ValueError(f"{name!r} holds a control character")
    return name


def _without_plus(value: object) -> object:
    return value.strip().removesuffix("+") if isinstance(value, str) else value


Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(_printable)]
Threshold = Annotated[int, Field(ge=2, le=6), BeforeValidator(_without_plus)]  # 3, "3" or "3+"


class Model(BaseModel):
    """Keys and choices may be in any letter case, and a list may be one string with commas."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        str_strip_whitespace=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        tidied = {}
        for typed, value in given.items():
            key = "_".join(words(str(typed)))
            if key not in cls.model_fields:
                raise unknown("key", typed, cls.model_fields)
            if key in tidied:
                raise ValueError(f"{key} is given twice")
            tidied[key] = _respell(key, value, cls.model_fields[key].annotation)
        return tidied


def _respell(key: str, value: Any, hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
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
        for choice in arguments:
            if words(str(choice)) == words(str(value)) and not str(value).strip().startswith("-"):
                return choice
        raise unknown(key, value, arguments)
    if hint in (int, float) and isinstance(value, bool):
        raise ValueError(f"{key} is a number, not {value}")
    if hint is bool and isinstance(value, str):
        return value.strip()
    return value


def parse(model: type[M], given: object, where: str) -> M:
    """Validate `given`, or raise one line that names each problem and its place."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        details = error.errors()
        # A bad entry also leaves its list "too short": that says nothing new.
        causes = [d for d in details if d["type"] != "too_short"] or details
        problems = [_problem(detail) for detail in causes[:_PROBLEMS_SHOWN]]
        if len(causes) > _PROBLEMS_SHOWN:
            problems.append(f"and {len(causes) - _PROBLEMS_SHOWN} more")
        raise InputError(f"{where}: {' | '.join(problems)}") from None


def _problem(detail: ErrorDetails) -> str:
    place = "".join(f" #{p + 1}" if isinstance(p, int) else f".{p}" for p in detail["loc"])
    if detail["type"] == "value_error":
        text = str(detail["ctx"]["error"])
    elif detail["type"] == "missing":
        text = "missing"
    elif isinstance(detail["input"], list | tuple | dict):
        text = detail["msg"].replace("Tuple", "the list").replace("Input", "it")
    else:
        text = f"{detail['msg'].replace('Input should', 'should')}, not {detail['input']!r}"
    return f"{place.removeprefix('.')}: {text}" if place else text


def require_distinct(what: str, names: Iterable[str]) -> None:
    """For validators: refuse names that a person could not tell apart by typing them."""
    seen = set()
    for name in names:
        if words(name) in seen:
            raise ValueError(f"{what} {name!r} appears twice")
        seen.add(words(name))
