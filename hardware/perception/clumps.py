"""What stands out from everything that is known, in lumps that are apart when seen from above."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, inverse, moved, outline, placement
from motorium.core.vision.figure import Figure
from motorium.core.vision.surfaces import RANGE
from motorium.hardware.perception.patch import Body, depth_of, spread
from motorium.hardware.perception.solids import gaps
from motorium.hardware.perception.table import Table

_LONGEST, _MOST = 640, 27
_STANDS_OUT = 2.0
"""Standard deviations of the depth's noise."""
_OWN_MARGIN, _ON_IT = 0.015, 0.006
_CELL, _LEAST_PIXELS = 2.5, 60
"""In pixels of the shrunken picture: the grid from above, and the smallest clump."""


@dataclass(frozen=True)
class Clump:
    points: Floats
    colours: Floats
    """From 0 to 1."""
    widths: Floats
    """Of each point's pixel, in metres."""

    def __getitem__(self, kept: Mask) -> "Clump":
        return Clump(self.points[kept], self.colours[kept], self.widths[kept])

    @cached_property
    def area(self) -> float:
        """Square metres across the line of sight."""
        return float(np.square(self.widths).sum())

    @cached_property
    def colour(self) -> Floats:
        return self.colours.mean(axis=0)

    def part(self, rows: Floats, at: Floats) -> "Clump":
        """What lies on some solids."""
        apart = gaps(rows, moved(inverse(at), self.points))
        return self[apart <= max(_ON_IT, float(np.quantile(apart, 0.2)))]

    def pieces(self) -> list["Clump"]:
        """The parts that are apart from above and are not too small, the largest first."""
        if len(self.points) < _LEAST_PIXELS:
            return []
        flat, cell = self.points[:, :2], max(_CELL * float(np.median(self.widths)), 0.001)
        cells = tuple(((flat - flat.min(axis=0)) / cell).astype(int).T)
        grid = np.zeros([index.max() + 1 for index in cells], np.uint8)
        grid[cells] = 1
        labels = cv2.connectedComponents(cv2.dilate(grid, np.ones((2, 2))))[1][cells]
        counts = np.bincount(labels)
        largest = np.argsort(-counts)[:_MOST]
        return [self[labels == label] for label in largest if counts[label] >= _LEAST_PIXELS]

    def is_like(self, other: "Clump") -> bool:
        """In place and size."""
        shift = np.linalg.norm(self.points.mean(axis=0) - other.points.mean(axis=0))
        return bool(shift < _ON_IT) and abs(self.area / other.area - 1) < 0.15

    @cached_property
    def top(self) -> float:
        return float(np.percentile(self.points[:, 2], 96))

    @cached_property
    def rectangle(self) -> tuple[float, float, float, float, float]:
        """Around it from above: x, y, the yaw of its length, its length and its width."""
        (x, y), (length, width), degrees = cv2.minAreaRect(outline(self.points))
        yaw = np.radians(degrees if length >= width else degrees + 90)
        return x / 1000, y / 1000, yaw, max(length, width) / 1000, min(length, width) / 1000


def find_clumps(view: View, table: Table, known: Sequence[Body], robot: Figure) -> list[Clump]:
    """Those over the table that are no part of the robot, the largest first."""
    view = view.shrunk(_LONGEST)
    expected = cv2.erode(depth_of(known, view), np.ones((3, 3)))  # No model's edge is exact.
    smooth = cv2.bilateralFilter(view.depth, 5, 0.01, 2)
    rise = np.where(view.depth > 0, (expected - smooth) / spread(table.noise, smooth + 1e-3), 0)
    broad = cv2.GaussianBlur(rise.clip(-3, 6), (0, 0), 2)
    rows, columns = np.nonzero((np.minimum(rise, broad) > _STANDS_OUT) & (smooth < RANGE))
    depths = smooth[rows, columns].astype(float)
    points = view.lift(np.column_stack([columns, rows]).astype(float), depths)
    on_table = moved(inverse(placement(table.solid.pose)), points)[:, :2]
    kept = (2 * np.abs(on_table) < table.solid.size[:2]).all(axis=1) & (points[:, 2] > table.height)
    kept[kept] = ~robot.holds(points[kept], _OWN_MARGIN)
    return Clump(points, view.rgb[rows, columns] / 255, depths / view.intrinsics[0])[kept].pieces()
