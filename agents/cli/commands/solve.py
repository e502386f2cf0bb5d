"""`ot-envs solve`."""

from .. import output
from ..arguments import AsJson, GameName, Settings, read_settings


def command(game: GameName, settings: Settings = None, as_json: AsJson = False) -> None:
    """Work out the exact win chance under best play."""
    from ...hvt import solver

    output.show(solver.solve(game, **read_settings(game, settings)), as_json, output.solution)
