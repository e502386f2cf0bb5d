"""The table as a picture: the map and the fight on the left; tracks, cards and Team beside it."""

from math import cos, pi, sin, sqrt

from ot_envs.core import bits
from ot_envs.core.spec import NONE, OVER
from ot_envs.render.canvas import (
    AMBER,
    BLUE,
    GREEN,
    INK,
    LIGHT,
    MUTED,
    PANEL,
    PAPER,
    RED,
    Canvas,
    Icon,
    star,
)
from ot_envs.render.marks import Point

from ..rules import actions, movement, sites, team
from ..rules.cards import discards
from ..rules.state import DRAWING, MOVEMENT
from . import text
from .text import PhobosScene

_WIDTH, _HEIGHT, _MARGIN = 1056, 704, 16
_TOP, _MAP_WIDTH, _MAP_HEIGHT = 52, 580, 490
_SIDE = _MAP_WIDTH + 2 * _MARGIN
_SIDE_WIDTH = _WIDTH - _SIDE - _MARGIN
_CARDS_TOP, _CARD_HEIGHT, _TEAM_TOP = 164, 146, 366
_OPEN_GROUND = ("#8f7f6e", "#a08f74", "#85857a")
_STOP_GROUND = ("#54463e", "#63483a", "#4a494d")

_ROUGH = Icon(rings=[(-5, 1, 4.5), (5, -2, 3), (3.5, 5.5, 2)])
_NEXUS = Icon(shapes=[star(4, 10, 4)])
_TROOPER = Icon(dots=[(0, -4.5, 4.5)], shapes=[(-8, 8, -6.5, 2.5, 0, 0.5, 6.5, 2.5, 8, 8)])


def draw(scene: PhobosScene, seat: int) -> Canvas:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.header(text.heading(scene), text.status(scene), _MARGIN)
    _draw_map(canvas, scene)
    _draw_key(canvas)
    _draw_fight(canvas, scene)
    _draw_tracks(canvas, scene)
    _draw_cards(canvas, scene)
    _draw_team(canvas, scene)
    return canvas


def _hexagon(at: Point, radius: float) -> list[Point]:
    return [(at[0] + radius * sin(pi * i / 3), at[1] + radius * cos(pi * i / 3)) for i in range(8)]


def _draw_map(canvas: Canvas, scene: PhobosScene) -> None:
    state, setup, cells = scene.state, scene.setup, scene.pack.map.cells
    # In units of a hexagon's radius.
    xs = [sqrt(3) * (cell.column + cell.row % 2 / 2) for cell in cells]
    ys = [1.5 * cell.row for cell in cells]
    radius = min(_MAP_WIDTH / (max(xs) - min(xs) + sqrt(3)), _MAP_HEIGHT / (max(ys) - min(ys) + 2))
    moving = state.to_move != OVER and state.phase == MOVEMENT
    reach = movement.destinations(state, setup) if moving else 0
    for i in range(len(cells)):
        x = _MARGIN + radius * (xs[i] - min(xs) + sqrt(3) / 2)
        y = _TOP + radius * (ys[i] - min(ys) + 1)
        _draw_cell(canvas, scene, i, (x, y), radius)
        canvas.spot(_hexagon((x, y), radius - 4), actions.CELL + i, outlined=not moving)
        if bits.has(reach, i):
            canvas.line(_hexagon((x, y), radius - 4), LIGHT, 2.5)


