"""When each foot is rewarded for being in the air, and how high."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.plugins.l2r.quadruped.rewards import Stepping

_STILL = Stepping(frequency=1.0, air_ratio=0.0, phase=0.0, up_down=0.0)


@dataclass(frozen=True)
class Footfalls:
    """Arrays by time, then foot."""

    arc: Floats
    """Rises from 0 to 1 and falls again through a swing."""
    height: Floats
    sweep: Floats
    """Rises from -1/2 to 1/2 through a swing, and falls back through a stance."""
    stance_time: Floats
    forward_back: Floats


class Rhythm:
    """A clock for each foot. A change of rhythm lets a foot in the air finish its step."""

    def __init__(self) -> None:
        self._stepping: Mapping[str, Stepping] = {}
        self._table = np.array([astuple(_STILL)] * len(FEET)).T
        self.age = 0.0
        """Seconds since the rhythm began."""
        self._last_cycle = np.full(len(FEET), np.inf)

    @property
    def feet(self) -> set[str]:
        """The ones that are stepping."""
        return set(self._stepping)

    def advance(self, seconds: float, wanted: Mapping[str, Stepping]) -> None:
        self.age += seconds
        if wanted == self._stepping:
            self._last_cycle[:] = np.inf
            return
        _, air_ratio, *_ = self._table
        cycles = self._cycles(np.zeros(1))[0]
        self._last_cycle = np.minimum(self._last_cycle, np.floor(cycles))
        if ((cycles >= self._last_cycle + air_ratio) | (cycles < 0)).all():
            self._stepping, self.age = wanted, 0.0
            self._table = np.array([astuple(wanted.get(foot, _STILL)) for foot in FEET]).T
            self._last_cycle[:] = np.inf
            frequency, air_ratio, phase, *_ = self._table
            if air_ratio.all() and not phase.any():  # A leap from all four feet needs a push first.
                self.age = -(1 - air_ratio[0]) / frequency[0]

    def preview(self, times: Floats) -> Footfalls:
        frequency, air_ratio, _, up_down, forward_back = self._table
        cycles = self._cycles(times)
        running = (cycles >= 0) & (cycles < self._last_cycle + 1) & (air_ratio > 0)
        part = cycles % 1
        swing = np.minimum(part / np.maximum(air_ratio, 1e-9), 1)
        stance = np.maximum(part - air_ratio, 0) / np.maximum(1 - air_ratio, 1e-9)
        arc = running * (swing < 1) * np.sin(np.pi * swing)
        return Footfalls(
            arc=arc,
            height=up_down * arc,
            sweep=running * (-np.cos(np.pi * swing) / 2 - stance),
            stance_time=(1 - air_ratio) / frequency,
            forward_back=forward_back,
        )

    def _cycles(self, times: Floats) -> Floats:
        """Each foot's count of cycles. It lifts at whole numbers, from zero on."""
        frequency, _, phase, *_ = self._table
        cycles: Floats = np.outer(self.age + times, frequency) - (-phase % 1)
        return cycles
