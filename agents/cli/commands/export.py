"""`ot-envs export`."""

from pathlib import Path
from typing import Annotated

import typer

from .. import output
from ..arguments import (
    AsJson,
)


def command(
    policy: Annotated[str, typer.Argument(help="A run's folder or a policy file.")],
    out: Annotated[Path, typer.Option(help="The .onnx file to write.")],
    game: Annotated[str | None, typer.Option(help="Check that it plays this game.")] = None,
    seat: Annotated[str | None, typer.Option(help="Check that it plays this seat.")] = None,
    as_json: AsJson = False,
) -> None:
    """Write a policy as one ONNX file, with a manifest beside it."""
    from ... import export as write_export
    from ...onnx_export import summary

    output.show(summary(write_export(policy, out, game=game, seat=seat)), as_json, output.files)
