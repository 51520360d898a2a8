"""Chooses which of a recording's frames to decode."""

import math
from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats

_JITTER = 0.01
"""Seconds by which a frame may come before a tick and still be that tick's."""
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Grid:
    """Ticks at `rate` a second from time 0. Each takes the first frame that follows it."""

    rate: float
    start: float

    def tick(self, time: float) -> int:
        return math.floor(time * self.rate + min(_JITTER * self.rate, 0.25))

    def takes(self, time: float, previous: float | None) -> bool:
        """Whether a frame is wanted, given the time of the one before it."""
        is_first = previous is None or self.tick(time) > self.tick(previous)
        return is_first and time >= self.start - _ROUNDING

    def choose(self, times: Floats) -> list[int]:
        """The indices of the wanted frames among rising times."""
        previous = np.r_[-1 / self.rate, times[:-1]]
        return [i for i in range(len(times)) if self.takes(times[i], previous[i])]
