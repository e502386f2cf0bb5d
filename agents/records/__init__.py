"""Records: one game as a small JSON file, to resume, to read or to watch."""

from ot_envs import Game
from ot_envs.config.files import PathLike
from ot_envs.engine.seeds import check_seed

from .file import read_record, write_record
from .replay import last_position, record_of


def save_record(game: Game, path: PathLike) -> None:
    """Write a game, finished or not, with every move and die since its deal."""
    write_record(record_of(game), path)


def load_record(path: PathLike, seed: int | None = None) -> Game:
    """The game as it stood after the record's last move. `seed` decides the dice to come.

    Raises `InputError` if today's rules play any of its moves differently.
    """
    return last_position(read_record(path), path).clone(check_seed(seed))
