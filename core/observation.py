"""What a robot senses at one moment."""

from typing import Literal

from motorium.core.embodiment import Embodiment
from motorium.core.errors import InvalidInput
from motorium.core.fields import (
    Array,
    Fraction,
    Intrinsics,
    Name,
    Pose,
    Record,
    Seconds,
    Twist,
    Vector,
)
from motorium.core.images import Colour, Depth

Part = Literal[
    "joint_positions",
    "joint_velocities",
    "joint_efforts",
    "grippers",
    "base_pose",
    "base_velocity",
    "end_effectors",
    "objects",
    "object_joints",
    "cameras",
    "extras",
]

_FAR_OUTSIDE = 1.0
"""No load pushes a joint this many radians past its stop."""


class CameraFrame(Record):
    """One picture, in the OpenCV convention: x right, y down, z ahead."""

    time: Seconds
    rgb: Colour
    depth: Depth | None = None
    """Metres along z; 0 where there is no reading."""
    intrinsics: Intrinsics | None = None
    """[fx, fy, cx, cy] in pixels."""
    pose: Pose | None = None


class Observation(Record):
    """SI units and radians. Poses are [x, y, z, qw, qx, qy, qz] in the world frame."""

    time: Seconds
    joint_positions: Vector | None = None
    """In the order of the Embodiment's joints, like the velocities and efforts."""
    joint_velocities: Vector | None = None
    joint_efforts: Vector | None = None
    grippers: dict[Name, Fraction] | None = None
    """Fraction open."""
    base_pose: Pose | None = None
    base_velocity: Twist | None = None
    """[vx, vy, vz, wx, wy, wz] along the base's own axes."""
    end_effectors: dict[Name, Pose] | None = None
    objects: dict[Name, Pose] | None = None
    object_joints: dict[Name, Fraction] | None = None
    """Fraction open."""
    cameras: dict[Name, CameraFrame] | None = None
    extras: dict[Name, Array] | None = None

    def check_fits(self, embodiment: Embodiment) -> None:
        """Refuse joint readings that cannot come from this robot."""
        for part in ("joint_positions", "joint_velocities", "joint_efforts"):
            readings = getattr(self, part)
            if readings is not None and len(readings) != len(embodiment.joints):
                raise InvalidInput(
                    f"{part} holds {len(readings)} numbers, and {embodiment.name} has "
                    f"{len(embodiment.joints)} joints: {', '.join(embodiment.joint_names)}."
                )
        positions = () if self.joint_positions is None else self.joint_positions.tolist()
        for joint, position in zip(embodiment.joints, positions, strict=False):
            below = joint.lower is not None and position < joint.lower - _FAR_OUTSIDE
            if below or (joint.upper is not None and position > joint.upper + _FAR_OUTSIDE):
                raise InvalidInput(
                    f"joint_positions puts {joint.name} at {position:g}, far outside its range of "
                    f"{joint.lower} to {joint.upper}. Send radians, in the order of joint_names."
                )
