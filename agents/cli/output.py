"""Reports as text for people, or as JSON for programs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence

from ..reporting.report import Report
from ..reporting.terminal import say


def show(report: Report, as_json: bool, lines: Callable[[Report], Iterable[str]]) -> None:
    if as_json:
        print(json.dumps(report))
    else:
        say(*lines(report))


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def listing(report: Report) -> Iterator[str]:
    games = [(g["name"], g["id"], ", ".join(g["seats"]), g["summary"]) for g in report["games"]]
    yield from table([("game", "id", "seats", ""), *games])
    yield ""
    yield f"players: {', '.join(report['players'])}, or the path of a policy, run or export"
    yield f"recipes: {', '.join(report['recipes'])}"
    yield f"suites: {', '.join(report['suites'])}"
    yield "A game's options: ot-envs list GAME"


def options(report: Report) -> Iterator[str]:
    yield f"{report['name']} ({report['id']}): {report['summary']}"
    yield f"{report['actions']} actions, {report['features']} features"
    yield ""
    rows = [
        (name, " ".join(map(_value, o["choices"])), _value(o["default"]), o["description"])
        for name, o in report["options"].items()
    ]
    yield from table([("option", "choices", "default", ""), *rows])


def _value(value: object) -> str:
    return "" if value in (None, []) else value if isinstance(value, str) else json.dumps(value)


def match(report: Report) -> Iterator[str]:
    rows = [("seat", "player", "wins", "95% interval", "mean return", "")]
    for seat, score in report["seats"].items():
        rows.append((seat, report["agents"][seat]["name"], *_score(score), ""))
        for name, baseline in score.get("baselines", {}).items():
            lead = f"lead {_points(baseline['lead'], baseline['lead_ci95'])}"
            rows.append(("", f"beside {name}", *_score(baseline), lead))
    if "optimum" in report:
        rows.append(("", "exact optimum", f"{report['optimum']:.2%}", "", "", _regret(report)))
    yield from table(rows)
    rate = report["decisions_per_second"]  # 0 if a resumed job had nothing left to play
    pace = f" ({rate:,.0f} a second)" if rate else ""
    yield (
        f"{report['game']}: {report['episodes']:,} episodes, {report['decisions']:,} decisions"
        f"{pace}, {report['illegal_actions']} illegal"
    )
    yield from _counts(report)
    yield from secret_seers(report["agents"])
    if shard := report.get("shard"):
        yield f"shard {shard['index']}/{shard['count']}, from episode {shard['first_episode']:,}"
    if report.get("resumed_episodes"):
        yield f"{report['resumed_episodes']:,} of the episodes were already in the folder"
    if "dataset" in report:
        yield f"wrote {report['dataset']}"


def cross_table(report: Report) -> Iterator[str]:
    scores, ratings = report["scores"], report["ratings"]
    rows = [("player", "Elo", "95% interval", *(f"against {name}" for name in scores))]
    for name in sorted(scores, key=lambda name: -ratings[name]["elo"]):
        low, high = ratings[name]["ci95"]
        cells = [_pair(scores[name].get(rival)) for rival in scores]
        rows.append((name, f"{ratings[name]['elo']:+.0f}", f"{low:+.0f} to {high:+.0f}", *cells))
    yield from table(rows)
    yield (
        f"{report['game']}: each player's share of the points, over {report['episodes']:,} deals "
        f"in each seat that it can take; {report['illegal_actions']} illegal"
    )
    yield from secret_seers(*report["agents"].values())


def responses(report: Report) -> Iterator[str]:
    rows = [("best response as", "found by", "its score", "without it", "gain")]
    for found in report["responses"]:
        method = f"PPO, {found['steps']:,} steps" if "steps" in found else "the solver"
        gain = _points(found["gain"], found["gain_ci95"])
        scores = _pair(found), f"{found['baseline']:.1%}"
        rows.append((", ".join(found["seats"]), method, *scores, gain))
    yield from table(rows)
    names = ", ".join(dict.fromkeys(agent["name"] for agent in report["agents"].values()))
    yield f"{report['game']}: against {names}, over {report['episodes']:,} deals in each seat"
    yield from secret_seers(report["agents"])
    yield from files(report)


def _points(lead: float, interval: Sequence[float]) -> str:
    return f"{100 * lead:+.2f} +/- {100 * (interval[1] - lead):.2f} points"


def run(report: Report) -> Iterator[str]:
    yield from files(report)
    if "lead" in report:
        lead = _points(report["lead"], report["lead_ci95"])
        yield f"it wins {report['win_rate']:.1%}; its lead over scripted is {lead}"


def secret_seers(*lineups: Report) -> Iterator[str]:
    """A line for each player whose score is not that of fair play."""
    stamps = (stamp for agents in lineups for stamp in agents.values())
    for name in dict.fromkeys(stamp["name"] for stamp in stamps if stamp.get("sees_secrets")):
        yield f"{name} was shown the hidden cards and the dice to come"


def _pair(score: Report | None) -> str:
    return (
        "" if score is None else "{:.1%} ({:.1%} to {:.1%})".format(score["score"], *score["ci95"])
    )


def suite(report: Report) -> Iterator[str]:
    tasks = report["tasks"]
    rows = [(report["suite"], "score", "95% interval", "normalised", "rules revision", "")]
    for name, task in tasks.items():
        score = f"{task['score']:.2%}", "{:.2%} to {:.2%}".format(*task["score_ci95"])
        notes = f"{task['normalised']:.2f}", str(task["rules_revision"]), _regret(task)
        rows.append((name, *score, *notes))
    yield from table(rows)
    yield f"{sum(task['illegal_actions'] for task in tasks.values())} illegal"
    yield from _counts(*tasks.values())
    yield from secret_seers(*(task["agents"] for task in tasks.values()))
    yield from (f"skipped {name}: {reason}" for name, reason in report["reasons"].items())
    for track, own in report["tracks"].items() if len(report["tracks"]) > 1 else ():
        yield f"{track} track: {_overall(own)}"
    only = "" if report["aggregate"]["complete"] else " above, which are not the whole suite"
    yield f"overall: {_overall(report['aggregate'])}{only}"


def _overall(score: Report) -> str:
    return "interquartile mean {:.3f} ({:.3f} to {:.3f}) over the {} tasks".format(
        score["iqm"], *score["ci95"], len(score["tasks"])
    )


def _counts(*reports: Report) -> Iterator[str]:
    if counted := [report["counts"] for report in reports if "counts" in report]:
        totals = {key: sum(counts[key] for counts in counted) for key in counted[0]}
        yield ", ".join(f"{n:,} {key.replace('_', ' ')}" for key, n in totals.items())


def comparison(report: Report) -> Iterator[str]:
    from ..evaluation import tables

    yield from table([row for block in tables.blocks(report) for row in block])
    yield tables.caption(report)
    yield from files(report)


def _regret(report: Report) -> str:
    return f"regret {100 * report['regret']:+.2f} points" if "regret" in report else ""


def seed_runs(report: Report) -> Iterator[str]:
    rows = [(str(run["seed"]), *_score(run), run["folder"]) for run in report["runs"]]
    yield from table([("seed", "wins", "95% interval", "mean return", "folder"), *rows])
    spread = report["win_rate_std"]
    yield f"mean {report['win_rate']:.2%}" + (
        "" if spread is None else f", standard deviation {spread:.2%}"
    )


def _score(score: Report) -> tuple[str, str, str]:
    low, high = score["ci95"]
    return f"{score['win_rate']:.2%}", f"{low:.2%} to {high:.2%}", f"{score['mean_return']:+.3f}"


def episode(report: Report) -> Iterator[str]:
    yield from report["log"]
    returns = ", ".join(f"{seat} {value:+.0f}" for seat, value in report["returns"].items())
    yield f"Episode {report['episode']}: {returns}, after {report['decisions']} decisions."


def solution(report: Report) -> Iterator[str]:
    at_most = "at most " * report["upper_bound"]
    yield f"the operators' win chance under best play: {at_most}{report['value']:.9f}"
    yield f"distinct set-ups: {report['setups']:,}, solved in {report['seconds']:.2f} s"


def files(report: Report) -> Iterator[str]:
    return (f"wrote {path}" for path in report["files"])
