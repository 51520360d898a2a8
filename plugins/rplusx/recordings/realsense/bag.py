"""ROS 1 bags, read from front to back.

The index at the end is not used: for an hour it holds millions of entries, and a cut file has none.
"""

import bz2
import io
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.members import MAX_BYTES
from motorium.plugins.rplusx.recordings.realsense.log import Fields, Message, Optics, Picture, Shot

MAGIC = b"#ROSBAG V2.0\n"

_INDEX, _CHUNK, _CONNECTION = b"\4", b"\5", b"\7"
_MAX_HEADER = 1 << 16


class _Record(NamedTuple):
    header: dict[bytes, bytes]
    start: int
    length: int


class Bag:
    def __init__(self, path: Path) -> None:
        self._file, self._size = path.open("rb"), path.stat().st_size
        self._unpacked = (0, b"")

    def close(self) -> None:
        self._file.close()

    def messages(self, wanted: Callable[[str], object]) -> Iterator[Message]:
        topics: dict[bytes, str | None] = {}
        for chunk, lists in self._chunks():
            batch = []
            for listed in lists:
                if listed.header[b"conn"] not in topics:
                    topics |= {key: t if wanted(t) else None for key, t in self._topics(chunk)}
                if topic := topics[listed.header[b"conn"]]:
                    batch += [
                        Message(topic, seconds + nanos / 1e9, partial(self._read, chunk, at))
                        for seconds, nanos, at in struct.iter_unpack(
                            "<3I", _data(self._file, listed)
                        )
                    ]
            # A picture and its notes share a time, and the picture must come first.
            yield from sorted(batch, key=lambda message: (message.time, message.topic))

    def end(self) -> float:
        self._file.seek(max(self._size - _MAX_HEADER, 0))
        _, found, rest = self._file.read().rpartition(b"end_time=")
        seconds, nanos = struct.unpack_from("<II", rest) if found and len(rest) >= 8 else (0, 0)
        return seconds + nanos / 1e9

    def picture(self, shot: Shot) -> Picture:
        fields = Fields(shot.picture.read(), padded=False)
        stamp, image = _stamp(fields), fields.image()
        unit = fields.take("f")[0] if fields.left >= 4 else 0  # The SDK's addition to ROS's type.
        return Picture(*image, stamp, unit)

    def optics(self, data: bytes) -> Optics:
        fields = Fields(data, padded=False)
        _stamp(fields)
        (height, width), model = fields.take("I", 2), fields.text()
        terms = fields.take("d", fields.take("I")[0])
        fx, _, cx, _, fy, cy = fields.take("d", 6)
        return Optics.of((width, height), (fx, fy, cx, cy), model, terms)

    def transform(self, data: bytes) -> Floats:
        values, matrix = struct.unpack("<7d", data), np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = Rotation.from_quat(values[3:]).as_matrix(), values[:3]
        return matrix

    def number(self, data: bytes) -> float:
        return struct.unpack("<f", data)[0]

    def _chunks(self) -> Iterator[tuple[_Record, list[_Record]]]:
        """Each chunk of messages, and the lists of them that follow it, one for each topic."""
        chunk = _record(self._file, len(MAGIC), self._size)
        end, offset = int.from_bytes(chunk.header[b"index_pos"], "little"), sum(chunk[1:])
        lists: list[_Record] = []
        while offset < (end or self._size):
            try:
                record = _record(self._file, offset, self._size)
            except Damaged:
                yield chunk, lists
                raise
            offset = record.start + record.length
            if record.header[b"op"] == _CHUNK:
                yield chunk, lists
                chunk, lists = record, []
            elif record.header[b"op"] == _INDEX:
                lists.append(record)
        yield chunk, lists
        if not end:
            raise Damaged("the recorder was stopped before it closed the file")

    def _topics(self, chunk: _Record) -> Iterator[tuple[bytes, str]]:
        data, offset = self._unpack(chunk), 0
        while offset < len(data):
            record = _record(io.BytesIO(data), offset, len(data))
            offset = record.start + record.length
            if record.header[b"op"] == _CONNECTION:
                yield record.header[b"conn"], record.header[b"topic"].decode()

    def _read(self, chunk: _Record, offset: int) -> bytes:
        data = self._unpack(chunk)
        file = io.BytesIO(data)
        return _data(file, _record(file, offset, len(data)))

    def _unpack(self, chunk: _Record) -> bytes:
        if self._unpacked[0] != chunk.start:
            data, kind = _data(self._file, chunk), chunk.header[b"compression"]
            size = int.from_bytes(chunk.header[b"size"], "little")
            try:
                if kind != b"none":
                    unpacker = {b"lz4": lz4.frame.LZ4FrameDecompressor, b"bz2": bz2.BZ2Decompressor}
                    data = unpacker[kind]().decompress(data, min(size + 1, MAX_BYTES))
            except (RuntimeError, OSError):
                data = b""
            if len(data) != size:
                raise Damaged("one of its chunks does not unpack")
            self._unpacked = chunk.start, data
        return self._unpacked[1]


def _stamp(fields: Fields) -> float:
    _, seconds, nanos = fields.take("I", 3)
    fields.text()
    return seconds + nanos / 1e9


def _record(file: IO[bytes], offset: int, end: int) -> _Record:
    file.seek(offset)
    header_length = int.from_bytes(file.read(4), "little")
    if header_length > _MAX_HEADER:
        raise Damaged("one of its records is unreadable")
    head, start = file.read(header_length + 4), offset + header_length + 8
    if start + (length := int.from_bytes(head[-4:], "little")) > end:
        raise Damaged("it is cut short")
    header, at = {}, 0
    while at < header_length:
        after = at + 4 + int.from_bytes(head[at : at + 4], "little")
        key, _, value = head[at + 4 : after].partition(b"=")
        header[key], at = value, after
    return _Record(header, start, length)


def _data(file: IO[bytes], record: _Record) -> bytes:
    if record.length > MAX_BYTES:
        raise Damaged(f"one of its records is larger than the limit of {MAX_BYTES >> 20} MB")
    file.seek(record.start)
    return file.read(record.length)
