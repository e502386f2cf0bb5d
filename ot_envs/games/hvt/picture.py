"""The table as a picture: the gauntlet and the target above, the team below."""

from PIL.Image import Image

from ...core import bits
from ...core.canvas import AMBER, BLUE, FELT, GREEN, INK, MUTED, PANEL, PAPER, RED, Canvas
from . import text
from .pack import VARIABLES
from .state import CHALLENGES, KIA, NONE, WOUNDED
from .text import HvtScene

_WIDTH, _HEIGHT, _MARGIN = 960, 576, 20
_CARD_WIDTH, _CARD_HEIGHT, _GAP = 128, 176, 10
_GAUNTLET_TOP, _TEAM_TOP, _HAND_TOP = 64, 280, 474


def draw(scene: HvtScene, seat: int) -> Image:
    canvas = Canvas(_WIDTH, _HEIGHT)
    canvas.text((_MARGIN, 18), scene.pack.scenarios[scene.state.scenario], 22)
    canvas.text((_WIDTH - _MARGIN, 22), text.status(scene), 17, AMBER, "ra")
    for place in range(CHALLENGES):
        _draw_challenge(canvas, scene, place)
    _draw_target(canvas, scene)
    canvas.text((_MARGIN, _TEAM_TOP - 28), text.progress(scene), 15)
    for slot, name in enumerate(text.team_names(scene)):
        _draw_operator(canvas, scene, slot, name)
    _draw_footer(canvas, scene, seat)
    return canvas.image


def _draw_challenge(canvas: Canvas, scene: HvtScene, place: int) -> None:
    state = scene.state
    left, top = _MARGIN + place * (_CARD_WIDTH + _GAP), _GAUNTLET_TOP
    box, middle = (left, top, _CARD_WIDTH, _CARD_HEIGHT), (left + _CARD_WIDTH / 2, top + 88)
    if place < state.cleared:
        canvas.card(box, PANEL)
        canvas.text(middle, "cleared", 16, MUTED, "mm")
    elif place > state.cleared or state.challenge == NONE:
        placed = not scene.setup.duel or place < state.lined_up
        canvas.card(box, BLUE if placed else None, PANEL)
        canvas.text(middle, str(place + 1), 36, FELT if placed else PANEL, "mm")
    else:
        card = scene.pack.challenges[state.challenge]
        canvas.card(box, PAPER, AMBER)
        canvas.paragraph((left + 9, top + 8), _CARD_WIDTH - 18, card.name, 15, INK)
        canvas.text((left + 9, top + 47), "initiative" * card.initiative, 13, RED)
        for i in range(VARIABLES):
            row = top + 68 + 17 * i
            if i == state.variable:
                canvas.card((left + 5, row, _CARD_WIDTH - 10, 16), AMBER)
            canvas.text((left + 12, row), f"{i + 1}:  {text.variable_text(scene, i)}", 13, INK)


def _draw_target(canvas: Canvas, scene: HvtScene) -> None:
    state = scene.state
    left, top = _MARGIN + CHALLENGES * (_CARD_WIDTH + _GAP), _GAUNTLET_TOP
    width = _WIDTH - _MARGIN - left
    canvas.card((left, top, width, _CARD_HEIGHT), None if state.target == NONE else PAPER, RED)
    if state.target == NONE:
        canvas.text((left + width / 2, top + 88), "no target yet", 16, MUTED, "mm")
        return
    name = scene.pack.targets[state.target].name
    row = canvas.paragraph((left + 10, top + 8), width - 20, name, 16, RED) + 3
    for note in text.target_notes(scene):
        row = canvas.paragraph((left + 10, row), width - 20, note, 11, INK) + 2
    for point in range(scene.setup.hp):
        centre = (left + 50 + 26 * point, top + _CARD_HEIGHT - 19)
        canvas.draw.circle(centre, 9, RED if point < state.hp else None, RED, 2)
    canvas.text((left + 10, top + _CARD_HEIGHT - 19), "HP", 15, INK, "lm")


def _draw_operator(canvas: Canvas, scene: HvtScene, slot: int, name: str) -> None:
    """As on the table, a Wounded operator's card lies on its side."""
    status = scene.state.team[slot].status
    width, height = (_CARD_HEIGHT, _CARD_WIDTH + 12) if status == WOUNDED else (140, _CARD_HEIGHT)
    pitch = (_WIDTH - 2 * _MARGIN) / scene.setup.team_size
    left = _MARGIN + pitch * (slot + 0.5) - width / 2
    top = _TEAM_TOP + (_CARD_HEIGHT - height) / 2
    fill, ink = (None, MUTED) if status == KIA else (PAPER, INK)
    canvas.card((left, top, width, height), fill, (GREEN, AMBER, PANEL)[status])
    row = canvas.paragraph((left + 9, top + 8), width - 18, name, 14, ink) + 4
    for note in text.operator_notes(scene, slot):
        row = canvas.paragraph((left + 9, row), width - 18, note, 12, ink)


def _draw_footer(canvas: Canvas, scene: HvtScene, seat: int) -> None:
    """The HVT player's hand or, for the operators, the cards that are out of the deck."""
    cards = scene.pack.challenges
    for i, (card, place) in enumerate(hand := text.hand(scene, seat)):
        left = _MARGIN + 116 * i
        canvas.card((left, _HAND_TOP, 108, 84), BLUE if place else PAPER)
        canvas.paragraph((left + 7, _HAND_TOP + 6), 94, cards[card].name, 13, INK)
        if place:
            canvas.text((left + 7, _HAND_TOP + 62), f"place {place}", 13)
    if not hand and scene.state.revealed:
        seen = (card.name for i, card in enumerate(cards) if bits.has(scene.state.revealed, i))
        line = f"Revealed: {', '.join(seen)}"
        canvas.paragraph((_MARGIN, _HAND_TOP + 30), _WIDTH - 2 * _MARGIN, line, 14, MUTED)
