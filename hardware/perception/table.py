"""The table's top, from its tags and from depth."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from motorium.core import Refused, Scene
from motorium.core.fields import Floats, origin
from motorium.core.geometry import flat_pose
from motorium.core.scene import TABLE, Solid, TableTag
from motorium.core.vision.clouds import View, moved, placement
from motorium.core.vision.surfaces import RANGE, find_surfaces
from motorium.hardware.perception.placing import Marks
from motorium.hardware.perception.solids import Depths, lowest, rows_of
from motorium.hardware.perception.tags import SQUARE, WITH_MARGIN, Corners

_THICKNESS = 0.04
_LEVEL, _APART = np.cos(np.radians(6)), 0.04
"""How far the plane in the depth may be from level, and in metres from the tags."""
_STRIDE = 5
_FLAT_THINGS = 0.025
"""Metres, at a metre. Papers that lie across the table do not end it."""
_PER_MEDIAN = 1.48
"""A normal distribution's standard deviation, in median absolute deviations."""


@dataclass(frozen=True)
class Table:
    solid: Solid
    height: float
    noise: float = 0.0
    """Of the depth at a metre, as the table's top shows it."""
    warp: Depths | None = None
    """What is added to the inverse of each reading, so that the depth agrees with the tags."""

    def corrected(self, view: View) -> View:
        if self.warp is None or self.warp.shape != view.depth.shape:
            return view
        return replace(view, depth=view.depth / (1 + view.depth * self.warp))


def find_table(scene: Scene, corners: Corners, view: View) -> Table:
    """The table is level. It reaches as far as its tags, and as far as depth shows its plane."""
    tags = scene.perception.table_tags if scene.perception else ()
    places = [(tag, at) for tag in tags if (at := _place(tag, corners, view)) is not None]
    marks = np.reshape([moved(at, WITH_MARGIN * tag.size * SQUARE) for tag, at in places], (-1, 3))
    measured = [float(tag.pose[2]) for tag in tags if tag.pose is not None]
    if told := scene.fixtures.get(TABLE):
        measured = [-lowest(rows_of(told), np.diag([1.0, -1, -1, 1]) @ placement(told.pose))]
    guess = float(np.mean(measured or marks[:, 2])) if measured or len(marks) else None
    if not view.depth.any():
        if guess is None:
            raise Refused(
                "The camera has no depth and sees no tag on the table. Lay tags at the table's "
                "corners, and list them under perception.table_tags."
            )
        return Table(told or _slab(marks, marks, guess), guess)
    plane = _plane(view, guess)
    points, tilt, noise = _inliers(view, plane)
    height = guess if measured and guess is not None else float(points[:, 2].mean())
    level = _inverse_depths(view, np.array([0, 0, 1, -height]))
    rows, columns = np.ogrid[: view.depth.shape[0], : view.depth.shape[1]]
    a, b, c = level - tilt
    warp = (a * columns + b * rows + c).astype(np.float32)
    return Table(told or _slab(marks, points, height), height, noise, warp)


def _place(tag: TableTag, corners: Corners, view: View) -> Floats | None:
    if tag.pose is not None:
        return placement(tag.pose)
    marks = Marks.of([tag.model_copy(update={"pose": origin()})], corners, view)
    return marks.level() if marks else None


def _plane(view: View, height: float | None) -> Floats:
    """The largest level surface, at about a height if one is known."""
    middle = view.camera[:3, 3] + np.median(view.depth[view.depth > 0]) * view.camera[:3, 2]
    for plane in find_surfaces(view, view.depth < RANGE):
        if plane[2] > _LEVEL and (
            height is None or abs(plane[:3] @ [*middle[:2], height] + plane[3]) < _APART
        ):
            return plane
    where = "" if height is None else f" at the table's height of {height:.2f} m"
    raise Refused(
        f"The camera's depth shows no level surface{where}. Point it at the table from within "
        f"{RANGE:g} m, and check its pose, the tags' sizes and that depth is in metres."
    )


def _inverse_depths(view: View, plane: Floats) -> Floats:
    """A plane's inverse depth is a·column + b·row + c. These are a, b and c."""
    fx, fy, cx, cy = view.intrinsics
    local = plane @ view.camera
    a, b, c = -local[:3] / local[3] / [fx, fy, 1]
    return np.array([a, b, c - a * cx - b * cy])


def _inliers(view: View, plane: Floats) -> tuple[Floats, Floats, float]:
    """The points of the largest unbroken part of a plane, its inverse depth, and the noise."""
    depth = view.depth[::_STRIDE, ::_STRIDE]
    rows, columns = np.nonzero(depth)
    pixels = np.column_stack([_STRIDE * columns, _STRIDE * rows, np.ones(len(rows))]).astype(float)
    inverses, tilt, noise = 1 / depth[rows, columns], _inverse_depths(view, plane), 0.004
    for _ in range(4):
        on_it = np.abs(pixels @ tilt - inverses) < 3 * max(noise, 0.001)
        tilt = np.linalg.lstsq(pixels[on_it], inverses[on_it])[0]
        noise = _PER_MEDIAN * float(np.median(np.abs(pixels[on_it] @ tilt - inverses[on_it])))
    on_it = np.abs(pixels @ tilt - inverses) < max(3 * noise, _FLAT_THINGS)
    mask = np.zeros(depth.shape, np.uint8)
    mask[rows[on_it], columns[on_it]] = 1
    pieces = cv2.connectedComponents(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((2, 2))))[1]
    labels = pieces[rows, columns]
    on_it &= labels == np.bincount(labels, labels > 0).argmax()
    return view.lift(pixels[on_it, :2], np.reciprocal(pixels[on_it] @ tilt)), tilt, noise


def _slab(marks: Floats, points: Floats, height: float) -> Solid:
    """Around the tags and the points, and square to the tags if there are three."""
    everything = np.vstack([marks, points])
    square_to = marks if len(marks) >= 3 * len(SQUARE) else everything
    yaw = np.radians((cv2.minAreaRect(square_to[:, :2].astype(np.float32))[2] + 45) % 90 - 45)
    axes = np.array([[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]])
    low, high = np.quantile(everything[:, :2] @ axes, [0, 1], axis=0)
    x, y = axes @ (low + high) / 2
    pose = flat_pose(x, y, height - _THICKNESS / 2, yaw)
    return Solid(shape="box", size=(*(high - low), _THICKNESS), pose=pose)
