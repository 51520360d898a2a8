"""The planners' settings. Their values are in conf/config.yaml."""

from typing import Annotated, Literal

from pydantic import Field

from motorium.core.fields import Positive, Record

PlannerChoice = Literal["auto", "ilqg", "sampling"]
Horizon = Annotated[float, Field(ge=0.05, le=5)]


class IlqgSettings(Record):
    horizon: Horizon
    iterations: Annotated[int, Field(ge=1, le=100)]
    damping: Positive
    renewal: Annotated[float, Field(ge=0)]


class SamplingSettings(Record):
    horizon: Horizon
    samples: Annotated[int, Field(ge=2, le=4096)]
    knots: Annotated[int, Field(ge=2, le=32)]
    narrowest: Positive
    widest: Positive


class ArmSettings(Record):
    timestep: Annotated[float, Field(ge=0.001, le=0.03)]
    effort: Positive
    rivals: Annotated[int, Field(ge=1, le=100)]
    care: Positive
    patience: Positive


class ControllerSettings(Record):
    planner: PlannerChoice
    timestep: Annotated[float, Field(ge=0.002, le=0.05)]
    ilqg: IlqgSettings
    sampling: SamplingSettings
    arm: ArmSettings
