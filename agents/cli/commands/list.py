"""`ot-envs list`."""

from typing import Annotated

import typer

from .. import output
from ..arguments import AsJson


def command(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Show its options.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the games, players and recipes."""
    from .. import catalogue

    if game is None:
        output.show(catalogue.everything(), as_json, output.listing)
    else:
        output.show(catalogue.game(game), as_json, output.options)
