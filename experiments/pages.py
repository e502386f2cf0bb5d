"""Writing measured tables into the manual."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def filled(page: str, sections: Mapping[str, str], *, keep_others: bool = False) -> str:
    """The page, with each section's text between `<!-- NAME -->` and `<!-- end -->`."""

    def section(found: re.Match[str]) -> str:
        if keep_others and found[1] not in sections:
            return found[0]
        text = f"{sections[found[1]]}\n" if found[1] in sections else ""
        return f"<!-- {found[1]} -->\n{text}<!-- end -->"

    return re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", section, page, flags=re.DOTALL)
