"""The game as a picture: the teams' boards face each other across the two bags."""

from ot_envs.core import bits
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
    around,
)
from ot_envs.render.marks import Box

from ..data.pack import ABILITIES, BOARD_GEAR, KINDS, TRACK
from ..rules import actions, agenda
from ..rules.boards import gear_of
from ..rules.picks import FROM_THE_ENEMY
from ..rules.purchase import for_sale
from ..rules.state import SET_ASIDE, USES, Operator
from ..rules.team import action_naming, fighter
from ..rules.tokens import kind_at
from . import icons, text
from .icons import draw_token
from .text import OperatorsScene

_WIDTH, _HEIGHT, _MARGIN = 1024, 768, 16
_INNER = _WIDTH - 2 * _MARGIN
_BOARD_WIDTH, _BOARD_HEIGHT, _BOARD_TOPS = 300, 184, (66, 546)
_BAG_HEIGHT, _BAG_TOPS = 134, (260, 402)
_ROW_LEFT = 540  # where the drawn tokens start
_TEAM_COLOURS = (RED, BLUE)


def draw(scene: OperatorsScene, seat: int) -> Canvas:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.header(text.headline(scene), text.status(scene), _MARGIN)
    notes = filter(None, [text.card_text(scene), text.pairs_text(scene)])
    canvas.text((_MARGIN, 50), ".  ".join(notes), 14, MUTED, "lm", width=_INNER)
    for side in range(len(_TEAM_COLOURS)):
        for place in range(scene.setup.team_size):
            _draw_board(canvas, scene, side, place)
        if scene.state.stage > agenda.DRAFT:
            _draw_bag(canvas, scene, side)
    if scene.state.stage <= agenda.DRAFT:
        _draw_draft(canvas, scene)
    _draw_key(canvas)
    return canvas


def _draw_board(canvas: Canvas, scene: OperatorsScene, side: int, place: int) -> None:
    team, size = scene.state.teams[side], scene.setup.team_size
    pitch = min(_BOARD_WIDTH, (_INNER + 8) / size)
    left, top, width = _WIDTH / 2 + pitch * (place - size / 2) + 4, _BOARD_TOPS[side], pitch - 8
    box = left, top, width, _BOARD_HEIGHT
    if place >= team.joined:
        canvas.card(box, None, PANEL)
        return
    operator = team.members[place]
    fighting = bool(place == team.place and scene.state.draws and operator.life)
    if fighting:
        canvas.card((left - 3, top - 3, width + 6, _BOARD_HEIGHT + 6), AMBER)
    canvas.card(box, PAPER if operator.life else PANEL)
    canvas.card((left, top, width, 28), _TEAM_COLOURS[side] if operator.life else PANEL)
    name, ink = text.name_of(scene, operator), LIGHT if operator.life else MUTED
    canvas.text((left + 10, top + 14), name, 17, ink, "lm", width=width - 76, bold=True)
    role = "fighting" if fighting else "" if operator.life else "out"
    canvas.text((left + width - 10, top + 15), role, 13, ink, "rm")
    naming = action_naming(scene.state, operator.character)
    canvas.spot((left, top, width, 88), naming)
    _draw_tracks(canvas, operator, box)
    _draw_offers(canvas, scene, operator, box)


def _draw_tracks(canvas: Canvas, operator: Operator, box: Box) -> None:
    (left, top, width, _), ink = box, INK if operator.life else MUTED
    tracks = (
        ("life", operator.life, RED),
        ("armor", operator.armor, BLUE),
        ("money", operator.money, AMBER),
    )
    pitch = (width - 78) / TRACK
    for i, (label, value, colour) in enumerate(tracks):
        row = top + 42 + 17 * i
        canvas.text((left + 9, row), label, 12, ink, "lm")
        canvas.text((left + width - 9, row), str(value), 13, ink, "rm", bold=True)
        for point in range(TRACK):
            cell = left + 51 + pitch * point, row - 6, pitch - 2, 12
            canvas.block(cell, colour if point < value else "#80808038")


def _draw_offers(canvas: Canvas, scene: OperatorsScene, operator: Operator, box: Box) -> None:
    state = scene.state
    is_buying = state.stage == agenda.PURCHASE
    on_sale = for_sale(state, scene.setup, state.side) if is_buying else 0
    (left, top, width, _), ink = box, INK if operator.life else MUTED
    pitch = (width - 10) / BOARD_GEAR
    for i, (kind, price) in enumerate(text.board(scene, operator)):
        x = left + 5 + pitch * (i + 0.5)
        draw_token(canvas, (x, top + 106), kind, min(17, pitch / 2 - 1), faded=not operator.life)
        canvas.text((x, top + 133), f"${price}", 12, ink, "mm")
        if on_sale & gear_of(operator.character):
            canvas.spot((x - pitch / 2 + 1, top + 88, pitch - 2, 54), actions.TOKEN + kind)
    for i, note in enumerate(text.ability_notes(scene, operator)):
        developed, at = note in ABILITIES, (left + 10, top + 153 + 17 * i)
        canvas.text(at, note, 13, GREEN if developed else ink, "lm", bold=developed)
        if is_buying and operator.character == fighter(state.teams[state.side]).character:
            ability = ABILITIES.index(note.partition(" ($")[0])
            canvas.spot((left + 6, at[1] - 8, width - 12, 17), actions.ABILITY + ability)


