"""The table as a picture: the teams' boards face each other across the two bags."""

from PIL.Image import Image

from ...core.canvas import AMBER, BLUE, GREEN, INK, LIGHT, MUTED, PANEL, PAPER, RED, Canvas, Point
from . import text
from .options import MAX_TEAM
from .pack import TRACK
from .state import ASIDE
from .text import OperatorsScene
from .tokens import kind_at

_WIDTH, _HEIGHT, _MARGIN = 1024, 720, 16
_BOARD_WIDTH, _BOARD_HEIGHT = 190, 176
_BOARD_TOPS, _BAG_TOPS = (64, 528), (252, 390)
_TEAM_COLOURS = (RED, BLUE)

# By kind.
_LABELS = ("Kn", "B", "3B", "Gr", "Fl", "He", "Ve", "Sh", "Pi", "HP", "$1", "$2", "$3", "$4", "Ho")
_FILLS = ("#e88a80",) * 4 + (LIGHT,) + ("#8fbbe8",) * 3 + ("#8fd19c",) * 2 + (AMBER,) * 4 + (MUTED,)


def draw(scene: OperatorsScene, seat: int) -> Image:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.text((_MARGIN, 10), text.headline(scene), 20)
    canvas.text((_MARGIN, 38), text.card_text(scene), 14, MUTED)
    canvas.text((_WIDTH - _MARGIN, 38), text.status(scene), 16, AMBER, "ra")
    for side, team in enumerate(scene.state.teams):
        for place in range(team.joined):
            _draw_board(canvas, scene, side, place)
        _draw_bag(canvas, scene, side)
    return canvas.image


def _draw_token(canvas: Canvas, at: Point, kind: int, radius: int, faded: bool = False) -> None:
    canvas.draw.circle(at, radius, None if faded else _FILLS[kind], _FILLS[kind] if faded else INK)
    canvas.text(at, _LABELS[kind], radius - 1, _FILLS[kind] if faded else INK, "mm")


def _draw_board(canvas: Canvas, scene: OperatorsScene, side: int, place: int) -> None:
    team = scene.state.teams[side]
    operator, pitch = team.members[place], (_WIDTH - 2 * _MARGIN) / MAX_TEAM
    left = _WIDTH / 2 + pitch * (place - (scene.setup.team_size - 1) / 2) - _BOARD_WIDTH / 2
    top, ink = _BOARD_TOPS[side], INK if operator.life else MUTED
    outline = AMBER if place == team.place and scene.state.draws else _TEAM_COLOURS[side]
    canvas.card(
        (left, top, _BOARD_WIDTH, _BOARD_HEIGHT), PAPER if operator.life else PANEL, outline
    )
    name = text.name_of(scene, operator)[:18] + " (out)" * (not operator.life)
    canvas.text((left + 10, top + 7), name, 16, _TEAM_COLOURS[side] if operator.life else MUTED)
    tracks = (("life", operator.life, RED), ("armor", operator.armor, BLUE))
    for i, (label, value, colour) in enumerate([*tracks, ("money", operator.money, AMBER)]):
        row = top + 32 + 16 * i
        canvas.text((left + 10, row - 1), label, 11, ink)
        for point in range(TRACK):
            x = left + 50 + 13 * point
            canvas.draw.rectangle(
                (x, row, x + 10, row + 11), colour if point < value else None, MUTED
            )
    for i, (kind, price) in enumerate(text.board(scene, operator)):
        x = left + 22 + 29 * i
        _draw_token(canvas, (x, top + 100), kind, 13)
        canvas.text((x, top + 123), f"${price}", 11, ink, "mm")
    for i, note in enumerate(text.ability_notes(scene, operator)):
        canvas.text((left + 10, top + 135 + 16 * i), note, 13, ink if "$" in note else GREEN)


def _draw_bag(canvas: Canvas, scene: OperatorsScene, side: int) -> None:
    """What is left in the bag, and below it the battle's tokens, with the current draw large."""
    team, top = scene.state.teams[side], _BAG_TOPS[side]
    canvas.card((_MARGIN, top, _WIDTH - 2 * _MARGIN, 126), PANEL, _TEAM_COLOURS[side])
    canvas.text((_MARGIN + 12, top + 8), text.team_title(scene, side), 15)
    canvas.text((_MARGIN + 12, top + 48), f"Bag: {team.in_bag}", 14, MUTED, "lm")
    for i, (kind, count) in enumerate((k, n) for k, n in enumerate(team.kinds) if n):
        _draw_token(canvas, (112 + 59 * i, top + 48), kind, 13)
        canvas.text((128 + 59 * i, top + 48), f"x{count}", 13, LIGHT, "lm")
    canvas.text((_MARGIN + 12, top + 95), "Drawn", 14, MUTED, "lm")
    x, crowded = 112.0, min(29, 560 / max(team.earlier, 1))
    for index in range(team.drawn):
        kind, earlier = kind_at(scene.setup, team, index), index < team.earlier
        x += 10 * (index == team.earlier)
        faded = earlier or team.row[index].use == ASIDE
        _draw_token(canvas, (x, top + 95), kind, 13 if earlier else 21, faded)
        x += crowded if earlier else 48
