"""`ot-envs balance`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ot_envs import InputError

from ...reporting.report import Report
from .. import output
from ..arguments import (
    AsJson,
    Force,
    GameName,
    Seed,
    Settings,
    Threads,
    number_flag,
    read_players_and_options,
    read_workers,
)

Players = Annotated[
    list[str] | None,
    typer.Option(
        "--agent",
        metavar="NAME|SEAT=NAME",
        help="A player from `ot-envs list`, for all seats or one. Others are scripted.",
    ),
]
Exact = Annotated[
    bool | None,
    typer.Option(
        "--exact/--no-exact",
        help="Solve every setting of HVT, however slow, or none. By default, the quick ones.",
    ),
]


def command(
    game: GameName,
    out: Annotated[
        Path | None, typer.Option(help="The .html file to write; by default, GAME-balance.html.")
    ] = None,
    agent: Players = None,
    settings: Settings = None,
    episodes: Annotated[
        int | None, number_flag("Games for each setting; the default suits the game.")
    ] = None,
    seed: Seed = 0,
    exact: Exact = None,
    threads: Threads = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write an HTML report of win rates by setting, character, card and scenario."""
    from ot_envs.config.files import creating
    from ot_envs.registry import find_game

    from ...balance import prepare
    from ...balance.page import render

    agents, options = read_players_and_options(game, agent, settings)
    path = out or Path(f"{find_game(game).name}-balance.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report's name must end in .html, not {str(path)!r}")
    threads = read_workers(threads, None)["threads"]
    measure = prepare(
        game, agents, episodes=episodes, seed=seed, exact=exact, threads=threads, **options
    )
    with creating(path, force=force) as draft:  # first, so that a bad path costs no waiting
        report = measure()
        draft.write_text(render(report), encoding="utf-8")
    output.show(report | {"files": [str(path)]}, as_json, _lines)


def _lines(report: Report) -> Iterator[str]:
    overall = report["overall"]
    low, high = overall["ci95"]
    yield (
        f"{report['game']}: {report['subject']} won {overall['win_rate']:.2%} "
        f"({low:.2%} to {high:.2%}) of {report['episodes']:,} games"
    )
    yield f"{len(report['tables'])} tables from {report['total_episodes']:,} games"
    yield from output.secret_seers(report["agents"])
    yield from output.files(report)
