"""A column's running statistics, in the form that LeRobot stores."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats


@dataclass(frozen=True)
class Statistics:
    min: Floats
    max: Floats
    mean: Floats
    std: Floats
    count: Floats

    @classmethod
    def of(cls, rows: NDArray[Any], as_picture: bool = False) -> "Statistics":
        """A picture's statistics are by colour, in the shape 3 x 1 x 1."""
        values = rows.astype(float)[..., None, None] if as_picture else rows.astype(float)
        count = np.array([len(rows)])
        return cls(values.min(0), values.max(0), values.mean(0), values.std(0), count)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Statistics":
        return cls(*(np.array(stored[field.name]) for field in fields(cls)))

    def to_json(self) -> dict[str, Any]:
        return {name: values.tolist() for name, values in vars(self).items()}

    def __add__(self, other: "Statistics") -> "Statistics":
        count = self.count + other.count
        share, shift = other.count[0] / count[0], other.mean - self.mean
        variance = (1 - share) * self.std**2 + share * other.std**2 + share * (1 - share) * shift**2
        lowest, highest = np.minimum(self.min, other.min), np.maximum(self.max, other.max)
        return Statistics(lowest, highest, self.mean + share * shift, np.sqrt(variance), count)
