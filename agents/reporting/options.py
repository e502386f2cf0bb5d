"""A game's options, described for a person."""

from typing import Any, Literal, get_args, get_origin

from ot_envs.core.spec import Options

from .report import Report


def options_of(defaults: Options) -> Report:
    values = defaults.model_dump(mode="json")
    return {
        key: {
            "default": values[key],
            "choices": _choices(field.annotation),
            "description": field.description,
        }
        for key, field in type(defaults).model_fields.items()
    }


def _choices(hint: Any) -> list[object]:
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return [choice for part in get_args(hint) for choice in _choices(part)]
