"""`ot-envs export`."""

from pathlib import Path
from typing import Annotated

import typer

from ...ecosystem.extras import explaining_extras
from .. import output
from ..arguments import AsJson, Force, Settings, read_settings


def command(
    policy: Annotated[str, typer.Argument(help="A run's folder, a policy file, or pretrained.")],
    out: Annotated[Path, typer.Option(help="The .onnx file to write.")],
    game: Annotated[str | None, typer.Option(help="The game that it is to play.")] = None,
    seat: Annotated[str | None, typer.Option(help="The seat that it is to play.")] = None,
    settings: Settings = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a policy as one ONNX file, with a manifest of the options and pack that it learnt."""
    with explaining_extras():
        from ...exports.onnx_export import summary, write_export

    written = write_export(policy, out, game, seat, read_settings(None, settings), force=force)
    output.show(summary(written), as_json, output.files)
