"""A run as a LeRobot episode: what the robot saw, and the joint positions that it was given."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mujoco
import numpy as np

from motorium.core.control.loop import Step
from motorium.core.data.channels import DRIVE, Channel, ChannelMap
from motorium.core.data.lerobot_writer import DatasetWriter, Take
from motorium.core.embodiment import Embodiment
from motorium.core.errors import Incompatible
from motorium.core.physics.model_files import parse_mjcf


def joint_channels(robot: Embodiment) -> ChannelMap:
    """Every joint's position, then the grippers, then a wheeled base's motion."""
    spec = parse_mjcf(robot.model, robot.assets)
    slides = {joint.name for joint in spec.joints if joint.type == mujoco.mjtJoint.mjJNT_SLIDE}
    drives = ChannelMap.deltas(robot.control_rate).having(*DRIVE) if robot.base == "wheeled" else []
    channels = (
        *(Channel(name=name, unit="m" if name in slides else "rad") for name in robot.joint_names),
        *(Channel(role="gripper", name=name, shut=0, open=1) for name in robot.grippers),
        *drives,
    )
    return ChannelMap(space="joint_position", rate=robot.control_rate, channels=channels)


class Recording:
    def __init__(self, take: Take, robot: Embodiment) -> None:
        self._take, self._robot = take, robot
        self._told: dict[str, float] = {}
        """Each gripper's last command, which stands until the next."""

    def add(self, step: Step) -> None:
        robot, seen, action = self._robot, step.observation, step.action
        if action.space != "joint_position":
            raise Incompatible(f"Only joint positions can be recorded, not {action.space}.")
        sensed = {name: (seen.grippers or {}).get(name, 1.0) for name in robot.grippers}
        self._told = sensed | self._told | {k: v[0] for k, v in (action.grippers or {}).items()}
        told, state = (
            [action.values[0], list(self._told.values())],
            [seen.joint_positions, list(sensed.values())],
        )
        if robot.base == "wheeled":
            for parts, twist in ((told, action.base_velocity), (state, seen.base_velocity)):
                parts.append(
                    np.zeros(3)
                    if twist is None
                    else twist.ravel()[[0, 1, 5]] * robot.control_period
                )
        numbers = {"action": np.concatenate(told), "observation.state": np.concatenate(state)}  # type: ignore[arg-type]
        self._take.add(numbers, {name: frame.rgb for name, frame in (seen.cameras or {}).items()})


@contextmanager
def recording(folder: Path, robot: Embodiment, instruction: str) -> Iterator[Recording]:
    """Add an episode to the dataset in a folder, or start one there."""
    with (
        DatasetWriter(folder, joint_channels(robot), robot.name) as writer,
        writer.episode(instruction) as take,
    ):
        yield Recording(take, robot)
