"""Drawing tools that give every game's picture one look. No screen is needed."""

from collections.abc import Sequence
from math import cos, pi, sin
from typing import NamedTuple
from unicodedata import normalize

from PIL.Image import Image

from .fonts import length
from .marks import Box, Disc, Drawing, Inset, Point, Polygon, Rectangle, Spot, Stroke, Text
from .pixels import to_image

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

_BASELINES = {"a": 0.97, "m": 0.36}  # below a text's top or middle, for each unit of its size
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
    """It keeps what is drawn, to become an image or SVG.

    A colour such as "#00000080" lets what is below show through.
    """

    def __init__(self, width: int, height: int, background: str = FELT) -> None:
        self.drawing = Drawing(width, height, background, [])
        self._add = self.drawing.marks.append

    def finish(self) -> Image:
        return to_image(self.drawing)

    def spot(self, area: Box | list[Point], *actions: int, outlined: bool = True) -> None:
        """In a browser, a click here plays whichever of these actions is legal."""
        if isinstance(area, tuple):
            left, top, right, bottom = area[0], area[1], area[0] + area[2], area[1] + area[3]
            area = [(left, top), (right, top), (right, bottom), (left, bottom)]
        self._add(Spot(area, actions, outlined))

    def card(
        self, box: Box, fill: str | None, outline: str | None = None, line: float = 2.5
    ) -> None:
        self._add(Rectangle(box, min(7, box[2] / 2 - 1, box[3] / 2 - 1), fill, outline, line))

    def block(self, box: Box, fill: str | None, outline: str | None = None) -> None:
        self._add(Rectangle(box, 0, fill, outline, 1))

    def circle(
        self,
        at: Point,
        radius: float,
        fill: str | None,
        outline: str | None = None,
        line: float = 2,
    ) -> None:
        self._add(Disc(at, radius, fill, outline, line))

    def line(self, points: Sequence[Point], colour: str, line: float = 2) -> None:
        self._add(Stroke(points, colour, line))

    def shape(self, points: Sequence[Point], fill: str) -> None:
        self._add(Polygon(points, fill))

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
        self._add(Rectangle(around(at, size / 2), size / 5, fill, pips, 1))
        for pip in _PIPS[face - 1]:
            row, column = divmod(int(pip), 3)
            centre = at[0] + (column - 1) * size / 4, at[1] + (row - 1) * size / 4
            self.circle(centre, size / 11, pips)

    def lay(self, other: "Canvas", at: Point, *, turned: bool = False) -> None:
        """Put another canvas down with its centre here, perhaps on its side."""
        self._add(Inset(other.drawing, at, turned))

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
        text = normalize("NFC", text)  # the font has whole accented letters
        if width is not None:
            sizes = range(size, size * 3 // 4, -1)
            size = next((s for s in sizes if length(text, s, bold) <= width), sizes[-1])
            text = _shortened(text, size, width, bold)
        baseline = at[0], at[1] + size * _BASELINES[anchor[1]]
        self._add(Text(baseline, text, size, colour, anchor[0], bold))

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
        for word in normalize("NFC", text).split():
            if wrapped and (
                len(wrapped) == lines or length(f"{wrapped[-1]} {word}", size, bold) <= width
            ):
                wrapped[-1] += f" {word}"
            else:
                wrapped.append(word)
        left, top = at
        for line in wrapped:
            self.text((left, top), _shortened(line, size, width, bold), size, colour, bold=bold)
            top += size + _LEADING
        return top

    def header(self, title: str, status: str, margin: float) -> None:
        """The top line of every game's picture."""
        right = self.drawing.width - margin
        self.text((margin, 26), title, 21, anchor="lm", width=0.46 * right, bold=True)
        self.text((right, 27), status, 16, AMBER, "rm", width=0.51 * right)


def around(at: Point, radius: float) -> Box:
    return at[0] - radius, at[1] - radius, 2 * radius, 2 * radius


def _shortened(text: str, size: int, width: float, bold: bool) -> str:
    if (whole := length(text, size, bold)) <= width:
        return text
    keep = min(len(text), int(len(text) * width / whole) + 4)
    while keep and length(f"{text[:keep]}...", size, bold) > width:
        keep -= 1
    return f"{text[:keep]}..."


def text_picture(text: str) -> Canvas:
    """For a game that draws no picture of its own."""
    canvas = Canvas(800, 608)
    top = 16.0
    for line in text.splitlines():
        top = max(top + 17, canvas.paragraph((16, top), 768, line))
    return canvas
