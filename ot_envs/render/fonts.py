"""The typeface of every picture. A browser is given the same files, so text fits there too."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from PIL import ImageFont

FILES = {
    bold: str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf")
    for bold, weight in ((False, "Regular"), (True, "Semibold"))
}
EM = 1.06  # for each unit of a text's size: this typeface is small for its em
_MEASURED_AT = 100


@cache
def font(size: int, bold: bool) -> Any:
    return ImageFont.truetype(FILES[bold], size * EM, layout_engine=ImageFont.Layout.BASIC)


def length(text: str, size: int, bold: bool) -> float:
    return size * _unit_length(text, bold)


@lru_cache(maxsize=4096)
def _unit_length(text: str, bold: bool) -> float:
    return float(font(_MEASURED_AT, bold).getlength(text)) / _MEASURED_AT
