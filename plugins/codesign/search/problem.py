"""A space, some motions and a reward: what a search is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motorium.core.fields import Floats, origin
from motorium.core.geometry import flat_pose
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.simulation.course import Course, frame_of
from motorium.plugins.codesign.simulation.rig import Rig, on_floor
from motorium.plugins.codesign.spaces.choices import Choices, Values, decode
from motorium.plugins.codesign.spaces.space import Setting, Space

_WALL_CLEARANCE = 0.08
"""Metres from the envelope to a mount inside it."""


@dataclass(frozen=True)
class Problem:
    space: Space
    courses: Sequence[Course]
    reward: Reward
    narrowed: Choices | None = None
    payload: float = 0.0
    mount_within: Floats | None = None
    envelope: Floats | None = None

    @property
    def choices(self) -> Choices:
        return self.narrowed or self.space.choices

    @cached_property
    def frame(self) -> Floats:
        """At the middle of all the motions."""
        return frame_of(self.courses) if self.courses else flat_pose(0, 0, Setting.height)

    @cached_property
    def setting(self) -> Setting:
        box = self.mount_within
        if box is None and self.envelope is not None:
            box = self.envelope + _WALL_CLEARANCE * np.array([[1, 1, 0], [-1, -1, 0]])
        ground = origin() if self.space.travels else self.frame * [1, 1, 0, 1, 1, 1, 1]
        return Setting(ground, float(self.frame[2]), self.payload, box)

    def values(self, point: Floats) -> Values:
        return decode(self.choices, point)

    def mjcf(self, point: Floats, detailed: bool = False) -> str:
        """The robot at a point, in its surroundings."""
        robot = self.space.build(self.values(point), replace(self.setting, detailed=detailed))
        return on_floor(robot, self.envelope)

    def rig(self, point: Floats) -> Rig:
        return Rig(self.mjcf(point))
