"""What the simulator says of the things on the table."""

from collections.abc import Mapping

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.legs import BASE
from motorium.core.physics.world import object_name
from motorium.hardware.sim.home.parts import Thing
from motorium.hardware.sim.robot import SimRobot

_UPRIGHT = np.cos(np.radians(15))


class State:
    def __init__(self, robot: SimRobot, things: Mapping[str, Thing]) -> None:
        self._robot, self.things = robot, things
        self.rubbed = 0.0
        """Metres that one thing has been slid over another, for a goal that keeps count."""
        self._rubbing_at: Floats | None = None

    def _body(self, name: str) -> "mujoco._structs._MjDataBodyViews":
        return self._robot.data.body(object_name(name))

    def points(self, name: str) -> Floats:
        """A cloth's corners, or the middle of anything else."""
        if self.things[name].weave is not None:
            return self._robot.data.flexvert_xpos
        return self._body(name).xpos[None]

    def within(self, name: str, holder: str) -> Floats:
        """Those points in the frame of another thing, whose z = 0 is its underside."""
        body, first = self._body(holder), self.things[holder].parts[""].solids[0]
        return (self.points(name) - body.xpos) @ body.xmat.reshape(3, 3) + first.pose[:3]

    def upright(self, name: str) -> bool:
        return bool(self._body(name).xmat[8] > _UPRIGHT)

    def opening(self, name: str) -> float:
        joint = self._robot.scene.objects[name].joint
        assert joint
        return float(self._robot.data.joint(object_name(name)).qpos[0] / joint.travel)

    def touched_by_robot(self, name: str) -> bool:
        model, contacts = self._robot.model, self._robot.data.contact
        bodies = np.where(contacts.geom < 0, 0, model.geom_bodyid[contacts.geom])
        is_cloth = self.things[name].weave is not None
        it = contacts.flex >= 0 if is_cloth else bodies == self._body(name).id
        return bool((it.any(axis=1) & (model.body_rootid[bodies] == BASE).any(axis=1)).any())

    def rests_in(self, name: str, holder: str, share: float = 0.8) -> bool:
        """Let go of, within so much of the holder's radius, and low in it or on it."""
        points, vessel = self.within(name, holder), self.things[holder]
        inside = np.hypot(points[:, 0], points[:, 1]) < share * vessel.radius
        inside &= (points[:, 2] > 0) & (points[:, 2] < vessel.height + self.things[name].height / 2)
        return (
            bool(inside.mean() > 0.75) and self.upright(holder) and not self.touched_by_robot(name)
        )

    def set_aside(self, name: str, holder: str) -> bool:
        """Let go of on the table, clear of its holder."""
        (point,), thing = self.within(name, holder), self.things[name]
        clear = np.hypot(point[0], point[1]) > 0.8 * self.things[holder].radius + thing.radius / 2
        low = 0 < self.points(name)[0, 2] < 0.6 * thing.height
        return bool(clear and low) and self.upright(holder) and not self.touched_by_robot(name)

    def rub(self, name: str, surface: str) -> float:
        (point,), under = self.within(name, surface), self.things[surface]
        gap = point[2] - self.things[name].height / 2 - under.floor
        on_it = (
            abs(gap) < 0.005
            and (np.abs(point[:2]) < np.array(under.parts[""].solids[0].size[:2]) / 2).all()
        )
        if on_it and self._rubbing_at is not None:
            self.rubbed += float(np.linalg.norm(point - self._rubbing_at))
        self._rubbing_at = point if on_it else None
        return self.rubbed
