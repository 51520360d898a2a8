"""What R+X must know of an arm: its shape, its gripper and its reach, all from its own model."""

import mujoco
import numpy as np

from motorium.core import Embodiment, Incompatible, Observation
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.vision.clouds import Mask
from motorium.core.vision.figure import Figure

TOOL = "tool"

_OFF, _ASKEW, _JUMP = 0.004, 0.06, 0.7
"""Metres and radians by which a pose may be missed, and radians that a joint may move for it."""


class Arm:
    def __init__(self, body: Embodiment) -> None:
        self.body, self.joints = body, JointArrays(body.joints)
        self.figure = Figure(body)
        self._world = world = self.figure.world
        if not world.grippers:
            raise Incompatible(f"rplusx needs a gripper that is part of {body.name}'s model.")
        self.gripper, self._kinematics = body.grippers[0], InverseKinematics(body)
        model, self._site = world.model, world.sites[TOOL]
        self._data, self._hand, boxes = self.figure.data, self.figure.hand(TOOL), []
        self._moving = np.flatnonzero(model.body_weldid[model.geom_bodyid])
        for opening in (0, 1):
            self.figure.pose(body.home, opening)
            boxes.append(self._hand_boxes())
        self._boxes = np.array(boxes)
        fingers = self._boxes[1][self._boxes[1, :, 1, 2] > -0.005]
        self.span = 2 * float(np.abs(fingers[:, :, 1]).min())
        """Metres between the open fingers."""
        self.tip = float(fingers[:, 1, 2].max())
        """How far the fingers reach past the tool's origin."""
        self.finger_width = float(np.abs(fingers[:, :, 0]).max())

    def _hand_boxes(self) -> Floats:
        model, data = self._world.model, self._data
        back = data.site_xmat[self._site].reshape(3, 3).T
        turns = back @ data.geom_xmat[self._hand].reshape(-1, 3, 3)
        own = model.geom_aabb[self._hand].reshape(-1, 2, 3, 1)
        centres = (data.geom_xpos[self._hand] - data.site_xpos[self._site]) @ back.T + (
            turns @ own[:, 0]
        )[..., 0]
        halves = (np.abs(turns) @ own[:, 1])[..., 0]
        return np.stack([centres - halves, centres + halves], axis=1)

    def hand_boxes(self, opening: float) -> Floats:
        """The least and the greatest corner of each part of the hand, in the tool's frame."""
        return (1 - opening) * self._boxes[0] + opening * self._boxes[1]

    def opening(self, observation: Observation) -> float:
        return (observation.grippers or {}).get(self.gripper, 1.0)

    def stand(self, observation: Observation) -> None:
        """Note where the base is."""
        self._base = Observation.model_construct(time=0, base_pose=observation.base_pose)
        self.figure.stand(observation)
        self.figure.pose(self.body.home, 1)
        self.shoulder: Floats = self._data.joint(self.body.joint_names[0]).xanchor.copy()

    def tool_at(self, positions: Floats) -> Floats:
        self.figure.pose(positions, 1)
        return self._world.end_effector_pose(self._data, TOOL)

    def holds(self, points: Floats, positions: Floats, opening: float, margin: float) -> Mask:
        """Which points are within a margin of the links that move."""
        self.figure.pose(positions, opening)
        return self.figure.holds(points, margin, self._moving)

    def strikes_itself(self, positions: Floats) -> bool:
        self.figure.pose(positions, 1)
        mujoco.mj_collision(self._world.model, self._data)
        return bool((self._data.contact.dist < -0.002).any())

    def follow(self, start: Floats, poses: Floats, exact: bool = True) -> Floats | None:
        """Joint positions for each pose in turn, or None if one is out of reach.

        Unless `exact`, only the last pose must be met.
        """
        self._kinematics.start_from(self._base, start)
        rows = [start]
        for number, pose in enumerate(poses, 1):
            rows.append(self._kinematics.solve({TOOL: pose}))
            reached = self._kinematics.pose(TOOL)
            slack = 1 if exact or number == len(poses) else 8
            askew = 2 * np.arccos(min(abs(reached[3:] @ pose[3:]), 1))
            missed = np.linalg.norm(reached[:3] - pose[:3]) > slack * _OFF or askew > slack * _ASKEW
            if missed or np.abs(rows[-1] - rows[-2]).max() > _JUMP:
                return None
        return np.array(rows)

    def push(self, positions: Floats, efforts: Floats) -> Floats:
        """The force with which the tool bears on the world, if the joints give these efforts."""
        model, data, own = self._world.model, self._data, self._world.velocities
        self.figure.pose(positions, 1)
        mujoco.mj_forward(model, data)
        jacobian = np.zeros((6, model.nv))
        mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], self._site)
        spare = efforts - (data.qfrc_bias - data.qfrc_gravcomp)[own]
        return np.linalg.lstsq(jacobian[:, own].T, spare, rcond=0.01)[0][:3]
