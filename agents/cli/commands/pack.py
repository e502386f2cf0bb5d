"""`ot-envs pack`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ...reporting.report import Report
from .. import output
from ..arguments import AsJson, Force, GameName

command = typer.Typer(help="Copy a game's components for editing, and check your edits.")


@command.command()
def show(
    game: GameName,
    out: Annotated[Path | None, typer.Option(help="A file to write, not stdout.")] = None,
    force: Force = False,
) -> None:
    """Print the built-in pack, with its comments."""
    from .. import packs

    if out is None:
        sys.stdout.buffer.write(packs.built_in(game))  # UTF-8, whatever the console's encoding
    else:
        packs.write_built_in(game, out, force=force)
        print(f"wrote {out}; edit it, then run: ot-envs pack check {out}")


@command.command()
def check(
    file: Annotated[Path, typer.Argument(help="A pack's TOML file, or a Tactics map.")],
    as_json: AsJson = False,
) -> None:
    """List a file's problems, each with its line; or a pack's stand-ins, or a map as it is read."""
    from .. import packs

    report = packs.check(file)
    contents = _map if "map" in report else _stand_ins
    output.show(report, as_json, _problems if report["problems"] else contents)
    if report["problems"]:
        raise typer.Exit(2)


def _problems(report: Report) -> Iterator[str]:
    for problem in report["problems"]:
        line = f":{problem['line']}" if problem["line"] else ""
        yield f"{report['file']}{line}: {problem['message']}"
    total, listed = report["problem_count"], len(report["problems"])
    yield _counted(total, "problem") + (f", of which {listed} are shown" if listed < total else "")


def _stand_ins(report: Report) -> Iterator[str]:
    if stand_ins := report["stand_ins"]:
        rows = [(str(s["line"]), s["place"], s["name"] or "") for s in stand_ins]
        yield from output.table([("line", "stand-in", ""), *rows])
        yield ""
    yield from (f"warning: {warning}" for warning in report["warnings"])
    yield (
        f"{report['file']} is a valid {report['game']} pack with "
        f"{_counted(len(stand_ins), 'stand-in')} (hash {report['pack_hash']})"
    )


def _map(report: Report) -> Iterator[str]:
    yield from (f"{number:>2} {' '.join(row)}" for number, row in enumerate(report["map"], 1))
    symbols = "".join(report["map"])
    yield (
        f"{report['file']} is a valid {report['game']} map with "
        f"{_counted(symbols.count('+'), 'door')} and {_counted(symbols.count('G'), 'guard post')}"
    )


def _counted(count: int, what: str) -> str:
    return f"{count or 'no'} {what}{'s' * (count != 1)}"
