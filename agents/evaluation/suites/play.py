"""Playing a suite's tasks, and summing up."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ot_envs import InputError, __version__
from ot_envs.config.files import PathLike
from ot_envs.engine.config import Config
from ot_envs.engine.kernels import Rewards
from ot_envs.engine.players import Lineup, PlayerLike
from ot_envs.registry import find_game

from ...players.identity import identity_of
from ...players.loading import seat_players
from ...reporting.progress import STDERR
from ...reporting.report import Report
from ...rollouts.episodes import Results
from ...rollouts.matches import Match, collect_counts
from ...rollouts.scores import Z95, score_of
from ...rollouts.workers import Workers, open_workers
from ..aggregates import aggregate, student_interval
from ..regret import regrets
from .entrants import Entrant, Entrants, Entry, chosen_tasks
from .folder import Played, check_folder, write_folder
from .plan import MAX_EPISODES, Suite, Task, read_suite


def evaluate_suite(
    suite: PathLike,
    agent: Entry,
    *,
    game: str | None = None,
    tasks: str | Sequence[str] | None = None,
    out: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
    ray: str | None = None,
) -> Report:
    """Score an agent on a set of tasks, and overall.

    Args:
        suite: A suite's name, such as "quick-v2" or "standard-v2", or the path of your own.
        agent: A player, as in `rollout`. A list of players, or a folder from `train_seeds`, is one
            agent's runs. A mapping gives an agent for each task, game or rulebook, with "*" for
            the rest; a key may end in "/SEAT".
        game: Play only this game's tasks.
        tasks: Play only these tasks or tracks. In a name, * stands for anything.
        out: A folder for the report and each episode's result. `compare` reads it.
        force: Whether to replace the results that are in `out`.
        threads: How many threads play. By default, only the caller's.
        ray: The address of a Ray cluster to play on.

    Returns:
        A report. Each of its `tasks` has a `score` with its `score_ci95`, the same `normalised`,
        and a stamp; compare two only if their `rules_revision` is the same. `aggregate` has the
        `iqm` of the normalised scores, its `ci95`, and the `tasks` that it covers. `skipped` lists
        the tasks that the agent could not take, and `reasons` says why.

    Example:
        >>> report = ot_agents.evaluate_suite("quick-v2", "scripted", game="phobos")
        >>> 0 < report["aggregate"]["iqm"] < 1
        True
    """
    plan, wanted = read_suite(suite), game and find_game(game).name
    names = [n for n in chosen_tasks(plan, tasks) if wanted in (None, plan.tasks[n].config.name)]
    entrants = Entrants(agent, plan)
    entrants.load_all()
    if out is not None:
        check_folder(out, force=force)
    scores, played, reasons = {}, {}, {}
    with open_workers(threads, ray) as workers:
        referee = _Referee(plan, workers)
        for number, name in enumerate(names, 1):
            if STDERR.is_terminal:
                STDERR.print(f"{name} ({number} of {len(names)})")
            rivals = referee.rivals(name)
            try:
                seated = _seated(entrants, name, plan.tasks[name])
                heading, runs = referee.play(name, seated, rivals)
                scale = referee.scale(name, rivals)
            except Exception as error:  # a player of the user's own may raise anything
                reasons[name] = _reason(error)
                continue
            played[name], scores[name] = runs, heading | _score(plan.tasks[name], runs, scale)
    if not scores:
        why = "".join(f"; in {name}, {reason}" for name, reason in [*reasons.items()][:1])
        within = f" in {game}" if game else ""
        raise InputError(f"suite {suite} has no task{within} for that player{why}")
    tracks = {task["track"]: None for task in scores.values()}
    report = {
        "format": 1,
        "version": __version__,
        "suite": str(suite),
        "tasks": scores,
        "skipped": list(reasons),
        "reasons": reasons,
        "aggregate": aggregate(scores) | {"complete": len(scores) == len(plan.tasks)},
        "tracks": {
            track: aggregate({name: own for name, own in scores.items() if own["track"] == track})
            for track in tracks
        },
    }
    if out is not None:
        write_folder(out, report, played, force=force)
    return report


def _reason(error: Exception) -> str:
    said = " ".join(str(error).split())
    return said if isinstance(error, InputError) else f"it raised {type(error).__name__}: {said}"


def _seated(entrants: Entrants, name: str, task: Task) -> dict[str, Entrant]:
    config = task.config
    seated = {seat: entrants.of(name, config, seat) for seat in task.seats_in(config)}
    for seat, entrant in seated.items():
        for run in entrant.runs:
            Lineup(config, [config.seat_index(seat)], run)
    if len({len(entrant.runs) for entrant in seated.values()}) > 1:
        raise InputError("its seats were given different numbers of runs")
    return seated


class _Scale(NamedTuple):
    random: float
    reference: float


class _Referee:
    def __init__(self, plan: Suite, workers: Workers) -> None:
        self._plan, self._workers = plan, workers
        self._offsets = count(0, 1000 * MAX_EPISODES)

    def rivals(self, name: str) -> dict[str, PlayerLike]:
        config = (task := self._plan.tasks[name]).config
        return seat_players(config, task.opponents(config))

    def play(
        self, name: str, seated: dict[str, Entrant], rivals: dict[str, PlayerLike]
    ) -> tuple[Report, list[list[Played]]]:
        """By run and seat. A run's seats meet the same deals, and each run has deals of its own."""
        task, entrants = self._plan.tasks[name], list(seated.values())
        config, purpose = task.config, "suite" if self._plan.shared_deals else f"suite {name}"
        played, headings = [], []
        for run, players in enumerate(zip(*(each.runs for each in entrants), strict=True)):
            span, own = range(run * task.episodes, (run + 1) * task.episodes), []
            for seat, player in zip(seated, players, strict=True):
                everyone = rivals | dict.fromkeys(_teammates(config, seat), player)
                match = Match(config, everyone, self._plan.seed, purpose, next(self._offsets))
                headings.append(match.heading)
                own.append(self._play_match(task, match, seat, span))
            played.append(own)
        identity = [task.model_dump_json(exclude={"options", "opponent"}), self._plan.seed, purpose]
        for heading, seat in zip(headings, seated, strict=False):  # those of the first run
            identity += _fixed_parts(heading, config, seat)
        notes = {"track": task.track, "agent_key": entrants[0].key}
        notes["task_hash"] = hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
        return headings[0] | notes, played

    def _play_match(self, task: Task, match: Match, seat: str, span: range) -> Played:
        column = match.config.seat_index(seat)
        if task.judged_by == "regret":
            collect_counts(match.lineup)
            results, lost, _ = regrets(match, [seat], span)
            return Played(seat, column, results, lost, collect_counts(match.lineup))
        chunks: list[Results] = []
        report = match.play([span], self._workers, [chunks.append])
        return Played(seat, column, Results.joined(chunks), None, report.get("counts", {}))

    def scale(self, name: str, rivals: dict[str, PlayerLike]) -> _Scale:
        """Where the suite gives no figure and names no reference player, scores are win rates."""
        task, player = self._plan.tasks[name], self._plan.reference
        if task.reference is None and task.judged_by == "wins" and player is None:
            return _Scale(task.random or 0.0, 1.0)

        def measured(who: str) -> float:
            seated = _seated(Entrants(who, self._plan), name, task)
            return float(_points(task, self.play(name, seated, rivals)[1][0]).mean())

        best = task.reference or (task.optimum if task.judged_by == "regret" else None)
        worst = measured("random") if task.random is None else task.random
        scale = _Scale(worst, best or measured(player or ""))
        if scale.reference <= scale.random:
            raise InputError("it has no scale: its reference does no better than random")
        return scale


