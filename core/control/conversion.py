"""Turns any Action into one that drives every joint of a robot, at the robot's rate."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from motorium.core.action import Action
from motorium.core.embodiment import Embodiment
from motorium.core.errors import Incompatible
from motorium.core.fields import Floats, unit_quaternions
from motorium.core.geometry import rotation_matrix
from motorium.core.observation import Observation
from motorium.core.policy import command_space

if TYPE_CHECKING:
    from motorium.core.physics.inverse_kinematics import InverseKinematics


class Converter:
    """Converts actions for one robot."""

    def __init__(self, embodiment: Embodiment) -> None:
        self._robot = embodiment
        self._columns = {name: column for column, name in enumerate(embodiment.joint_names)}

    def convert(self, action: Action, observation: Observation, held: Floats) -> Action:
        """The action in joint space. `held` is where the joints were last told to be."""
        space = command_space(action.space, self._robot)
        if space is None:
            accepted = ", ".join(self._robot.action_spaces)
            raise Incompatible(f"{self._robot.name} accepts {accepted}, not {action.space}.")
        self._check_names(action)
        if action.space.startswith("end_effector"):
            values = self._reach(action, observation, held)
        else:
            rest = held if action.space == "joint_position" else np.zeros_like(held)
            values = np.tile(rest, (len(action.values), 1))
            values[:, [self._columns[name] for name in action.names]] = action.values
            if space != action.space:
                values = held + np.cumsum(values * action.dt, axis=0)
        update = {"space": space, "names": self._robot.joint_names, "values": values}
        return _resample(action.model_copy(update=update), self._robot.control_period, held)

    def _check_names(self, action: Action) -> None:
        robot = self._robot
        drivable = robot.joint_names if action.space.startswith("joint") else robot.end_effectors
        for names, known in ((action.names, drivable), (action.grippers or (), robot.grippers)):
            if unknown := set(names).difference(known):
                raise Incompatible(
                    f"The action drives {min(unknown)}, which {robot.name} lacks. "
                    f"It has: {', '.join(known) or 'nothing of that kind'}."
                )
        if action.base_velocity is not None and robot.base != "wheeled":
            raise Incompatible(f"base_velocity needs wheels, and {robot.name} has none.")
        if action.space == "joint_torque" and len(action.names) < len(robot.joints):
            raise Incompatible("A torque action must drive every joint, or the rest would go limp.")

    @cached_property
    def _kinematics(self) -> "InverseKinematics":
        from motorium.core.physics.inverse_kinematics import InverseKinematics

        return InverseKinematics(self._robot)

    def _reach(self, action: Action, observation: Observation, held: Floats) -> Floats:
        # Starting from the last command keeps a servo's sag from adding up over many deltas.
        self._kinematics.start_from(observation, held)
        poses = {name: self._kinematics.pose(name) for name in self._robot.end_effectors}
        base = (
            self._robot.home_base_pose if observation.base_pose is None else observation.base_pose
        )
        rows = []
        for row in action.values.reshape(len(action.values), len(action.names), -1):
            for name, value in zip(action.names, row, strict=True):
                is_delta = action.space == "end_effector_delta"
                poses[name] = (
                    _moved(poses[name], value, base) if is_delta else unit_quaternions(value)
                )
            rows.append(self._kinematics.solve(poses))
        return np.array(rows)


def _moved(pose: Floats, delta: Floats, base: Floats) -> Floats:
    from scipy.spatial.transform import Rotation

    translation, turn = delta.reshape(2, 3) @ rotation_matrix(base[3:]).T
    turned = Rotation.from_rotvec(turn) * Rotation.from_quat(pose[3:], scalar_first=True)
    return np.concatenate([pose[:3] + translation, turned.as_quat(scalar_first=True)])


def _resample(action: Action, period: float, held: Floats) -> Action:
    """Positions ramp to each row by the end of its time. Everything else is held."""
    if math.isclose(action.dt, period):
        return action
    steps = np.arange(max(1, round(action.duration / period)))
    rows = np.minimum((steps * period / action.dt + 1e-9).astype(int), len(action.values) - 1)
    update: dict[str, object] = {"dt": period}
    if action.space == "joint_position":
        knots = np.arange(len(action.values) + 1) * action.dt
        columns = np.vstack([held, action.values]).T
        update["values"] = np.array([np.interp((steps + 1) * period, knots, c) for c in columns]).T
    return action.take(rows.tolist()).model_copy(update=update)
