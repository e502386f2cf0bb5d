"""The table as a picture: the gauntlet and the target above, the team below."""

from ot_envs.core import bits
from ot_envs.core.spec import NONE
from ot_envs.render.canvas import (
    AMBER,
    BLUE,
    FADED,
    GREEN,
    INK,
    LIGHT,
    MUTED,
    PANEL,
    PAPER,
    RED,
    Canvas,
)
from ot_envs.render.marks import Box

from ..data.pack import ARCHETYPES, HAND, VARIABLES, ChallengeCard
from ..rules import actions
from ..rules.duel import is_hvt
from ..rules.state import CHALLENGES, KIA, MAX_TEAM, STATUSES, TARGET, TURNS, WOUNDED, Operator
from . import icons, text
from .text import HvtScene

_WIDTH, _HEIGHT, _MARGIN, _GAP = 960, 656, 20, 10
_ROW_TOP, _ROW_HEIGHT, _FACE_UP_WIDTH, _TARGET_WIDTH = 52, 200, 256, 256
_OPERATOR_WIDTH, _OPERATOR_HEIGHT, _TEAM_MIDDLE = 132, 172, 382
_FOOT_TOP, _FOOT_HEIGHT = 552, 92
_BACK = "#2f5f93"


def draw(scene: HvtScene, seat: int) -> Canvas:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.header(scene.pack.scenarios[scene.state.scenario], text.status(scene), _MARGIN)
    if scene.state.phase == TARGET:
        _draw_targets(canvas, scene)
    else:
        _draw_gauntlet(canvas, scene, seat)
        _draw_target(canvas, scene)
    _draw_progress(canvas, scene)
    for slot, name in enumerate(text.team_names(scene)):
        _draw_operator(canvas, scene, slot, name)
    _draw_footer(canvas, scene, seat)
    return canvas


def _draw_targets(canvas: Canvas, scene: HvtScene) -> None:
    """Those that the HVT player may choose from."""
    across, down = 6, 5
    width, height = (_WIDTH - 2 * _MARGIN + 4) / across, (_ROW_HEIGHT + 4) / down
    for place, target in enumerate(bits.members(scene.setup.target_deck)):
        card, (row, column) = scene.pack.targets[target], divmod(place, across)
        box = left, top, _, _ = (
            _MARGIN + width * column,
            _ROW_TOP + height * row,
            width - 4,
            height - 4,
        )
        canvas.card(box, PAPER)
        canvas.text((left + 7, top + 11), card.name, 13, RED, "lm", width=width - 16, bold=True)
        canvas.text((left + 7, top + 27), text.weakness(card), 11, INK, "lm", width=width - 16)
        canvas.spot(box, actions.CHOOSE_TARGET + target)


def _draw_gauntlet(canvas: Canvas, scene: HvtScene, seat: int) -> None:
    state = scene.state
    room = _WIDTH - 2 * _MARGIN - _TARGET_WIDTH - CHALLENGES * _GAP
    face_up = NONE if state.challenge == NONE else state.cleared
    narrow = room / CHALLENGES if face_up == NONE else (room - _FACE_UP_WIDTH) / (CHALLENGES - 1)
    left = float(_MARGIN)
    for place in range(CHALLENGES):
        if place == face_up:
            _draw_challenge(canvas, scene, left)
            left += _FACE_UP_WIDTH + _GAP
        else:
            height = 1.45 * narrow
            box = left, _ROW_TOP + (_ROW_HEIGHT - height) / 2, narrow, height
            _draw_face_down(canvas, scene, seat, place, box)
            left += narrow + _GAP


def _draw_face_down(canvas: Canvas, scene: HvtScene, seat: int, place: int, box: Box) -> None:
    state, (left, top, width, height) = scene.state, box
    middle, faced = (left + width / 2, top + height / 2 - 8), place < state.cleared
    if faced:
        canvas.card(box, PANEL)
        canvas.icon(middle, 20, icons.TICK, MUTED)
    elif scene.setup.duel and place >= state.lined_up:
        canvas.card(box, None, PANEL)
        canvas.text(middle, str(place + 1), 34, PANEL, "mm", bold=True)
    else:
        canvas.card(box, _BACK)
        canvas.card((left + 6, top + 6, width - 12, height - 12), None, BLUE, 1.5)
        canvas.circle(middle, 24, None, BLUE)
        canvas.text(middle, str(place + 1), 28, LIGHT, "mm", bold=True)
    if place < state.lined_up and (faced or is_hvt(scene.setup, seat)):
        name = scene.pack.challenges[state.line_up[place]].name
        at = left + 10, top + height - 40
        canvas.paragraph(at, width - 18, name, 11, MUTED if faced else LIGHT, lines=2)


