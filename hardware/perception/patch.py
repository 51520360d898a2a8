"""Part of a depth picture, against which guesses at a thing are tried."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from motorium.core.fields import Floats
from motorium.core.physics.native import helper, kernel
from motorium.core.vision.clouds import View, inverse
from motorium.hardware.perception.solids import FAR, Depths, draw

Body = tuple[Floats, Floats]
"""Rows of solids, and their placement in the world."""

_PIXELS = 5000
_AGREES = 3.0
"""Standard deviations of the noise."""
_LEAST_NOISE = 0.0015
"""Of the distance. It allows for real things, which are not quite their models."""


def spread(noise: float, depth: Depths) -> Depths:
    """The standard deviation of a reading. `noise` is that at a metre."""
    return np.maximum(np.float32(noise) * depth, np.float32(_LEAST_NOISE)) * depth


def depth_of(bodies: Iterable[Body], view: View) -> Depths:
    """What the view's camera would read if there were only these."""
    depth, to_camera = np.full(view.depth.shape, FAR, np.float32), inverse(view.camera)
    for rows, at in bodies:
        draw(depth, view.intrinsics, rows, to_camera @ at)
    return depth


@dataclass(frozen=True)
class Evidence:
    """How the pixels that a thing should fill divide up."""

    clear: float
    """The share that is in the picture, has readings, and is behind nothing that is known."""
    agrees: float
    """Of those, the share that shows it."""
    empty: float
    """And the share that shows what is behind it. Something unknown hides the rest."""
    area: float
    """Square metres across the line of sight that show it."""


class Patch:
    def __init__(
        self, view: View, noise: float, around: Floats, room: float, others: Sequence[Body]
    ) -> None:
        """The pixels within `room` metres of some points. `others` is all else that is known."""
        pixels, depths = view.project(around)
        distance = max(float(depths.mean()), 0.05)
        margin, size = room * view.intrinsics[0] / distance, np.array(view.depth.shape[::-1])
        low = (pixels.min(axis=0) - margin).clip(0, size - 1).astype(int)
        high = (pixels.max(axis=0) + margin).clip(low + 1, size).astype(int)
        stride = math.ceil(math.sqrt((high - low).prod() / _PIXELS))
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        depth = np.ascontiguousarray(_mended(view.depth[window])[::stride, ::stride])
        intrinsics = (view.intrinsics - [0, 0, *low]) / stride
        self.view = View(view.rgb[window][::stride, ::stride], depth, intrinsics, view.camera)
        self._in_picture = float(((pixels >= 0) & (pixels < size)).all(axis=1).mean())
        self._spread = float(spread(noise, np.array([distance], np.float32))[0])
        self._behind, self._to_camera = depth_of(others, self.view), inverse(view.camera)
        self._own = np.empty_like(self._behind)

    def _draw(self, rows: Floats, at: Floats) -> Depths:
        self._own.fill(FAR)
        draw(self._own, self.view.intrinsics, rows, self._to_camera @ at)
        return self._own

    def gain(self, rows: Floats, at: Floats) -> float:
        """Roughly, how many more pixels are explained with these solids than without."""
        return _gain(self.view.depth, self._draw(rows, at), self._behind, self._spread)

    def best(
        self, guess: Callable[[Floats], Body], start: Floats, steps: Floats, tries: int
    ) -> tuple[Floats, float]:
        """The numbers near `start` whose guess gains most, and that gain."""
        simplex = np.vstack([np.zeros(len(start)), np.eye(len(start))])
        found = minimize(
            lambda it: -self.gain(*guess(start + steps * it)),
            simplex[0],
            method="Nelder-Mead",
            options={"initial_simplex": simplex, "maxfev": tries, "xatol": 0.04, "fatol": 1.0},
        )
        return start + steps * found.x, -found.fun

    def evidence(self, rows: Floats, at: Floats, holds_within: float = 0) -> Evidence:
        """What stands over the thing, within a radius of its middle, is held and hides nothing."""
        own, seen = self._draw(rows, at), self.view.depth
        clear, beyond = (own < self._behind) & (seen > 0), seen - own
        agrees = np.abs(beyond) < np.minimum(_AGREES * self._spread, np.abs(seen - self._behind))
        if holds_within:
            over = np.linalg.norm(self.view.points[..., :2] - at[:2, 3], axis=2) < holds_within
            clear &= ~(over & ~agrees & (beyond < 0))
        count = max(int(clear.sum()), 1)
        return Evidence(
            clear=self._in_picture * count / max(int((own < FAR).sum()), 1),
            agrees=int((clear & agrees).sum()) / count,
            empty=int((clear & ~agrees & (beyond > 0)).sum()) / count,
            area=float(np.square(seen[clear & agrees] / self.view.intrinsics[0]).sum()),
        )


def _mended(depth: Depths) -> Depths:
    """The thin holes beside edges are filled from their neighbours, or an outline would float."""
    result = depth.copy()
    for axis, step in ((1, 1), (1, -1), (0, -1), (0, 1)):
        np.copyto(result, np.roll(depth, step, axis), where=result == 0)
    return result


@helper
def _surprise(beyond: float) -> float:
    """From 0 to 1 for a reading so many deviations past a surface. To see through it is worse."""
    square = beyond * beyond
    return square / (square + 9) + (0.5 if beyond > 2 * _AGREES else 0)


@kernel
def _gain(seen: Depths, own: Depths, behind: Depths, deviation: float) -> float:
    total = 0.0
    for v in range(seen.shape[0]):
        for u in range(seen.shape[1]):
            if own[v, u] < behind[v, u] and seen[v, u] > 0:
                total += _surprise((seen[v, u] - behind[v, u]) / deviation)
                total -= _surprise((seen[v, u] - own[v, u]) / deviation)
    return total
