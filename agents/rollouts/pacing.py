"""Cutting a slow player's chunks smaller, so that its results reach the disk every few seconds."""

from collections.abc import Iterable, Iterator

SHORT, LONG = 10.0, 30.0  # seconds: a piece's size is right if it takes between the two
# If twice the episodes take less than this many times as long, the cost is mostly for each call,
# as with a remote model. Small pieces would then be slow, and no safer.
_LEAST_GROWTH = 1.5


class Pace:
    """The number of episodes to play at a time. It starts at one, and follows the clock."""

    def __init__(self) -> None:
        self._size = 1
        self._seconds: dict[int, float] = {}  # the latest for each size

    def cut(self, chunks: Iterable[range]) -> Iterator[range]:
        for chunk in chunks:
            while chunk:
                piece, chunk = chunk[: self._size], chunk[self._size :]
                yield piece

    def note(self, size: int, seconds: float) -> None:
        """Take account of how long a piece took."""
        self._seconds[size] = seconds
        at_half = self._seconds.get(size // 2, 0.0)
        if seconds < SHORT / 2:
            self._size = max(self._size, 4 * size)
        elif seconds < max(SHORT, _LEAST_GROWTH * at_half) or size == 1:
            self._size = max(self._size, 2 * size)
        elif seconds > LONG:
            self._size = size // 2
