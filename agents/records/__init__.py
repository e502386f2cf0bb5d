"""Records: one game as a small JSON file, to resume, to read or to watch."""

from ot_envs import Game
from ot_envs.config.files import PathLike
from ot_envs.engine.seeds import check_seed

from .file import read_record, write_record
from .replay import last_position, record_of


def save_record(game: Game, path: PathLike) -> None:
    """Write a game, finished or not, with every move and die since its deal.

    Args:
        game: From `new_game`, or the `game` of a single env. It needs its whole log, so a resampled
            or forfeited game is refused.
        path: The JSON file to write. An existing one is replaced.

    Example:
        >>> game = ot_envs.new_game("hvt", seed=1)
        >>> game.apply(game.ask("scripted"))
        >>> ot_agents.save_record(game, "mission.json")
    """
    write_record(record_of(game), path, force=True)


def load_record(path: PathLike, seed: int | None = None) -> Game:
    """Open a record at the position after its last move.

    Raises `InputError` if today's rules play one of its moves differently.

    Args:
        path: A file from `save_record` or `ot-envs play`.
        seed: Decides the dice to come. By default it is drawn at random.

    Returns:
        The game, with the options and the pack that it was recorded with.

    Example:
        >>> game = ot_envs.new_game("hvt", seed=1)
        >>> ot_agents.save_record(game, "mission.json")
        >>> ot_agents.load_record("mission.json").log() == game.log()
        True
    """
    return last_position(read_record(path), path).clone(check_seed(seed))
