"""Moves depth from its own camera into the colour camera's view."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.pictures import Metres

_OVERLAP = 1.1
"""Each reading covers a little more than its pixel, so that slopes leave no cracks."""
_WIDEST = 8
"""Colour pixels across one reading, at most."""


class Rig(NamedTuple):
    """Two cameras, with intrinsics at the sizes of the readings and of the result."""

    depth: Floats
    colour: Floats
    transform: Floats
    """Takes points from the depth camera's frame into the colour camera's."""
    distortion: Floats | None = None
    """The colour camera's k1, k2, p1, p2 and k3."""


def registered(readings: NDArray[Any], unit: float, rig: Rig, size: Size) -> Metres:
    """The nearest surface at each colour pixel. `unit` is the metres in one step of a reading."""
    edge = min(_OVERLAP * float((rig.colour[:2] / rig.depth[:2]).max()), _WIDEST) / 2
    columns, rows, depths = _project(np.multiply(readings, unit, dtype=np.float32), rig, size)
    seen = (columns > -edge) & (columns < size[0] - 1 + edge)
    seen &= (rows > -edge) & (rows < size[1] - 1 + edge)
    columns, rows, depths = columns[seen], rows[seen], depths[seen]
    # A margin takes what falls outside, which is quicker than testing each pixel.
    (width, height), reach = size, math.ceil(2 * edge)
    stride = width + 2 * reach
    nearest = np.full((height + 2 * reach) * stride, np.inf, np.float32)
    left, top = np.ceil(columns - edge), np.ceil(rows - edge)
    spare_x, spare_y = columns + edge - left, rows + edge - top
    corners = (top.astype(np.intp) + reach) * stride + left.astype(np.intp) + reach
    for across, down in itertools.product(range(reach), repeat=2):
        covers = (spare_x >= across) & (spare_y >= down)
        np.minimum.at(nearest, corners[covers] + (down * stride + across), depths[covers])
    picture = nearest.reshape(-1, stride)[reach:-reach, reach:-reach]
    return np.where(np.isinf(picture), np.float32(0), picture)


def _project(depth: Metres, rig: Rig, size: Size) -> tuple[Metres, Metres, Metres]:
    """The column, row and depth in the colour camera of each reading that it can see."""
    fx, fy, cx, cy = rig.depth.tolist()
    across = (np.arange(depth.shape[1], dtype=np.float32) - cx) / fx
    down = (np.arange(depth.shape[0], dtype=np.float32)[:, None] - cy) / fy
    x, y, z = (
        (a * across + (b * down + c)) * depth + t for a, b, c, t in rig.transform[:3].tolist()
    )
    fx, fy, cx, cy = rig.colour.tolist()
    # Far outside the view, the distortion's polynomial would fold points back into it.
    wide, high = 1.2 * max(cx, size[0] - cx) / fx, 1.2 * max(cy, size[1] - cy) / fy
    ahead = (depth > 0) & (np.abs(x) < wide * z) & (np.abs(y) < high * z)
    z = z[ahead]
    x, y = x[ahead] / z, y[ahead] / z
    if rig.distortion is not None and rig.distortion.any():
        k1, k2, p1, p2, k3 = rig.distortion.tolist()
        r2, xy = x * x + y * y, 2 * x * y
        radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        x = x * radial + p1 * xy + p2 * (r2 + 2 * x * x)
        y = y * radial + p2 * xy + p1 * (r2 + 2 * y * y)
    return x * fx + cx, y * fy + cy, z
