"""`ot-envs compile`."""

from contextlib import suppress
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
        game.key()
        game.picture()
        if game.config.planes:
            game.planes()
        for player in ("random", "scripted", "pretrained"):
            with suppress(ot_envs.InputError):  # a game from outside has no trained player
                game.ask(player)
                jobs.rollout(name, player, episodes=1)
        print(f"{name} is ready")
