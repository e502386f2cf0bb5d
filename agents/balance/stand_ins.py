"""Which of a pack's components hold made-up values."""

from collections.abc import Iterator

from pydantic import BaseModel

from ot_envs.core.spec import Component, Pack

from ..scores import Report


def stand_ins(pack: Pack) -> list[Report]:
    """For each part of the pack that has any: how many, out of how many, and their names."""
    parts = []
    for part, value in pack:
        components = list(_components(value))
        if marked := [component for component in components if component.stand_in]:
            names = [name for component in marked if (name := getattr(component, "name", None))]
            parts.append(
                {"part": part, "count": len(marked), "of": len(components), "names": names}
            )
    return parts


def _components(value: object) -> Iterator[Component]:
    if isinstance(value, Component):
        yield value
    elif isinstance(value, BaseModel):
        yield from _components(tuple(dict(value).values()))
    elif isinstance(value, tuple | list):
        for item in value:
            yield from _components(item)
