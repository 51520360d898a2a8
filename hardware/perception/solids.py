"""Solids as rows of numbers, and the depth pictures that they would make.

A row holds the shape, the half extents, the centre and the rotation matrix.
"""

import itertools
import math

import cv2
import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.core.physics.native import helper, kernel
from motorium.core.scene import SceneObject, Solid
from motorium.core.vision.clouds import pose_of

Depths = NDArray[np.float32]

BOX, CYLINDER, SPHERE = 0, 1, 2
AXES = np.eye(3)
FAR = 99.0
"""The depth of a pixel that shows nothing."""

_SHAPES = ("box", "cylinder", "sphere")
_SIDES = ([0, 1, 2], [0, 0, 1], [0, 0, 0])
"""For each shape, which of its sizes lies along x, y and z."""
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_LEVEL = (1.0, 0, 0, 0, 1, 0, 0, 0, 1)


def row(shape: int, size: tuple[float, ...], *centre: float) -> list[float]:
    """Of a solid that is not turned. `size` has three full extents."""
    return [shape, size[0] / 2, size[1] / 2, size[2] / 2, *(centre or (0, 0, 0)), *_LEVEL]


def rows_of(solid: Solid) -> Floats:
    """With its parts, in its own frame."""
    rows = []
    for each in (solid, *(solid.parts if isinstance(solid, SceneObject) else ())):
        shape = _SHAPES.index(each.shape)
        rows.append(row(shape, tuple(each.size[side] for side in _SIDES[shape])))
        if each is not solid:
            rows[-1][4:] = *each.pose[:3], *rotation_matrix(each.pose[3:]).ravel()
    return np.array(rows)


def solids_of(rows: Floats, colour: Floats) -> list[Solid]:
    solids = []
    for each in rows:
        shape, frame = int(each[0]), with_turn(np.eye(4), each[7:].reshape(3, 3))
        frame[:3, 3] = each[4:7]
        size = 2 * each[1:4][[[0, 1, 2], [0, 2], [0]][shape]]
        fields = {"shape": _SHAPES[shape], "size": size.round(4).tolist(), "pose": pose_of(frame)}
        solids.append(Solid.model_validate({**fields, "colour": colour.round(2).tolist()}))
    return solids


def volume(rows: Floats) -> float:
    return float(rows[:, 1:4].prod(axis=1) @ np.take([8, math.tau, 4.19], rows[:, 0].astype(int)))


def hull_points(rows: Floats) -> Floats:
    """The centre of each solid, and the corners and the middles of the faces of its bounds.
    A round one's corners are drawn in."""
    marks = np.vstack([_CORNERS, AXES, -AXES, np.zeros(3)]) * rows[:, None, 1:4]
    marks[:, :8] *= np.array([[1, 1, 1], [0.71, 0.71, 1], [0.58] * 3])[rows[:, :1].astype(int)]
    return (marks @ rows[:, 7:].reshape(-1, 3, 3).mT + rows[:, None, 4:7]).reshape(-1, 3)


def gaps(rows: Floats, points: Floats) -> Floats:
    """From points in their frame to the nearest of some solids."""
    local = np.abs((points - rows[:, None, 4:7]) @ rows[:, 7:].reshape(-1, 3, 3))
    for own, shape in zip(local, rows[:, 0], strict=True):
        if shape != BOX:
            curved = 2 if shape == CYLINDER else 3
            own[:, 0], own[:, 1:curved] = np.linalg.norm(own[:, :curved], axis=1), 0
    return np.linalg.norm((local - rows[:, None, 1:4]).clip(0), axis=2).min(axis=0)


def lowest(rows: Floats, at: Floats) -> float:
    """The height of the lowest point of some solids."""
    up = np.abs(at[2, :3] @ rows[:, 7:].reshape(-1, 3, 3)) * rows[:, 1:4]
    reaches = [up.sum(axis=1), np.hypot(up[:, 0], up[:, 1]) + up[:, 2], rows[:, 1]]
    return float(
        (rows[:, 4:7] @ at[2, :3] - np.choose(rows[:, 0].astype(int), reaches)).min() + at[2, 3]
    )


def with_turn(at: Floats, turn: Floats) -> Floats:
    """A placement at the same point, with another rotation."""
    result = at.copy()
    result[:3, :3] = turn
    return result


def nearest_turn(turn: Floats, own: Floats, toward: Floats) -> Floats:
    """The rotation nearest to `turn` that points one of its own directions a given way."""
    now = turn @ own
    axis = np.cross(now, toward)
    angle = math.atan2(sine := float(np.linalg.norm(axis)), now @ toward)
    return cv2.Rodrigues(angle * (axis / sine if sine > 1e-9 else turn @ np.roll(own, 1)))[0] @ turn


@helper
def _entry(shape: float, half: Floats, eye: Floats, ray: Floats) -> float:
    """How far along a ray it first meets a solid, in the solid's frame."""
    enter, leave = 0.0, FAR
    curved = 0 if shape == BOX else 2 if shape == CYLINDER else 3
    if curved:
        a, b, c = 1e-12, 0.0, -(half[0] ** 2)
        for axis in range(curved):
            a, b, c = a + ray[axis] ** 2, b + ray[axis] * eye[axis], c + eye[axis] ** 2
        if b * b < a * c:
            return FAR
        root = math.sqrt(b * b - a * c)
        enter, leave = (-b - root) / a, (-b + root) / a
    for axis in range(curved, 3):
        pace = 1 / (ray[axis] + 1e-12)
        middle, reach = -eye[axis] * pace, half[axis] * abs(pace)
        enter, leave = max(enter, middle - reach), min(leave, middle + reach)
    return enter if 0 < enter <= leave else FAR


@kernel
def draw(depth: Depths, intrinsics: Floats, rows: Floats, at: Floats) -> None:
    """Add solids to a depth picture. `at` places their frame in the camera's."""
    fx, fy, cx, cy = intrinsics
    turn, centre, eye, ray = np.empty((3, 3)), np.empty(3), np.empty(3), np.empty(3)
    for solid in rows:
        half = solid[1:4]
        for i in range(3):
            centre[i] = at[i, 0] * solid[4] + at[i, 1] * solid[5] + at[i, 2] * solid[6] + at[i, 3]
            for j in range(3):
                turn[i, j] = at[i, 0] * solid[7 + j] + at[i, 1] * solid[10 + j]
                turn[i, j] += at[i, 2] * solid[13 + j]
        left, right, top, bottom = 1e9, -1e9, 1e9, -1e9
        for corner in _CORNERS:
            for i in range(3):
                ray[i] = centre[i]
                for j in range(3):
                    ray[i] += turn[i, j] * corner[j] * half[j]
            if ray[2] < 1e-3:  # It reaches behind the camera, and may cover any pixel.
                left, right, top, bottom = -1e9, 1e9, -1e9, 1e9
                break
            x, y = fx * ray[0] / ray[2] + cx, fy * ray[1] / ray[2] + cy
            left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        for j in range(3):
            eye[j] = -(centre[0] * turn[0, j] + centre[1] * turn[1, j] + centre[2] * turn[2, j])
        for v in range(max(int(top), 0), min(int(bottom) + 1, depth.shape[0])):
            for u in range(max(int(left), 0), min(int(right) + 1, depth.shape[1])):
                for j in range(3):
                    ray[j] = (u - cx) / fx * turn[0, j] + (v - cy) / fy * turn[1, j] + turn[2, j]
                depth[v, u] = min(depth[v, u], _entry(solid[0], half, eye, ray))
