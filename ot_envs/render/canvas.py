"""Drawing tools that give every game's picture one look. No screen is needed."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import cos, pi, sin
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from ot_envs.config.names import unaccented

FELT = "#1d252c"
PANEL = "#2b3640"
PAPER = "#ece6d6"
INK = "#1b1f23"
LIGHT = "#e8edf1"
MUTED = "#8d9aa5"
FADED = "#5d6670"  # muted, on paper
RED = "#c8483c"
BLUE = "#3f7fbf"
GREEN = "#4a9a5b"
AMBER = "#e0a030"

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height

_FINE = 2  # Pillow's shapes have jagged edges, so all is drawn this much larger and then reduced
_LEADING = 3
_PIPS = ("4", "26", "246", "0268", "02468", "023568")  # places on a grid of three by three


class Icon(NamedTuple):
    """A small drawing on a grid from -10 to 10. A path is x, y, x, y; a circle is x, y, radius."""

    shapes: Sequence[Sequence[float]] = ()
    strokes: Sequence[Sequence[float]] = ()
    dots: Sequence[Sequence[float]] = ()
    rings: Sequence[Sequence[float]] = ()


def star(points: int, outer: float, inner: float) -> list[float]:
    """The path of a star for an `Icon`."""
    corners = [(pi * i / points, (outer, inner)[i % 2]) for i in range(2 * points)]
    return [value for angle, r in corners for value in (r * sin(angle), -r * cos(angle))]


class Canvas:
    """An image to draw on. A colour such as "#00000080" lets what is below show through."""

    def __init__(self, width: int, height: int, background: str = FELT) -> None:
        self.surface = Image.new("RGB", (width * _FINE, height * _FINE), background)
        self._draw = ImageDraw.Draw(self.surface, "RGBA")

    def finish(self) -> Image.Image:
        return self.surface.reduce(_FINE)

    def card(
        self, box: Box, fill: str | None, outline: str | None = None, line: float = 2.5
    ) -> None:
        radius = min(7, box[2] / 2 - 1, box[3] / 2 - 1) * _FINE
        self._draw.rounded_rectangle(_corners(box), int(radius), fill, outline, _pixels(line))

    def block(self, box: Box, fill: str | None, outline: str | None = None) -> None:
        self._draw.rectangle(_corners(box), fill, outline, _FINE)

    def circle(
        self,
        at: Point,
        radius: float,
        fill: str | None,
        outline: str | None = None,
        line: float = 2,
    ) -> None:
        box = at[0] - radius, at[1] - radius, 2 * radius, 2 * radius
        self._draw.ellipse(_corners(box), fill, outline, _pixels(line))

    def line(self, points: Sequence[Point], colour: str, line: float = 2) -> None:
        self._draw.line(_path(points), colour, _pixels(line), "curve")

    def shape(self, points: Sequence[Point], fill: str) -> None:
        self._draw.polygon(_path(points), fill)

    def icon(self, at: Point, radius: float, icon: Icon, colour: str) -> None:
        unit = radius / 10

        def placed(path: Sequence[float]) -> list[Point]:
            pairs = zip(path[::2], path[1::2], strict=False)
            return [(at[0] + unit * x, at[1] + unit * y) for x, y in pairs]

        for path in icon.shapes:
            self.shape(placed(path), colour)
        for path in icon.strokes:
            self.line(placed(path), colour, 1.8 * unit)
        for dot in icon.dots:
            self.circle(placed(dot)[0], unit * dot[2], colour)
        for ring in icon.rings:
            self.circle(placed(ring)[0], unit * ring[2], None, colour, 1.8 * unit)

    def die(self, at: Point, size: float, face: int, fill: str = LIGHT, pips: str = INK) -> None:
        box = _corners((at[0] - size / 2, at[1] - size / 2, size, size))
        self._draw.rounded_rectangle(box, _pixels(size / 5), fill, pips, _FINE)
        for pip in _PIPS[face - 1]:
            row, column = divmod(int(pip), 3)
            centre = at[0] + (column - 1) * size / 4, at[1] + (row - 1) * size / 4
            self.circle(centre, size / 11, pips)

    def lay(self, other: "Canvas", at: Point, *, turned: bool = False) -> None:
        """Put another canvas down with its centre here, perhaps on its side."""
        image = other.surface.rotate(90, expand=True) if turned else other.surface
        x, y = _pixels(at[0]) - image.width // 2, _pixels(at[1]) - image.height // 2
        self.surface.paste(image, (x, y))

    def text(
        self,
        at: Point,
        text: str,
        size: int = 14,
        colour: str = LIGHT,
        anchor: str = "la",
        *,
        width: float | None = None,
        bold: bool = False,
    ) -> None:
        """One line. To fit a `width`, it is first made smaller and then cut short."""
        text = unaccented(text)  # Pillow's built-in font has no accented letters
        if width is not None:
            sizes = range(size, size * 3 // 4, -1)
            size = next((s for s in sizes if _length(text, s) <= width), sizes[-1])
            text = _shortened(text, size, width)
        (left, top), stencil = _stencil(text, size, anchor)
        for shift in range(1 + bold):
            self.surface.paste(
                colour, (_pixels(at[0]) + left + shift, _pixels(at[1]) + top), stencil
            )

    def paragraph(
        self,
        at: Point,
        width: float,
        text: str,
        size: int = 14,
        colour: str = LIGHT,
        *,
        lines: int = 99,
        bold: bool = False,
    ) -> float:
        """Write text wrapped to `width` on at most so many lines. Returns where it ends."""
        wrapped: list[str] = []
        for word in unaccented(text).split():
            if wrapped and (
                len(wrapped) == lines or _length(f"{wrapped[-1]} {word}", size) <= width
            ):
                wrapped[-1] += f" {word}"
            else:
                wrapped.append(word)
        left, top = at
        for line in wrapped:
            self.text((left, top), _shortened(line, size, width), size, colour, bold=bold)
            top += size + _LEADING
        return top

    def header(self, title: str, status: str, margin: float) -> None:
        """The top line of every game's picture."""
        right = self.surface.width / _FINE - margin
        self.text((margin, 26), title, 21, anchor="lm", width=0.46 * right, bold=True)
        self.text((right, 27), status, 16, AMBER, "rm", width=0.51 * right)


