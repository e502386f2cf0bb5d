"""Which games exist. A game's code is imported only when the game is used."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

import gymnasium
import pettingzoo

from .errors import InputError, unknown

if TYPE_CHECKING:
    from .core.spec import GameSpec


@dataclass(frozen=True)
class Entry:
    name: str
    id: str
    entry_point: str
    solo: bool

    def load(self) -> "GameSpec":
        return cast("GameSpec", resolve_name(self.entry_point))


_ENTRIES: dict[str, Entry] = {}

# Each rulebook's features and actions in 0.1.0. Later ones come after these, so a network or a
# dataset of that release fits the start of today's observation and action table.
RELEASED_WIDTHS: dict[str, tuple[int, int]] = {
    "hvt": (198, 76),
    "operators": (222, 63),
    "phobos": (301, 159),
    "tactics": (936, 329),
}


def register_game(name: str, id: str, entry_point: str, *, solo: bool = False) -> None:
    """Give a game of your own every adapter, and a name that the tools know.

    Args:
        name: What `new_game` and the command line call it.
        id: Its Gymnasium and PettingZoo id.
        entry_point: The "module:attribute" of its `GameSpec`, imported when the game is first used.
        solo: It has one seat, and so gets no PettingZoo id.

    Example:
        >>> ot_envs.register_game("pig", "example/Pig-v0", "pig:SPEC")  # doctest: +SKIP
    """
    entry = Entry(name, id, entry_point, solo)
    if (taken := gymnasium.registry.get(id)) and taken.kwargs.get("game") != name:
        raise InputError(f"the id {id!r} already belongs to another env")
    if _ENTRIES.setdefault(name, entry) != entry:
        raise InputError(f"the name {name!r} already belongs to {_ENTRIES[name].entry_point}")
    if taken:
        return
    gymnasium.register(
        id,
        entry_point="ot_envs.adapters.single:GameEnv",
        vector_entry_point="ot_envs.adapters.vector:GameVectorEnv",
        # A stored spec keeps these. Having no `widths` marks one that 0.1.0 stored.
        kwargs={"game": name, "widths": None},
        # The env checks its own call order, and the test suite runs the checker on every game.
        order_enforce=False,
        disable_env_checker=True,
    )
    if not solo:
        pettingzoo.register("aec", id, "ot_envs.adapters.aec:GameAECEnv", kwargs={"game": name})


def game_names() -> tuple[str, ...]:
    """The name of every registered game.

    Returns:
        The names, in the order of their registration.

    Example:
        >>> ot_envs.game_names()[:2]
        ('hvt', 'hvt-duel')
    """
    return tuple(_ENTRIES)


def find_game(name: str) -> Entry:
    """Look a game up by its name or its environment id."""
    wanted = str(name).strip().lower()
    for entry in _ENTRIES.values():
        if wanted in (entry.name.lower(), entry.id.lower()):
            return entry
    raise unknown("game", name, _ENTRIES)


register_game("hvt", "ot_envs/HVT-v0", "ot_envs.games.hvt:SOLO", solo=True)
register_game("hvt-duel", "ot_envs/HVTDuel-v0", "ot_envs.games.hvt:DUEL")
register_game("hvt-coop", "ot_envs/HVTCoop-v0", "ot_envs.games.hvt:COOP")
register_game("operators", "ot_envs/Operators-v0", "ot_envs.games.operators:GAME")
register_game("phobos", "ot_envs/Phobos-v0", "ot_envs.games.phobos:SOLO", solo=True)
register_game("tactics", "ot_envs/Tactics-v0", "ot_envs.games.tactics:SOLO", solo=True)
register_game(
    "tactics-campaign", "ot_envs/TacticsCampaign-v0", "ot_envs.games.tactics:CAMPAIGN", solo=True
)
register_game("tactics-skirmish", "ot_envs/TacticsSkirmish-v0", "ot_envs.games.tactics:SKIRMISH")
register_game("tactics-gm", "ot_envs/TacticsGM-v0", "ot_envs.games.tactics:GM")
