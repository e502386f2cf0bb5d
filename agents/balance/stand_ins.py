"""Which of a pack's components hold made-up values."""

from ot_envs.core.spec import Pack

from ..cli.packs import components
from ..reporting.report import Report


def stand_ins(pack: Pack) -> list[Report]:
    """For each part of the pack that has any: how many, out of how many, and their names."""
    parts = []
    for part, value in pack:
        found = [component for _, component in components(value)]
        if marked := [component for component in found if component.stand_in]:
            names = [name for component in marked if (name := getattr(component, "name", None))]
            parts.append({"part": part, "count": len(marked), "of": len(found), "names": names})
    return parts
