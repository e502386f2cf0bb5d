"""Drawing tools that give every game's picture one look. No screen is needed."""

from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from .names import unaccented

FELT = "#1d252c"
PANEL = "#2b3640"
PAPER = "#ece6d6"
INK = "#1b1f23"
LIGHT = "#e8edf1"
MUTED = "#8d9aa5"
RED = "#c8483c"
BLUE = "#3f7fbf"
GREEN = "#4a9a5b"
AMBER = "#e0a030"

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size)


class Canvas:
    """An image with cards and text. `draw` is Pillow's, for any other shape."""

    def __init__(self, width: int, height: int, background: str = FELT) -> None:
        self.image = Image.new("RGB", (width, height), background)
        self.draw = ImageDraw.Draw(self.image)

    def card(self, box: Box, fill: str | None, outline: str | None = None) -> None:
        left, top, width, height = box
        self.draw.rounded_rectangle((left, top, left + width, top + height), 7, fill, outline, 3)

    def text(
        self, at: Point, text: str, size: int = 14, colour: str = LIGHT, anchor: str = "la"
    ) -> None:
        # Pillow's built-in font has no accented letters.
        self.draw.text(at, unaccented(text), colour, _font(size), anchor)

    def paragraph(
        self, at: Point, width: float, text: str, size: int = 14, colour: str = LIGHT
    ) -> float:
        """Write text wrapped to `width`, and return the height at which it ends."""
        lines: list[str] = []
        for word in unaccented(text).split():
            if lines and _font(size).getlength(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        left, top = at
        for line in lines:
            self.text((left, top), line, size, colour)
            top += size + 3
        return top


def text_picture(text: str) -> Image.Image:
    """For a game that draws no picture of its own."""
    canvas = Canvas(800, 608)
    top = 16.0
    for line in text.splitlines():
        top = max(top + 17, canvas.paragraph((16, top), 768, line))
    return canvas.image
