"""The table as a picture: the map on the left; the NET, the mission and the Team on the right."""

from math import sqrt

from PIL.Image import Image

from ...core import bits
from ...core.canvas import AMBER, BLUE, FELT, GREEN, INK, LIGHT, MUTED, PANEL, PAPER, RED, Canvas
from . import board, team, text
from .text import PhobosScene

_WIDTH, _HEIGHT, _MARGIN = 1024, 640, 16
_MAP_TOP, _MAP_WIDTH, _MAP_HEIGHT = 52, 560, 460
_SIDE = _MAP_WIDTH + 2 * _MARGIN
_SIDE_WIDTH = _WIDTH - _SIDE - _MARGIN
_ROSTER_TOP, _ROSTER_COLUMNS = 250, 4
_OPEN_GROUND = ("#8a7b6c", "#988a72", "#7f7f70")
_STOP_GROUND = ("#4e433c", "#5c4438", "#45464a")


def draw(scene: PhobosScene, seat: int) -> Image:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.text((_MARGIN, 14), text.heading(scene), 20)
    canvas.text((_WIDTH - _MARGIN, 18), text.status(scene), 15, AMBER, "ra")
    _draw_map(canvas, scene)
    _draw_tracks(canvas, scene)
    _draw_team(canvas, scene)
    top = _MAP_TOP + _MAP_HEIGHT + 8.0
    for note in text.table_notes(scene):
        top = canvas.paragraph((_MARGIN, top), _MAP_WIDTH, note, 13) + 3
    return canvas.image


def _draw_map(canvas: Canvas, scene: PhobosScene) -> None:
    state, pack = scene.state, scene.pack
    # In units of a hexagon's radius.
    xs = [sqrt(3) * (cell.column + cell.row % 2 / 2) for cell in pack.map.cells]
    ys = [1.5 * cell.row for cell in pack.map.cells]
    radius = min(_MAP_WIDTH / (max(xs) - min(xs) + sqrt(3)), _MAP_HEIGHT / (max(ys) - min(ys) + 2))
    small = max(7, round(radius / 4.2))
    for i, cell in enumerate(pack.map.cells):
        x = _MARGIN + radius * (xs[i] - min(xs) + sqrt(3) / 2)
        y = _MAP_TOP + radius * (ys[i] - min(ys) + 1)
        terrain = pack.terrain_of(cell)
        shades = _STOP_GROUND if terrain.stop else _OPEN_GROUND
        shade = shades[pack.terrain.index(terrain) % len(shades)]
        canvas.draw.regular_polygon((x, y, radius), 6, 30, shade, FELT, 2)
        canvas.text((x, y - 0.66 * radius), str(cell.number), small + 1, LIGHT, "mm")
        if site := board.site_in(state, i):
            colour = GREEN if site & state.friendly else RED
            canvas.card(
                (x - 0.76 * radius, y - 0.42 * radius, 1.52 * radius, 0.46 * radius), colour
            )
            name = pack.sites()[bits.nth(site, 0)].name[:12]
            canvas.text((x, y - 0.19 * radius), name, small, LIGHT, "mm")
        elif terrain.stop:
            canvas.text((x, y - 0.19 * radius), terrain.name[:12], small, MUTED, "mm")
        for marked, offset, colour, letter in (
            (state.nexus, 0.28, AMBER, "N"),
            (state.cell, -0.28, BLUE, "T"),
        ):
            if i == marked:
                centre = (x + offset * radius, y + 0.42 * radius)
                canvas.draw.circle(centre, 0.27 * radius, colour, LIGHT, 2)
                canvas.text(centre, letter, small + 4, INK, "mm")


def _draw_tracks(canvas: Canvas, scene: PhobosScene) -> None:
    pitch = min(44, (_SIDE_WIDTH - 44) / scene.setup.net_top)
    canvas.text((_SIDE, _MAP_TOP + 16), "NET", 16, LIGHT, "lm")
    for level in range(1, scene.setup.net_top + 1):
        left, lit = _SIDE + 44 + pitch * (level - 1), level == scene.state.net
        canvas.card((left, _MAP_TOP, pitch - 4, 32), AMBER if lit else PANEL)
        canvas.text(
            (left + pitch / 2 - 2, _MAP_TOP + 16), str(level), 16, INK if lit else MUTED, "mm"
        )
    canvas.text((_SIDE, _MAP_TOP + 42), text.tracks(scene), 14)
    canvas.card((_SIDE, _MAP_TOP + 70, _SIDE_WIDTH, 84), PAPER, AMBER)
    top = _MAP_TOP + 80.0
    for note, size in zip(text.mission_notes(scene), (16, 13), strict=False):
        top = canvas.paragraph((_SIDE + 10, top), _SIDE_WIDTH - 20, note, size, INK) + 4


def _draw_team(canvas: Canvas, scene: PhobosScene) -> None:
    canvas.paragraph((_SIDE, _ROSTER_TOP - 34), _SIDE_WIDTH, f"Team: {text.team_values(scene)}", 13)
    pitch, crashed = _SIDE_WIDTH / _ROSTER_COLUMNS, team.crashed(scene.state, scene.setup)
    for place, (unit, name, notes) in enumerate(text.roster(scene)):
        row, column = divmod(place, _ROSTER_COLUMNS)
        left, top = _SIDE + pitch * column, _ROSTER_TOP + 76 * row
        outline = RED if bits.has(crashed, unit) else BLUE
        canvas.card(
            (left, top, pitch - 4, 72),
            PAPER,
            MUTED if bits.has(scene.setup.gear, unit) else outline,
        )
        below = canvas.paragraph((left + 6, top + 4), pitch - 14, name, 12, INK)
        canvas.paragraph((left + 6, below + 1), pitch - 14, ", ".join(notes), 10, PANEL)
