"""ROS 2 bags in SQLite. The SDK keeps its calibration in them as text: `key=value;key=value`."""

import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.members import MAX_BYTES
from motorium.plugins.rplusx.recordings.realsense.log import Fields, Message, Optics, Picture, Shot

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"SQLite format 3\0"

_ZSTD = b"\x28\xb5\x2f\xfd"
_DEPTH_PREAMBLE = 12
"""Bytes that ROS puts before the PNG file of a compressed depth picture."""


class Database:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            head = file.read(32)
        page = int.from_bytes(head[16:18])
        stated = (1 << 16 if page == 1 else page) * int.from_bytes(head[28:32])
        self._is_cut = path.stat().st_size < stated
        uri = f"{path.resolve().as_uri()}?mode=ro"
        self._tables = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._tables.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_BYTES)
        if self._is_cut:  # With this, SQLite reads up to the cut. The file stays read-only.
            self._tables.execute("PRAGMA writable_schema = ON")

    def close(self) -> None:
        self._tables.close()

    def messages(self, wanted: Callable[[str], object]) -> Iterator[Message]:
        try:
            topics = dict(self._tables.execute("SELECT id, name FROM topics"))
            topics = {key: name for key, name in topics.items() if wanted(name)}
            rows = self._tables.execute("SELECT id, topic_id, timestamp FROM messages ORDER BY id")
            for row, key, nanos in rows:
                if key in topics:
                    yield Message(topics[key], nanos / 1e9, partial(self._read, row))
        except sqlite3.Error as error:
            raise self._damage(error) from None
        if self._is_cut:
            raise Damaged("it is cut short")

    def end(self) -> float:
        try:
            (nanos,) = self._tables.execute("SELECT max(timestamp) FROM messages").fetchone()
        except sqlite3.Error:
            return 0
        return (nanos or 0) / 1e9

    def picture(self, shot: Shot) -> Picture:
        note = _pairs(shot.note.read()) if shot.note else {}
        stamp = float(note.get("timestamp", "nan")) / 1000
        unit = float(note.get("depth_units", 0))
        fields = Fields(shot.picture.read(), padded=True)
        fields.take("I", 2)
        fields.text()
        if shot.picture.topic.endswith("/data"):
            return Picture(*fields.image(), stamp, unit)
        form, data = fields.text(), fields.block()
        if packed := re.match(r"(\w+); zstd; (\d+)x(\d+)", form):
            return Picture(packed[1], int(packed[2]), int(packed[3]), _unpack(data), stamp, unit)
        return Picture("png", 0, 0, data[_DEPTH_PREAMBLE * ("Depth" in form) :], stamp, unit)

    def optics(self, data: bytes) -> Optics:
        said = _pairs(data)
        size = int(said["width"]), int(said["height"])
        intrinsics = [said[key] for key in ("fx", "fy", "ppx", "ppy")]
        return Optics.of(size, intrinsics, said["model"], said["coeffs"].split(","))

    def transform(self, data: bytes) -> Floats:
        said, matrix = _pairs(data), np.eye(4)
        matrix[:3, :3] = np.array(said["rotation"].split(","), float).reshape(3, 3).T
        matrix[:3, 3] = np.array(said["translation"].split(","), float)
        return matrix

    def number(self, data: bytes) -> float:
        return float(Fields(data, padded=True).text())

    def _read(self, row: int) -> bytes:
        try:
            (data,) = self._tables.execute("SELECT data FROM messages WHERE id=?", [row]).fetchone()
        except sqlite3.Error as error:
            raise self._damage(error) from None
        if not isinstance(data, bytes):
            raise Damaged("one of its messages is unreadable")
        return _unpack(data) if data.startswith(_ZSTD) else data

    def _damage(self, error: sqlite3.Error) -> Damaged:
        return Damaged(
            "it is cut short" if self._is_cut else f"its tables are unreadable ({error})"
        )


def _pairs(data: bytes) -> dict[str, str]:
    return dict(re.findall(r"([^;=]+)=([^;]*)", Fields(data, padded=True).text()))


def _unpack(data: bytes | memoryview) -> bytes:
    unpacker = zstd.ZstdDecompressor()
    try:
        unpacked = unpacker.decompress(data, MAX_BYTES)
    except zstd.ZstdError:
        unpacked = b""
    if not unpacker.eof:
        raise Damaged("one of its messages does not unpack")
    return unpacked
