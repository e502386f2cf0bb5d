"""The games behind an env: it deals them, plays the opponents' moves and counts the steps."""

from collections.abc import Iterable, Iterator
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded

from ot_envs.config.numbers import plain_number, whole_number
from ot_envs.core.spec import OVER
from ot_envs.engine.batch import Batch, Timestep
from ot_envs.engine.game import Game
from ot_envs.engine.kernels import Flags, Ints
from ot_envs.engine.keys import Keys
from ot_envs.engine.logged import LoggedBatch
from ot_envs.engine.rows import aligned_rows
from ot_envs.engine.single import Single
from ot_envs.errors import InputError

from .observer import Planes
from .referee import Referee
from .seating import Request, Seating, SeatingPlan, by_seating

NO_GAME = "no game is in progress; call reset()"
INTERRUPTED = "an opponent failed in the middle of its turn; call reset()"
MAX_DEALS = 1000


class Group(NamedTuple):
    """The envs that share a seating."""

    seating: Seating
    batch: Batch  # every env's slot, under this seating's config
    rows: Ints


class Host:
    """Every call returns once each game waits for the learner or is over.

    The games lie in one array of slots, whatever their options, since they follow one rulebook.
    """

    always_has_history = False

    def __init__(
        self, batch: Batch, plan: SeatingPlan, strict: bool, max_steps: int | None = None
    ) -> None:
        self.batch = batch  # for what needs no config; each group's shares its slots
        self.referee = Referee(strict)
        self.max_steps = max_steps
        self.lock = RLock()
        self._clock = 0  # the steps so far
        self._started = np.zeros(len(batch.slots), np.int64)  # the clock at each env's last deal
        self._told = np.full(len(batch.slots), -1)  # the last episode that opponents heard of
        self.groups: list[Group] = []
        self.adopt(plan)

    @property
    def has_dealt(self) -> bool:
        return bool(self.batch.episodes["deals"].item(0) >= 0)  # the first reset deals every env

    def new_timestep(self, seats_paid: int = 0) -> Timestep:
        config, count = self.batch.config, len(self._started)
        observations = aligned_rows(count, len(config.features))
        return Timestep.around(
            observations, np.empty((count, len(config.actions)), np.int8), seats_paid
        )

    def change(self, requests: Iterable[Request], *, at_once: bool = False) -> None:
        """Take on all of these settings, as `SeatingPlan.changed` says, or refuse them all."""
        plan = self.plan.changed(requests, at_once=at_once, has_history=self.always_has_history)
        for group in self.groups:
            for seating, rows in by_seating(plan.current, group.rows):
                if seating is not group.seating:
                    self._hand_over(group, rows, seating)
        self.adopt(plan)

    def rekey(self, rows: Ints, keys: Keys) -> None:
        """Abandon these games. Their next deal is the first of each key's series."""
        self.tell_ended(rows)
        self.batch.rekey(rows, keys)

    def deal(self, rows: Ints, timestep: Timestep) -> None:
        """Start the next game in these envs, and show it."""
        self._clear(rows)
        for group, its in self._split(rows):
            self._advance(group, its, np.zeros(len(its), np.int64), timestep)

    def step(self, actions: Ints, timestep: Timestep) -> None:
        """Play the learner's action in every env, or deal again where the episode had finished."""
        if self.referee.strict:
            for group, rows in self._split(np.flatnonzero(~self.finished())):
                self.referee.check(group.batch, rows, actions[rows])
        if self.max_steps or self.plan.has_changes:  # else the kernel deals with no help
            finished = np.flatnonzero(self.finished())
            self._clear(finished)
            self._started[finished] += 1  # a deal is no step of its episode
        self._clock += 1
        for group in self.groups:
            its = actions if len(self.groups) == 1 else actions[group.rows]
            self._advance(group, group.rows, its, timestep)
        if self.max_steps:
            self.tell_ended(np.flatnonzero(self.truncated()))

    def lengths(self) -> Ints:
        """Each episode's steps so far, given a step limit or if `deal` began it."""
        return self._clock - self._started

    def truncated(self) -> Flags:
        if self.max_steps:
            return self.lengths() >= self.max_steps
        return np.zeros(len(self._started), np.bool_)

    def finished(self) -> Flags:
        over: Flags = self.batch.to_move == OVER
        return over | self.truncated() if self.max_steps else over

    def tell_ended(self, rows: Ints) -> None:
        """Tell the opponents that these games have ended or are abandoned, unless they know."""
        for group, its in self._split(rows) if self._is_heard else ():
            self._tell(group, its)

    def look(self, rows: Ints, timestep: Timestep) -> None:
        """Show the observations and masks of `rows` without a move."""
        for (seating, batch, _), its in self._split(rows):
            timestep.observations[its] = batch.observe(its, seating.viewer)
        timestep.masks[rows] = self.batch.legal[rows]

    def planes(self, rows: Ints) -> Planes:
        """The learner's view of the board in each of `rows`, which are in order."""
        parts = [(its, g.batch.planes(its, g.seating.viewer)) for g, its in self._split(rows)]
        if len(parts) == 1:
            return parts[0][1]
        planes = np.empty((len(rows), *parts[0][1].shape[1:]), np.uint8)
        for its, part in parts:
            planes[np.searchsorted(rows, its)] = part
        return planes

    def game_in(self, row: int) -> Game:
        """A copy of one env's game."""
        return Game(Single.copy_of(self.groups[self._group_of[row]].batch, row))

    def _advance(self, group: Group, rows: Ints, actions: Ints, timestep: Timestep) -> None:
        seating, batch, _ = group
        lineup, referee, view = seating.lineup, self.referee, (seating.viewer, timestep)
        if lineup is None:
            if batch.advance(rows, actions, *view):
                referee.note_forfeit()
            return
        if len(lineup.waiting(batch, rows)):
            raise ResetNeeded(INTERRUPTED)
        dealt = rows[batch.to_move[rows] == OVER]
        for _ in range(MAX_DEALS):
            waiting, forfeits = rows, batch.advance(rows, actions, *view)
            while len(waiting := lineup.play_compiled(batch, waiting, *view)):
                replies = lineup.choose(batch, waiting)
                referee.check(batch, waiting, replies)
                forfeits += batch.advance(waiting, replies, *view)
            if lineup.hears_endings:
                self._tell(group, rows[timestep.ended[rows]])
            if forfeits:
                referee.note_forfeit()
            # A game that ends before the learner's first decision is no episode.
            rows = dealt = dealt[timestep.ended[dealt]]
            if not len(rows):
                return
            actions = np.zeros_like(rows)
        raise never_moves(seating)

    def _clear(self, rows: Ints) -> None:
        """Make way for these envs' next games."""
        self.tell_ended(rows)
        self.batch.abandon(rows)
        self._started[rows] = self._clock
        if self.plan.has_changes and (self.plan.current[rows] != self.plan.upcoming[rows]).any():
            self.adopt(self.plan.dealt(rows))

    def _untold(self, rows: Ints) -> Ints:
        return rows[self.batch.episode_numbers(rows) > self._told[rows]]

    def _tell(self, group: Group, rows: Ints) -> None:
        rows = self._untold(rows)
        self._told[rows] = self.batch.episode_numbers(rows)
        if group.seating.lineup:
            group.seating.lineup.tell_ended(group.batch, rows)

    def _hand_over(self, group: Group, rows: Ints, successor: Seating) -> None:
        """For the opponents that leave, these games are abandoned."""
        self._tell(group, rows[self.finished()[rows]])
        if group.seating.lineup and successor.lineup:
            staying = successor.lineup.players
            group.seating.lineup.tell_ended(group.batch, self._untold(rows), staying)

    def _split(self, rows: Ints) -> Iterator[tuple[Group, Ints]]:
        """Each group, with those of `rows` that are its own."""
        if len(self.groups) == 1:
            return iter([(self.groups[0], rows)])
        whose = self._group_of[rows]
        return ((self.groups[i], rows[whose == i]) for i in np.unique(whose).tolist())

    def adopt(self, plan: SeatingPlan) -> None:
        """Unlike `change`, this hands no game in progress to other opponents."""
        in_use = {group.seating: group.batch for group in self.groups}
        batches = list(dict.fromkeys([self.batch, *in_use.values()]))
        self.plan, self.groups = plan, []
        self._group_of = np.empty(len(plan.current), np.int64)
        for seating, rows in by_seating(plan.current, self.batch.rows):
            suited = (b for b in batches if self._suits(b, seating))
            if (batch := in_use.get(seating) or next(suited, None)) is None:
                batches.append(batch := self._new_batch(seating))
                batch.earlier_deals = self.batch.earlier_deals
            self._group_of[rows] = len(self.groups)
            self.groups.append(Group(seating, batch, rows))
        self.batch = self.groups[0].batch
        lineups = (group.seating.lineup for group in self.groups)
        self._is_heard = any(lineup.hears_endings for lineup in lineups if lineup)

    def _suits(self, batch: Batch, seating: Seating) -> bool:
        """Only the envs whose opponents need a history pay for one."""
        fits = self.always_has_history or isinstance(batch, LoggedBatch) == seating.needs_history
        return fits and batch.config.is_like(seating.config)

    def _new_batch(self, seating: Seating) -> Batch:
        kind = LoggedBatch if seating.needs_history else Batch
        return kind(seating.config, self.batch.slots, 0, self.batch.threads)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, lock=RLock())
        for _, batch, _ in self.groups:  # each was copied with slots of its own
            batch.slots, batch.earlier_deals = self.batch.slots, self.batch.earlier_deals


def never_moves(seating: Seating) -> InputError:
    return InputError(f"{MAX_DEALS} games in a row ended before seat {seating.seat!r} had a move")


def check_step_limit(name: str, limit: Any) -> int | None:
    """Gymnasium and PettingZoo both write -1 for none."""
    if limit is None or (isinstance(number := plain_number(limit), int) and number == -1):
        return None
    return whole_number(name, limit, 1, 2**62)
