"""Serving the page, to this computer's own browser only."""

import signal
import socket
import sys
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from shlex import quote
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ot_envs import InputError
from ot_envs.config.numbers import whole_number
from ot_envs.render import fonts

from ...reporting.terminal import say
from ..signals import handling_endings
from . import api
from .hall import Hall

__all__ = ["Hall", "listen", "serve"]

HOST = "127.0.0.1"
USUAL_PORT = 8642  # the same each time, so that an open page finds a restarted server
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, USUAL_PORT))
    try:
        return socket.create_server((HOST, whole_number("--port", port or 0, 0, 65535)))
    except OSError as error:
        raise InputError(f"cannot listen on port {port}: {error.strerror}") from None


def serve(hall: Hall, listening: socket.socket, *, open_browser: bool) -> None:
    """Until Ctrl-C. Every game is saved as it goes, so there is nothing to do then."""
    port = listening.getsockname()[1]
    # asyncio does this only for a socket that it made. Without it, a short answer waits 40 ms.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    settings = uvicorn.Config(application(hall, port), log_level="warning", lifespan="off")
    say(f"The table is at http://{HOST}:{port}/ until you press Ctrl-C.")
    sys.stdout.flush()
    if open_browser:  # a browser that runs in the terminal would not return
        Thread(target=webbrowser.open, args=[f"http://{HOST}:{port}/"], daemon=True).start()
    with suppress(KeyboardInterrupt), handling_endings(signal.default_int_handler), listening:
        uvicorn.Server(settings).run([listening])
    for session, saves in hall.tables.values():
        session.end()
        command = "replay" if session.is_over else "play --resume"
        with suppress(OSError):  # the terminal has gone
            say(f"Saved. Next: ot-envs {command} {quote(str(saves.path))} --web")


def application(hall: Hall, port: int) -> Starlette:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    async def guard(
        request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        """Another site's page may aim a request here, even under a name of its own."""
        headers = request.headers
        host = headers.get("host")
        if host not in hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This table answers only its own page.", 403)
        if request.method == "POST" and headers.get("content-type") != "application/json":
            return PlainTextResponse("A request is JSON.", 415)
        response = await proceed(request)
        response.headers.update(_HEADERS)
        return response

    def font(request: Request) -> Response:
        return FileResponse(fonts.FILES[request.url.path == "/bold.ttf"])

    page = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    return Starlette(
        routes=[
            *api.routes(hall),
            Route("/regular.ttf", font),
            Route("/bold.ttf", font),
            Mount("/", page),
        ],
        middleware=[Middleware(BaseHTTPMiddleware, dispatch=guard)],
    )
