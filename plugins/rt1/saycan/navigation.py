"""Drives a wheeled base from one station to another, by way of the floor behind them."""

import math
from collections.abc import Mapping

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose, heading, invert, wrap_angle

BACK_OFF = 0.5
"""Metres."""

_PARKED, _PASSING, _AT_STATION = 0.004, 0.06, 0.05
"""Metres, or half as many radians."""
_TOP_SPEED = np.array([0.45, 0.45, 0.8])
_ACCELERATION = np.array([0.8, 0.8, 1.6])
"""Gentle enough for what is being carried."""
_GAIN = 2.0


def _error(base: Floats, goal: Floats) -> Floats:
    """Ahead, to the left and anticlockwise."""
    seen = compose(invert(base), goal)
    return np.array([*seen[:2], wrap_angle(heading(seen[3:]))])


def _distance(base: Floats, goal: Floats) -> float:
    x, y, turn = _error(base, goal)
    return max(math.hypot(x, y), abs(turn) / 2)


def station_at(base: Floats, stations: Mapping[str, Floats]) -> str | None:
    return next(
        (name for name, pose in stations.items() if _distance(base, pose) < _AT_STATION), None
    )


class Trip:
    def __init__(self, base: Floats, stations: Mapping[str, Floats], goal: str) -> None:
        self.goal, behind = goal, flat_pose(-BACK_OFF, 0)
        nearest = min(stations, key=lambda name: math.dist(base[:2], stations[name][:2]))
        self._waypoints = [stations[goal]]
        if station_at(base, stations) != goal:
            self._waypoints[:0] = [compose(stations[name], behind) for name in (nearest, goal)]
        self._speed = np.zeros(3)

    def twist(self, base: Floats, period: float) -> Floats | None:
        """The base's velocity for the next period, or None once it is parked."""
        waypoints = self._waypoints
        while len(waypoints) > 1 and _distance(base, waypoints[0]) < _PASSING:
            del waypoints[0]
        if _distance(base, waypoints[0]) < _PARKED:
            return None
        wanted = _GAIN * _error(base, waypoints[0])
        wanted[:2] /= max(1.0, math.hypot(*wanted[:2]) / _TOP_SPEED[0])
        change = wanted.clip(-_TOP_SPEED, _TOP_SPEED) - self._speed
        self._speed += change.clip(-_ACCELERATION * period, _ACCELERATION * period)
        return np.array([*self._speed[:2], 0, 0, 0, self._speed[2]])
