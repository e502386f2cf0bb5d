"""Shrinking a linked module. Memory starts out zeroed, yet the linker writes every 0 of the data.

Packed networks are mostly zeros.
"""

import re
from collections.abc import Iterator
from io import BytesIO

_HEADER_BYTES = 8
_DATA_SECTION = 11
_ACTIVE_AT_CONSTANT, _END = b"\x00\x41", b"\x0b"  # around a segment's address
_SHORTEST_GAP = 24
_MOST_SEGMENTS = 90_000  # browsers take 100,000


def without_zeros(module: bytes) -> bytes:
    stream = BytesIO(module)
    parts = [stream.read(_HEADER_BYTES)]
    while section := stream.read(1):
        body = stream.read(_read_number(stream))
        if section[0] == _DATA_SECTION:
            segments = list(_split(body))
            body = _number(len(segments)) + b"".join(segments)
        parts += [section, _number(len(body)), body]
    return b"".join(parts)


def _split(section: bytes) -> Iterator[bytes]:
    stream, gap = BytesIO(section), max(_SHORTEST_GAP, len(section) // _MOST_SEGMENTS)
    stretches = re.compile(rb"[^\0]+(?:\0{1,%d}+[^\0]+)*+" % gap)
    for _ in range(_read_number(stream)):
        stream.read(len(_ACTIVE_AT_CONSTANT))
        address = _read_number(stream)
        stream.read(len(_END))
        for found in stretches.finditer(stream.read(_read_number(stream))):
            start = _ACTIVE_AT_CONSTANT + _number(address + found.start()) + _END
            yield start + _number(len(found[0])) + found[0]


def _read_number(stream: BytesIO) -> int:
    """LEB128: seven bits a byte, lowest first. The top bit says that more follow."""
    (byte,) = stream.read(1)
    return byte if byte < 0x80 else byte & 0x7F | _read_number(stream) << 7


def _number(value: int) -> bytes:
    """The last byte's bit 6 stays clear, so that it reads the same signed or unsigned."""
    return bytes([value]) if value < 0x40 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)
