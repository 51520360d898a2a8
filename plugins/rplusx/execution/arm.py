"""What R+X must know of an arm: its shape, its gripper and its reach, all from its own model."""

import mujoco
import numpy as np

from motorium.core import Embodiment, Incompatible, Observation, Scene
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.physics.world import World
from motorium.plugins.rplusx.clouds import Mask

TOOL = "tool"

_SETTLING = 0.5
_OFF, _ASKEW, _JUMP = 0.004, 0.06, 0.7
"""Metres and radians by which a pose may be missed, and radians that a joint may move for it."""
_ROUND = (
    mujoco.mjtGeom.mjGEOM_SPHERE,
    mujoco.mjtGeom.mjGEOM_CAPSULE,
    mujoco.mjtGeom.mjGEOM_CYLINDER,
)


class Arm:
    def __init__(self, body: Embodiment) -> None:
        self.body, self.joints = body, JointArrays(body.joints)
        self._world = world = World(body, Scene(floor=None))
        if not world.grippers:
            raise Incompatible(f"rplusx needs a gripper that is part of {body.name}'s model.")
        self.gripper, self._kinematics = body.grippers[0], InverseKinematics(body)
        model, self._site = world.model, world.sites[TOOL]
        self._data = data = world.at_home()
        self._states, boxes = [], []
        hand = model.body_weldid[model.site_bodyid[self._site]]
        carried = np.arange(model.nbody) == hand
        for index in range(hand + 1, model.nbody):
            carried[index] = carried[model.body_parentid[index]]
        self._hand = np.flatnonzero(carried[model.geom_bodyid])
        self._moving = np.flatnonzero(model.body_weldid[model.geom_bodyid])
        for end in model.actuator_ctrlrange[world.grippers[self.gripper]]:
            data.ctrl[world.grippers[self.gripper]] = end
            mujoco.mj_step(model, data, round(_SETTLING / model.opt.timestep))
            mujoco.mj_kinematics(model, data)
            self._states.append(data.qpos.copy())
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
        self._pose_at(self.body.home, 1)
        self.shoulder: Floats = self._data.joint(self.body.joint_names[0]).xanchor.copy()

    def _pose_at(self, positions: Floats, opening: float) -> None:
        data = self._data
        data.qpos, data.qvel = (1 - opening) * self._states[0] + opening * self._states[1], 0
        self._world.set_state(data, self._base)
        data.qpos[self._world.positions] = positions
        mujoco.mj_kinematics(self._world.model, data)

    def tool_at(self, positions: Floats) -> Floats:
        self._pose_at(positions, 1)
        return self._world.end_effector_pose(self._data, TOOL)

    def holds(
        self, points: Floats, positions: Floats, opening: float, margin: float, whole: bool = False
    ) -> Mask:
        """Which points are within a margin of the links that move or, with `whole`, of any."""
        self._pose_at(positions, opening)
        model, data, inside = self._world.model, self._data, np.zeros(len(points), bool)
        geoms = np.arange(model.ngeom) if whole else self._moving
        centres = data.geom_xpos[geoms]
        squares = (
            np.square(points).sum(axis=1)[:, None]
            - 2 * points @ centres.T
            + np.square(centres).sum(axis=1)
        )
        near = squares < (model.geom_rbound[geoms] + max(margin, 0)) ** 2
        for column in np.flatnonzero(near.any(axis=0)):
            geom, some = geoms[column], np.flatnonzero(near[:, column])
            centre, half = model.geom_aabb[geom].reshape(2, 3)
            local = np.abs(
                (points[some] - centres[column]) @ data.geom_xmat[geom].reshape(3, 3) - centre
            )
            if model.geom_type[geom] in _ROUND:
                local[:, 0] = np.hypot(local[:, 0], local[:, 1])
            inside[some] |= (local < half + margin).all(axis=1)
        return inside

    def strikes_itself(self, positions: Floats) -> bool:
        self._pose_at(positions, 1)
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
        self._pose_at(positions, 1)
        mujoco.mj_forward(model, data)
        jacobian = np.zeros((6, model.nv))
        mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], self._site)
        spare = efforts - (data.qfrc_bias - data.qfrc_gravcomp)[own]
        return np.linalg.lstsq(jacobian[:, own].T, spare, rcond=0.01)[0][:3]
