"""The flags that commands share, and reading them."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from ot_envs import InputError
from ot_envs.config.files import check_new


def number_flag(meaning: str) -> Any:
    return typer.Option(parser=_whole_number, metavar="N", help=meaning)


def _whole_number(typed: str) -> int:
    try:
        return int(typed)
    except ValueError:
        raise typer.BadParameter(f"{typed!r} is not a whole number.") from None


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `ot-envs list`.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A game option; lists take commas."),
]
AgentFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        metavar="NAME|SEAT=NAME",
        help="A player from `ot-envs list`, for all seats or one. Others play at random.",
    ),
]
Episodes = Annotated[int, number_flag("How many games to play.")]
Seed = Annotated[int, number_flag("The same seed plays the same games.")]
Threads = Annotated[int | None, number_flag("Threads to play on; by default, one for each core.")]
RayAddress = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Run on a Ray cluster: HOST:PORT, auto, or local for a new one.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]
Web = Annotated[bool, typer.Option("--web", help="In a browser, not the terminal.")]
NoOpen = Annotated[bool, typer.Option("--no-open", help="With --web: only print the address.")]
Port = Annotated[int | None, number_flag("With --web: the port. 0 takes any that is free.")]


def check_web_flags(web: bool, no_open: bool, port: int | None) -> None:
    if not web and (no_open or port is not None):
        raise InputError("--no-open and --port go with --web")


def check_outputs(*paths: Path | None, force: bool) -> None:
    """Refuse existing files before the work starts. Write each with `files.creating` after it."""
    for path in filter(None, paths):
        check_new(path, force=force)


def read_settings(game: str | None, settings: Sequence[str] | None) -> dict[str, Any]:
    """`--set` as keyword arguments; given a game, they are checked against it."""
    options: dict[str, Any] = {}
    for setting in settings or ():
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals):
            raise InputError(f"--set takes KEY=VALUE, not {setting!r}")
        if key in options:
            raise InputError(f"--set gives {key} twice")
        options[key] = value
    if game is not None:
        from ot_envs.engine.config import configure

        configure(game, options)  # before `--set seed=1` can collide with a real argument
    return options


def read_agents(flags: Sequence[str] | None, seats: Sequence[str]) -> dict[str, str]:
    """`--agent` by seat. A bare name takes all of `seats` that are not named."""
    given: dict[str | None, str] = {}
    for flag in flags or ():
        seat, equals, name = flag.partition("=")
        key = seat.strip().lower() if equals and not os.path.exists(flag) else None  # noqa: PTH110
        if key in given:
            raise InputError(f"--agent is given twice for {key or 'all seats'}; use SEAT=NAME")
        given[key] = flag if key is None else name
    everyone = dict.fromkeys(seats, given[None]) if None in given else {}
    return everyone | {seat: name for seat, name in given.items() if seat is not None}


def read_players_and_options(
    game: str, agent: list[str] | None, settings: list[str] | None
) -> tuple[dict[str, str], dict[str, Any]]:
    """The players by seat, and the options."""
    from ot_envs.engine.config import configure

    options = read_settings(game, settings)
    return read_agents(agent, configure(game, options).seat_names), options


def read_workers(threads: int | None, ray: str | None) -> dict[str, Any]:
    """`--threads` and `--ray` as keyword arguments. With neither, every core gets a thread."""
    if threads is None and ray is None:
        from ..rollouts.workers import usable_cores

        threads = usable_cores()
    return {"threads": threads, "ray": ray}


def read_shard(typed: str | None) -> tuple[int, int] | None:
    if typed is None:
        return None
    with suppress(ValueError):
        index, count = map(int, typed.split("/"))
        if 0 <= index < count:
            return index, count
    raise InputError(f"--shard takes I/N with I from 0 to N - 1, as in 0/8, not {typed!r}")


def read_seeds(typed: str) -> list[int]:
    try:
        return [int(seed) for seed in typed.split(",")]
    except ValueError:
        raise InputError(f"--seeds takes a list such as 0,1,2, not {typed!r}") from None
