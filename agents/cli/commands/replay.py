"""`ot-envs replay`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ot_envs import InputError

from ...ecosystem.extras import explaining_extras
from ..arguments import Force, NoOpen, Port, Web, check_outputs, check_web_flags, number_flag


def command(
    file: Annotated[
        Path, typer.Argument(metavar="RECORD", help="A record, or a rollout's folder.")
    ],
    seat: Annotated[
        str | None,
        typer.Option(
            help="Show only what this seat saw. A GIF is by default yours, or the first's."
        ),
    ] = None,
    moves: Annotated[
        str | None, typer.Option(metavar="A-B", help="Only these moves; 0 is the deal.")
    ] = None,
    gif: Annotated[Path | None, typer.Option(help="Write this animation, not the text.")] = None,
    episode: Annotated[int | None, number_flag("Which episode of a rollout's folder.")] = None,
    web: Web = False,
    hint: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --web: who judges the moves.")
    ] = None,
    no_open: NoOpen = False,
    port: Port = None,
    force: Force = False,
) -> None:
    """Print, draw or step through a recorded game. Exits with 1 if today's rules differ."""
    from ...records import story
    from ...records.file import read_record
    from ...records.gif import write_gif
    from ...records.replay import RulesDifferError, positions
    from ...reporting.terminal import say
    from ...rollouts.stored_episodes import episode_record

    check_web_flags(web, no_open, port)
    if (web and (gif or moves)) or (hint and not web):
        raise InputError("--hint goes with --web, and --gif and --moves go without it")
    is_rollout = episode is not None or file.is_dir() or file.suffix.lower() == ".jsonl"
    record = episode_record(file, episode) if is_rollout else read_record(file)
    if web:
        with explaining_extras():
            from ...play.web.server import Hall, listen, serve
        hall = Hall(hint)
        hall.home = hall.show(file.name + f", episode {episode}" * is_rollout, record, seat)
        serve(hall, listen(port), open_browser=not no_open)
        return
    span = _span(moves, len(record.moves))
    if gif is not None and gif.suffix.lower() != ".gif":
        raise InputError(f"--gif takes the name of a .gif file, not {gif}")
    check_outputs(gif, force=force)
    try:
        if gif is not None:
            write_gif(record, span, seat, gif, force=force)
            say(f"wrote {gif}")
        elif seat is None:
            say(*story.as_recorded(record, span))
        else:
            for line in story.as_seen(record, span, seat):
                say(line)
        for _ in positions(record):
            pass
    except RulesDifferError as difference:
        say(f"{file}: {difference}")
        raise typer.Exit(1) from None


def _span(typed: str | None, last: int) -> range:
    if typed is None:
        return range(last + 1)
    if found := re.fullmatch(r"\s*(\d{1,9})\s*-\s*(\d{1,9})\s*", typed):
        first, final = map(int, found.groups())
        if first <= min(final, last):
            return range(first, final + 1)
    raise InputError(f"--moves takes A-B, within 0-{last}, not {typed!r}")
