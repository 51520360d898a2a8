"""Camera poses, [x, y, z, qw, qx, qy, qz], and turning frames upright."""

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.core.fields import QUATERNION_TOLERANCE, Floats
from motorium.core.geometry import compose, yaw_quaternion

_LONGEST_GAP = 0.2
"""Seconds between two poses across which the camera's path is still known."""
_OVERHANG = 0.01
"""Seconds for which a pose holds with none on its other side."""
_FLAT = 0.1
"""The sine of the tilt under which a camera looks straight down, and has no upright."""


def from_xyzw(positions: Floats, quaternions: Floats, source: object) -> Floats:
    """Poses from quaternions that end in w. One that is zero or not finite is lost: all NaN."""
    length = np.linalg.norm(quaternions, axis=1, keepdims=True)
    known = np.isfinite(positions).all(axis=1) & np.isfinite(length[:, 0]) & (length[:, 0] > 0)
    if (wrong := known & (np.abs(length[:, 0] - 1) > QUATERNION_TOLERANCE)).any():
        raise InvalidInput(
            f"Pose {wrong.argmax() + 1} in {source} has a quaternion of length "
            f"{length[wrong][0, 0]:.3g}, not 1. Check the order of its columns."
        )
    poses = np.full((len(positions), 7), np.nan)
    poses[known, :3] = positions[known]
    poses[known, 3:] = np.roll(quaternions[known], 1, axis=1) / length[known]
    return poses


def from_matrix(matrix: Floats, source: object) -> Floats | None:
    """The pose in a 4 x 4 matrix, or None if tracking was lost."""
    if matrix.shape == (4, 4) and not np.isfinite(matrix).all():
        return None
    turn = matrix[:3, :3]
    if (
        matrix.shape != (4, 4)
        or not np.allclose(matrix[3], [0, 0, 0, 1])
        or not np.allclose(turn @ turn.T, np.eye(3), atol=QUATERNION_TOLERANCE)
        or np.linalg.det(turn) < 0
    ):
        raise InvalidInput(f"{source} must hold a rigid 4 x 4 matrix whose last row is 0 0 0 1.")
    return np.array([*matrix[:3, 3], *Rotation.from_matrix(turn).as_quat(scalar_first=True)])


def known(pose: Floats) -> Floats | None:
    return None if np.isnan(pose[0]) else pose.copy()


def pose_at(time: float, times: Floats, poses: Floats) -> Floats | None:
    """The pose between its two neighbours, or None in a gap."""
    after = int(np.searchsorted(times, time))
    if 0 < after < len(times) and (gap := times[after] - times[after - 1]) <= _LONGEST_GAP:
        first, second = poses[after - 1], poses[after].copy()
        second[3:] *= np.copysign(1, first[3:] @ second[3:])
        pose = first + (second - first) * (time - times[after - 1]) / gap
        return np.concatenate([pose[:3], pose[3:] / np.linalg.norm(pose[3:])])
    near = [i for i in (after - 1, after) if 0 <= i < len(times)]
    return next((poses[i].copy() for i in near if abs(times[i] - time) <= _OVERHANG), None)


def z_up(poses: Floats, camera_turn: Rotation | None = None) -> Floats:
    """Poses moved from a world whose y points up, with the camera's own axes turned too."""
    world, result = Rotation.from_euler("x", 90, degrees=True), poses.copy()
    if (tracked := ~np.isnan(poses[:, 0])).any():
        turns = world * Rotation.from_quat(poses[tracked, 3:], scalar_first=True)
        result[tracked, :3] = world.apply(poses[tracked, :3])
        turns = turns if camera_turn is None else turns * camera_turn
        result[tracked, 3:] = turns.as_quat(scalar_first=True)
    return result


def upright_turns(poses: Floats) -> int:
    """The anticlockwise quarter turns that put the sky at the top of most of the pictures."""
    w, x, y, z = poses[~np.isnan(poses[:, 0]), 3:].T
    right, down = 2 * (x * z - w * y).sum(), 2 * (y * z + w * x).sum()  # The rise of each axis.
    rises = [-down, right, down, -right]
    return int(np.argmax(rises)) if max(rises) > _FLAT * len(w) else 0


def turned(frame: CameraFrame, quarters: int) -> CameraFrame:
    """The same view with its picture turned anticlockwise."""
    if not quarters:
        return frame
    intrinsics, (height, width) = frame.intrinsics, frame.rgb.shape[:2]
    for _ in range(quarters):
        if intrinsics is not None:
            fx, fy, cx, cy = intrinsics
            intrinsics = np.array([fy, fx, cy, width - 1 - cx])
        width, height = height, width
    roll = np.array([0, 0, 0, *yaw_quaternion(quarters * np.pi / 2)])
    return CameraFrame.model_construct(
        time=frame.time,
        rgb=np.ascontiguousarray(np.rot90(frame.rgb, quarters)),
        depth=None if frame.depth is None else np.rot90(frame.depth, quarters).copy(),
        intrinsics=intrinsics,
        pose=None if frame.pose is None else compose(frame.pose, roll),
    )
