"""What the page is sent. All of it comes from what the viewer's seat has seen."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from io import BytesIO

from ot_envs import Game
from ot_envs.engine.game import drawing_of, scene_of
from ot_envs.engine.history import Line
from ot_envs.render.canvas import Canvas
from ot_envs.render.svg import to_svg

from ...records.file import Move
from ...reporting.report import Report
from ..menu import legal_choices
from ..position import question_of
from ..session import Session


def picture(game: Game, seat: str, legal: Sequence[int] = ()) -> Report:
    """With its text, for those who can't see it."""
    drawn = drawing_of(game, seat)
    if isinstance(drawn, Canvas):
        return {"svg": to_svg(drawn.drawing, set(legal)), "text": game.describe(seat)}
    drawn.save(file := BytesIO(), "PNG")
    image = f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
    return {"image": image, "text": game.describe(seat)}


def entry(line: Line, kind: str = "event") -> Report:
    dice = line.handful if line.face is None else [line.face]
    return {"text": line.text, "dice": dice, "kind": kind}


def turn_of(session: Session) -> str:
    """Changes with each thing that the people do or see, so that a stale click can be told."""
    question = session.question
    facts = list(_log(session)), len(session.undos), question and question[:4], session.awaits_agent
    return hashlib.sha256(json.dumps([session.viewer, *facts]).encode()).hexdigest()[:16]


def table(session: Session) -> Report:
    game, seat, question = session.game, session.viewer, session.question
    choices = legal_choices(game) if game.to_move == seat and not question else []
    view = {
        "game": session.config.name,
        "seat": seat,
        "agents": session.agents,
        "turn": turn_of(session),
        "picture": picture(game, seat, [c.action for c in choices]) if session.played else None,
        "log": list(_log(session)),
        "question": question_of(game, seat) if choices else "",
        "moves": list(map(asdict, choices)),
        "waiting": session.awaits_agent,
        "can_undo": session.can_undo,
        "instructions": session.instructions,
    }
    if question:
        keys = ("prompt", "deck", "choices", "purpose", "given")
        view["wanted"] = {key: getattr(question, key) for key in keys}
    if session.is_over:
        view["ending"] = {"result": game.returns[seat], "seed": str(session.seed)}
    return view


def _log(session: Session) -> Iterator[Report]:
    """With the viewer's own moves and, at the end, all that was kept from it."""
    seat, is_over = session.viewer, session.is_over
    bit = 1 << session.config.seat_index(seat)
    for step, _, lines in session.played:
        if isinstance(step, Move) and step.seat == seat:
            yield {"text": step.name, "dice": [], "kind": "own"}
        for line in lines:
            if line.audience & bit or is_over:
                yield entry(line, "event" if line.audience & bit else "secret")
    if (action := session.pending_action) is not None and session.game.to_move == seat:
        yield {"text": session.game.action_name(action), "dice": [], "kind": "own"}
    under_way = session.question.lines if session.question else []
    yield from (entry(line) for line in under_way if line.audience & bit)
    if is_over and (secrets := session.config.rules.secrets):
        for text in secrets(scene_of(session.game)):
            yield {"text": text, "dice": [], "kind": "secret"}
