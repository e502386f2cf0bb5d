"""Printing text that came from somebody's file."""

from unicodedata import category


def inert(line: str) -> str:
    """With each control character spelt out, so that none reaches the terminal."""
    spaced = (" " if category(c) == "Zs" else c for c in line)  # a no-break space is harmless
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in spaced)


def say(*lines: str) -> None:
    print(*map(inert, lines), sep="\n")