def _draw_face(canvas: Canvas, left: float, width: float, title: str, colour: str) -> None:
    canvas.card((left, _ROW_TOP, width, _ROW_HEIGHT), PAPER, colour)
    canvas.card((left, _ROW_TOP, width, 32), colour)
    canvas.text((left + 12, _ROW_TOP + 16), title, 17, LIGHT, "lm", width=width - 24, bold=True)


def _draw_challenge(canvas: Canvas, scene: HvtScene, left: float) -> None:
    state, top = scene.state, _ROW_TOP
    card = scene.pack.challenges[state.challenge]
    _draw_face(canvas, left, _FACE_UP_WIDTH, card.name, _BACK)
    ratings = ("Good", card.good, GREEN), ("Ordinary", card.ordinary, FADED)
    for i, (rating, archetypes, colour) in enumerate(ratings):
        row, listed = top + 39 + 32 * i, ", ".join(archetypes) or "nobody"
        canvas.text((left + 12, row), rating, 13, colour, bold=True)
        canvas.paragraph((left + 76, row), _FACE_UP_WIDTH - 86, listed, 13, INK, lines=2)
    canvas.text((left + 12, top + 103), "Initiative" * card.initiative, 13, RED, bold=True)
    cell = (_FACE_UP_WIDTH - 16) / 2
    for i in range(VARIABLES):
        x, y = left + 8 + cell * (i // 3), top + 122 + 24 * (i % 3)
        if i == state.variable:
            canvas.card((x, y, cell - 2, 24), AMBER)
        canvas.spot((x, y, cell - 2, 24), actions.CHOOSE_VARIABLE + i)
        canvas.die((x + 14, y + 12), 18, i + 1)
        canvas.text((x + 29, y + 12), text.variable_text(scene, i), 15, INK, "lm", width=cell - 32)


def _draw_target(canvas: Canvas, scene: HvtScene) -> None:
    state, left, top = scene.state, _WIDTH - _MARGIN - _TARGET_WIDTH, _ROW_TOP
    card = scene.pack.targets[state.target]
    _draw_face(canvas, left, _TARGET_WIDTH, card.name, RED)
    canvas.icon((left + 36, top + 68), 23, icons.CROSSHAIR if state.hp > 0 else icons.CROSS, RED)
    canvas.text((left + 72, top + 39), "Vulnerable to", 12, FADED)
    canvas.text((left + 72, top + 54), text.weakness(card), 15, INK, width=_TARGET_WIDTH - 82)
    canvas.text((left + 72, top + 89), "HP", 15, INK, "lm", bold=True)
    for point in range(scene.setup.hp):
        canvas.circle(
            (left + 112 + 26 * point, top + 89), 10, RED if point < state.hp else None, RED
        )
    for i, attack in enumerate(card.attacks):
        row, ink = top + 126 + 27 * i, INK if state.attack in (NONE, i) else MUTED
        if i == state.attack:
            canvas.card((left + 7, row - 13, _TARGET_WIDTH - 14, 26), AMBER)
        canvas.text((left + 13, row), attack.name, 14, ink, "lm", width=_TARGET_WIDTH - 54)
        canvas.text((left + _TARGET_WIDTH - 13, row), f"{attack.threshold}+", 15, ink, "rm")


def _draw_progress(canvas: Canvas, scene: HvtScene) -> None:
    row = _ROW_TOP + _ROW_HEIGHT + 20
    room = _WIDTH - 2 * _MARGIN - _TARGET_WIDTH - _GAP
    canvas.text((_MARGIN, row), text.progress(scene), 15, MUTED, "lm", width=room)
    for turn in range(TURNS):
        now = scene.state.attack != NONE and turn == scene.state.turn
        left = _WIDTH - _MARGIN - _TARGET_WIDTH + turn * (_TARGET_WIDTH + 5) / TURNS
        canvas.card((left, row - 11, 82, 22), AMBER if now else PANEL)
        canvas.text((left + 41, row), f"Turn {turn + 1}", 13, INK if now else MUTED, "mm")


def _draw_operator(canvas: Canvas, scene: HvtScene, slot: int, name: str) -> None:
    """As on the table, a Wounded operator's card lies on its side."""
    operator = scene.state.team[slot]
    pitch = min(260, (_WIDTH - 2 * _MARGIN) / scene.setup.team_size)
    x = _WIDTH / 2 + pitch * (slot - (scene.setup.team_size - 1) / 2)
    turned = operator.status == WOUNDED
    canvas.lay(_operator_card(operator, name), (x, _TEAM_MIDDLE), turned=turned)
    width, height = (_OPERATOR_WIDTH + 8, _OPERATOR_HEIGHT + 8)[:: -1 if turned else 1]
    deeds = actions.DEPLOY, actions.STRIKE, actions.RECOVER, actions.COUNTERATTACK
    heals = (actions.HEAL + medic * MAX_TEAM for medic in range(MAX_TEAM))
    box = x - width / 2, _TEAM_MIDDLE - height / 2, width, height
    canvas.spot(box, *(verb + slot for verb in (*deeds, *heals)))
    top = _TEAM_MIDDLE + _OPERATOR_HEIGHT / 2 + 14
    rolls, others = text.operator_rolls(scene, slot), text.operator_marks(scene, slot)
    lines = (
        (STATUSES[operator.status], 15, (GREEN, AMBER, RED)[operator.status]),
        (", ".join(rolls), 15, LIGHT),
        (", ".join(others), 12, MUTED),
    )
    for i, (line, size, colour) in enumerate(lines):
        canvas.text((x, top + 20 * i), line, size, colour, "mm", width=pitch - 8, bold=not i)


def _operator_card(operator: Operator, name: str) -> Canvas:
    width, height, archetype = _OPERATOR_WIDTH, _OPERATOR_HEIGHT, ARCHETYPES[operator.archetype]
    card, (colour, emblem) = Canvas(width, height), icons.EMBLEMS[archetype]
    if operator.status == KIA:
        card.card((0, 0, width, height), PANEL)
        card.icon((width / 2, 56), 28, icons.CROSS, RED)
        card.paragraph((10, 112), width - 18, name, 14, MUTED, lines=3)
        return card
    card.card((0, 0, width, height), PAPER, AMBER if operator.status == WOUNDED else None)
    card.card((7, 7, width - 14, 98), colour)
    card.icon((width / 2, 46), 28, emblem, PAPER)
    card.text((width / 2, 92), archetype.upper(), 13, PAPER, "mm", bold=True)
    if operator.init:
        card.card((width - 42, 3, 39, 18), AMBER)
        card.text((width - 22.5, 12), "Init", 12, INK, "mm", bold=True)
    card.paragraph((10, 112), width - 18, name, 14, INK, lines=3, bold=True)
    return card


def _draw_footer(canvas: Canvas, scene: HvtScene, seat: int) -> None:
    """The HVT player's hand or, for the operators, the challenges that are out of the deck."""
    state = scene.state
    hand = text.hand(scene, seat)
    cards = hand or [(card, 0) for card in bits.members(state.revealed)]
    title = "Your hand" if hand else "Out of the deck"
    canvas.text((_MARGIN, _FOOT_TOP - 11), title, 12, MUTED, "lm")
    slots = HAND if hand else CHALLENGES
    pitch = (_WIDTH - 2 * _MARGIN + 6) / slots
    for i in range(slots):
        box = _MARGIN + pitch * i, _FOOT_TOP, pitch - 6, _FOOT_HEIGHT
        if i < len(cards):
            card, place = cards[i]
            _draw_small_card(canvas, box, scene.pack.challenges[card], place, bright=bool(hand))
            canvas.spot(box, actions.CHOOSE_CARD + i)
        else:
            canvas.card(box, None, PANEL, 1.5)


def _draw_small_card(
    canvas: Canvas, box: Box, card: ChallengeCard, place: int, *, bright: bool
) -> None:
    left, top, width, height = box
    fill, ink = (_BACK, LIGHT) if place else (PAPER, INK) if bright else (PANEL, MUTED)
    canvas.card(box, fill)
    canvas.paragraph((left + 7, top + 5), width - 12, card.name, 12, ink, lines=2, bold=True)
    good = f"Good: {', '.join(card.good) or 'nobody'}"
    canvas.paragraph((left + 7, top + 38), width - 12, good, 11, ink, lines=3 - card.initiative)
    canvas.text((left + 7, top + height - 12), "Initiative" * card.initiative, 11, ink, "lm")
    if place:
        canvas.circle((left + width - 14, top + height - 14), 10, AMBER)
        canvas.text((left + width - 14, top + height - 14), str(place), 13, INK, "mm", bold=True)
