"""Moves depth from its own camera into the colour camera's view."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.pictures import Metres

_OVERLAP = 1.1
"""Each reading covers a little more than its pixel, so that slopes leave no cracks."""
_WIDEST = 8
"""Colour pixels across one reading, at most."""


class Registration:
    """`transform` takes points from the depth camera's frame into the colour camera's."""

    def __init__(
        self, source: Floats, transform: Floats, target: Floats, distortion: Floats, size: Size
    ) -> None:
        self._source, self._target = source.tolist(), target.tolist()
        self._transform, self._distortion = transform.tolist(), distortion.tolist()
        self._size = size
        self._width = min(_OVERLAP * float((target[:2] / source[:2]).max()), _WIDEST)

    def __call__(self, readings: NDArray[Any], unit: float) -> Metres:
        columns, rows, depths = self._project(readings, unit)
        # A margin takes what falls outside, which is quicker than testing each pixel.
        (width, height), reach = self._size, math.ceil(self._width)
        stride = width + 2 * reach
        nearest = np.full((height + 2 * reach) * stride, np.inf, np.float32)
        left, top = np.ceil(columns - self._width / 2), np.ceil(rows - self._width / 2)
        spare_x, spare_y = columns + self._width / 2 - left, rows + self._width / 2 - top
        corners = (top.astype(np.intp) + reach) * stride + left.astype(np.intp) + reach
        for across, down in itertools.product(range(reach), repeat=2):
            covers = (spare_x >= across) & (spare_y >= down)
            np.minimum.at(nearest, corners[covers] + (down * stride + across), depths[covers])
        picture = nearest.reshape(-1, stride)[reach:-reach, reach:-reach]
        return np.where(np.isinf(picture), np.float32(0), picture)

    def _project(self, readings: NDArray[Any], unit: float) -> tuple[Metres, Metres, Metres]:
        """The column, row and depth in the colour camera of each reading that it can see."""
        fx, fy, cx, cy = self._source
        across = (np.arange(readings.shape[1], dtype=np.float32) - cx) / fx
        down = (np.arange(readings.shape[0], dtype=np.float32)[:, None] - cy) / fy
        depth = np.multiply(readings, unit, dtype=np.float32)
        x, y, z = ((a * across + (b * down + c)) * depth + t for a, b, c, t in self._transform[:3])
        fx, fy, cx, cy = self._target
        # Far outside the view, the distortion's polynomial would fold points back into it.
        ahead = (depth > 0) & (np.abs(x) < 1.2 * cx / fx * z) & (np.abs(y) < 1.2 * cy / fy * z)
        z = z[ahead]
        x, y = x[ahead] / z, y[ahead] / z
        if any(self._distortion):
            k1, k2, p1, p2, k3 = self._distortion
            r2, xy = x * x + y * y, 2 * x * y
            radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
            x = x * radial + p1 * xy + p2 * (r2 + 2 * x * x)
            y = y * radial + p2 * xy + p1 * (r2 + 2 * y * y)
        columns, rows, edge = x * fx + cx, y * fy + cy, self._width / 2
        seen = (columns > -edge) & (columns < self._size[0] - 1 + edge)
        seen &= (rows > -edge) & (rows < self._size[1] - 1 + edge)
        return columns[seen], rows[seen], z[seen]
