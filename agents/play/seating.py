"""Who sits where."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from ot_envs import Game, InputError
from ot_envs.engine.config import Config
from ot_envs.engine.game import batch_of
from ot_envs.engine.players import Lineup

from ..players.loading import runs_no_code, seat_players

_BEST_FIRST = ("optimal", "expert")
_FOR_ANY_GAME = "search"


def seated(config: Config, seat: str, name: str) -> Lineup:
    """The player of that name, if it can take the seat."""
    player = seat_players(config, {seat: name})[seat]
    return Lineup(config, [config.seat_index(seat)], player)


def best_player(config: Config, seat: str) -> str:
    """The name of the strongest fair player that can take the seat."""
    for name in _BEST_FIRST:
        with suppress(InputError):
            seated(config, seat, name)
            return name
    return _FOR_ANY_GAME


def people_for(
    config: Config, wanted: str | None, named: Mapping[str, str], saved: Mapping[str, str] | None
) -> list[str]:
    """The seats asked for; else those of a saved game; else the first without a named player."""
    if wanted is None:
        taken = by_seat(config, named) | by_seat(config, saved or {})
        free = [seat for seat in config.seat_names if seat not in taken]
        if not free:
            raise InputError("every seat has an agent; choose yours with --seat")
        return free[:1] if saved is None else free
    if wanted.strip().lower() == "all":
        people = list(config.seat_names)
    else:
        people = list(by_seat(config, dict.fromkeys(wanted.split(","), "")))
    if both := [seat for seat in by_seat(config, named) if seat in people]:
        raise InputError(f"{both[0]} is given to both --seat and --agent")
    return people


def agents_for(
    config: Config, seats: Sequence[str], given: Mapping[str, str], saved: Mapping[str, str] | None
) -> dict[str, str]:
    """For each of these seats: the player given, or the saved game's, or the best."""
    given, saved = by_seat(config, given), by_seat(config, saved or {})
    for seat in seats:
        if seat in saved and seat not in given and not runs_no_code(saved[seat]):
            raise InputError(f"{seat} was played by {saved[seat]!r}; name it again with --agent")
    return {seat: (saved | given).get(seat) or best_player(config, seat) for seat in seats}


def by_seat(config: Config, names: Mapping[str, str]) -> dict[str, str]:
    return {config.seat_names[config.seat_index(seat)]: name for seat, name in names.items()}


def choice_of(lineup: Lineup, game: Game, name: str) -> int:
    batch = batch_of(game)
    action = int(lineup.choose(batch, batch.rows)[0])
    if action not in game.legal_actions():
        # The game's own refusal would list that seat's choices, which may be secret.
        raise InputError(f"{name} chose an illegal move for {game.to_move}")
    return action
