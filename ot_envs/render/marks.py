"""What a drawing is made of. `pixels` and `svg` each turn a list of these into a picture."""

from collections.abc import Sequence
from typing import NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height


class Rectangle(NamedTuple):
    """Its outline lies inside the box, as a disc's does."""

    box: Box
    radius: float
    fill: str | None
    outline: str | None
    line: float


class Disc(NamedTuple):
    at: Point
    radius: float
    fill: str | None
    outline: str | None
    line: float


class Stroke(NamedTuple):
    points: Sequence[Point]
    colour: str
    line: float


class Polygon(NamedTuple):
    points: Sequence[Point]
    fill: str


class Text(NamedTuple):
    at: Point  # on the baseline
    text: str
    size: int
    colour: str
    align: str  # l, m or r
    bold: bool


class Spot(NamedTuple):
    """It draws nothing. In a browser, a click inside it plays one of its actions."""

    points: Sequence[Point]
    actions: Sequence[int]
    outlined: bool


class Drawing(NamedTuple):
    width: int
    height: int
    background: str
    marks: "list[Mark]"


class Inset(NamedTuple):
    drawing: Drawing
    at: Point  # of its centre
    turned: bool


Mark = Rectangle | Disc | Stroke | Polygon | Text | Spot | Inset
