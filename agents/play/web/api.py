"""The requests that the page makes. One lock serves them in turn."""

import threading
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, StrictInt, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from ot_envs import InputError
from ot_envs.compiler.kernel import COMPILING

from ...reporting.report import Report
from ..position import primer_of
from . import views
from .hall import Hall, Order, Settings

MAX_REQUEST_BYTES = 1 << 16
Body = TypeVar("Body", bound=BaseModel)


class Nothing(BaseModel):
    pass


class Named(BaseModel):
    name: str


class Deed(Named):
    turn: str  # as the page last saw it
    verb: Literal["play", "give", "advance", "undo", "hint"]
    value: StrictInt | str | None = None


class Place(Named):
    seat: str | None = None
    move: int = 0


def routes(hall: Hall) -> list[Route]:
    lock = threading.Lock()

    def route(name: str, kind: type[Body], answer: Callable[[Body], Any]) -> Route:
        def in_turn(body: Body) -> Any:
            with lock:
                return answer(body)

        return Route(f"/api/{name}", _endpoint(kind, in_turn), methods=["POST"])

    def outline(place: Place) -> Report:
        review = hall.review(place.name)
        return review.outline(review.seat_named(place.seat))

    def picture(place: Place) -> Report:
        review = hall.review(place.name)
        return review.picture(review.seat_named(place.seat), place.move)

    async def status(_: Request) -> Response:
        return JSONResponse({"home": hall.home, "compiling": sorted(COMPILING.copy())})

    return [
        Route("/api/status", status, methods=["POST"]),
        route("catalogue", Nothing, lambda _: hall.catalogue()),
        route("seats", Settings, hall.seats),
        route("deal", Order, hall.deal),
        route("table", Named, lambda body: views.table(hall.table(body.name).session)),
        route("rules", Named, lambda body: primer_of(hall.table(body.name).session.config)),
        route("act", Deed, lambda deed: _act(hall, deed)),
        route("outline", Place, outline),
        route("picture", Place, picture),
        route("verdict", Place, lambda place: hall.review(place.name).verdict(place.move)),
    ]


def _act(hall: Hall, deed: Deed) -> Report:
    """A deed that was meant for an earlier position, as from another tab, does nothing."""
    session, saves = hall.table(deed.name)
    if deed.turn != views.turn_of(session):
        return views.table(session) | {"stale": True}
    if deed.verb == "hint":
        advice = session.hint()
        return {"hint": advice._asdict() | {"chances": list(advice.chances.items())}}
    try:
        if deed.verb == "play":
            session.play(deed.value if isinstance(deed.value, int) else -1)
        elif deed.verb == "give":
            session.give(deed.value)
        elif deed.verb == "advance":
            session.advance()
        else:
            session.undo()
        session.settle()
    finally:
        trouble = saves.save_somewhere()
    notice = {"notice": f"{trouble[0]}. The game is now kept in {saves.path}."} if trouble else {}
    return views.table(session) | notice


def _endpoint(
    kind: type[Body], answer: Callable[[Body], Any]
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_REQUEST_BYTES:
            return _refusal(f"a request states its length, of at most {MAX_REQUEST_BYTES:,} bytes")
        try:
            body = kind.model_validate_json(await request.body())
        except ValidationError as error:
            first = error.errors()[0]
            return _refusal(": ".join([*map(str, first["loc"]), first["msg"]]))
        try:
            return JSONResponse(await run_in_threadpool(answer, body))
        except InputError as error:
            return _refusal(str(error))

    return endpoint


def _refusal(reason: str) -> Response:
    return JSONResponse({"error": reason}, 400)
