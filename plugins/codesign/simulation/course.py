"""A motion, made ready for the controller and the simulator."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motorium.core import Motion
from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose, rotation_matrix

KNOT = 1 / 64
"""Seconds between the postures of a plan. Every step is a power of two, so clocks add exactly."""
TURN_WORTH = 0.14
"""Metres of error that weigh as much as a radian."""

_BLURS, _HARMLESS = (0.06, 0.035, 0.018), 2e-4
"""Seconds over which to smooth a recording, and the mean metres by which that may move it."""
_WAYPOINT_SPACING, _MOST_WAYPOINTS = 0.07, 150


class Course:
    """Pose arrays here are indexed by time, then by tool."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        self.tools = tuple(sorted(motion.end_effectors))
        self._times = motion.times - motion.times[0]
        self.duration = float(self._times[-1])
        poses = np.stack([motion.end_effectors[tool] for tool in self.tools], axis=1)
        flips = np.sum(poses[1:, :, 3:] * poses[:-1, :, 3:], axis=-1) < 0
        poses[1:, :, 3:] *= np.where(np.cumsum(flips, axis=0) % 2, -1, 1)[..., None]
        self._columns = poses.reshape(len(poses), -1).T.copy()
        self._sampled: dict[int, Floats] = {}

    def poses(self, substeps: int) -> Floats:
        """The recording at each step of a simulation that takes so many for a knot."""
        if substeps not in self._sampled:
            count = int(self.duration * substeps / KNOT + 1e-6) + 1
            self._sampled[substeps] = self.at(np.arange(count) * KNOT / substeps)
        return self._sampled[substeps]

    def opening(self, tool: str, times: Floats) -> Floats:
        """The fraction open of a tool's gripper, which is open unless the motion says."""
        recorded = self.motion.grippers.get(tool.replace("tool", "gripper"))
        return np.ones(len(times)) if recorded is None else np.interp(times, self._times, recorded)

    @cached_property
    def knots(self) -> Floats:
        """What the controller follows: the recording, less the jitter that would cost torque."""
        dense, count = self.poses(4), max(math.ceil(self.duration / KNOT) + 1, 3)
        for blur in _BLURS:
            smooth = _smoothed(dense, blur * 4 / KNOT, 4 * count)
            moved = np.linalg.norm(smooth[: len(dense), :, :3] - dense[..., :3], axis=-1).mean()
            turned = 2 * np.linalg.norm(smooth[: len(dense), :, 3:] - dense[..., 3:], axis=-1)
            if moved + TURN_WORTH * turned.mean() < _HARMLESS:
                break
        return np.ascontiguousarray(smooth[::4])

    @property
    def jitter(self) -> float:
        """The mean metres by which the knots differ from the recording."""
        recorded = self.poses(1)[..., :3]
        return float(np.linalg.norm(self.knots[: len(recorded), :, :3] - recorded, axis=-1).mean())

    @cached_property
    def twists(self) -> Floats:
        """Linear and angular velocity at each knot, in the world's axes."""
        rate = np.gradient(self.knots, KNOT, axis=0)
        q, dq = self.knots[..., 3:], rate[..., 3:]
        spin = (
            q[..., :1] * dq[..., 1:] - dq[..., :1] * q[..., 1:] + np.cross(q[..., 1:], dq[..., 1:])
        )
        return np.concatenate([rate[..., :3], 2 * spin], axis=-1)

    @cached_property
    def speeds(self) -> Floats:
        """The linear and the angular speed at each knot."""
        return np.linalg.norm(self.twists.reshape(*self.knots.shape[:2], 2, 3), axis=-1)

    @cached_property
    def top_speed(self) -> float:
        return float(self.speeds[..., 0].max())

    @cached_property
    def waypoints(self) -> NDArray[np.int64]:
        """A few knots, evenly spread along the path, on which to try a posture."""
        strides = (self.speeds @ [1, 1.5 * TURN_WORTH]).max(axis=1) * KNOT + 1e-9
        path = np.cumsum(strides) - strides[0]
        count = min(int(path[-1] / _WAYPOINT_SPACING) + 2, _MOST_WAYPOINTS)
        return np.unique(np.searchsorted(path, np.linspace(0, path[-1], count)))

    @cached_property
    def frame(self) -> Floats:
        return frame_of([self])

    def at(self, times: Floats) -> Floats:
        columns = [np.interp(times, self._times, column) for column in self._columns]
        return _normalised(np.stack(columns, axis=1).reshape(len(times), -1, 7))


def frame_of(courses: Sequence[Course]) -> Floats:
    """The level pose at the middle of the motions, facing the way that their tools point."""
    points = np.concatenate([course.knots[..., :3].reshape(-1, 3) for course in courses])
    facing = np.zeros(2)
    for course in courses:
        w, x, y, z = course.knots[..., 3:].reshape(-1, 4).T
        facing += 2 * np.mean(x * z + w * y), 2 * np.mean(y * z - w * x)
        if len(course.tools) == 2:
            across = (course.knots[:, 0, :2] - course.knots[:, 1, :2]).mean(axis=0)
            facing += 8 * np.array([across[1], -across[0]])
    turn = flat_pose(0, 0, 0, math.atan2(facing[1], facing[0] + 1e-6))
    along = points @ rotation_matrix(turn[3:])
    return compose(turn, flat_pose(*(along.min(axis=0) + along.max(axis=0)) / 2))


def _smoothed(poses: Floats, width: float, length: int) -> Floats:
    """A Gaussian blur less its own first error, so that curves keep their radius."""
    reach = math.ceil(5 * width)
    offsets = np.arange(-reach, reach + 1) / width
    narrow, wide = np.exp(-(offsets**2) / 2), np.exp(-(offsets**2) / 4)
    weights = 2 * narrow / narrow.sum() - wide / wide.sum()
    margins = (reach, reach + length - len(poses)), (0, 0)
    padded = np.pad(poses.reshape(len(poses), -1), margins, "reflect", reflect_type="odd")
    columns = [np.convolve(column, weights, "valid") for column in padded.T]
    return _normalised(np.stack(columns, axis=1).reshape(length, -1, 7))


def _normalised(poses: Floats) -> Floats:
    poses[..., 3:] /= np.linalg.norm(poses[..., 3:], axis=-1, keepdims=True)
    return poses
