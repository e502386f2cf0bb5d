"""A record as an animation: the table after each move, above what happened."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from PIL import Image

from ot_envs import InputError
from ot_envs.config.files import PathLike, replacing
from ot_envs.config.names import words
from ot_envs.render.canvas import AMBER, INK, Canvas

from ..reporting.progress import progress_bar
from .file import GameRecord
from .replay import RulesDifferError, latest_news, positions
from .story import is_own_move, label

MAX_FRAMES = 600  # Pillow holds them all in memory
_CAPTION_HEIGHT, _CAPTION_LINES = 84, 3
_COLOURS, _SAMPLES = 255, 8
_FRAME_MS, _LINE_MS, _LAST_MS = 700, 450, 4000


def write_gif(record: GameRecord, span: range, seat: str | None, path: PathLike) -> None:
    """From one seat, and as far as today's rules follow the record."""
    seat = seat or _usual_seat(record)
    numbers = _worth_showing(record, span, seat)
    if len(numbers) > MAX_FRAMES:
        raise InputError(
            f"{len(numbers):,} frames are over the limit of {MAX_FRAMES}; "
            f"choose a part, such as --moves {numbers[0]}-{numbers[MAX_FRAMES - 1]}"
        )
    palette = _palette(record, numbers, seat)
    frames, durations = [], []
    with progress_bar("drawing", len(numbers)) as advance:
        for frame, duration in _frames(record, numbers, seat):
            frames.append(frame.quantize(palette=palette, dither=Image.Dither.NONE))
            durations.append(duration)
            advance(1)
    with replacing(path) as draft:
        frames[0].save(
            draft,
            "GIF",
            save_all=True,
            append_images=frames[1:],
            duration=[*durations[:-1], _LAST_MS],
            loop=0,
        )


def _usual_seat(record: GameRecord) -> str:
    """The first that a person had."""
    seats = next(positions(record)).seats
    agents = {words(seat) for seat in record.play.agents} if record.play else set()
    return next((seat for seat in seats if words(seat) not in agents), seats[0])


def _worth_showing(record: GameRecord, span: range, seat: str) -> list[int]:
    """The first and the last position, and each that brings the seat some news."""
    news = {}
    try:
        for number, game in enumerate(positions(record)):
            if number in span:
                news[number] = latest_news(game, seat)
    except RulesDifferError:
        if not news:
            raise
    ends = min(news), max(news)
    return [number for number, lines in news.items() if lines or number in ends]


def _palette(record: GameRecord, numbers: Sequence[int], seat: str) -> Image.Image:
    """With one for all frames, nothing flickers and only what changes is stored."""
    some = numbers[:: -(len(numbers) // _SAMPLES + 1)]
    pixels = np.vstack([np.asarray(frame) for frame, _ in _frames(record, some, seat)])
    return Image.fromarray(pixels).quantize(_COLOURS, Image.Quantize.FASTOCTREE)


def _frames(
    record: GameRecord, numbers: Sequence[int], seat: str
) -> Iterator[tuple[Image.Image, int]]:
    with suppress(RulesDifferError):
        for number, game in enumerate(positions(record)):
            if number in numbers:
                news = latest_news(game, seat)
                move = label(record, number, named=is_own_move(record, number, seat))
                frame = _captioned(Image.fromarray(game.picture(seat)), move, news)
                yield frame, _FRAME_MS + _LINE_MS * min(len(news), 5)


def _captioned(table: Image.Image, move: str, news: Sequence[str]) -> Image.Image:
    caption = Canvas(table.width, _CAPTION_HEIGHT, INK)
    caption.text((16, 6), move, 14, AMBER, width=table.width - 32)
    caption.paragraph((16, 26), table.width - 32, " ".join(news), 14, lines=_CAPTION_LINES)
    frame = Image.new("RGB", (table.width, table.height + _CAPTION_HEIGHT))
    frame.paste(table)
    frame.paste(caption.finish(), (0, table.height))
    return frame
