"""`ot-envs play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ot_envs
from ot_envs import InputError
from ot_envs.registry import find_game

from ...ecosystem.extras import explaining_extras
from ..arguments import (
    Force,
    NoOpen,
    Port,
    Settings,
    Web,
    check_outputs,
    check_web_flags,
    number_flag,
    read_agents,
    read_settings,
)

if TYPE_CHECKING:
    from ...play.opening import Wishes
    from ...play.session import Session


def command(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A name from `ot-envs list`.")
    ] = None,
    seat: Annotated[
        str | None,
        typer.Option(help="Your seat; by default, the first. Several take commas, or say all."),
    ] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|SEAT=NAME",
            help="The player of the other seats, or of one. By default, the best there is.",
        ),
    ] = None,
    settings: Settings = None,
    seed: Annotated[int | None, number_flag("The same seed and moves give the same game.")] = None,
    hint: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who gives hints; by default, the best.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(help="Where to keep the game; by default, GAME-N.json.")
    ] = None,
    resume: Annotated[Path | None, typer.Option(help="Carry on from this record.")] = None,
    dice: Annotated[
        str | None,
        typer.Option(metavar="real|program", help="With real, it asks for each die and card."),
    ] = None,
    web: Web = False,
    no_open: NoOpen = False,
    port: Port = None,
    force: Force = False,
) -> None:
    """Play a game in the terminal or a browser. However you leave it, it is saved."""
    from ...play.console import Console
    from ...play.opening import Wishes
    from ...play.saves import Saves

    check_web_flags(web, no_open, port)
    if web:
        with explaining_extras():
            from ...play.web.server import Hall, listen, serve
    agents = read_agents(agent, [""])  # a bare name comes back under ""
    wishes = Wishes(seat, agents, agents.pop("", None), hint, seed, dice)
    if web and game is None and resume is None:
        if settings or record or wishes._replace(hint=None) != Wishes():
            raise InputError(
                "without a game, the page asks for the rest; name one, or drop the flags"
            )
        serve(Hall(hint), listen(port), open_browser=not no_open)
        return

    in_place = resume is not None and record in (None, resume)
    check_outputs(None if in_place else record, force=force)
    session = _session(game, settings, resume, wishes)
    saves = Saves(session, record or resume, resumed=in_place, force=force)
    if web:
        hall, socket = Hall(hint), listen(port)
        hall.home = {"game": hall.seat(session, saves)}
        serve(hall, socket, open_browser=not no_open)
    else:
        Console(session, saves).run(resumed=resume is not None)


def _session(
    game: str | None,
    settings: list[str] | None,
    resume: Path | None,
    wishes: "Wishes",
) -> "Session":
    from ot_envs.engine.config import configure

    from ...play.opening import new_session, resumed_session
    from ...records.file import read_record

    if resume is None:
        if game is None:
            raise InputError(f"give --resume or a game: {', '.join(ot_envs.game_names())}")
        return new_session(configure(game, read_settings(None, settings)), wishes)
    if settings:
        raise InputError("a saved game keeps its options; drop --set")
    record = read_record(resume)
    if game is not None and find_game(game) != find_game(record.game):
        raise InputError(f"record {resume} is of {record.game}, not of {game}")
    if record.returns is not None:
        raise InputError(f"the game in {resume} is over; `ot-envs replay` shows it")
    return resumed_session(record, resume, wishes)
