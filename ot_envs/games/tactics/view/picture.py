"""The board as a picture: the map from above, and the units beside it."""

from itertools import groupby
from math import atan2, cos, pi, sin

from ot_envs.core import bits
from ot_envs.core.spec import NONE
from ot_envs.render.canvas import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    LIGHT,
    MUTED,
    PANEL,
    RED,
    Canvas,
    around,
)
from ot_envs.render.marks import Box, Point

from ..data import catalog
from ..data.options import SKIRMISH
from ..rules import actions
from ..rules.combat.unseen import known_watchers
from ..rules.state import SIDE_SLOTS, Unit
from ..rules.terrain import board
from ..rules.terrain.board import SIZE, cell_at, cell_of, column, row
from ..rules.units import knows, targets
from . import text
from .observation import acting_unit
from .sight import in_beams, in_smoke, seen_from
from .text import TacticsScene

_INCH, _MARGIN = 18, 28
_BOARD = SIZE * _INCH
_PANEL, _PANEL_WIDTH, _KEY_TOP = _BOARD + 2 * _MARGIN, 368, 580
_WIDTH, _HEIGHT = _PANEL + _PANEL_WIDTH + 16, _BOARD + 2 * _MARGIN
_CELLS = [cell_at(x, y) for y in range(SIZE) for x in range(SIZE)]

_GROUND, _TOXIC, _SMOKE, _UNSEEN = "#c2b99e", "#a6d02ea0", "#f0f2f4d0", "#141e3248"
_BEAM = "#fff06a70"
_ARC_TINT = "50"  # the opacity of a side's colour
_TERRAIN = {
    board.LIGHT: ("light cover", "#6f9457"),
    board.HEAVY: ("heavy cover", "#70757b"),
    board.WALL: ("wall", "#22272b"),
    board.DOOR: ("door", "#a8451f"),
    board.DIFFICULT: ("difficult", "#9a7f5c"),
    board.PLATFORM: ("platform", "#e2cd94"),
    board.ROOF: ("roof", "#b4714f"),
    board.STAIRS: ("stairs", "#e3a97f"),
}
# By the cover that the target has.
_SHOTS = (("foe exposed", "#15c24a"), ("foe in light", "#ffd21f"), ("foe in heavy", "#f0452f"))


def draw(scene: TacticsScene, seat: int) -> Canvas:
    ground, actor = Canvas(_BOARD, _BOARD, _GROUND), _actor(scene, seat)
    units = [u for u in text.known_units(scene, seat) if bits.has(scene.state.present, u.slot)]
    own = [unit for unit in units if unit.side == seat]
    _draw_terrain(ground, scene)
    if actor is not None:
        _shade_unseen(ground, scene, actor)
    for cell in in_beams(scene.state):
        ground.block(_square(cell), _BEAM)
    _draw_markers(ground, scene)
    for cell in text.offered_cells(scene, seat):
        ground.circle(_centre(cell), 3.5, LIGHT, INK, 0.5)
    for unit in units:
        if bits.has(known_watchers(scene.state, seat), unit.slot):
            _draw_arc(ground, scene, unit)
    for unit in own if actor is None else [actor]:
        _draw_sight_lines(ground, scene, unit, acting=actor is not None)
    _add_spots(ground, scene, actor)
    for unit in units:
        _draw_unit(ground, scene, unit, _centre(unit.cell))
        ground.spot(around(_centre(unit.cell), 13), _naming(unit, seat))
    if actor is not None:
        ground.circle(_centre(actor.cell), 13.5, None, LIGHT, 2.5)

    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.lay(ground, (_HEIGHT / 2, _HEIGHT / 2))
    _draw_coordinates(canvas)
    _draw_panel(canvas, scene, seat, actor)
    _draw_key(canvas)
    return canvas


def _actor(scene: TacticsScene, seat: int) -> Unit | None:
    """The unit on the board that this seat is deciding for."""
    slot, units = acting_unit(scene.state, seat), scene.state.units
    return units[slot] if slot != NONE and units[slot].side == seat else None


def _centre(cell: int) -> Point:
    return (column(cell) + 0.5) * _INCH, (row(cell) + 0.5) * _INCH


def _square(cell: int) -> Box:
    return column(cell) * _INCH, row(cell) * _INCH, _INCH, _INCH


def _colour(scene: TacticsScene, unit: Unit) -> str:
    return (RED, BLUE)[unit.side] if scene.setup.mode == SKIRMISH else (BLUE, RED)[unit.side]


def _draw_coordinates(canvas: Canvas) -> None:
    for i in range(SIZE):
        along, colour = _MARGIN + (i + 0.5) * _INCH, MUTED if (i + 1) % 5 else LIGHT
        for across in (_MARGIN - 11, _MARGIN + _BOARD + 11):
            canvas.text((along, across), str(i + 1), 11, colour, "mm")
            canvas.text((across, along), str(i + 1), 11, colour, "mm")


