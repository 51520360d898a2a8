"""What the two containers have in common: messages on topics, in the order of their arrival."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from motorium.core.fields import Floats


class Message(NamedTuple):
    topic: str
    time: float
    """Seconds from the start of recording to its arrival at the computer."""
    read: Callable[[], bytes]


@dataclass
class Shot:
    """A picture's message, and the note on it that follows."""

    picture: Message
    note: Message | None = None


@dataclass(frozen=True)
class Picture:
    encoding: str
    """ROS's name for the pixels' layout, or "png"."""
    width: int
    height: int
    data: bytes | memoryview
    stamp: float
    """Seconds on the camera's clock, at exposure."""
    unit: float
    """Metres in a step of depth, or 0 if the message does not say."""


@dataclass(frozen=True)
class Optics:
    size: tuple[int, int]
    intrinsics: Floats
    distortion: Floats
    """Brown and Conrady's k1, k2, p1, p2 and k3."""

    @classmethod
    def of(cls, size: tuple[int, int], intrinsics: Any, model: str, terms: Any) -> "Optics":
        terms = np.array(terms, float) if model.endswith("Brown Conrady") else np.zeros(5)
        return cls(size, np.array(intrinsics, float), terms.reshape(5))


class Log(Protocol):
    def close(self) -> None: ...

    def messages(self, wanted: Callable[[str], object]) -> Iterator[Message]:
        """Those on the wanted topics. Raises at damage, once those before it are given."""

    def end(self) -> float:
        """The last message's time, or 0 if the file does not say."""

    def picture(self, shot: Shot) -> Picture: ...

    def optics(self, data: bytes) -> Optics: ...

    def transform(self, data: bytes) -> Floats:
        """The 4 x 4 matrix that takes points from the device's reference into a stream's frame."""

    def number(self, data: bytes) -> float: ...


class Fields:
    """Reads a message's fields in turn. ROS 2 pads each to its size, and ROS 1 does not."""

    def __init__(self, data: bytes, *, padded: bool) -> None:
        self._data, self._padded, self._at = memoryview(data)[4 * padded :], padded, 0

    def take(self, code: str, count: int = 1) -> tuple[Any, ...]:
        size = struct.calcsize(f"<{code}")
        start = self._at + -self._at % size * self._padded
        self._at = start + size * count
        return struct.unpack_from(f"<{count}{code}", self._data, start)

    def block(self) -> memoryview:
        (length,) = self.take("I")
        self._at += length
        return self._data[self._at - length : self._at]

    def text(self) -> str:
        return bytes(self.block()).decode().rstrip("\0")

    def image(self) -> tuple[str, int, int, memoryview]:
        """The encoding, width, height and pixels that follow an image's header."""
        (height, width), encoding = self.take("I", 2), self.text()
        self.take("B")  # The byte order, which is little-endian wherever the SDK runs.
        self.take("I")  # The length of a row.
        return encoding, width, height, self.block()

    @property
    def left(self) -> int:
        return len(self._data) - self._at
