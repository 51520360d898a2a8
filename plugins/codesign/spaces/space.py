"""A design space: some choices, and a function that builds the robot they describe."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from motorium.core.fields import Floats, origin
from motorium.core.geometry import compose, flat_pose
from motorium.plugins.codesign.spaces.choices import Choices, Values


@dataclass(frozen=True)
class Setting:
    """What a robot is built around, whatever is chosen."""

    frame: Floats = field(default_factory=origin)
    """On the floor under the middle of the motions, with +x the way the tools mostly point. For a
    robot that travels it is the origin, and the robot is carried to each motion in turn."""
    height: float = 0.5
    """Of the middle of the motions."""
    payload: float = 0.0
    """Kilograms in each gripper."""
    mount_within: Floats | None = None
    """The lowest and highest corners of a box in the world."""
    detailed: bool = False
    """Add what a search does without: fingers that move, and trim."""

    def mount(self, x: float, y: float, z: float, yaw: float = 0.0) -> Floats:
        """The world pose of a place given in `frame`, moved to where a mount is allowed."""
        pose = compose(self.frame, flat_pose(x, y, max(z, 0.0), yaw))
        if self.mount_within is not None:
            pose[:3] = np.clip(pose[:3], *self.mount_within)
        return pose


@dataclass(frozen=True)
class Space:
    """A family of robots. Register one under `motorium.design_spaces`."""

    summary: str
    choices: Choices
    build: Callable[[Values, Setting], str]
    """Gives MJCF: one root body, position servos whose `user` number is their top speed, a site
    for each tool, and a keyframe to start the search for a posture from."""
    hands: int = 1
    travels: bool = False
    """It has wheels or legs, and so takes up a new position for each motion."""
    joints: tuple[str, ...] = ()
    """Every joint that any member drives. Only training needs this."""