def _draw_terrain(ground: Canvas, scene: TacticsScene) -> None:
    for i in range(1, SIZE):
        shade = "#00000012" if i % 5 else "#00000030"
        ground.line([(i * _INCH, 0), (i * _INCH, _BOARD)], shade, 1)
        ground.line([(0, i * _INCH), (_BOARD, i * _INCH)], shade, 1)
    terrain, toxic = list(scene.state.board.terrain), list(scene.state.board.contaminated)
    for cell in _CELLS:
        if terrain[cell] in _TERRAIN:
            _draw_feature(ground, _square(cell), terrain[cell])
        if toxic[cell]:
            ground.block(_square(cell), _TOXIC)
    for cell in sorted(in_smoke(scene.state.board)):
        ground.circle(_centre(cell), 0.72 * _INCH, _SMOKE)


def _draw_feature(canvas: Canvas, box: Box, kind: int) -> None:
    """Each has a pattern as well as a colour."""
    left, top, size, _ = box
    canvas.block(box, _TERRAIN[kind][1])
    if kind == board.LIGHT:
        for x, y in ((0.3, 0.35), (0.7, 0.3), (0.55, 0.72)):
            canvas.circle((left + x * size, top + y * size), size / 5, "#4f7640")
    elif kind in (board.HEAVY, board.DOOR):
        canvas.block((left + 2, top + 2, size - 4, size - 4), None, "#ffffff60")
    elif kind == board.DIFFICULT:
        for x, y in ((0.25, 0.3), (0.7, 0.45), (0.4, 0.75)):
            canvas.circle((left + x * size, top + y * size), size / 12, "#5f4a30")
    elif kind in (board.STAIRS, board.ROOF):
        for y in (0.25, 0.5, 0.75) if kind == board.STAIRS else (0.5,):
            canvas.line([(left, top + y * size), (left + size, top + y * size)], "#00000050", 1)


def _shade_unseen(ground: Canvas, scene: TacticsScene, actor: Unit) -> None:
    seen = seen_from(scene.state.board, actor.cell)
    for y in range(SIZE):
        for in_sight, run in groupby(_CELLS[y * SIZE :][:SIZE], seen.__contains__):
            if not in_sight:
                first, *rest = run
                ground.block((*_square(first)[:2], _INCH * (1 + len(rest)), _INCH), _UNSEEN)


def _add_spots(ground: Canvas, scene: TacticsScene, actor: Unit | None) -> None:
    """The places, doors and directions that can be chosen."""
    state = scene.state
    origin = int(state.origin)
    for place, is_open in enumerate(state.places):
        if is_open:
            ground.spot(_square(int(cell_of(origin, place))), actions.PLACE + place, outlined=False)
    for number, cell in enumerate(state.board.doors):
        ground.spot(_square(int(cell)), actions.DOOR + number)
    if actor is not None:
        for direction, step in enumerate(board.STEPS.tolist()):
            ground.spot(_square(int(actor.cell) + step), actions.DIRECTION + direction)


def _naming(unit: Unit, seat: int) -> int:
    return (actions.FRIEND if unit.side == seat else actions.FOE) + unit.slot % SIDE_SLOTS


def _draw_markers(ground: Canvas, scene: TacticsScene) -> None:
    places, house = scene.state.board, scene.setup.house
    zones = (
        (places.objective, house.objective_radius, AMBER),
        (places.extraction, house.extraction_radius, GREEN),
    )
    for cell, radius, colour in zones:
        ground.circle(_centre(cell), (radius + 0.5) * _INCH, f"{colour}30", colour)
    for cell, marker in text.markers(scene).items():
        if fill := {"O": AMBER, "X": GREEN, "?": LIGHT}.get(marker):
            ground.card(_square(cell), fill, INK, 1)
        ground.text(_centre(cell), marker, 14, INK, "mm", bold=True)


def _draw_arc(ground: Canvas, scene: TacticsScene, unit: Unit) -> None:
    """The way that a unit on Overwatch faces; a ring if it watches the openings all around."""
    (x, y), colour = _centre(unit.cell), _colour(scene, unit)
    if unit.arc == NONE:
        ground.circle((x, y), 1.5 * _INCH, colour + _ARC_TINT, colour)
        return
    facing = atan2(board.SOUTH[unit.arc], board.EAST[unit.arc])
    half = pi / 2 if knows(unit, catalog.LONG_WATCH) else pi / 4
    angles = (facing + half * i / 8 for i in range(-8, 9))
    fan = [(x, y), *((x + 4 * _INCH * cos(a), y + 4 * _INCH * sin(a)) for a in angles)]
    ground.shape(fan, colour + _ARC_TINT)
    ground.line([*fan, (x, y)], colour, 1)


