"""`ot-envs compile`."""

from typing import Annotated

import typer

import ot_envs


def command(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="Or all.")] = None,
) -> None:
    """Fill the compile cache now, as when building a container."""
    from ...rollouts import jobs

    for name in games or ot_envs.game_names():
        game = ot_envs.new_game(name)
        game.resample(game.seats[0]).observe()
        if game.config.planes:
            game.planes()
        for player in ("random", "scripted"):
            jobs.rollout(name, player, episodes=1)
        print(f"{name} is ready")
