"""Progress on stderr: a bar on a terminal, nothing in a pipe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

STDERR = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress_bar(what: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Yields a function that moves the bar on by so many."""
    columns = (*Progress.get_default_columns(), TextColumn("left, after"), TimeElapsedColumn())
    hidden = not STDERR.is_terminal
    with Progress(*columns, console=STDERR, transient=True, disable=hidden) as bar:
        task = bar.add_task(what, total=total, completed=done)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def working(what: str) -> Iterator[None]:
    """For a step of unknown length: a line in a pipe too, and a clock on a terminal."""
    STDERR.print(f"ot-envs: {what}")
    hidden = not STDERR.is_terminal
    columns = SpinnerColumn(), TimeElapsedColumn()
    with Progress(*columns, console=STDERR, transient=True, disable=hidden) as clock:
        clock.add_task(what, total=None)
        yield
