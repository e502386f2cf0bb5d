"""Which of a pack's components hold made-up values."""

from collections.abc import Iterator

from ot_envs.config.documents import Place
from ot_envs.config.models import Model
from ot_envs.core.spec import Component, Pack

from .report import Report


def stand_ins(pack: Pack) -> list[Report]:
    """For each part of the pack that has any: how many, out of how many, and their names."""
    parts = []
    for part, value in pack:
        found = [component for _, component in components(value)]
        if marked := [component for component in found if component.stand_in]:
            names = [name for component in marked if (name := getattr(component, "name", None))]
            parts.append({"part": part, "count": len(marked), "of": len(found), "names": names})
    return parts


def components(value: object, place: Place = ()) -> Iterator[tuple[Place, Component]]:
    """Of a pack or a part of one."""
    if isinstance(value, Component):
        yield place, value
    if isinstance(value, Model | tuple):
        for step, part in value if isinstance(value, Model) else enumerate(value):
            yield from components(part, (*place, step))
