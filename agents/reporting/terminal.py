"""Printing text that may have come from somebody's file."""

import sys

from ot_envs.errors import inert


def say(*lines: str) -> None:
    print(*map(inert, lines), sep="\n")


def remark(line: str) -> None:
    """On stderr, so that it stays out of a command's result."""
    print(inert(line), file=sys.stderr)
