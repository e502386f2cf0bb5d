"""The table as a picture: the map from above, and the units beside it."""

from PIL.Image import Image

from ...core import bits
from ...core.canvas import AMBER, BLUE, FELT, GREEN, INK, LIGHT, MUTED, RED, Canvas, Point
from . import board, text
from .board import SIZE, cell_at, column, row
from .options import SKIRMISH
from .state import Unit
from .text import TacticsScene
from .units import apparent_cell

_INCH, _MARGIN = 16, 16
_WIDTH, _HEIGHT = 976, SIZE * _INCH + 2 * _MARGIN
_PANEL = SIZE * _INCH + 2 * _MARGIN
_GROUND, _GRID, _TOXIC, _SMOKE = "#b9b198", "#aaa28a", "#b5cf4a", "#e4e6e8"
_FILLS = {
    board.LIGHT: "#6f9457",
    board.HEAVY: "#6b6f73",
    board.DIFFICULT: "#92795a",
    board.PLATFORM: "#d9c48f",
    board.ROOF: "#b4714f",
    board.STAIRS: "#e3a97f",
    board.DOOR: "#a8451f",
    board.WALL: "#22272b",
}
_KEY = {
    "light": board.LIGHT,
    "heavy": board.HEAVY,
    "difficult": board.DIFFICULT,
    "platform": board.PLATFORM,
    "roof": board.ROOF,
    "door": board.DOOR,
}


def draw(scene: TacticsScene, seat: int) -> Image:
    canvas = Canvas(_WIDTH, _HEIGHT)
    _draw_terrain(canvas, scene)
    _draw_markers(canvas, scene)
    for unit in text.known_units(scene, seat):
        if bits.has(scene.state.present, unit.slot):
            _draw_unit(canvas, scene, unit, seat)
    _draw_panel(canvas, scene, seat)
    return canvas.image


def _centre(cell: int) -> Point:
    return _MARGIN + (column(cell) + 0.5) * _INCH, _MARGIN + (row(cell) + 0.5) * _INCH


def _colour(scene: TacticsScene, unit: Unit) -> str:
    return (RED, BLUE)[unit.side] if scene.setup.mode == SKIRMISH else (BLUE, RED)[unit.side]


def _draw_terrain(canvas: Canvas, scene: TacticsScene) -> None:
    table = scene.state.board
    terrain, contaminated, veil = list(table.terrain), list(table.contaminated), list(table.veil)
    for y in range(SIZE):
        for x in range(SIZE):
            cell, left, top = cell_at(x, y), _MARGIN + x * _INCH, _MARGIN + y * _INCH
            fill = _FILLS.get(terrain[cell])
            canvas.draw.rectangle(
                (left, top, left + _INCH, top + _INCH), fill or _GROUND, fill or _GRID
            )
            if contaminated[cell]:
                canvas.draw.circle(_centre(cell), 5, _TOXIC)
            if veil[cell] % board.SOLID:
                canvas.draw.circle(_centre(cell), 7, _SMOKE)


def _draw_markers(canvas: Canvas, scene: TacticsScene) -> None:
    table, house = scene.state.board, scene.setup.house
    canvas.draw.circle(
        _centre(table.objective), (house.objective_radius + 0.5) * _INCH, None, AMBER, 2
    )
    canvas.draw.circle(
        _centre(table.extraction), (house.extraction_radius + 0.5) * _INCH, None, GREEN, 2
    )
    canvas.draw.rectangle((_PANEL - _MARGIN + 1, 0, _WIDTH, _HEIGHT), FELT)
    for cell, marker in text.markers(scene).items():
        if fill := {"O": AMBER, "X": GREEN, "?": LIGHT}.get(marker):
            canvas.draw.circle(_centre(cell), 8, fill)
        canvas.text(_centre(cell), marker, 13, INK, "mm")


def _draw_unit(canvas: Canvas, scene: TacticsScene, unit: Unit, seat: int) -> None:
    """A unit in Stealth is a ring. The one that is deciding has a halo."""
    state, colour = scene.state, _colour(scene, unit)
    centre, hidden = _centre(apparent_cell(unit, seat)), bits.has(state.stealthed, unit.slot)
    if state.to_move == seat and state.task.unit == unit.slot:
        canvas.draw.circle(centre, 12, None, LIGHT, 2)
    canvas.draw.circle(centre, 9, None if hidden else colour, colour if hidden else INK, 1 + hidden)
    canvas.text(centre, text.unit_name(scene, unit.slot)[1:], 13, INK if hidden else LIGHT, "mm")


def _draw_panel(canvas: Canvas, scene: TacticsScene, seat: int) -> None:
    width, top = _WIDTH - _PANEL - _MARGIN, float(_MARGIN)
    for i, line in enumerate(text.headlines(scene, seat)):
        top = canvas.paragraph((_PANEL, top), width, line, 13 if i else 17) + 2
    top = canvas.paragraph((_PANEL, top), width, text.status(scene, seat), 14, AMBER) + 8
    for unit in text.known_units(scene, seat):
        canvas.draw.circle((_PANEL + 5, top + 8), 5, _colour(scene, unit))
        notes = ", ".join(list(text.condition(scene, unit, seat))[1:])
        canvas.text((_PANEL + 16, top), text.title(scene, unit), 13)
        canvas.text((_PANEL + 136, top + 1), notes, 11, MUTED)
        top += 21
    for i, (name, kind) in enumerate(_KEY.items()):
        left, top = _PANEL + i % 3 * 110, _HEIGHT - 52 + i // 3 * 20
        canvas.draw.rectangle((left, top, left + 12, top + 12), _FILLS[kind])
        canvas.text((left + 18, top), name, 12, MUTED)
