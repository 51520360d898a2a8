"""A gripper's way through space, in a frame whose z is up."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.core.vision.clouds import moved


@dataclass(frozen=True)
class GripperPath:
    times: Floats
    poses: Floats
    """Rows of x, y, z, qw, qx, qy, qz."""
    openings: Floats

    @classmethod
    def of(cls, times: Floats, points: Floats, turns: Rotation, openings: Floats) -> "GripperPath":
        return cls(times, np.hstack([points, turns.as_quat(scalar_first=True)]), openings)

    @property
    def points(self) -> Floats:
        return self.poses[:, :3]

    @property
    def turns(self) -> Rotation:
        return Rotation.from_quat(self.poses[:, 3:], scalar_first=True)

    def __getitem__(self, rows: slice | np.ndarray) -> "GripperPath":
        return GripperPath(self.times[rows], self.poses[rows], self.openings[rows])

    def through(self, points: Floats) -> "GripperPath":
        return replace(self, poses=np.hstack([points, self.poses[:, 3:]]))

    def placed(self, by: Floats) -> "GripperPath":
        turns = Rotation.from_matrix(by[:3, :3]) * self.turns
        return GripperPath.of(self.times, moved(by, self.points), turns, self.openings)


def progress(points: Floats) -> Floats:
    """From 0 to 1 along the line between the ends."""
    chord = points[-1] - points[0]
    return ((points - points[0]) @ chord / max(chord @ chord, 1e-9)).clip(0, 1)
