"""A drawing as an image."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw

from .fonts import font
from .marks import Box, Disc, Drawing, Inset, Point, Polygon, Rectangle, Stroke, Text

_FINE = 2  # Pillow's shapes have jagged edges, so all is drawn this much larger and then reduced


def to_image(drawing: Drawing) -> Image.Image:
    return _paint(drawing).reduce(_FINE)


def _paint(drawing: Drawing) -> Image.Image:
    surface = Image.new("RGB", (drawing.width * _FINE, drawing.height * _FINE), drawing.background)
    draw = ImageDraw.Draw(surface, "RGBA")
    for mark in drawing.marks:
        match mark:
            case Rectangle(box, radius, fill, outline, line):
                draw.rounded_rectangle(
                    _corners(box), int(radius * _FINE), fill, outline, _fine(line)
                )
            case Disc((x, y), radius, fill, outline, line):
                box = x - radius, y - radius, 2 * radius, 2 * radius
                draw.ellipse(_corners(box), fill, outline, _fine(line))
            case Stroke(points, colour, line):
                draw.line(_path(points), colour, _fine(line), "curve")
            case Polygon(points, fill):
                draw.polygon(_path(points), fill)
            case Text((x, y), text, size, colour, align, bold):
                (left, top), stencil = _stencil(text, size, align, bold)
                surface.paste(colour, (_fine(x) + left, _fine(y) + top), stencil)
            case Inset(inner, (x, y), turned):
                image = _paint(inner).rotate(90 * turned, expand=True)
                surface.paste(image, (_fine(x) - image.width // 2, _fine(y) - image.height // 2))
    return surface


def _fine(length: float) -> int:
    return round(length * _FINE)


def _corners(box: Box) -> tuple[int, int, int, int]:
    left, top, width, height = box
    return _fine(left), _fine(top), _fine(left + width) - 1, _fine(top + height) - 1


def _path(points: Sequence[Point]) -> list[Point]:
    return [(x * _FINE, y * _FINE) for x, y in points]


@lru_cache(maxsize=1024)
def _stencil(text: str, size: int, align: str, bold: bool) -> tuple[tuple[int, int], Image.Image]:
    """Setting type is most of a picture's cost, and one frame has much the words of the last."""
    face, anchor = font(size * _FINE, bold), f"{align}s"
    left, top, right, bottom = face.getbbox(text, anchor=anchor)
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, face, anchor)
    return (left, top), stencil