def _draw_sight_lines(ground: Canvas, scene: TacticsScene, unit: Unit, *, acting: bool) -> None:
    """To each foe that the acting unit sees and may attack; from any other, to the nearest."""
    state, weight = scene.state, 2.5 if acting else 1.5
    cells = (state.units[slot].cell for slot in bits.members(targets(state, unit)))
    seen = [cell for cell in cells if board.sees(state.board, unit.cell, cell)]
    seen.sort(key=lambda cell: board.distance(unit.cell, cell))
    for cell in seen if acting else seen[:1]:
        ends = [_centre(unit.cell), _centre(cell)]
        ground.line(ends, "#00000060", weight + 1)
        ground.line(ends, _SHOTS[board.cover(state.board, cell, unit.cell)][1], weight)


def _draw_unit(canvas: Canvas, scene: TacticsScene, unit: Unit, at: Point) -> None:
    """A unit in Stealth is hollow, and a wounded one has a spot: black for a Mortal Wound."""
    colour, hidden = _colour(scene, unit), bits.has(scene.state.stealthed, unit.slot)
    fill, rim = (LIGHT, colour) if hidden else (colour, INK)
    canvas.circle(at, 10, fill, rim, 2 if hidden else 1)
    name = text.unit_name(scene, unit.slot)
    canvas.text(at, name, 11, colour if hidden else LIGHT, "mm", bold=True)
    if unit.fw or unit.mw:
        canvas.circle((at[0] + 8, at[1] - 8), 4, INK if unit.mw else AMBER, LIGHT, 1)


def _draw_panel(canvas: Canvas, scene: TacticsScene, seat: int, actor: Unit | None) -> None:
    title, *headlines = text.headlines(scene, seat)
    canvas.text((_PANEL, 26), title, 21, anchor="lm", width=_PANEL_WIDTH, bold=True)
    for i, line in enumerate(headlines):
        canvas.text((_PANEL, 53 + 19 * i), line, 14, LIGHT, "lm", width=_PANEL_WIDTH)
    canvas.text((_PANEL, 96), text.status(scene, seat), 16, AMBER, "lm", width=_PANEL_WIDTH)
    units, left, width = text.known_units(scene, seat), _PANEL + 32, _PANEL_WIDTH - 36
    pitch = min(52, (_KEY_TOP - 124) / max(len(units), 1))
    for i, unit in enumerate(units):
        top = 114 + pitch * i
        if actor is not None and unit.slot == actor.slot:
            canvas.card((_PANEL - 2, top, _PANEL_WIDTH + 6, pitch), PANEL)
        canvas.spot((_PANEL - 2, top + 1, _PANEL_WIDTH + 6, pitch - 2), _naming(unit, seat))
        _draw_unit(canvas, scene, unit, (_PANEL + 14, top + 12))
        notes = ", ".join(text.condition(scene, unit, seat))
        canvas.text((left, top + 12), catalog.KINDS[unit.kind], 14, LIGHT, "lm", width=104)
        canvas.text((left + 110, top + 12), notes, 12, LIGHT, "lm", width=width - 110)
        if lines := int(pitch - 20) // 14:
            loadout = ", ".join(text.loadout(scene, unit))
            canvas.paragraph((left, top + 20), width, loadout, 11, MUTED, lines=lines)


def _draw_key(canvas: Canvas) -> None:
    def entry(place: int, label: str) -> Box:
        left, top = _PANEL + place % 4 * 95, _KEY_TOP + place // 4 * 20
        canvas.text((left + 19, top + 7), label, 11, MUTED, "lm")
        canvas.block((left - 1, top - 1, 16, 16), _GROUND)
        return left, top, 14, 14

    for place, (kind, (label, _)) in enumerate(_TERRAIN.items()):
        _draw_feature(canvas, entry(place, label), kind)
    washes = {"smoke": _SMOKE, "toxic": _TOXIC, "objective": AMBER, "extraction": GREEN}
    for place, (label, colour) in enumerate((washes | {"out of sight": _UNSEEN}).items(), 8):
        canvas.block(entry(place, label), colour)
    for place, (label, colour) in enumerate(_SHOTS, 13):
        left, top, size, _ = entry(place, label)
        canvas.line([(left, top + size), (left + size, top)], colour, 3)
    dots = (
        ("on offer", 3.5, LIGHT, INK),
        ("in Stealth", 6, LIGHT, BLUE),
        ("Flesh Wound", 4, AMBER, LIGHT),
        ("Mortal Wound", 4, INK, LIGHT),
    )
    for place, (label, radius, fill, rim) in enumerate(dots, 16):
        left, top, size, _ = entry(place, label)
        canvas.circle((left + size / 2, top + size / 2), radius, fill, rim, radius / 4)
    left, top, size, _ = entry(20, "Overwatch")
    canvas.shape([(left, top + size), (left, top), (left + size, top + size)], RED + _ARC_TINT)
    canvas.block(entry(22, "flashlight"), _BEAM)
    left, top, size, _ = entry(21, "contact")
    canvas.card((left, top, size, size), LIGHT, INK, 1)
    canvas.text((left + size / 2, top + size / 2), "?", 11, INK, "mm", bold=True)
