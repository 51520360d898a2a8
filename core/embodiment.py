"""A robot's body: everything that a policy, a planner or safety may know of it."""

import base64
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from motorium.core.action import ActionSpace
from motorium.core.fields import Floats, Name, Number, Pose, Positive, Record, Vector, origin
from motorium.core.mjcf import self_contained

FEET = ("front_left", "front_right", "back_left", "back_right")
"""A quadruped's end effectors."""

BaseKind = Literal["fixed", "wheeled", "legged"]
ControlRate = Annotated[float, Field(ge=1, le=1000)]


def _from_base64(value: Any) -> Any:
    return base64.urlsafe_b64decode(value) if isinstance(value, str) else value


class Joint(Record):
    """A driven joint. Units are radians and N·m for a hinge, metres and newtons for a slide."""

    name: Name
    lower: Number | None = None
    """Absent, like `upper`, when the joint turns without end."""
    upper: Number | None = None
    max_speed: Positive
    max_effort: Positive
    stiffness: Positive
    """The position servo's effort per unit of error."""
    damping: Annotated[Number, Field(ge=0)] = 0.0
    """The position servo's effort per unit of speed."""

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.lower is not None and self.upper is not None and self.lower >= self.upper:
            raise ValueError(f"{self.name}'s lower limit must be below its upper limit")
        return self


class JointArrays:
    """The joints' limits and gains, each as one array in joint order."""

    def __init__(self, joints: tuple[Joint, ...]) -> None:
        self.lower: Floats = np.array([-np.inf if j.lower is None else j.lower for j in joints])
        self.upper: Floats = np.array([np.inf if j.upper is None else j.upper for j in joints])
        self.max_speed: Floats = np.array([j.max_speed for j in joints])
        self.max_effort: Floats = np.array([j.max_effort for j in joints])
        self.stiffness: Floats = np.array([j.stiffness for j in joints])
        self.damping: Floats = np.array([j.damping for j in joints])


class Embodiment(Record):
    """A self-contained description of a robot. Forward is the base's +x, and up is its +z."""

    name: Name
    assets: dict[Name, Annotated[bytes, BeforeValidator(_from_base64)]] = Field(
        default_factory=dict, repr=False
    )
    """The meshes and textures that `model` names."""
    model: str = Field(repr=False)
    """MJCF with one root body, the base, and a site named after each end effector."""
    joints: Annotated[tuple[Joint, ...], Field(min_length=1, max_length=128)]
    home: Vector
    """Joint positions at rest."""
    home_base_pose: Pose = Field(default_factory=origin)
    base: BaseKind = "fixed"
    max_base_speed: tuple[Positive, Positive] = (0.5, 1.0)
    """A wheeled base's limits in m/s and rad/s."""
    end_effectors: tuple[Name, ...] = ()
    grippers: tuple[Name, ...] = ()
    """To be simulated, each needs a servo of its name in `model`, ranging from shut to open."""
    cameras: tuple[Name, ...] = ()
    """To be simulated, each needs a camera of its name in `model`, with a resolution."""
    action_spaces: Annotated[tuple[ActionSpace, ...], Field(min_length=1)] = ("joint_position",)
    control_rate: ControlRate = 50.0
    """Hz."""

    @field_validator("model")
    @classmethod
    def _self_contained(cls, model: str, info: ValidationInfo) -> str:
        return self_contained(model, info.data.get("assets", {}))

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if len(set(self.joint_names)) < len(self.joints):
            raise ValueError("two joints have the same name")
        if len(self.home) != len(self.joints):
            raise ValueError(f"home holds {len(self.home)} numbers for {len(self.joints)} joints")
        return self

    @property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint.name for joint in self.joints)

    @property
    def control_period(self) -> float:
        return 1 / self.control_rate