def _teammates(config: Config, seat: str) -> list[str]:
    side = config.seats[config.seat_index(seat)].side
    return [each.name for each in config.seats if each.side == side]


def _fixed_parts(heading: Report, config: Config, seat: str) -> Iterator[object]:
    """What a task's files hold: its options, its pack and its opponents."""
    yield from (heading[key] for key in ("options", "pack_hash", "rules_revision"))
    for other, agent in heading["agents"].items():
        if other not in _teammates(config, seat):
            yield identity_of(agent)


def _points(task: Task, run: list[Played]) -> Rewards:
    """For each deal, the mean over the seats. Luck that favours one of them cancels."""
    each = [
        played.returns > 0 if played.regrets is None else (task.optimum or 0) - played.regrets
        for played in run
    ]
    return np.asarray(np.mean(each, axis=0))


def _score(task: Task, runs: list[list[Played]], scale: _Scale) -> Report:
    points, matches = [_points(task, run) for run in runs], [each for run in runs for each in run]
    means, spread = np.mean(points, axis=1), scale.reference - scale.random
    error = float(np.std(points[0], ddof=1) / np.sqrt(task.episodes))
    mean = float(means.mean())
    ci95 = student_interval(means) if len(runs) > 1 else [mean - Z95 * error, mean + Z95 * error]
    report = score_of(np.concatenate([each.returns for each in matches])) | {
        "episodes": task.episodes * len(matches),
        "illegal_actions": int(sum(each.results.forfeited.sum() for each in matches)),
        "score": mean,
        "score_ci95": ci95,
        "scale": list(scale),
        "normalised": (mean - scale.random) / spread,
        "normalised_ci95": [(end - scale.random) / spread for end in ci95],
        "normalised_runs": ((means - scale.random) / spread).tolist(),
        "normalised_error": error / spread,
    }
    if counted := [each.counts for each in matches if each.counts]:
        report["counts"] = {key: sum(counts[key] for counts in counted) for key in counted[0]}
    if task.optimum is not None:
        report |= {"optimum": task.optimum, "regret": task.optimum - mean}
    return report
