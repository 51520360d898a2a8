"""What the success checks read from the simulator."""

import math

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import object_name
from motorium.hardware.sim.robot import SimRobot

ROBOT = "robot"
_NEAR = 0.001
"""Metres within which two shapes count as touching."""


class Table:
    """Follows one episode, from the moment at which it is made."""

    def __init__(self, robot: SimRobot) -> None:
        self._robot, model = robot, robot.model
        self._start = {name: self.position(name).copy() for name in robot.world.scene.objects}
        solid = np.flatnonzero(model.geom_contype)
        bodies = model.geom_bodyid[solid]
        self._geoms = {
            ROBOT: solid[model.body_rootid[bodies] == BASE],
            **{name: solid[bodies == model.body(object_name(name)).id] for name in self._start},
            **{
                name: [model.geom(f"scene/fixture/{name}").id]
                for name in robot.world.scene.fixtures
            },
        }

    def position(self, name: str) -> Floats:
        return self._robot.data.body(object_name(name)).xpos

    def shift(self, name: str) -> float:
        """How far a thing is from where it started."""
        return math.dist(self.position(name), self._start[name])

    def tilt(self, name: str) -> float:
        """Radians from upright."""
        return math.acos(np.clip(self._robot.data.body(object_name(name)).xmat[8], -1, 1))

    def opening(self, name: str) -> float:
        joint = object_name(name)
        return self._robot.data.joint(joint).qpos[0] / self._robot.model.joint(joint).range[1]

    def touched(self, name: str, by: str = ROBOT) -> bool:
        """By distance, since things at rest sleep and have no contacts."""
        model, data = self._robot.model, self._robot.data
        return any(
            mujoco.mj_geomDistance(model, data, first, second, 2 * _NEAR, None) < _NEAR
            for first in self._geoms[name]
            for second in self._geoms[by]
        )

    def carried(self, name: str) -> bool:
        """Clear of every fixture."""
        return not any(self.touched(name, by) for by in self._robot.world.scene.fixtures)

    def rests_on(self, name: str, support: str) -> bool:
        """Let go of, and on that support rather than beside it."""
        if self.touched(name) or not self.touched(name, support):
            return False
        if support == "table":
            return True
        offset = math.dist(self.position(name)[:2], self.position(support)[:2])
        over = offset < self._robot.world.scene.objects[support].size[0] / 2
        return over and not self.touched(name, "table")
