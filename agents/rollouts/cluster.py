"""Running on Ray. Ray places the tasks, and runs again any whose worker or node dies."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray

from ot_envs import InputError

from ..ecosystem.extras import MissingExtraError
from .workers import Piece, Result, running_ahead

LOCAL, AUTO = "local", "auto"
_RETRIES = 10  # enough for spot machines, while a piece that kills every worker still fails
_RECOUNT_SECONDS = 5


@contextmanager
def ray_cluster(address: str = LOCAL) -> Iterator[None]:
    """Stay connected to Ray for several calls. A connection that is already open is used as it is.

    Args:
        address: HOST:PORT; "auto" for the cluster that this machine is part of; or "local" for a
            new one that stays on this machine and ends with the block.

    Example:
        >>> with ot_agents.ray_cluster("local"):  # doctest: +SKIP
        ...     reports = [ot_agents.rollout("hvt", seed=seed, ray="local") for seed in range(3)]
    """
    if ray.is_initialized():
        yield
        return
    with ExitStack() as stack:
        settings: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if address == LOCAL:
            stack.enter_context(on_loopback())
            settings["include_dashboard"] = False
        elif address != AUTO:
            _knock(address)
        stack.callback(ray.shutdown)
        try:
            ray.init(address, **settings)
        except (ConnectionError, RuntimeError, ValueError) as error:
            raise InputError(f"cannot use Ray at {address!r}: {_one_line(error)}") from None
        yield


@contextmanager
def on_loopback() -> Iterator[None]:
    """Ray nodes started inside the block bind to 127.0.0.1, and contact no other machine."""
    # The first is Ray's switch for a single machine, on any system. Without it, Ray finds its own
    # address by routing to a public host, and listens on every interface.
    variables = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    with (
        patch.dict(os.environ, variables),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # read at import
        # With no dashboard, this server only gathers usage statistics. It asks cloud metadata
        # services about the machine even when they are turned off, and no setting stops that.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _knock(address: str) -> None:
    """Ray would keep trying a wrong address for minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InputError(f"a Ray address is HOST:PORT, {AUTO} or {LOCAL}, not {address!r}")
    try:
        socket.create_connection((host, port), timeout=10).close()
    except (OSError, UnicodeError) as error:
        raise InputError(f"no Ray cluster answers at {address}: {_one_line(error)}") from None


def map_on_ray(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> Iterator[Result]:
    try:
        packed = ray.put(ray.cloudpickle.dumps(work))
    except Exception as error:  # pickling runs a player's own code
        raise InputError(f"a player cannot be sent to Ray: {_one_line(error)}") from None
    task = ray.remote(max_retries=_RETRIES)(_run)
    tickets = (task.remote(packed, piece) for piece in pieces)
    for ticket in running_ahead(tickets, lambda: _cpus(time.monotonic() // _RECOUNT_SECONDS)):
        try:
            yield ray.get(ticket)
        except (InputError, MissingExtraError) as error:
            raise getattr(error, "cause", error) from None  # without the worker's traceback


def _run(packed: bytes, piece: object) -> object:
    return _unpack(packed)(piece)


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Any:
    """Once for each worker, so that what a player has worked out lasts from piece to piece."""
    try:
        return ray.cloudpickle.loads(packed)
    except ImportError as error:
        raise InputError(f"a Ray node lacks what this job imports: {_one_line(error)}") from None


@lru_cache(maxsize=1)
def _cpus(period: float) -> int:
    """Counted again in each period, since a cluster can grow."""
    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
