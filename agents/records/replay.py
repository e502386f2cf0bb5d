"""From a game to its record, and back through today's rules."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ot_envs import Game, InputError, __version__
from ot_envs.config.files import PathLike, reading_no_files
from ot_envs.config.models import parse
from ot_envs.config.names import plain, words
from ot_envs.core.spec import Pack, Rules
from ot_envs.engine import history
from ot_envs.engine.config import Config, hash_of, read_pack, shipped_pack_files
from ot_envs.engine.game import batch_of
from ot_envs.engine.scripts import Dice, play_script
from ot_envs.engine.single import Single
from ot_envs.registry import RELEASED_WIDTHS, find_game

from .file import GameRecord, Move, Sitting, Step


class RulesDifferError(InputError):
    """Today's rules part from a record at move `number`; 0 is the deal."""

    def __init__(self, record: GameRecord, number: int, reason: str) -> None:
        where = title(record, number) if number else "the deal"
        super().__init__(f"today's rules differ at {where}: {reason}{_changes(record)}")


def title(record: GameRecord, number: int) -> str:
    move = record.moves[number - 1]
    return f"move {number} ({move.seat}: {move.name or move.action})"


def latest_news(game: Game, seat: str | None = None) -> list[str]:
    """What a seat saw of the last move, or of the deal."""
    index = None if seat is None else game.config.seat_index(seat)
    return list(history.narrate(batch_of(game), index, -1))


def record_of(game: Game, play: Sitting | None = None) -> GameRecord:
    """The game is played again from its log, which names each move as it stood."""
    if not isinstance(game, Game):
        raise InputError(f"a record is made from a Game, not from a {type(game).__name__}")
    config, script = game.config, list(history.moves(batch_of(game)))
    if not script or script[0].action is not None:
        raise InputError(
            "this game has no log since its deal, as after resample or in a batch; "
            "record one from new_game or a single env"
        )
    if batch_of(game).forfeited.item():
        raise InputError("this game was forfeited by an illegal action, which no record can hold")
    again = _deal(config, script[0].dice)
    steps = [step_of(None, again)]
    for action, dice in script[1:]:
        before = again.clone()
        again.apply(str(action), dice)
        steps.append(step_of(before, again))
    return record_from(config, steps, returns_of(game), play)


def step_of(before: Game | None, after: Game) -> Step:
    """The last move of a game or, with nothing `before` it, its deal."""
    ((action, dice),) = history.moves(batch_of(after), -1)
    outcome: dict[str, Any] = {
        "dice": dice,
        "log": latest_news(after),
        "position": _position(after),
    }
    if before is None or action is None:
        return Step(**outcome)
    return Move(seat=str(before.to_move), action=action, name=before.action_name(action), **outcome)


def record_from(
    config: Config, steps: Sequence[Any], returns: dict[str, int] | None, play: Sitting | None
) -> GameRecord:
    """`steps` are the deal and the moves."""
    own_pack = config.pack_hash not in _shipped_packs(config.rules)
    return GameRecord(
        format=1,
        game=config.name,
        version=__version__,
        rules_revision=config.rules.revision,
        features=len(config.features),
        options=config.options.model_dump(mode="json"),
        pack=config.pack.model_dump(mode="json", exclude_defaults=True) if own_pack else None,
        pack_hash=config.pack_hash,
        play=play,
        deal=steps[0] if steps else Step(),
        moves=tuple(steps[1:]),
        returns=returns,
    )


def _deal(config: Config, dice: Dice) -> Game:
    return Game(play_script(Single.seeded(config, 0), 0, dice))


def _position(game: Game) -> str:
    """Of what the seats observe, since the log may be reworded."""
    seen = (game.observe(seat)["observation"].astype("<f4").tobytes() for seat in game.seats)
    return hashlib.sha256(b"".join(seen)).hexdigest()[:8]


def returns_of(game: Game) -> dict[str, int] | None:
    return {seat: round(value) for seat, value in game.returns.items()} if game.is_over else None


