"""A comparison as the table of a paper. Agents' names stay text in either form."""

import re

from ..reporting.report import Report

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    **{sign: "\\" + sign for sign in "&%$#_{}"},
}


def blocks(report: Report) -> list[list[list[str]]]:
    """The heading, the tasks, and the overall rows."""
    agents = report["agents"]
    tasks = [
        [task, *(cell(a["tasks"][task], "normalised", "normalised_ci95") for a in agents.values())]
        for task in report["tasks"]
    ]
    overall = [["interquartile mean", *(cell(a["aggregate"], "iqm") for a in agents.values())]]
    for rival in agents if len(agents) > 1 else ():
        chances = (report["improvement"][name].get(rival) for name in agents)
        cells = (
            "{:.2f} ({:.2f} to {:.2f})".format(c["chance"], *c["ci95"]) if c else ""
            for c in chances
        )
        overall.append([f"chance to beat {rival}", *cells])
    return [[["task", *agents]], tasks, overall]


def caption(report: Report) -> str:
    left_out = ", ".join(report["left_out"])
    scales = [
        task["scale"] for agent in report["agents"].values() for task in agent["tasks"].values()
    ]
    is_plain = all(scale == [0, 1] for scale in scales)
    return (
        f"{'Win rates' if is_plain else 'Normalised scores'} on {len(report['tasks'])} tasks of "
        f"{report['suite']}, with 95% intervals."
        + " Random play scores 0, and each task's reference 1." * (not is_plain)
        + f" Left out, as not every agent took them: {left_out}." * bool(left_out)
    )


def markdown(report: Report) -> str:
    (heading,), *others = blocks(report)
    rows = [[*map(_in_markdown, row)] for row in (heading, *(r for block in others for r in block))]
    rows.insert(1, ["---"] * len(heading))
    lines = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([*lines, "", _in_markdown(caption(report)), ""])


def latex(report: Report) -> str:
    """For the booktabs package."""
    parts = blocks(report)
    body = "\\midrule\n".join(
        "".join(" & ".join(map(_in_latex, row)) + " \\\\\n" for row in block) for block in parts
    )
    columns = "l" + "r" * len(report["agents"])
    return (
        f"\\begin{{table}}\n\\centering\n\\caption{{{_in_latex(caption(report))}}}\n"
        f"\\begin{{tabular}}{{{columns}}}\n\\toprule\n{body}\\bottomrule\n\\end{{tabular}}\n"
        "\\end{table}\n"
    )


def cell(score: Report, value: str, interval: str = "ci95") -> str:
    return f"{round(score[value], 2) + 0.0:.2f} ± {score[interval][1] - score[value]:.2f}"


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _in_latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in " ".join(text.split()))
