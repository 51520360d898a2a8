"""The channel map: what each number in an outside action vector means."""

import math
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

import numpy as np
from pydantic import Field, model_validator

from motorium.core.action import Action
from motorium.core.data.files import read_yaml
from motorium.core.embodiment import Embodiment
from motorium.core.errors import Incompatible
from motorium.core.fields import Floats, Name, Number, Record
from motorium.core.geometry import rotation_matrix
from motorium.core.observation import Observation, Part

FILE_NAME = "channels.yaml"
ARM, BASE, TERMINATE = range(3)
"""The values of a `mode` channel."""

Delta = Literal["x", "y", "z", "roll", "pitch", "yaw"]
Drive = Literal["base_x", "base_y", "base_yaw"]
Role = Literal["joint", Delta, "gripper", Drive, "mode", "ignore"]
Unit = Literal["m", "cm", "mm", "rad", "deg"]
Axis = Literal["+x", "-x", "+y", "-y", "+z", "-z"]

DELTA: tuple[Role, ...] = get_args(Delta)
DRIVE: tuple[Role, ...] = get_args(Drive)
_LENGTHS: dict[Unit | None, float] = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_ANGLES: dict[Unit | None, float] = {"rad": 1.0, "deg": math.pi / 180}
_TURNS = ("roll", "pitch", "yaw", "base_yaw")


