"""A caller's changes to a recipe."""

from collections.abc import Mapping
from typing import Any

from ot_envs import InputError
from ot_envs.config.names import plain_key

from .recipe import Network, Ppo

_FINE_TUNING_RATE = 0.25  # of the recipe's, which is meant for a network that knows nothing


def changed(values: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A key may be a path, such as "ppo.gamma" or "mix.2.share". A table is merged into its own."""
    if changes.get("start") and not values["start"]:
        values = for_fine_tuning(values)
    for key, change in changes.items():
        table, _, feature = key.partition(".")
        if plain_key(table) == "rewards" and (feature or isinstance(change, Mapping)):
            # A feature's name has dots and brackets of its own.
            paid = values["rewards"] | ({feature: change} if feature else dict(change))
            values = values | {"rewards": {n: pay for n, pay in paid.items() if pay is not None}}
        else:
            values = _with(values, key.split("."), change, key)
    return values


def for_fine_tuning(values: dict[str, Any]) -> dict[str, Any]:
    """The recipe from its end onwards: what it does for a new network would undo a trained one."""
    name = "dqn" if values["dqn"] else "ppo"
    learning = dict(values[name] or Ppo().model_dump())
    learning["learning_rate"] *= _FINE_TUNING_RATE
    if learning.get("final_ent_coef") is not None:
        learning["ent_coef"] = learning["final_ent_coef"]
    if values["self_play"]:  # its exploiters would train for longer than a short run does
        values = values | {"self_play": values["self_play"] | {"exploiter": 0}}
    return values | {name: learning, "imitation": None, "network": Network().model_dump()}


def _with(whole: Any, path: list[str], change: Any, key: str) -> Any:
    if not path:
        if isinstance(whole, dict) and isinstance(change, Mapping):
            return whole | {plain_key(name): value for name, value in change.items()}
        return change
    if isinstance(whole, list | tuple):
        if not whole:
            raise InputError(f"{key} names an entry of a list that the recipe leaves empty")
        if not (path[0].isdecimal() and 1 <= int(path[0]) <= len(whole)):
            raise InputError(f"{key} needs an entry's number, from 1 to {len(whole)}")
        parts, index = list(whole), int(path[0]) - 1
        parts[index] = _with(parts[index], path[1:], change, key)
        return parts
    if not isinstance(whole, dict | None):
        raise InputError(f"{key} goes past a value: {whole!r} has no key {path[0]!r}")
    table, name = whole or {}, plain_key(path[0])
    if change is None and len(path) == 1:  # its default applies
        return {other: value for other, value in table.items() if other != name}
    return table | {name: _with(table.get(name), path[1:], change, key)}
