"""Depth pictures as points. A placement is a 4 by 4 matrix from one frame to another."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from motorium.core import CameraFrame
from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_SEEN, _SEEN_PAST = 0.008, 0.012
"""Metres from a point to a reading that shows it, and to one that shows that nothing is there."""


def placement(pose: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation_matrix(pose[3:]), pose[:3]
    return matrix


def pose_of(matrix: Floats) -> Floats:
    from scipy.spatial.transform import Rotation

    turn = Rotation.from_matrix(matrix[:3, :3]).as_quat(canonical=True, scalar_first=True)
    return np.concatenate([matrix[:3, 3], turn])


def moved(by: Floats, points: Floats) -> Floats:
    return points @ by[:3, :3].T.astype(points.dtype) + by[:3, 3].astype(points.dtype)


def bearing(vector: Floats) -> float:
    """Radians anticlockwise from x."""
    return float(np.arctan2(vector[1], vector[0]))


def inverse(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), float)


def about_vertical(yaw: float, start: Floats, end: Floats) -> Floats:
    """Turns about the vertical, and takes the point `start` to `end`."""
    matrix, cos, sin = np.eye(4), np.cos(yaw), np.sin(yaw)
    matrix[:2, :2] = [[cos, -sin], [sin, cos]]
    matrix[:3, 3] = end - matrix[:3, :3] @ start
    return matrix


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


def best_turns(source: Floats, target: Floats) -> Floats:
    """For each set of points, the rotation about its mean that best takes it to another."""
    a, b = (points - points.mean(axis=-2, keepdims=True) for points in (source, target))
    u, _, v = np.linalg.svd(b.mT @ a)
    u[..., 2] *= np.linalg.det(u @ v)[..., None]
    return u @ v


def level_fit(source: Floats, target: Floats) -> Floats:
    """The turn about the vertical and the shift that best take some points to others."""
    a, b = source - source.mean(axis=0), target - target.mean(axis=0)
    yaw = np.arctan2(a[:, 0] @ b[:, 1] - a[:, 1] @ b[:, 0], a[:, 0] @ b[:, 0] + a[:, 1] @ b[:, 1])
    return about_vertical(yaw, source.mean(axis=0), target.mean(axis=0))


def thinned(points: Floats, spacing: float) -> Indices:
    """One point from each cube of a grid."""
    cells = np.floor(points / spacing).astype(np.int64) @ np.array([1, 1 << 20, 1 << 40])
    return np.unique(cells, return_index=True)[1]


def distances(points: Floats, to: Floats) -> Floats:
    """From each point to the nearest of some others."""
    from scipy.spatial import KDTree

    return KDTree(to).query(points)[0] if len(to) else np.full(len(points), np.inf)


def outline(points: Floats) -> NDArray[np.float32]:
    """From above, as an OpenCV contour in millimetres."""
    return cv2.convexHull(np.ascontiguousarray(1000 * points[:, :2], np.float32))


def within_outline(points: Floats, of: Floats) -> Mask:
    corners = outline(of)[:, 0] / 1000
    edges = np.roll(corners, -1, axis=0) - corners
    inward = edges[:, ::-1] * [-1, 1] / np.linalg.norm(edges, axis=1, keepdims=True).clip(1e-9)
    return (points[:, :2] @ inward.T - (corners * inward).sum(axis=1) > -0.003).all(axis=1)


def footprint(points: Floats) -> tuple[Floats, float, float]:
    """From above: the centre and radius of the circle around some points, and how much of it
    their outline fills, which is 1 for a disc and 0.64 for a square."""
    corners = outline(points)
    (centre, radius), area = cv2.minEnclosingCircle(corners), cv2.contourArea(corners)
    return np.array(centre) / 1000, radius / 1000, area / max(np.pi * radius**2, 1e-9)


@dataclass(frozen=True)
class View:
    """An RGB-D picture, and where its camera is."""

    rgb: Pixels
    depth: NDArray[Any]
    intrinsics: Floats
    camera: Floats

    @classmethod
    def of(cls, frame: CameraFrame, camera: Floats | None = None) -> "View":
        assert frame.depth is not None and frame.intrinsics is not None
        return cls(
            frame.rgb, frame.depth, frame.intrinsics, np.eye(4) if camera is None else camera
        )

    def shrunk(self, longest: int) -> "View":
        """With at most so many pixels along a side."""
        scale = min(longest / max(self.depth.shape), 1)
        rgb = cv2.resize(self.rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        depth = cv2.resize(self.depth, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        intrinsics = scale * self.intrinsics + (scale - 1) * np.array([0, 0, 0.5, 0.5])
        return View(rgb, depth, intrinsics, self.camera)

    def lift(self, pixels: Floats, depths: Floats) -> Floats:
        """Pixels are x and then y."""
        rays = (pixels - self.intrinsics[2:]) / self.intrinsics[:2]
        return moved(self.camera, np.column_stack([rays * depths[:, None], depths]))

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Pixels and depths."""
        local = (points - self.camera[:3, 3]) @ self.camera[:3, :3]
        rays = local[:, :2] / local[:, 2:].clip(1e-6)
        return rays * self.intrinsics[:2] + self.intrinsics[2:], local[:, 2]

    def nearest_pixels(self, pixels: Floats) -> tuple[tuple[Indices, Indices], Mask]:
        """An index into the picture, and which pixels are within it."""
        whole = np.rint(pixels).astype(np.intp)
        inside = whole.clip(0, np.array(self.depth.shape[::-1]) - 1)
        return (inside[:, 1], inside[:, 0]), (whole == inside).all(axis=1)

    def sample(self, stride: int, keep: Mask | None = None) -> tuple[Floats, Pixels]:
        """The points of a grid of pixels that have readings, and their colours."""
        depth = self.depth[::stride, ::stride]
        rows, columns = np.nonzero(
            depth > 0 if keep is None else (depth > 0) & keep[::stride, ::stride]
        )
        pixels = stride * np.column_stack([columns, rows]).astype(float)
        return self.lift(pixels, depth[rows, columns]), self.rgb[stride * rows, stride * columns]

    @cached_property
    def points(self) -> NDArray[Any]:
        """For every pixel, from smoothed depth. One with no reading is at the camera."""
        (height, width), (fx, fy, cx, cy) = self.depth.shape, self.intrinsics.tolist()
        depth = cv2.bilateralFilter(self.depth, 5, 0.01, 2) * (self.depth > 0)
        across = (np.arange(width, dtype=np.float32) - cx) / fx
        down = (np.arange(height, dtype=np.float32)[:, None] - cy) / fy
        return cv2.transform(cv2.merge([across * depth, down * depth, depth]), self.camera[:3])

    def sees(self, points: Floats) -> tuple[tuple[Indices, Indices], Mask]:
        """Where some points are in the picture, and which of them it shows to be there."""
        pixels, depths = self.project(points)
        index, inside = self.nearest_pixels(pixels)
        return index, inside & (np.abs(self.depth[index] - depths) < _SEEN)

    def sees_past(self, points: Floats) -> Mask:
        """Which points this view shows to be empty space."""
        pixels, depths = self.project(points)
        index, inside = self.nearest_pixels(pixels)
        return inside & (self.depth[index] > 0) & (self._nearest[index] > depths + _SEEN_PAST)

    @cached_property
    def _nearest(self) -> NDArray[np.float32]:
        return cv2.erode(np.where(self.depth > 0, self.depth, np.float32(99)), np.ones((5, 5)))