class Channel(Record):
    """One number. Deltas and base motions are the change over one step."""

    role: Role = "joint"
    name: Name | None = None
    """The robot's name for the joint or gripper."""
    unit: Unit | None = None
    scale: Number = 1.0
    offset: Number = 0.0
    """The quantity is `number * scale + offset`, in `unit`."""
    shut: Number | None = None
    open: Number | None = None
    """The numbers for a gripper's two ends."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.role == "gripper" and (None in (self.shut, self.open) or self.shut == self.open):
            raise ValueError("a gripper needs the numbers for `shut` and `open`")
        if self.role == "joint" and not self.name:
            raise ValueError("a channel needs a `role`, or a joint's `name`")
        if self.scale == 0:
            raise ValueError("`scale` may not be zero")
        units = _ANGLES if self.role in _TURNS else _LENGTHS
        units = _ANGLES | _LENGTHS if self.role == "joint" else units
        if self.role in ("joint", *DELTA, *DRIVE) and self.unit not in units:
            raise ValueError(f"{self.label} needs a `unit`: {', '.join(map(str, units))}")
        return self

    @property
    def label(self) -> str:
        return self.name or self.role

    def to_si(self, numbers: Floats) -> Floats:
        """Metres, radians or fraction open."""
        if self.shut is not None and self.open is not None:
            return (numbers - self.shut) / (self.open - self.shut)
        return (numbers * self.scale + self.offset) * (_LENGTHS | _ANGLES).get(self.unit, 1.0)

    def in_si(self) -> "Channel":
        if self.role == "gripper":
            return Channel(role="gripper", name=self.label, shut=0, open=1)
        unit: Unit | None = "rad" if self.unit in _ANGLES else self.unit and "m"
        return Channel(role=self.role, name=self.name if self.role == "joint" else None, unit=unit)


class ChannelMap(Record):
    """What the numbers of an action mean, in order."""

    space: Literal["joint_position", "joint_velocity", "end_effector_delta"]
    rate: Annotated[float, Field(ge=0.1, le=1000)]
    """Steps a second."""
    channels: Annotated[tuple[Channel, ...], Field(min_length=1, max_length=256)]
    columns: tuple[Name, ...] = ()
    """The dataset's columns that make up the vector, if they are not its usual `action`."""
    tool: Name = "tool"
    frame: Literal["base", "tool"] = "base"
    """Whose axes the deltas follow."""
    axes: tuple[Axis, Axis, Axis] = ("+x", "+y", "+z")
    """Where the data's x, y and z point in that frame."""
    rotation: Literal["vector", "euler"] = "vector"
    """Euler angles turn about the fixed x, then y, then z."""
    together: bool = Field(default=False, repr=False)
    """The base moves in the arm's mode too, as it does in a map that has no mode."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        labels = [channel.label for channel in self.channels if channel.role != "ignore"]
        if len(set(labels)) < len(labels):
            raise ValueError("two channels have the same name or role")
        by_delta = self.space == "end_effector_delta"
        if self.having("joint") if by_delta else self.having(*DELTA):
            raise ValueError(f"{self.space} does not go with both joints and x, y, z")
        if not (self.having(*DELTA) if by_delta else self.having("joint")):
            raise ValueError(f"no channel belongs to {self.space}")
        if np.linalg.det(self._turn) < 0.5:
            raise ValueError("`axes` must be three different axes, right-handed")
        return self

    @classmethod
    def deltas(cls, rate: float, gripper: str | None = "gripper") -> "ChannelMap":
        """The tool's six deltas, a gripper, the base's three and the mode, in SI units."""
        units: dict[Role, Unit] = {role: "rad" if role in _TURNS else "m" for role in DELTA + DRIVE}
        channels = (
            *(Channel(role=role, unit=units[role]) for role in DELTA),
            *([Channel(role="gripper", name=gripper, shut=0, open=1)] if gripper else []),
            *(Channel(role=role, unit=units[role]) for role in DRIVE),
            Channel(role="mode"),
        )
        return cls(space="end_effector_delta", rate=rate, channels=channels)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(channel.label for channel in self.channels)

    def having(self, *roles: Role) -> list[Channel]:
        return [channel for channel in self.channels if channel.role in roles]

    def standard(self) -> "ChannelMap":
        """The same actions in SI units and Motorium's conventions, with a mode last."""
        grippers = self.having("gripper")
        if self.space == "end_effector_delta" and len(grippers) < 2:
            channels = self.deltas(self.rate, grippers[0].label if grippers else None).channels
        else:
            kept = self.having("joint", *DELTA, "gripper", *DRIVE)
            channels = (*(channel.in_si() for channel in kept), Channel(role="mode"))
        return ChannelMap(
            space=self.space,
            rate=self.rate,
            channels=channels,
            tool=self.tool,
            frame=self.frame,
            together=self._together,
        )

    def with_mode(self) -> "ChannelMap":
        """The same map with a mode at the end, in place of any that it has."""
        unused = Channel(role="ignore")
        kept = (unused if channel.role == "mode" else channel for channel in self.channels)
        return self.model_copy(
            update={"channels": (*kept, Channel(role="mode")), "together": self._together}
        )

    def to_si(self, rows: Floats) -> dict[str, Floats]:
        """Each channel's column by its label, in SI units along Motorium's axes."""
        columns = {c.label: c.to_si(rows[:, i]) for i, c in enumerate(self.channels)}
        if self.space == "end_effector_delta":
            delta = np.column_stack([columns.get(role, np.zeros(len(rows))) for role in DELTA])
            if self.rotation == "euler":
                from scipy.spatial.transform import Rotation

                delta[:, 3:] = Rotation.from_euler("xyz", delta[:, 3:]).as_rotvec()
            turned = (delta.reshape(-1, 3) @ self._turn.T).reshape(-1, 6)
            columns |= dict(zip(DELTA, turned.T, strict=True))
        return columns

    @property
    def observed(self) -> tuple[Part, ...]:
        """What `action` must be told of the robot."""
        return ("end_effectors", "base_pose") if self.frame == "tool" else ()

    def check_fits(self, robot: Embodiment, subject: str) -> None:
        """Refuse a robot that lacks something that these channels drive."""
        tools = [self.tool] if self.space == "end_effector_delta" else []
        for kind, wanted, present in (
            ("joint", [c.label for c in self.having("joint")], robot.joint_names),
            ("gripper", [c.label for c in self.having("gripper")], robot.grippers),
            ("end effector", tools, robot.end_effectors),
        ):
            if missing := [name for name in wanted if name not in present]:
                raise Incompatible(
                    f"{subject} drives the {kind} {missing[0]}, which {robot.name} lacks. "
                    f"Its {kind}s are: {', '.join(present) or 'none'}."
                )
        if self._together and robot.base != "wheeled":
            raise Incompatible(f"{subject} drives a wheeled base, which {robot.name} lacks.")
        left_out = set(robot.joint_names) - set(self.labels)
        if self.space != "end_effector_delta" and left_out and len(robot.end_effectors) == 1:
            raise Incompatible(
                f"{subject} was made for an arm without the joint {min(left_out)}, which "
                f"{robot.name} has. Joint actions do not carry over between arms; tool deltas do."
            )

    def action(self, vector: Floats, observation: Observation) -> Action:
        """What one vector tells a robot to do."""
        columns = self.to_si(vector[None])
        mode = round(columns["mode"][0]) if "mode" in columns else None
        if self.space == "end_effector_delta":
            names, values = [self.tool], self._along_base(columns, observation)
            values *= mode in (None, ARM)
        else:
            names = [channel.label for channel in self.having("joint")]
            values = np.column_stack([columns[name] for name in names])
            values *= self.space == "joint_position" or mode in (None, ARM)
        twist = None
        if mode == BASE or (self._together and mode != TERMINATE):
            x, y, yaw = (self.rate * columns.get(role, [0.0])[0] for role in DRIVE)
            twist = np.array([[x, y, 0, 0, 0, yaw]])
        return Action(
            space=self.space,
            names=tuple(names),
            observed_at=observation.time,
            dt=1 / self.rate,
            values=values,
            grippers={c.label: columns[c.label].clip(0, 1) for c in self.having("gripper")} or None,
            base_velocity=twist,
            done=mode == TERMINATE,
        )

    def stillness(self, observation: Observation, done: bool) -> Action:
        """An action that keeps the joints and grippers as they were last told to be."""
        by_delta = self.space == "end_effector_delta"
        return Action(
            space=self.space if by_delta else "joint_velocity",
            names=(self.tool if by_delta else self.having("joint")[0].label,),
            observed_at=observation.time,
            dt=1 / self.rate,
            values=np.zeros((1, len(DELTA) if by_delta else 1)),
            done=done,
        )

    def _along_base(self, columns: dict[str, Floats], observation: Observation) -> Floats:
        delta = np.concatenate([columns[role] for role in DELTA]).reshape(2, 3)
        if self.frame == "tool":
            assert observation.end_effectors and observation.base_pose is not None
            tool, base = observation.end_effectors[self.tool], observation.base_pose
            delta = delta @ rotation_matrix(tool[3:]).T @ rotation_matrix(base[3:])
        return delta.reshape(1, 6)

    @property
    def _together(self) -> bool:
        return self.together or bool(self.having(*DRIVE) and not self.having("mode"))

    @property
    def _turn(self) -> Floats:
        return np.array(
            [[(axis[1] == row) * float(f"{axis[0]}1") for axis in self.axes] for row in "xyz"]
        )


def find_channel_map(folder: Path) -> ChannelMap | None:
    """The map that is kept in a folder, if there is one."""
    path = folder / FILE_NAME
    return read_yaml(ChannelMap, path) if path.exists() else None
