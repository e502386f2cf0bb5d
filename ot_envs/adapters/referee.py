"""What an illegal action does."""

import inspect
import warnings

import numpy as np

from ot_envs.engine.batch import Batch
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Ints
from ot_envs.engine.single import Single
from ot_envs.errors import IllegalActionWarning, InputError


class Referee:
    """Makes an illegal action a forfeit, with one warning, or an error if `strict`.

    The standard checkers send unmasked actions, which is why forfeits are the default.
    """

    def __init__(self, strict: bool) -> None:
        self.strict = strict
        self.has_seen_forfeit = False

    def check(self, batch: Batch, rows: Ints, actions: Ints) -> None:
        """If strict, refuse the first illegal action in these unfinished games."""
        if self.strict:
            for i in np.flatnonzero(batch.legal[rows, actions] == 0)[:1]:
                refuse(batch, rows[i], actions[i])

    def note_forfeit(self) -> None:
        if not self.has_seen_forfeit:
            self.has_seen_forfeit = True
            warnings.warn(
                "an illegal action forfeited the game; choose among the ones of "
                "observation['action_mask'] or action_masks(), or pass strict=True to raise",
                IllegalActionWarning,
                stacklevel=_depth_of_caller(),
            )


def refuse(batch: Batch, row: int, action: int) -> None:
    """Raise what `Game` has to say about this illegal action."""
    try:
        Game(Single.copy_of(batch, row)).apply(action)
    except InputError as error:
        where = f"env {row}: " if len(batch.slots) > 1 else ""
        raise InputError(f"{where}{error}") from None


def _depth_of_caller() -> int:
    """The `stacklevel` of the line that stepped the env, whichever adapter it went through."""
    modules = [frame.frame.f_globals.get("__package__") for frame in inspect.stack(0)]
    return len(modules) - modules[::-1].index(__package__)
