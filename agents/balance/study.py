"""Carrying out a plan: the settings that it comes to, their games, and their tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from ot_envs import InputError
from ot_envs.engine.config import Config, configure
from ot_envs.engine.players import PlayerLike

from ..hvt.solver import has_solver
from ..reporting.balance_plan import Breakdown, Changes, Comparison, Label, Lottery, Plan
from ..reporting.progress import progress_bar
from ..reporting.report import Report
from ..rollouts.workers import Workers
from . import samples

if TYPE_CHECKING:
    from ..hvt.solver.draws import Solution


@dataclass(eq=False)
class Setting:
    """One set of options. However many rows show it, it is played once."""

    config: Config
    lottery: Lottery | None = None
    breakdowns: list[Breakdown] = field(default_factory=list)
    sample: samples.Sample = field(init=False)
    solution: "Solution | None" = None

    def score(self) -> Report:
        return self.sample.score() | {"exact": self.solution.value if self.solution else None}


class Study:
    def __init__(self, config: Config, options: Mapping[str, Any], plan: Plan) -> None:
        self._options = options
        self.settings: dict[tuple[str, Lottery | None], Setting] = {}
        self.base = self._setting(config)
        # Each one is called once the games are played.
        self._tables: list[Callable[[], Report]] = []
        for table in plan.tables:
            if isinstance(table, Comparison):
                self._tables.append(partial(self._compare, table, self._rows(table)))
            elif varied := self._vary(table.changes):
                setting = self._setting(varied, table.lottery)
                setting.breakdowns.append(table)
                self._tables.append(partial(self._break_down, table, setting))

    def _vary(self, changes: Changes) -> Config | None:
        """None if the rules refuse the mix, or if it would alter an option that the user set."""
        base = self.base.config
        try:
            config = configure(base.name, {**self._options, **changes})
        except InputError:
            return None
        pinned = changes.keys() & self._options.keys()
        kept = all(getattr(config.options, key) == getattr(base.options, key) for key in pinned)
        return config if kept else None

    def _setting(self, config: Config, lottery: Lottery | None = None) -> Setting:
        key = config.options.model_dump_json(), lottery
        return self.settings.setdefault(key, Setting(config, lottery))

    def _rows(self, table: Comparison) -> list[tuple[Label, list[Setting]]]:
        """Each row's setting, and then the ruling's. No rows, if they have nothing to compare."""
        rows, distinct = [], set[str]()
        for label, changes in table.rows:
            wanted = [changes, {**changes, **table.ruling}] if table.ruling else [changes]
            configs = [config for config in map(self._vary, wanted) if config]
            if len(keys := {c.options.model_dump_json() for c in configs}) == len(wanted):
                rows.append((label, configs))
                distinct |= keys
        if len(distinct) < 2:
            return []
        return [(label, list(map(self._setting, configs))) for label, configs in rows]

    def play(
        self, players: Mapping[str, PlayerLike], span: range, seed: int, workers: Workers
    ) -> None:
        by_side = {seat.side: players[seat.name] for seat in reversed(self.base.config.seats)}
        with progress_bar("playing", len(span) * len(self.settings)) as advance:
            for played, setting in enumerate(self.settings.values()):
                config = setting.config  # an option may add seats: they get their side's player
                seated = {s.name: players.get(s.name, by_side[s.side]) for s in config.seats}
                lineup = samples.LotteryLineup(config, seated, setting.lottery, played * len(span))
                setting.sample = samples.play(
                    config, lineup, setting.breakdowns, span, seed, workers, advance
                )

    def solve(self, *, everything: bool) -> None:
        if not has_solver(self.base.config):
            return
        from ..hvt.solver.draws import Solver, is_quick

        solver = Solver()
        for setting in self.settings.values():
            if everything or is_quick(setting.config):
                setting.solution = solver.solve(setting.config)

    def tables(self) -> list[Report]:
        return [table for make in self._tables if (table := make())["rows"]]

    def _compare(self, table: Comparison, rows: list[tuple[Label, list[Setting]]]) -> Report:
        made = []
        for label, (*earlier, setting) in rows:
            row = label._asdict() | setting.score() | {"options": self._differences(setting)}
            for before in earlier:
                change = samples.difference(before.sample, setting.sample) | {"exact": None}
                if before.solution and setting.solution:
                    change["exact"] = setting.solution.value - before.solution.value
                row |= {"before": before.score(), "change": change}
            made.append(row)
        basis = "ruling" if table.ruling else "set"
        return {"title": table.title, "note": table.note, "basis": basis, "rows": made}

    def _break_down(self, table: Breakdown, setting: Setting) -> Report:
        index = setting.breakdowns.index(table)
        exact = table.exact(setting.solution) if table.exact and setting.solution else {}
        rows: list[Report] = [
            label._asdict() | setting.sample.score_with(index, card) | {"exact": exact.get(card)}
            for card, label in enumerate(table.labels)
        ]
        games = sum(row["games"] for row in rows)
        seen = [row for row in rows if row["games"] or row["exact"] is not None]
        if all(row["games"] == len(setting.sample.winners) for row in seen):
            seen = []  # every game had the same cards, so nothing tells them apart
        # Cards that play alike can differ in an exact value's last digits.
        seen.sort(
            key=lambda row: (round(row["exact"] or 0, 12), row["win_rate"] or 0), reverse=True
        )
        return {
            "title": table.title,
            "note": table.note,
            "basis": table.basis,
            "options": self._differences(setting),
            "win_rate": sum(row["wins"] for row in rows) / games if games else None,
            "rows": seen,
            "unseen": [row["name"] for row in rows if row not in seen],
        }

    def _differences(self, setting: Setting) -> Report:
        base = self.base.config.options.model_dump(mode="json")
        options = setting.config.options.model_dump(mode="json")
        return {key: value for key, value in options.items() if value != base[key]}
