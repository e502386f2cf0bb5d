"""`ot-envs export`."""

from pathlib import Path
from typing import Annotated

import typer

from ot_envs import InputError

from .. import output
from ..arguments import AsJson, Settings, read_settings


def command(
    policy: Annotated[str, typer.Argument(help="A run's folder, a policy file, or pretrained.")],
    out: Annotated[Path, typer.Option(help="The .onnx file to write.")],
    game: Annotated[str | None, typer.Option(help="The game that it is to play.")] = None,
    seat: Annotated[str | None, typer.Option(help="The seat that it is to play.")] = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Write a policy as one ONNX file, with a manifest beside it."""
    from ... import export as write_export
    from ...exports.onnx_export import summary

    if settings and game is None:
        raise InputError("--set needs --game")
    written = write_export(policy, out, game=game, seat=seat, **read_settings(game, settings))
    output.show(summary(written), as_json, output.files)
