"""`ot-envs compare`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ot_envs import InputError

from .. import output
from ..arguments import AsJson, Force


def command(
    results: Annotated[
        list[str],
        typer.Argument(metavar="[NAME=]FOLDER...", help="From `ot-envs eval --suite ... --out`."),
    ],
    out: Annotated[
        Path | None, typer.Option(help="A folder for Markdown and LaTeX tables, and a plot.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Set agents' results on a suite side by side. An agent is named after its folder."""
    from ... import compare

    named: dict[str, str] = {}
    for typed in results:
        name, equals, folder = typed.partition("=")
        if not equals or os.path.exists(typed):  # noqa: PTH110 (never raises)
            name, folder = Path(typed).absolute().name.removesuffix(".json"), typed
        if name in named:
            raise InputError(f"two agents are called {name!r}; name each, as in NAME=FOLDER")
        named[name] = folder
    output.show(compare(named, out, force=force), as_json, output.comparison)