def _draw_cell(canvas: Canvas, scene: PhobosScene, index: int, at: Point, radius: float) -> None:
    state, pack, (x, y) = scene.state, scene.pack, at
    cell, small = pack.map.cells[index], max(7, round(radius / 4.2))
    terrain = pack.terrain_of(cell)
    shades = _STOP_GROUND if terrain.stop else _OPEN_GROUND
    canvas.shape(_hexagon(at, radius - 1.5), shades[pack.terrain.index(terrain) % len(shades)])
    canvas.text((x, y - 0.62 * radius), str(cell.number), small + 2, LIGHT, "mm", bold=True)
    if terrain.stop:
        canvas.icon((x, y + 0.4 * radius), 0.36 * radius, _ROUGH, "#ffffff28")
    label, room = (x, y - 0.16 * radius), 1.48 * radius
    if site := sites.site_in(state, index):
        plate = x - 0.78 * radius, y - 0.38 * radius, 1.56 * radius, 0.44 * radius
        canvas.card(plate, GREEN if site & state.friendly else RED)
        canvas.text(label, pack.sites()[bits.lowest(site)].name, small, LIGHT, "mm", width=room)
    elif terrain.stop:
        canvas.text(label, terrain.name, small, MUTED, "mm", width=room)
    here = [(BLUE, _TROOPER)] * bool(index == state.cell)
    here += [(AMBER, _NEXUS)] * bool(index == state.nexus)
    for i, (colour, icon) in enumerate(here):
        centre = x + 0.62 * radius * (i - (len(here) - 1) / 2), y + 0.44 * radius
        _draw_marker(canvas, centre, 0.32 * radius, colour, icon)


def _draw_marker(canvas: Canvas, at: Point, radius: float, colour: str, icon: Icon) -> None:
    canvas.circle(at, radius, colour, LIGHT, radius / 8)
    canvas.icon(at, 0.62 * radius, icon, LIGHT)


def _draw_key(canvas: Canvas) -> None:
    y = _TOP + _MAP_HEIGHT + 14
    _draw_marker(canvas, (26, y), 9, BLUE, _TROOPER)
    _draw_marker(canvas, (98, y), 9, AMBER, _NEXUS)
    canvas.card((166, y - 6, 18, 12), RED)
    canvas.card((272, y - 6, 18, 12), GREEN)
    canvas.icon((368, y), 10, _ROUGH, MUTED)
    canvas.line(_hexagon((482, y), 9), LIGHT, 1.5)
    labels = {40: "Team", 112: "Nexus", 189: "OPFOR holds", 295: "friendly", 382: "STOP terrain"}
    for x, label in (labels | {496: "within reach"}).items():
        canvas.text((x, y), label, 12, MUTED, "lm")


