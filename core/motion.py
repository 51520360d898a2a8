"""A recorded movement of one or more hands."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from motorium.core.fields import Name, Poses, Record, Vector


class Motion(Record):
    """Timed end-effector poses, with gravity along -z and the floor at z = 0."""

    times: Vector
    """Seconds from the start, rising."""
    end_effectors: Annotated[dict[Name, Poses], Field(min_length=1)]
    grippers: dict[Name, Vector] = Field(default_factory=dict)
    """Fraction open at each time."""

    @model_validator(mode="after")
    def _one_sample_a_time(self) -> Self:
        if len(self.times) < 2 or (np.diff(self.times) <= 0).any():
            raise ValueError("times must hold two or more rising numbers")
        for name, series in (*self.end_effectors.items(), *self.grippers.items()):
            if len(series) != len(self.times):
                raise ValueError(f"{name} has {len(series)} samples for {len(self.times)} times")
        return self
