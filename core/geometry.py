"""Rotations, as [w, x, y, z] quaternions and matrices, quick enough for every control step."""

import math
from typing import TYPE_CHECKING

import numpy as np

from motorium.core.fields import Floats

if TYPE_CHECKING:
    from scipy.spatial.transform import Rotation


def rotation_matrix(quaternion: Floats) -> Floats:
    """The matrix whose columns are the rotated frame's axes."""
    w, x, y, z = quaternion.tolist()
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
        ]
    )


def heading(quaternion: Floats) -> float:
    """Radians anticlockwise from east, for a body that is level, rearing up or on its back."""
    forward, left, up = rotation_matrix(quaternion).T
    # The left axis tells the heading when the nose points at the sky, and the nose when on a side.
    sideways = forward[2] ** 2 * math.copysign(1.0, up[2] + 2 * forward[2] ** 2)
    return math.atan2(forward[1] - sideways * left[0], forward[0] + sideways * left[1])


def yaw_quaternion(angle: float) -> Floats:
    """A turn about the vertical."""
    return np.array([math.cos(angle / 2), 0.0, 0.0, math.sin(angle / 2)])


def wrap_angle(angle: float) -> float:
    """The same angle between -π and π."""
    return math.remainder(angle, math.tau)


def compose(outer: Floats, inner: Floats) -> Floats:
    """The pose `inner`, which is given in the frame `outer`, in the frame that holds `outer`."""
    a, b = outer[3:], inner[3:]
    vector = a[0] * b[1:] + b[0] * a[1:] + _cross(a[1:], b[1:])
    position = outer[:3] + rotation_matrix(a) @ inner[:3]
    return np.array([*position, a[0] * b[0] - a[1:] @ b[1:], *vector])


def invert(pose: Floats) -> Floats:
    """The pose that `compose` turns into the origin."""
    return np.array([*(-pose[:3] @ rotation_matrix(pose[3:])), pose[3], *-pose[4:]])


def flat_pose(x: float, y: float, z: float = 0.0, yaw: float = 0.0) -> Floats:
    """A level pose."""
    return np.array([x, y, z, *yaw_quaternion(yaw)])


def looking_at(eye: Floats, subject: Floats) -> Floats:
    """The pose of a level camera, in the OpenCV convention."""
    x, y, z = (subject - eye).tolist()
    half = (math.atan2(z, math.hypot(x, y)) - math.pi / 2) / 2
    tilt = np.array([0, 0, 0, math.cos(half), math.sin(half), 0, 0])
    return compose(flat_pose(eye[0], eye[1], eye[2], math.atan2(y, x) - math.pi / 2), tilt)


def facing(bearing: float, pitch: float, roll: float = 0.0) -> "Rotation":
    """A tool's axes: z along a bearing and `pitch` below level, and y level but for `roll`."""
    from scipy.spatial.transform import Rotation  # The client imports this module, and stays light.

    return Rotation.from_euler("zyz", [roll, math.pi / 2 + pitch, bearing])


def _cross(a: Floats, b: Floats) -> Floats:
    (ax, ay, az), (bx, by, bz) = a.tolist(), b.tolist()  # np.cross takes ten times as long.
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
