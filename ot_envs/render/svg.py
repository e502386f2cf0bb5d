"""A drawing as SVG, in which each shape that can be clicked carries its actions."""

from collections.abc import Container, Iterator, Sequence
from html import escape

from ot_envs.errors import inert

from .fonts import EM
from .marks import Disc, Drawing, Inset, Point, Polygon, Rectangle, Spot, Stroke, Text

_ANCHORS = {"l": "start", "m": "middle", "r": "end"}


def to_svg(drawing: Drawing, legal: Container[int] = ()) -> str:
    """A spot is there only if one of its actions is `legal`, and lists those in `data-actions`."""
    box = f'viewBox="0 0 {drawing.width} {drawing.height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(_shapes(drawing, legal))}</svg>'


def _shapes(drawing: Drawing, legal: Container[int]) -> Iterator[str]:
    yield f'<rect width="{drawing.width}" height="{drawing.height}"{_paint(drawing.background)}/>'
    spots = []
    for mark in drawing.marks:
        match mark:
            case Rectangle((x, y, width, height), radius, fill, outline, line):
                edge = line / 2 if outline else 0  # SVG centres an outline on its edge
                yield (
                    f'<rect x="{x + edge:g}" y="{y + edge:g}" width="{max(width - 2 * edge, 0):g}" '
                    f'height="{max(height - 2 * edge, 0):g}"{_paint(fill, outline, line)}'
                    + (f' rx="{radius:g}"/>' if radius > 0 else ' shape-rendering="crispEdges"/>')
                )
            case Disc((x, y), radius, fill, outline, line):
                inner = max(radius - line / 2, 0) if outline else radius
                yield f'<circle cx="{x:g}" cy="{y:g}" r="{inner:g}"{_paint(fill, outline, line)}/>'
            case Stroke(points, colour, line):
                paint = _paint(None, colour, line)
                yield f'<polyline {_points(points)}{paint} stroke-linejoin="round"/>'
            case Polygon(points, fill):
                yield f"<polygon {_points(points)}{_paint(fill)}/>"
            case Text((x, y), text, size, colour, align, bold):
                face = f'font-size="{size * EM:g}" font-weight="{600 if bold else 400}"'
                place = f'x="{x:g}" y="{y:g}" text-anchor="{_ANCHORS[align]}"'
                yield f"<text {place} {face}{_paint(colour)}>{escape(inert(text))}</text>"
            case Inset(inset, (x, y), turned):
                width, height = inset.width, inset.height
                move = f"translate({x:g} {y:g}) rotate({-90 * turned})"
                box = f'x="{-width / 2:g}" y="{-height / 2:g}" width="{width}" height="{height}"'
                yield f'<g transform="{move}"><svg {box}>{"".join(_shapes(inset, legal))}</svg></g>'
            case Spot(points, actions, outlined):
                if offered := " ".join(str(action) for action in actions if action in legal):
                    kind = "spot outlined" if outlined else "spot"
                    spots.append(
                        f'<polygon class="{kind}" {_points(points)} data-actions="{offered}"/>'
                    )
    yield from spots  # on top, where they get the clicks


def _paint(fill: str | None, outline: str | None = None, line: float = 0) -> str:
    stroke = f' stroke="{escape(outline)}" stroke-width="{line:g}"' if outline else ""
    return f' fill="{escape(fill or "none")}"{stroke}'


def _points(points: Sequence[Point]) -> str:
    return 'points="{}"'.format(" ".join(f"{x:.1f},{y:.1f}" for x, y in points))
