"""One game between people and players, with no screen in it. Both tables run this loop."""

from collections.abc import Iterator
from typing import NamedTuple

from ot_envs import Game, InputError
from ot_envs.engine import history
from ot_envs.engine.config import Config
from ot_envs.engine.game import batch_of, deal
from ot_envs.engine.history import Line
from ot_envs.engine.seeds import purpose_keys
from ot_envs.engine.single import Single

from ..records.file import GameRecord, Move, Pending, Sitting, Step, Undo
from ..records.replay import positions, record_from, returns_of, step_of
from .advice import Advice, Adviser
from .real_dice import Entry, Question, RealMove, instructions
from .seating import choice_of, seated


class Played(NamedTuple):
    """The deal or a move: as the record has it, the position after it, and what it told whom."""

    step: Step
    game: Game
    lines: list[Line]


class Session:
    """People have the seats that `sitting.agents` leaves. With a `record`, it carries that on.

    It waits for one thing at a time: a die if there is a `question`, an opponent's move if it
    `awaits_agent`, and otherwise a person's move.
    """

    def __init__(
        self, config: Config, sitting: Sitting, hint: str | None, record: GameRecord | None = None
    ) -> None:
        self.config, self.seed, self.agents = config, sitting.seed, sitting.agents
        self.real_dice, self.undos = sitting.dice == "real", list(sitting.undos)
        self.people = [seat for seat in config.seat_names if seat not in self.agents]
        self._people = sum(1 << config.seat_index(seat) for seat in self.people)
        # Whoever cannot play is refused before the game starts.
        self._lineups = {seat: seated(config, seat, name) for seat, name in self.agents.items()}
        self._advisers = {seat: Adviser(config, seat, hint) for seat in self.people}

        self.played: list[Played] = []
        self._undealt = Game(Single.seeded(config, self.seed))
        self._pending: RealMove | None = None
        self._planned: int | None = None  # an opponent's next move, which the people will see
        self._kept_decks: set[str] = set()
        for game in positions(record) if record and record.is_dealt else ():
            self._keep(game)
            if move := self._again(len(self.played) - 1):
                self._kept_decks |= move.kept_decks()
        if sitting.pending:
            self._take_up(sitting.pending)
        elif not self.played:
            self._begin(0)

    @property
    def game(self) -> Game:
        """During a deal with real dice, it is not yet a game."""
        return self.played[-1].game if self.played else self._undealt

    @property
    def question(self) -> Question | None:
        return self._pending.question if self._pending else None

    @property
    def pending_action(self) -> int | None:
        """The move that the question is for. None for the deal."""
        return self._pending.action if self._pending and self.played else None

    @property
    def is_over(self) -> bool:
        return self.game.is_over and not self._pending

    @property
    def awaits_agent(self) -> bool:
        return self.game.to_move in self.agents and not self._pending

    @property
    def viewer(self) -> str:
        """The person who is to move, or else the one who moved last."""
        movers = (each.step.seat for each in self.played[::-1] if isinstance(each.step, Move))
        known = (seat for seat in (self.game.to_move, *movers) if seat in self.people)
        return str(next(known, self.people[0]))

    @property
    def instructions(self) -> list[str]:
        note = self.config.rules.dice_note
        return instructions(note, sorted(self._kept_decks)) if self.real_dice else []

    def lines(self, seat: str) -> list[Line]:
        """All that the seat has seen happen, a move that is waiting for its dice included."""
        return list(self._lines(1 << self.config.seat_index(seat)))

    def _lines(self, audience: int, start: int = 0) -> Iterator[Line]:
        under_way = self.question.lines if self.question else []
        for lines in (*(each.lines for each in self.played[start:]), under_way):
            yield from (line for line in lines if line.audience & audience)

    def play(self, action: int) -> None:
        """A person's move."""
        if self._pending or self.game.to_move not in self.people:
            raise InputError("it is not your move")
        if action not in self.game.legal_actions():
            raise InputError("that is no move here")
        self._begin(action)

    def give(self, entry: Entry | None) -> None:
        """The answer to the `question`. None lets the program roll or draw it."""
        if not (self._pending and self.question):
            raise InputError("no die or card is wanted")
        if entry is not None and entry not in self.question.choices:
            raise InputError(f"{entry!r} cannot come here")
        self._go_on(self._pending.given(entry))

    def advance(self) -> None:
        """Play the opponents' next move that the people can see."""
        self.settle()
        if self._planned is not None:
            action, self._planned = self._planned, None
            self._begin(action)

    def settle(self) -> None:
        """Play the opponents' moves that the people can't see. Even their number is a secret."""
        while self.awaits_agent and self._planned is None:
            seat, count = str(self.game.to_move), len(self.played)
            action = choice_of(self._lineups[seat], self.game, self.agents[seat])
            self._begin(action)
            if self._pending or any(self._lines(self._people, count)):
                self._pending, self._planned, self.played[count:] = None, action, []

    @property
    def can_undo(self) -> bool:
        return self._before_last_input() is not None

    def undo(self) -> str:
        """Take back the last move, die or card that a person gave, and return it in words."""
        if (earlier := self._before_last_input()) is None:
            raise InputError("there is nothing to undo")
        count, self._pending, undone = earlier
        self.played[count:], self._planned = [], None
        self.undos.append(Undo(after=max(count - 1, 0), undone=undone))
        return undone

    def _before_last_input(self) -> tuple[int, RealMove | None, str] | None:
        """How much had been played then, the move that was under way, and the input."""
        for number in reversed(range(len(self.played) + bool(self._pending))):
            move = self._pending if number == len(self.played) else self._again(number)
            if move and (earlier := move.taken_back()):
                return number, earlier[0], str(earlier[1])
            if number and (before := self.played[number - 1].game).to_move in self.people:
                action = move.action if move else self._action_of(number)
                return number, None, before.action_name(action)
        return None

    def hint(self) -> Advice:
        if self._pending or (seat := self.game.to_move) not in self.people:
            raise InputError("a hint is for your own move")
        made = sum(each.game.to_move in self.people for each in self.played)
        (key,) = purpose_keys(self.seed, "hint", made, 1).tolist()
        return self._advisers[str(seat)].advise(self.game, key >> 2)

    def record(self) -> GameRecord:
        pending = None
        if self._pending:
            action = self.pending_action
            name = None if action is None else self.config.actions[action]
            pending = Pending(action=name, dice=tuple(self._pending.dice))
        sitting = Sitting(
            seed=self.seed,
            agents=self.agents,
            dice="real" if self.real_dice else "program",
            pending=pending,
            undos=tuple(self.undos),
        )
        returns = returns_of(self.game) if self.is_over else None
        return record_from(self.config, [each.step for each in self.played], returns, sitting)

    def end(self) -> None:
        """Tell each opponent and adviser, once, that the game is over or has been left."""
        batch, lineups = batch_of(self.game), [*self._lineups.values()]
        lineups += [adviser.lineup for adviser in self._advisers.values()]
        for lineup in {id(each.players[0]): each for each in lineups}.values():
            lineup.tell_ended(batch, batch.rows)

    def _begin(self, action: int) -> None:
        """A move or, where nothing has been played, the deal."""
        if self.real_dice:
            self._go_on(self._real_move(len(self.played), action, ()))
        elif self.played:
            game = self.game.clone()  # if this is interrupted, the game is as it was
            game.apply(action)
            self._keep(game)
        else:
            self._keep(deal(self.config, self.seed))

    def _take_up(self, pending: Pending) -> None:
        action = self.config.action_numbers.get(pending.action or "", 0)
        if self.played and (pending.action is None or action not in self.game.legal_actions()):
            raise InputError(f"the record's pending move, {pending.action!r}, is illegal there")
        self._go_on(self._real_move(len(self.played), action, pending.dice))
        while self._pending and not self.real_dice:
            self.give(None)

    def _real_move(self, number: int, action: int, dice: tuple[Entry, ...]) -> RealMove:
        before = self.played[number - 1].game if number else self._undealt
        return RealMove(before, action, dice, self._people, (self.seed, number))

    def _action_of(self, number: int) -> int:
        step = self.played[number].step
        return self.config.actions.index(step.action) if isinstance(step, Move) else 0

    def _again(self, number: int) -> RealMove | None:
        """A move that has been played, if it was with real dice."""
        dice = self.played[number].step.dice
        return self._real_move(number, self._action_of(number), dice) if self.real_dice else None

    def _go_on(self, move: RealMove) -> None:
        self._kept_decks |= move.kept_decks()
        self._pending = move if move.question else None
        if not move.question:
            self._keep(move.after)

    def _keep(self, game: Game) -> None:
        # The dice to come depend only on the seed and the move's number. So a resumed game goes on
        # as it would have, and an undo brings no other dice.
        (key,) = purpose_keys(self.seed, "play", len(self.played) + 1, 1).tolist()
        step = step_of(self.game if self.played else None, game)
        self.played.append(Played(step, game.clone(key), history.last_lines(batch_of(game))))
