"""What every format's reader gives."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.faults import naming
from motorium.plugins.rplusx.recordings.fingerprints import of_file
from motorium.plugins.rplusx.recordings.grid import Grid


class Recording(ABC):
    """One camera's pictures over time. It holds no file open between calls."""

    path: Path
    seconds: float
    """The length, as far as the file states it."""
    has_depth: bool = False
    level: bool = False
    """Whether the poses are in a world whose z points up."""

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the content, which a copy shares."""
        with naming(self.path):
            return self._fingerprint()

    def frames(self, rate: float, start: float = 0.0, longest: int = 640) -> Iterator[CameraFrame]:
        """Upright frames from `start` seconds: at most `rate` a second, `longest` pixels a side."""
        if not (0 < rate < math.inf and 0 <= start < math.inf and longest >= 1):
            raise InvalidInput(
                f"Cannot read {self.path} at {rate} frames a second from {start} s in {longest} "
                "pixels. The rate and the size must be above 0, and the start at least 0."
            )
        with naming(self.path, start) as progress:
            for frame in self._frames(Grid(rate, start), longest):
                progress.time = frame.time
                yield frame

    @abstractmethod
    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]: ...

    def _fingerprint(self) -> str:
        return of_file(self.path)