def _draw_fight(canvas: Canvas, scene: PhobosScene) -> None:
    """The OPFOR's counters, a stack for each kind and side, above the dice at hand."""
    battle, top = scene.state.battle, _TOP + _MAP_HEIGHT + 36.0
    stacks = [(i, count) for i, count in enumerate(battle.opfor) if count and battle.hits_to_win]
    pitch = min(96, _MAP_WIDTH / max(len(stacks), 1))
    for place, (i, count) in enumerate(stacks):
        left, crashed, kind = _MARGIN + pitch * place, i % 2, scene.pack.opfor[i // 2]
        middle, width = left + pitch / 2 - 3, pitch - 12
        canvas.card((left, top, pitch - 6, 58), PANEL if crashed else RED, RED)
        canvas.spot((left, top, pitch - 6, 58), actions.HIT + i)
        canvas.text((middle, top + 18), f"{count} {kind.name}", 16, LIGHT, "mm", width=width)
        note = "crashed" if crashed else f"combat {kind.combat}"
        canvas.text((middle, top + 41), note, 12, LIGHT, "mm", width=width)
    notes = ". ".join(text.play_notes(scene))
    canvas.paragraph((_MARGIN, top + 66 * bool(stacks)), _MAP_WIDTH, notes, 13, lines=3)


def _draw_tracks(canvas: Canvas, scene: PhobosScene) -> None:
    state, decks = scene.state, scene.state.decks
    pitch = (_SIDE_WIDTH - 44) / scene.setup.net_top
    canvas.text((_SIDE, _TOP + 16), "NET", 17, LIGHT, "lm", bold=True)
    for level in range(1, scene.setup.net_top + 1):
        left, lit = _SIDE + 48 + pitch * (level - 1), level == state.net
        canvas.card((left, _TOP, pitch - 4, 32), AMBER if lit else PANEL)
        middle = left + pitch / 2 - 2, _TOP + 16
        canvas.text(middle, str(level), 17, INK if lit else MUTED, "mm", bold=bool(lit))
    counts = {
        "Ops deck": decks.left,
        "Reserve": bits.count(decks.reserve),
        "discards": bits.count(discards(decks)),
        "Team Points": state.team_points,
    }
    pitch = (_SIDE_WIDTH + 6) / len(counts)
    for i, (name, count) in enumerate(counts.items()):
        left = _SIDE + pitch * i
        canvas.card((left, _TOP + 42, pitch - 6, 60), PANEL if i else BLUE)
        canvas.text((left + pitch / 2 - 3, _TOP + 64), str(count), 26, LIGHT, "mm", bold=True)
        canvas.text((left + pitch / 2 - 3, _TOP + 89), name, 12, MUTED if i else LIGHT, "mm")
    if state.phase == DRAWING:
        canvas.spot((_SIDE, _TOP + 42, pitch - 6, 60), actions.PROCEED)


def _draw_cards(canvas: Canvas, scene: PhobosScene) -> None:
    state, pack = scene.state, scene.pack
    mission = ops = None
    if state.mission != NONE:
        mission = pack.missions[state.mission].name, text.objective(scene)
    if state.decks.card != NONE:
        card = pack.ops[state.decks.card]
        ops = card.name, text.card_text(card.effects)
    _draw_card(canvas, _SIDE, 176, AMBER, mission, "mission face down")
    _draw_card(canvas, _SIDE + 184, _SIDE_WIDTH - 184, BLUE, ops, "no Ops card in play")


def _draw_card(
    canvas: Canvas, left: float, width: float, colour: str, face: tuple[str, str] | None, blank: str
) -> None:
    top, box = _CARDS_TOP, (left, _CARDS_TOP, width, _CARD_HEIGHT)
    if face is None:
        canvas.card(box, None, PANEL)
        canvas.text((left + width / 2, top + _CARD_HEIGHT / 2), blank, 14, MUTED, "mm")
        return
    canvas.card(box, PAPER, colour)
    canvas.card((left, top, width, 28), colour)
    ink = INK if colour == AMBER else LIGHT
    canvas.text((left + 10, top + 14), face[0], 16, ink, "lm", width=width - 20, bold=True)
    size, lines = (14, 6) if len(face[1]) < 0.6 * width else (12, 7)
    canvas.paragraph((left + 10, top + 34), width - 20, face[1], size, INK, lines=lines)


def _draw_team(canvas: Canvas, scene: PhobosScene) -> None:
    values = f"Team: {text.team_values(scene)}"
    canvas.paragraph((_SIDE, _TEAM_TOP - 44), _SIDE_WIDTH, values, 14, lines=2)
    roster, crashed = list(text.roster(scene)), team.crashed(scene.state, scene.setup)
    across, down = (3, 4) if len(roster) <= 12 else (4, 5)
    width, height = (_SIDE_WIDTH + 6) / across - 6, (_HEIGHT - _MARGIN + 6 - _TEAM_TOP) / down - 6
    for place, (unit, name, notes) in enumerate(roster):
        row, column = divmod(place, across)
        left, top = _SIDE + (width + 6) * column, _TEAM_TOP + (height + 6) * row
        is_crashed, is_gear = bits.has(crashed, unit), bits.has(scene.setup.gear, unit)
        canvas.card((left, top, width, height), PANEL if is_crashed else PAPER)
        canvas.spot((left, top, width, height), actions.UNIT + unit)
        canvas.card((left, top, width, 22), RED if is_crashed else "#66717b" if is_gear else BLUE)
        size, ink = 13 if across == 3 else 11, LIGHT if is_crashed else INK
        canvas.text((left + 6, top + 11), name, size, LIGHT, "lm", width=width - 10, bold=True)
        pitch = (height - 26) / max(3, (len(notes) + 1) // 2)
        for i, note in enumerate(notes):
            at = left + 6 + (width / 2 - 3) * (i % 2), top + 24 + pitch * (i // 2 + 0.5)
            canvas.text(at, note, size - 1, ink, "lm", width=width / 2 - 4)
