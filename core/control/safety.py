"""Keeps every command within the robot's position, speed and effort limits."""

import numpy as np

from motorium.core.action import Action
from motorium.core.embodiment import Embodiment, JointArrays
from motorium.core.errors import InvalidInput, SafetyStop
from motorium.core.fields import Floats
from motorium.core.observation import Observation
from motorium.core.scene import Scene


class Safety:
    """Limits one robot's converted actions. It remembers the last, to limit speed across them."""

    def __init__(self, embodiment: Embodiment, scene: Scene) -> None:
        self._robot, self._scene = embodiment, scene
        self._joints = JointArrays(embodiment.joints)
        self._last: Action | None = None

    def held(self, observation: Observation) -> Floats:
        """The position command in force just before an observation, or else the positions."""
        last = self._last
        if last is None or last.space != "joint_position" or observation.time < last.observed_at:
            return _positions(observation)
        row = min(max(last.step_at(observation.time) - 1, 0), len(last.values) - 1)
        command: Floats = last.values[row]
        return command

    def limit(self, action: Action, observation: Observation) -> Action:
        """The nearest safe action to one that starts at this observation."""
        self._check_keep_out(observation)
        series = (action.values, action.base_velocity, *(action.grippers or {}).values())
        if not all(np.isfinite(numbers).all() for numbers in series if numbers is not None):
            raise SafetyStop("The policy gave an action that is not finite, so the robot stopped.")
        limit = {
            "joint_position": self._limit_positions,
            "joint_velocity": self._limit_velocities,
            "joint_torque": self._limit_torques,
        }[action.space]
        update: dict[str, object] = {"values": limit(action, observation)}
        if action.grippers is not None:
            update["grippers"] = {name: v.clip(0, 1) for name, v in action.grippers.items()}
        if action.base_velocity is not None:
            update["base_velocity"] = self._limit_base(action.base_velocity)
        safe = action.model_copy(update=update)
        self._last = safe.model_copy(update={"observed_at": observation.time})
        return safe

    def _limit_positions(self, action: Action, observation: Observation) -> Floats:
        joints, values = self._joints, action.values.copy()
        # A servo's effort follows from its error, which is known for the first row only.
        # Past that, and where the limits conflict, the motor's own limit holds.
        neutral = _positions(observation) + joints.damping * _speeds(observation) / joints.stiffness
        slack = joints.max_effort / joints.stiffness
        values[0] = values[0].clip(neutral - slack, neutral + slack)
        values = values.clip(joints.lower, joints.upper)
        previous, stride = self.held(observation), joints.max_speed * action.dt
        for row in values:
            previous = row.clip(previous - stride, previous + stride, out=row)
        return values

    def _limit_velocities(self, action: Action, observation: Observation) -> Floats:
        joints, position = self._joints, _positions(observation)
        values = action.values.clip(-joints.max_speed, joints.max_speed)
        for row in values:
            down = np.minimum(joints.lower - position, 0) / action.dt
            up = np.maximum(joints.upper - position, 0) / action.dt
            position = position + row.clip(down, up, out=row) * action.dt
        return values

    def _limit_torques(self, action: Action, observation: Observation) -> Floats:
        """At most what a servo would give to stay within the position and speed limits."""
        joints, position, speed = self._joints, _positions(observation), _speeds(observation)
        drag = np.maximum(joints.damping, joints.stiffness * action.dt) * speed
        most = joints.stiffness * (joints.upper - position) - drag
        least = joints.stiffness * (joints.lower - position) - drag
        most = np.where(speed > joints.max_speed, np.minimum(most, 0), most)
        least = np.where(speed < -joints.max_speed, np.maximum(least, 0), least)
        return action.values.clip(least, most).clip(-joints.max_effort, joints.max_effort)

    def _limit_base(self, twists: Floats) -> Floats:
        parts = twists.reshape(-1, 2, 3)
        excess = np.linalg.norm(parts, axis=2) / self._robot.max_base_speed
        limited: Floats = (parts / np.maximum(excess, 1)[..., None]).reshape(-1, 6)
        return limited

    def _check_keep_out(self, observation: Observation) -> None:
        for volume, solid in self._scene.keep_out.items():
            poses = {"base": observation.base_pose, **(observation.end_effectors or {})}
            for part, pose in poses.items():
                if pose is not None and solid.contains(pose[:3]):
                    raise SafetyStop(
                        f"The robot's {part} entered the keep-out volume {volume}, so it stopped. "
                        "Give it a goal that stays clear."
                    )


def _positions(observation: Observation) -> Floats:
    if observation.joint_positions is None:
        raise InvalidInput("The observation lacks joint_positions, which the safety limits need.")
    return observation.joint_positions


def _speeds(observation: Observation) -> Floats:
    speeds = observation.joint_velocities
    return np.zeros_like(_positions(observation)) if speeds is None else speeds
