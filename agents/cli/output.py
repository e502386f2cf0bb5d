"""Reports as text for people, or as JSON for programs."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

Report = dict[str, Any]


def show(report: Report, as_json: bool, lines: Callable[[Report], Iterable[str]]) -> None:
    print(json.dumps(report) if as_json else "\n".join(lines(report)))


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
    rows = [("seat", "player", "wins", "95% interval", "mean return")]
    for seat, score in report["seats"].items():
        rows.append((seat, report["agents"][seat]["name"], *_score(score)))
        for name, baseline in score.get("baselines", {}).items():
            rows.append(("", f"beside {name}", *_score(baseline)))
    if "optimum" in report:
        rows.append(("", "exact optimum", f"{report['optimum']:.2%}", "", ""))
    yield from table(rows)
    yield (
        f"{report['game']}: {report['episodes']:,} episodes, {report['decisions']:,} decisions "
        f"({report['decisions_per_second']:,.0f} a second), {report['illegal_actions']} illegal"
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