def _pixels(length: float) -> int:
    return round(length * _FINE)


def _corners(box: Box) -> tuple[int, int, int, int]:
    left, top, width, height = box
    return _pixels(left), _pixels(top), _pixels(left + width) - 1, _pixels(top + height) - 1


def _path(points: Sequence[Point]) -> list[Point]:
    return [(x * _FINE, y * _FINE) for x, y in points]


@cache
def _font(size: int) -> Any:
    return ImageFont.load_default(size * _FINE)


@lru_cache(maxsize=4096)
def _length(text: str, size: int) -> float:
    return float(_font(size).getlength(text)) / _FINE


def _shortened(text: str, size: int, width: float) -> str:
    if (length := _length(text, size)) <= width:
        return text
    keep = min(len(text), int(len(text) * width / length) + 4)
    while keep and _length(f"{text[:keep]}...", size) > width:
        keep -= 1
    return f"{text[:keep]}..."


@lru_cache(maxsize=1024)
def _stencil(text: str, size: int, anchor: str) -> tuple[tuple[int, int], Image.Image]:
    """Setting type is most of a picture's cost, and one frame has much the words of the last."""
    left, top, right, bottom = _font(size).getbbox(text, anchor=anchor)
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, _font(size), anchor)
    return (left, top), stencil


def text_picture(text: str) -> Image.Image:
    """For a game that draws no picture of its own."""
    canvas = Canvas(800, 608)
    top = 16.0
    for line in text.splitlines():
        top = max(top + 17, canvas.paragraph((16, top), 768, line))
    return canvas.finish()
