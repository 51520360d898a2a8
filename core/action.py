"""What a policy asks a robot to do."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from motorium.core.fields import Name, Record, Rows, Seconds, Twists, Vector, unit_quaternions

ActionSpace = Literal[
    "joint_position",
    "joint_velocity",
    "joint_torque",
    "end_effector_pose",
    "end_effector_delta",
]

WIDTH: dict[ActionSpace, int] = {
    "joint_position": 1,
    "joint_velocity": 1,
    "joint_torque": 1,
    "end_effector_pose": 7,
    "end_effector_delta": 6,
}
"""How many numbers each name takes in a row."""

MAX_DURATION = 60.0


class Action(Record):
    """A chunk of commands. Row k is in force for `dt` seconds from `observed_at + k * dt`."""

    space: ActionSpace
    names: Annotated[tuple[Name, ...], Field(min_length=1)]
    """The joints or end effectors that it drives. The others hold still."""
    observed_at: Seconds
    """The `time` of the Observation that it answers."""
    dt: Annotated[float, Field(ge=1e-4)]
    values: Rows
    """One row a step. Per name: a number for a joint; a world pose; or a delta, which is a
    translation and a rotation vector along the base's axes, added to the row before."""
    grippers: dict[Name, Vector] | None = None
    """Fraction open, one number a step."""
    base_velocity: Twists | None = None
    """For a wheeled base: [vx, vy, vz, wx, wy, wz] along its own axes, one row a step."""
    ask_after: Annotated[float, Field(gt=0, le=MAX_DURATION)] | None = None
    """Seconds for which the policy needs no new observation, if that is more than one row."""
    done: bool = False
    """The policy considers its goal reached."""

    @model_validator(mode="after")
    def _shapes_agree(self) -> Self:
        steps, width = self.values.shape
        expected = WIDTH[self.space] * len(self.names)
        if len(set(self.names)) < len(self.names):
            raise ValueError("names holds a name twice")
        if steps == 0 or width != expected:
            raise ValueError(f"values needs rows of {expected} numbers, and is {steps} x {width}")
        if self.duration > MAX_DURATION:
            raise ValueError(f"a chunk may last {MAX_DURATION:g} s, not {self.duration:g}")
        for series in (*(self.grippers or {}).values(), self.base_velocity):
            if series is not None and len(series) != steps:
                raise ValueError(f"grippers and base_velocity need {steps} steps, like values")
        if self.space == "end_effector_pose":
            unit_quaternions(self.values.reshape(-1, 7))
        return self

    @property
    def duration(self) -> float:
        return len(self.values) * self.dt

    def step_at(self, time: float) -> int:
        """The row that starts nearest to `time`; it may lie outside the chunk."""
        return round((time - self.observed_at) / self.dt)

    def take(self, steps: slice | list[int]) -> Self:
        """The same action with only these rows."""
        update: dict[str, object] = {"values": self.values[steps]}
        if self.grippers is not None:
            update["grippers"] = {name: series[steps] for name, series in self.grippers.items()}
        if self.base_velocity is not None:
            update["base_velocity"] = self.base_velocity[steps]
        return self.model_copy(update=update)
