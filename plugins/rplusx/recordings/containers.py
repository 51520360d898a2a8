"""Tells video containers by their first bytes, and finds where one stops being whole.

FFmpeg takes the end of a cut file for the end of the video, and steps over damage in Matroska.
"""

import io
from typing import IO, NamedTuple

CUT_SHORT = "the video is cut short"

_UNREADABLE = "part of the video is unreadable"
_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_EBML = b"\x1a\x45\xdf\xa3"
_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_IN_CLUSTER = b"\xa0\xa3\xa7\xab\xbf\xe7\xec"
"""The identifiers of blocks, timestamps, checksums and padding."""


class Fault(NamedTuple):
    offset: int
    cause: str


class WholePart:
    """A file that ends at its fault."""

    def __init__(self, file: IO[bytes], fault: Fault) -> None:
        self._file, self._end, self.tell = file, fault.offset, file.tell

    def read(self, count: int) -> bytes:
        return self._file.read(max(min(count, self._end - self.tell()), 0))

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        base = {io.SEEK_SET: 0, io.SEEK_CUR: self.tell(), io.SEEK_END: self._end}[whence]
        return self._file.seek(base + offset)


def container_format(file: IO[bytes]) -> str | None:
    """FFmpeg's name for the container."""
    head = _read(file, 0, 12)
    file.seek(0)
    if head[4:8] in _BOXES:
        return "mov"
    if head.startswith(_EBML):
        return "matroska"
    if head.startswith(b"RIFF") and head[8:] == b"AVI ":
        return "avi"
    return "gif" if head.startswith((b"GIF87a", b"GIF89a")) else None


def first_fault(file: IO[bytes]) -> Fault | None:
    """Where the container breaks off, if it does."""
    check = {"mov": _mov, "matroska": _matroska, "avi": _avi, "gif": _gif}
    kind = container_format(file)
    fault = check[kind](file, file.seek(0, io.SEEK_END)) if kind else None
    file.seek(0)
    return fault


def _read(file: IO[bytes], offset: int, count: int) -> bytes:
    file.seek(offset)
    return file.read(count)


def _mov(file: IO[bytes], end: int) -> Fault | None:
    offset, kind, fragment = 0, b"", None
    while offset + 8 <= end:
        head = _read(file, offset, 16)
        length, kind = int.from_bytes(head[:4]), head[4:8]
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8:  # 0 stands for the rest of the file.
            break
        fragment = offset if kind == b"moof" else None
        offset += length
    if fragment is not None:  # FFmpeg refuses the whole file for half a fragment's header.
        return Fault(fragment, CUT_SHORT)
    return Fault(end, CUT_SHORT) if offset > end and kind in (b"moov", b"mdat") else None


def _avi(file: IO[bytes], end: int) -> Fault | None:
    offset = 0
    while offset < end and (head := _read(file, offset, 8)).startswith(b"RIFF"):
        length = int.from_bytes(head[4:], "little")
        if offset + 8 + length > end:
            return Fault(end, CUT_SHORT)
        offset += 8 + length + length % 2
    return None


def _gif(file: IO[bytes], end: int) -> Fault | None:
    offset = 13 + _palette_bytes(_read(file, 10, 1))
    while (kind := _read(file, offset, 1)) in (b"!", b","):  # An extension, or a picture.
        start = offset
        offset += 2 if kind == b"!" else 11 + _palette_bytes(_read(file, offset + 9, 1))
        while length := int.from_bytes(_read(file, offset, 1)):
            offset += 1 + length
        offset += 1
        if offset > end:
            return Fault(start, CUT_SHORT)
    return None if kind == b";" else Fault(offset, _UNREADABLE if kind else CUT_SHORT)


def _palette_bytes(flags: bytes) -> int:
    return 6 << (flags[0] & 7) if flags and flags[0] & 0x80 else 0


def _matroska(file: IO[bytes], end: int) -> Fault | None:
    offset, promised, last = 0, 0, end
    while offset < last:
        head = _read(file, offset, 12).ljust(13, b"\1")
        split = 9 - head[0].bit_length()
        name, digits = head[:split], 9 - head[split].bit_length()
        if digits > 8 or not (split in (2, 4) or name in _IN_CLUSTER):
            return Fault(offset, _UNREADABLE)
        unknown = (1 << 7 * digits) - 1  # What a live recorder writes for a length.
        length = int.from_bytes(head[split : split + digits]) & unknown
        offset += split + digits
        if name not in (_SEGMENT, _CLUSTER):
            offset += length
        elif length != unknown:
            promised = max(promised, offset + length)
            last = min(promised, end) if name == _SEGMENT else last
    return Fault(end, CUT_SHORT) if max(offset, promised) > end else None
