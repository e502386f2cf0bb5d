"""`ot-envs play`."""

import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ot_envs
from ot_envs import InputError
from ot_envs.registry import find_game

from ..arguments import Force, Settings, check_outputs, number_flag, read_agents, read_settings

if TYPE_CHECKING:
    from ...records.file import Sitting

_SEEDS = 1_000_000  # short enough to read out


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
    force: Force = False,
) -> None:
    """Play a game in the terminal. However you leave it, it is saved."""
    from ...play.console import Console
    from ...play.saves import Saves
    from ...play.seating import agents_for, people_for
    from ...play.session import Session

    in_place = resume is not None and record in (None, resume)
    check_outputs(None if in_place else record, force=force)
    start, saved = (None, None) if resume is None else _reopened(resume, game, settings)
    if seed is None:
        seed = saved.seed if saved else secrets.randbelow(_SEEDS)
    if start is None:
        if game is None:
            raise InputError(f"give --resume or a game: {', '.join(ot_envs.game_names())}")
        start = ot_envs.new_game(game, seed=seed, **read_settings(game, settings))

    config, before = start.config, saved.agents if saved else None
    people = people_for(config, seat, read_agents(agent, ()), before)
    others = [name for name in start.seats if name not in people]
    if agent and not others:
        raise InputError(f"you have every seat of {config.name}; drop --agent, or see --hint")
    agents = agents_for(config, others, read_agents(agent, others), before)
    session = Session(start, seed, agents, hint)
    saves = Saves(session, record or resume, resumed=in_place, force=force)
    Console(session, saves).run(resumed=resume is not None)


def _reopened(
    path: Path, game: str | None, settings: list[str] | None
) -> tuple["ot_envs.Game", "Sitting | None"]:
    from ...records.file import read_record
    from ...records.replay import last_position

    if settings:
        raise InputError("a saved game keeps its options; drop --set")
    record = read_record(path)
    if game is not None and find_game(game) != find_game(record.game):
        raise InputError(f"record {path} is of {record.game}, not of {game}")
    if record.returns is not None:
        raise InputError(f"the game in {path} is over; `ot-envs replay` shows it")
    return last_position(record, path), record.play
