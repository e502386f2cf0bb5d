"""Stepping through a record from one seat, with the adviser's opinion of each of its moves."""

from ot_envs import Game, InputError
from ot_envs.engine.game import action_number, batch_of
from ot_envs.engine.history import last_lines

from ...records import story
from ...records.file import GameRecord
from ...records.replay import RulesDifferError, positions
from ...reporting.report import Report
from ..advice import Adviser
from . import views


class Review:
    """It goes as far as today's rules follow the record. Move 0 is the deal."""

    def __init__(self, record: GameRecord, hint: str | None) -> None:
        self._record, self._hint, self._ending = record, hint, story.ending(record)
        self._games: list[Game] = []
        self._advisers: dict[str, Adviser] = {}
        self._verdicts: dict[int, Report] = {}
        try:
            for game in positions(record):
                self._games.append(game.clone())
        except RulesDifferError as error:
            if not self._games:
                raise
            self._ending = f"It stops here, as {error}."

    def seat_named(self, seat: str | None) -> str:
        config = self._games[0].config
        return config.seat_names[config.seat_index(seat or story.usual_seat(self._record))]

    def outline(self, seat: str) -> Report:
        """The seat's own moves, and the others that told it something."""
        last, steps = self._games[-1], []
        bit = 1 << last.config.seat_index(seat)
        for number, game in enumerate(self._games):
            lines = [line for line in last_lines(batch_of(game)) if line.audience & bit]
            own = story.is_own_move(self._record, number, seat)
            if own or lines or game is last or not number:
                label = story.label(self._record, number, named=own)
                log = list(map(views.entry, lines))
                steps.append({"move": number, "label": label, "own": own, "log": log})
        return {
            "heading": story.heading(self._record),
            "seats": last.seats,
            "seat": seat,
            "adviser": self.adviser(seat).name,
            "steps": steps,
            "ending": self._ending,
            "result": last.returns[seat] if last.is_over else None,
        }

    def picture(self, seat: str, number: int) -> Report:
        return views.picture(self._after(number), seat)

    def verdict(self, number: int) -> Report:
        """A move's win chance for the seat that made it, and its cost against the adviser's."""
        if number not in self._verdicts:
            self._after(number)
            before = self._after(number - 1)
            played = action_number(before, self._record.moves[number - 1].action)
            advice = self.adviser(str(before.to_move)).advise(before, number, played)
            self._verdicts[number] = {
                "chance": advice.chances[played],
                "cost": advice.chances[advice.action] - advice.chances[played],
                "advised": None if advice.action == played else before.action_name(advice.action),
            }
        return self._verdicts[number]

    def adviser(self, seat: str) -> Adviser:
        if seat not in self._advisers:
            self._advisers[seat] = Adviser(self._games[0].config, seat, self._hint)
        return self._advisers[seat]

    def _after(self, number: int) -> Game:
        if not 0 <= number < len(self._games):
            raise InputError(f"the record has moves 1 to {len(self._games) - 1}")
        return self._games[number]
