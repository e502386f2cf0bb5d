"""An emblem and a colour for each archetype."""

from ot_envs.render.canvas import Icon, star

CROSSHAIR = Icon(
    rings=[(0, 0, 7.5)],
    strokes=[(0, -10, 0, -4), (0, 4, 0, 10), (-10, 0, -4, 0), (4, 0, 10, 0)],
    dots=[(0, 0, 1.3)],
)
TICK = Icon(strokes=[(-8, 0, -2, 6, 8, -6)])
CROSS = Icon(strokes=[(-8, -8, 8, 8), (-8, 8, 8, -8)])

EMBLEMS = {
    "sniper": ("#55704f", CROSSHAIR),
    "hacker": ("#2f7f80", Icon(strokes=[(-8, -6, -2, 0, -8, 6), (1, 6, 9, 6)])),
    "demo": (
        "#b5622f",
        Icon(dots=[(-2, 3, 7), (8, -8, 1.8)], strokes=[(0, 0, 3.5, -6, 6, -7.5)]),
    ),
    "medic": (
        "#b04a5a",
        Icon(shapes=[(-3, -9, 3, -9, 3, 9, -3, 9), (-9, -3, 9, -3, 9, 3, -9, 3)]),
    ),
    "spy": (
        "#5f558f",
        Icon(
            shapes=[(-6, -2, -4, -9, 0, -8, 4, -9, 6, -2)],
            strokes=[(-10, -1.5, 10, -1.5), (-2, 4.5, 2, 4.5)],
            dots=[(-4.2, 5, 3.2), (4.2, 5, 3.2)],
        ),
    ),
    "fighter": (
        "#8f4038",
        Icon(strokes=[(-9, 9, 9, -9), (9, 9, -9, -9), (-8, 2, -2, 8), (8, 2, 2, 8)]),
    ),
    "commando": ("#6f6a35", Icon(shapes=[star(5, 10.5, 4.3)])),
    "recon": (
        "#3f6f9f",
        Icon(
            rings=[(-5.3, 4, 4.7), (5.3, 4, 4.7)],
            shapes=[(-9.5, 1, -6, -8, -2, -8, -1, 1), (9.5, 1, 6, -8, 2, -8, 1, 1)],
            strokes=[(-2, -3, 2, -3)],
        ),
    ),
    "driver": (
        "#8f7030",
        Icon(rings=[(0, 0, 9.5)], dots=[(0, 0, 3)], strokes=[(-8, -2, 0, 0, 8, -2), (0, 0, 0, 9)]),
    ),
    "technician": (
        "#5a6875",
        Icon(shapes=[(3, -10, -7, 2, -1, 2, -3, 10, 7, -3, 1, -3)]),
    ),
}
