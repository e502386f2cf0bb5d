"""A record as text."""

from collections.abc import Iterator, Sequence

from ot_envs.config.names import words

from .file import GameRecord
from .replay import latest_news, positions, result


def as_recorded(record: GameRecord, span: range) -> Iterator[str]:
    """Every seat's moves and all that followed, in the record's own words."""
    yield heading(record)
    for number, step in enumerate((record.deal, *record.moves)):
        if number in span:
            yield from _entry(record, number, step.log, named=True)
    yield ending(record)


def as_seen(record: GameRecord, span: range, seat: str) -> Iterator[str]:
    """What one seat knew. Only the rules can tell, so this stops where today's differ."""
    yield heading(record)
    for number, game in enumerate(positions(record)):
        news = latest_news(game, seat)
        own = is_own_move(record, number, seat)
        if number in span and (news or own):
            yield from _entry(record, number, news, named=own)
    yield ending(record)


def usual_seat(record: GameRecord) -> str:
    """The first that a person had."""
    seats = next(positions(record)).seats
    agents = {words(seat) for seat in record.play.agents} if record.play else set()
    return next((seat for seat in seats if words(seat) not in agents), seats[0])


def is_own_move(record: GameRecord, number: int, seat: str) -> bool:
    return number > 0 and words(record.moves[number - 1].seat) == words(seat)


def label(record: GameRecord, number: int, *, named: bool) -> str:
    if not number:
        return "The deal"
    move = record.moves[number - 1]
    return f"{number}. {move.seat}" + f": {move.name or move.action}" * named


def _entry(record: GameRecord, number: int, log: Sequence[str], *, named: bool) -> Iterator[str]:
    yield label(record, number, named=named)
    yield from (f"    {line}" for line in log)


def heading(record: GameRecord) -> str:
    pack = "the built-in pack" if record.pack is None else "its own pack"
    moves = f"{len(record.moves):,} move" + "s" * (len(record.moves) != 1)
    return f"{record.game.lower()}, rules revision {record.rules_revision}, {pack}, {moves}"


def ending(record: GameRecord) -> str:
    line = f"Result: {result(record.returns)}." if record.returns else "The game is not finished."
    undos = len(record.play.undos) if record.play else 0
    return line + f" Undos: {undos}." * bool(undos)
