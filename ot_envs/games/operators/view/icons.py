"""What each kind of token looks like."""

from ot_envs.render.canvas import AMBER, INK, LIGHT, MUTED, Canvas, Icon, star
from ot_envs.render.marks import Point

from ..data.pack import KINDS

_WEAPON, _ARMOR, _HEALTH = "#e88a80", "#8fbbe8", "#8fd19c"


def _round(x: float, half: float) -> tuple[float, ...]:
    """A bullet that stands at `x`."""
    return (
        x - half,
        8,
        x - half,
        -2,
        x - half / 2,
        -7,
        x,
        -9,
        x + half / 2,
        -7,
        x + half,
        -2,
        x + half,
        8,
    )


_LOOKS = {
    "knife": (
        _WEAPON,
        Icon(shapes=[(-4, 1, 9, -9, 6, -1, 0, 5)], strokes=[(-6, -1, 1, 7), (-3, 3, -8, 8)]),
    ),
    "bullet": (_WEAPON, Icon(shapes=[_round(0, 3)])),
    "3-bullet": (_WEAPON, Icon(shapes=[_round(x, 2.1) for x in (-6, 0, 6)])),
    "grenade": (
        _WEAPON,
        Icon(
            dots=[(-1, 3, 6.5)],
            shapes=[(-3.5, -8, 1.5, -8, 1.5, 0, -3.5, 0)],
            strokes=[(0, -7.2, 5, -6, 8, 1)],
        ),
    ),
    "flash-bang": (LIGHT, Icon(shapes=[star(8, 10, 4)])),
    "helmet": (
        _ARMOR,
        Icon(
            shapes=[(-10, 6, -8, 2, -7, -3, -4, -7, 0, -8, 4, -7, 7, -3, 8, 2, 10, 3, 2, 3, 0, 6)]
        ),
    ),
    "bulletproof vest": (
        _ARMOR,
        Icon(
            shapes=[(-6, -9, -3, -9, 0, -4, 3, -9, 6, -9, 6, -3, 8, 0, 8, 8, -8, 8, -8, 0, -6, -3)]
        ),
    ),
    "assault shield": (
        _ARMOR,
        Icon(shapes=[(0, -9, 8, -6, 7, 2, 4, 7, 0, 10, -4, 7, -7, 2, -8, -6)]),
    ),
    "pills": (_HEALTH, Icon(dots=[(-4, 3, 4.8)], rings=[(4.5, -3.5, 4.8)])),
    "health pack": (
        _HEALTH,
        Icon(shapes=[(-3, -8, 3, -8, 3, 8, -3, 8), (-8, -3, 8, -3, 8, 3, -8, 3)]),
    ),
    "hostage": (MUTED, Icon(dots=[(0, -5, 4.2)], shapes=[(-7, 8, -6, 2, 0, 0, 6, 2, 7, 8)])),
}
PICTURED = [KINDS.index(kind) for kind in _LOOKS]

SACK = Icon(
    dots=[(0, 2.5, 7.8)],
    shapes=[(-4.5, -10, 0, -9, 4.5, -10, 2, -6.6, -2, -6.6), (-2, -6, 2, -6, 6, -2, -6, -2)],
)


def draw_token(canvas: Canvas, at: Point, kind: int, radius: float, *, faded: bool = False) -> None:
    colour, icon = _LOOKS.get(KINDS[kind], (AMBER, None))
    ink = colour if faded else INK
    canvas.circle(at, radius, None if faded else colour, ink, 1)
    if icon:
        canvas.icon(at, 0.68 * radius, icon, ink)
    else:
        canvas.text(at, KINDS[kind].replace("money ", "$"), round(radius), ink, "mm", bold=True)
