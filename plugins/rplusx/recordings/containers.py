"""Tells video containers by their first bytes, and finds where one stops being whole.

FFmpeg takes the end of a cut file for the end of the video, and steps over damage in Matroska.
"""

import io
from typing import IO

_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
_MEDIA_BOXES = (b"moov", b"moof", b"mdat")
_EBML = b"\x1a\x45\xdf\xa3"
_SEGMENT, _CLUSTER = b"\x18\x53\x80\x67", b"\x1f\x43\xb6\x75"
_IN_CLUSTER = b"\xa0\xa3\xa7\xab\xbf\xe7\xec"
"""The identifiers of blocks, timestamps, checksums and padding."""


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


def first_fault(file: IO[bytes]) -> int | None:
    """The offset at which the container breaks off, if it does."""
    check = {"mov": _mov, "matroska": _matroska, "avi": _avi, "gif": _gif}
    kind = container_format(file)
    fault = check[kind](file, file.seek(0, io.SEEK_END)) if kind else None
    file.seek(0)
    return fault


def _read(file: IO[bytes], offset: int, count: int) -> bytes:
    file.seek(offset)
    return file.read(count)


def _mov(file: IO[bytes], end: int) -> int | None:
    offset, kind = 0, b""
    while offset + 8 <= end:
        head = _read(file, offset, 16)
        length, kind = int.from_bytes(head[:4]), head[4:8]
        length = int.from_bytes(head[8:]) if length == 1 else length
        if length < 8:  # 0 stands for the rest of the file.
            break
        offset += length
    return end if kind == b"moof" or (offset > end and kind in _MEDIA_BOXES) else None


def _avi(file: IO[bytes], end: int) -> int | None:
    offset = 0
    while offset < end and (head := _read(file, offset, 8)).startswith(b"RIFF"):
        length = int.from_bytes(head[4:], "little")
        if offset + 8 + length > end:
            return end
        offset += 8 + length + length % 2
    return None


def _gif(file: IO[bytes], end: int) -> int | None:
    return None if _read(file, max(end - 1024, 0), 1024).rstrip(b"\0\r\n")[-2:] == b"\0;" else end


def _matroska(file: IO[bytes], end: int) -> int | None:
    offset, promised, last = 0, 0, end
    while offset < last:
        head = _read(file, offset, 12).ljust(13, b"\1")
        split = 9 - head[0].bit_length()
        name, digits = head[:split], 9 - head[split].bit_length()
        if digits > 8 or not (split in (2, 4) or name in _IN_CLUSTER):
            return offset
        unknown = (1 << 7 * digits) - 1  # What a live recorder writes for a length.
        length = int.from_bytes(head[split : split + digits]) & unknown
        offset += split + digits
        if name not in (_SEGMENT, _CLUSTER):
            offset += length
        elif length != unknown:
            promised = max(promised, offset + length)
            last = min(promised, end) if name == _SEGMENT else last
    return end if max(offset, promised) > end else None
