"""A record as an animation: the position after each move, above what happened."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from ot_envs.config.files import PathLike, creating
from ot_envs.render.canvas import AMBER, INK, Canvas

from ..reporting.progress import progress_bar
from .file import GameRecord
from .replay import RulesDifferError, latest_news, positions
from .story import is_own_move, label, usual_seat

_CAPTION_HEIGHT, _CAPTION_LINES = 84, 3
_COLOURS, _SAMPLES = 255, 8
_UNCHANGED = 255  # the one colour that is left, which is transparent
_KEEP = 1  # the disposal method that draws a frame over the one before
_FRAME_MS, _LINE_MS, _LAST_MS = 700, 450, 4000


def write_gif(
    record: GameRecord, span: range, seat: str | None, path: PathLike, *, force: bool
) -> None:
    """From one seat, and as far as today's rules follow the record."""
    seat = seat or usual_seat(record)
    numbers = _worth_showing(record, span, seat)
    with creating(path, force=force) as draft, draft.open("wb") as file:
        palette = _palette(record, numbers, seat)
        with progress_bar("drawing", len(numbers)) as advance:
            for frame in _encoded(_frames(record, numbers, seat), palette):
                file.write(frame)
                advance(1)
        file.write(b";")  # a GIF's trailer


def _encoded(frames: Iterable[tuple[Image.Image, int]], palette: Image.Image) -> Iterator[bytes]:
    """Each frame as what changed since the last. `Image.save` would hold them all in memory."""
    before = None
    for picture, duration in frames:
        frame = picture.quantize(palette=palette, dither=Image.Dither.NONE)
        if before is None:
            frame.putpalette(bytes(frame.getpalette() or ()).ljust(3 * 256, b"\0"))
            parts = GifImagePlugin.getheader(frame, info={"loop": 0})[0]
            parts += GifImagePlugin.getdata(frame, duration=duration, disposal=_KEEP)
        else:
            box = ImageChops.difference(frame, before).getbbox() or (0, 0, 1, 1)
            now, then = np.asarray(frame.crop(box)), np.asarray(before.crop(box))
            patch = Image.fromarray(np.where(now == then, np.uint8(_UNCHANGED), now))
            parts = GifImagePlugin.getdata(
                patch, box[:2], duration=duration, disposal=_KEEP, transparency=_UNCHANGED
            )
        yield b"".join(parts)
        before = frame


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
    """Each picture, and the milliseconds for which it is shown."""
    wanted, last = set(numbers), max(numbers)
    for number, game in enumerate(islice(positions(record), last + 1)):
        if number in wanted:
            news = latest_news(game, seat)
            move = label(record, number, named=is_own_move(record, number, seat))
            frame = _captioned(Image.fromarray(game.picture(seat)), move, news)
            yield frame, _LAST_MS if number == last else _FRAME_MS + _LINE_MS * min(len(news), 5)


def _captioned(picture: Image.Image, move: str, news: Sequence[str]) -> Image.Image:
    width, height = picture.size
    caption = Canvas(width, _CAPTION_HEIGHT, INK)
    caption.text((16, 6), move, 14, AMBER, width=width - 32)
    caption.paragraph((16, 26), width - 32, " ".join(news), 14, lines=_CAPTION_LINES)
    frame = Image.new("RGB", (width, height + _CAPTION_HEIGHT))
    frame.paste(picture)
    frame.paste(caption.finish(), (0, height))
    return frame