def positions(record: GameRecord) -> Iterator[Game]:
    """One game, moved on after each yield: as dealt, and then after each move.

    Raises `RulesDifferError` at the first step that does not go as it was recorded: another seat
    is to move, the action is illegal, the dice do not fit, or the result differs. Position hashes
    are compared too, where they can be.
    """
    if not record.is_dealt:
        raise InputError("the record stops during the deal; `ot-envs play --resume` carries on")
    number = 0
    try:
        game = _deal(config_of(record), record.deal.dice)
        comparable = _has_todays_positions(record, game.config)
        for number, step in enumerate((record.deal, *record.moves)):
            if isinstance(step, Move):
                _play(game, step)
            if comparable:
                _compare(game, step)
            if number == len(record.moves):
                _compare_endings(game, record)
            yield game
    except InputError as error:
        raise RulesDifferError(record, number, str(error)) from None


def last_position(record: GameRecord, path: PathLike) -> Game:
    try:
        *_, game = positions(record)
    except RulesDifferError as error:
        raise InputError(f"record {path} cannot be played on, as {error}") from None
    return game


def config_of(record: GameRecord) -> Config:
    entry = find_game(record.game)
    spec = entry.load()
    with reading_no_files("a record"):
        options = parse(spec.options, record.options, "options")
        own = None if record.pack is None else parse(spec.rules.pack, record.pack, "pack")
    return Config(entry.name, options, own or _built_in_pack_of(record, spec.rules))


def _built_in_pack_of(record: GameRecord, rules: Rules[Any, Any, Any]) -> Pack:
    """The one with the record's hash. Failing that, the first for an earlier revision's record."""
    packs = _shipped_packs(rules)
    if pack := packs.get(plain(record.pack_hash or "")):
        return pack
    return list(packs.values())[0 if record.rules_revision < rules.revision else -1]


@cache
def _shipped_packs(rules: Rules[Any, Any, Any]) -> dict[str, Pack]:
    """Every pack that has been built in, by its hash, oldest first."""
    packs = (read_pack(rules, file) for file in shipped_pack_files(rules))
    return {hash_of(pack): pack for pack in packs}


def _has_todays_positions(record: GameRecord, config: Config) -> bool:
    """A new feature or a corrected rule changes the hashes even of a game that plays as it did."""
    today = len(config.features)
    then = record.features or RELEASED_WIDTHS.get(config.rules.name, [today])[0]
    return (record.rules_revision, then) == (config.rules.revision, today)


def _play(game: Game, move: Move) -> None:
    if game.to_move is None:
        raise InputError("the game is already over")
    if words(game.to_move) != words(move.seat):
        raise InputError(f"{game.to_move} is to move")
    game.apply(move.action, move.dice)


def _compare(game: Game, step: Step) -> None:
    if step.position is None or plain(step.position) == _position(game):
        return
    then = {words(line) for line in step.log}
    now = [line for line in latest_news(game) if words(line) not in then]
    raise InputError("it leads to another position" + f", where {' '.join(now)!r}" * bool(now))


def _compare_endings(game: Game, record: GameRecord) -> None:
    now = returns_of(game)
    by_seat = [{words(s): value for s, value in (r or {}).items()} for r in (now, record.returns)]
    if by_seat[0] != by_seat[1]:
        raise InputError(f"the game ends, with {result(now)}" if now else "play goes on")


def result(returns: dict[str, int] | None) -> str:
    return ", ".join(f"{seat} {value:+}" for seat, value in (returns or {}).items())


def _changes(record: GameRecord) -> str:
    """What is known to have changed since the record was written."""
    try:
        rules = find_game(record.game).load().rules
    except InputError:
        return ""
    if rules.revision != record.rules_revision:
        return f" (rules revision {record.rules_revision} then, {rules.revision} now)"
    named = record.pack is None and record.pack_hash and plain(record.pack_hash)
    unknown = named and named not in _shipped_packs(rules)
    return " (this release lacks its built-in pack)" if unknown else ""
