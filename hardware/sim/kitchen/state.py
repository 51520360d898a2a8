"""What the experts and the success checks read from the simulator, in a counter's frame."""

import math
from dataclasses import dataclass
from functools import cached_property

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import object_name
from motorium.core.scene import SceneObject
from motorium.hardware.sim.kitchen import furniture
from motorium.hardware.sim.robot import SimRobot

CARRY = 0.2
"""The height at which the tool and its load clear everything."""


def pointing_down(yaw: float) -> Floats:
    """The quaternion of a tool whose camera faces this heading."""
    return np.array([0, -math.sin(yaw / 2), math.cos(yaw / 2), 0])


def grip_height(height: float) -> float:
    """How far above its foot a thing of this height is gripped."""
    return max(height / 2, height - 0.028, 0.018)


@dataclass(frozen=True)
class Body:
    """A thing, where it is now."""

    thing: SceneObject
    position: Floats
    axes: Floats

    @cached_property
    def height(self) -> float:
        """From its lowest point to its highest."""
        size, rise = self.thing.size, np.abs(self.axes[2])
        if self.thing.shape == "cylinder":
            return size[0] * math.hypot(rise[0], rise[1]) + size[1] * rise[2]
        return float(rise @ size) if self.thing.shape == "box" else size[0]

    @property
    def foot(self) -> float:
        return self.position[2] - self.height / 2

    @property
    def tilt(self) -> float:
        """Radians from standing on either end."""
        return math.acos(min(abs(self.axes[2, 2]), 1.0))

    @property
    def on_counter(self) -> bool:
        x, y = self.position[:2]
        inside = x > furniture.FRONT and abs(y - furniture.MIDDLE) < furniture.WIDTH / 2
        return inside and abs(self.foot) < 0.01


class State:
    """One moment."""

    def __init__(self, robot: SimRobot, frame: Floats) -> None:
        self._robot, self._origin = robot, frame[:3]
        self._axes = rotation_matrix(frame[3:])
        mujoco.mj_kinematics(robot.model, robot.data)
        site = robot.world.sites["tool"]
        self.tool = (robot.data.site_xpos[site] - self._origin) @ self._axes
        self.tool_axes = self._axes.T @ robot.data.site_xmat[site].reshape(3, 3)

    def __contains__(self, name: str | None) -> bool:
        """Whether the thing is at this counter."""
        if name not in self._robot.scene.objects:
            return False
        x, y, z = self[str(name)].position
        return 0.1 < x < furniture.BACK and abs(y - furniture.MIDDLE) < 0.5 and z > -0.2

    def __getitem__(self, name: str) -> Body:
        body = self._robot.data.body(object_name(name))
        position = (body.xpos - self._origin) @ self._axes
        return Body(
            self._robot.scene.objects[name], position, self._axes.T @ body.xmat.reshape(3, 3)
        )

    @property
    def names(self) -> list[str]:
        """The loose things at this counter."""
        objects = self._robot.scene.objects
        return [name for name, thing in objects.items() if not thing.joint and name in self]

    @property
    def tool_yaw(self) -> float:
        return math.atan2(-self.tool_axes[0, 1], self.tool_axes[1, 1])

    @property
    def tool_pitch(self) -> float:
        """Radians from pointing down."""
        return math.acos(min(-self.tool_axes[2, 2], 1.0))

    @property
    def gripper(self) -> float:
        servo = self._robot.world.grippers["gripper"]
        return (
            1
            - self._robot.data.actuator_length[servo]
            / self._robot.model.actuator_ctrlrange[servo, 0]
        )

    def opening(self, drawer: str) -> float:
        return self._robot.data.joint(object_name(drawer)).qpos[0] / furniture.TRAVEL

    def drawer_holding(self, name: str) -> str | None:
        """The drawer on whose floor the thing lies."""
        body = self[name]
        for drawer in furniture.DRAWERS:
            if drawer in self and abs(body.foot - furniture.DRAWER_FLOOR) < 0.02:
                offset = np.abs(body.position - self[drawer].position)
                if offset[:2].max() < 0.1:
                    return drawer
        return None

    def to_world(self, point: Floats) -> Floats:
        return self._origin + self._axes @ point

    @cached_property
    def _touches(self) -> dict[str, set[int]]:
        """The robot's links that each thing touches."""
        model, touches = self._robot.model, dict[str, set[int]]()
        pairs = model.geom_bodyid[self._robot.data.contact.geom]
        own = model.body_rootid[pairs] == BASE
        for pair, mask in zip(pairs.tolist(), own.tolist(), strict=True):
            if mask[0] != mask[1]:
                link, other = pair if mask[0] else pair[::-1]
                name = model.body(other).name.removeprefix(object_name(""))
                touches.setdefault(name, set()).add(link)
        return touches

    def touching(self, name: str) -> bool:
        return name in self._touches

    @cached_property
    def held(self) -> str | None:
        """What is squeezed between both fingers."""
        fingers = {self._robot.model.body(f"{side}_finger").id for side in ("left", "right")}
        squeezing = self._robot.data.actuator_force[self._robot.world.grippers["gripper"]] < -1
        pinched = (name for name, links in self._touches.items() if fingers <= links)
        return next(pinched, None) if squeezing else None
