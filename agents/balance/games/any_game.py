"""A game from outside: a table for each option whose values can be listed."""

from typing import Any

from ot_envs.engine.config import Config

from ...reporting.balance_plan import Comparison, Plan, heading, settings

_MOST_NUMBERS = 5


def plan(config: Config) -> Plan:
    options = config.options.model_dump(mode="json")
    tables = [
        Comparison(
            heading(name),
            schema.get("description", ""),
            settings(name, _values(schema, options[name])),
        )
        for name, schema in config.options.model_json_schema()["properties"].items()
    ]
    return Plan(" and ".join(s.name for s in config.seats if s.side == 0), 10_000, tables)


def _values(schema: dict[str, Any], current: Any) -> list[Any]:
    match schema:
        case {"enum": list(values)}:
            return values
        case {"type": "boolean"}:
            return [False, True]
        case {"type": "integer", "minimum": int(low), "maximum": int(high)}:
            steps = _MOST_NUMBERS - 1
            spread = {low + (high - low) * i // steps for i in range(_MOST_NUMBERS)}
            return sorted((spread | {current}) - {None})
        case {"anyOf": list(alternatives)}:
            return [value for part in alternatives for value in _values(part, current)]
    return []
