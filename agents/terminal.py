"""Printing text that came from somebody's file."""


def inert(line: str) -> str:
    """With each control character spelt out, so that none reaches the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def say(*lines: str) -> None:
    print(*map(inert, lines), sep="\n")