def _draw_bag(canvas: Canvas, scene: OperatorsScene, side: int) -> None:
    team, top, colour = scene.state.teams[side], _BAG_TOPS[side], _TEAM_COLOURS[side]
    canvas.card((_MARGIN, top, _INNER, _BAG_HEIGHT), PANEL)
    canvas.icon((_MARGIN + 58, top + 64), 54, icons.SACK, colour)
    if side == scene.state.side:
        canvas.spot(around((_MARGIN + 58, top + 66), 54), actions.PRESS_ON, actions.DRAW_EXTRA)
    canvas.text((_MARGIN + 58, top + 72), str(team.in_bag), 28, LIGHT, "mm", bold=True)
    canvas.text((_MARGIN + 58, top + 97), "in the bag", 11, LIGHT, "mm")
    canvas.text((136, top + 18), text.team_title(scene, side), 15, anchor="lm", width=860)
    held = [(kind, count) for kind, count in enumerate(team.kinds) if count]
    across = 6 if len(held) <= 12 else 8
    pitch = (_ROW_LEFT - 152) / across
    for i, (kind, count) in enumerate(held):
        x, y, radius = 136 + pitch * (i % across), top + 60 + 44 * (i // across), pitch / 4
        draw_token(canvas, (x + radius, y), kind, radius)
        canvas.text((x + 2 * radius + 3, y), f"x{count}", 13, LIGHT, "lm")
    canvas.line([(_ROW_LEFT - 10, top + 38), (_ROW_LEFT - 10, top + 124)], "#ffffff20", 1)
    _draw_row(canvas, scene, side, top)


def _draw_row(canvas: Canvas, scene: OperatorsScene, side: int, top: float) -> None:
    """The current draw, large, above the battle's earlier tokens."""
    state, team = scene.state, scene.state.teams[side]
    is_meant = (side != state.side) == bits.has(FROM_THE_ENEMY, state.stage)
    left, room = _ROW_LEFT + 56, _WIDTH - _MARGIN - _ROW_LEFT - 80
    canvas.text((_ROW_LEFT, top + 60), "Drawn", 13, MUTED, "lm")
    canvas.text((_ROW_LEFT, top + 117), "Earlier", 13, MUTED, "lm")
    for index in range(team.drawn):
        kind, use = kind_at(scene.setup, team, index), team.row[index].use
        if index < team.earlier:
            at, radius = (left + 11 + index * min(25, room / team.earlier), top + 117), 11
            draw_token(canvas, at, kind, radius, faded=True)
        else:
            pitch = min(72, room / (team.drawn - team.earlier))
            at, radius = (left + 26 + (index - team.earlier) * pitch, top + 60), 26
            draw_token(canvas, at, kind, radius, faded=use == SET_ASIDE)
            canvas.text((at[0], top + 95), USES[use], 11, MUTED, "mm", width=pitch)
        if is_meant and state.stage != agenda.PURCHASE:
            canvas.spot(around(at, radius), actions.TOKEN + kind)


def _draw_draft(canvas: Canvas, scene: OperatorsScene) -> None:
    """Until the teams are made, the middle holds what is left to pick."""
    state = scene.state
    characters = {
        actions.CHARACTER + i: scene.pack.characters[i].name
        for i in bits.members(state.free_characters)
    }
    abilities = {actions.ABILITY + i: ABILITIES[i] for i in bits.members(state.free_abilities)}
    pitch = (_INNER + 8) / 5
    for top, names, fill, ink in ((274, characters, PAPER, INK), (368, abilities, PANEL, LIGHT)):
        for i, (action, name) in enumerate(names.items()):
            x, y = _MARGIN + pitch * (i % 5), top + 40 * (i // 5)
            canvas.card((x, y, pitch - 8, 34), fill)
            canvas.spot((x, y, pitch - 8, 34), action)
            canvas.text((x + pitch / 2 - 4, y + 17), name, 15, ink, "mm", width=pitch - 20)


def _draw_key(canvas: Canvas) -> None:
    x = _MARGIN + 10.0
    for kind in icons.PICTURED:
        draw_token(canvas, (x, _HEIGHT - 19), kind, 10)
        canvas.text((x + 14, _HEIGHT - 19), KINDS[kind], 12, MUTED, "lm")
        x += 42 + 5.5 * len(KINDS[kind])
