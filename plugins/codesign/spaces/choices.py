"""The decisions that make a design. Each is one coordinate, from 0 to 1, of a point."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.spaces.motors import CATALOGUE, Motor

Values = Mapping[str, Any]
"""What was chosen, by the name of each choice."""


@dataclass(frozen=True)
class Between:
    """A continuous choice."""

    low: float
    high: float

    def value(self, coordinate: float) -> float:
        return self.low + coordinate * (self.high - self.low)

    def coordinate(self, value: float) -> float:
        """Of the nearest value on offer."""
        span = self.high - self.low
        return min(max((value - self.low) / span, 0.0), 1.0) if span else 0.5

    @property
    def extremes(self) -> Sequence[Any]:
        return self.low, self.high

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


class OneOf:
    """A discrete choice. Put alike options side by side."""

    def __init__(self, *options: Any) -> None:
        self.options = options

    def value(self, coordinate: float) -> Any:
        return self.options[min(int(coordinate * len(self.options)), len(self.options) - 1)]

    def coordinate(self, value: Any) -> float:
        return (self._index(value) + 0.5) / len(self.options)

    def _index(self, value: Any) -> int:
        return self.options.index(value) if value in self.options else 0

    @property
    def extremes(self) -> Sequence[Any]:
        return self.options

    def __str__(self) -> str:
        return ", ".join(str(getattr(option, "name", option)) for option in self.options)


class Motors(OneOf):
    """A motor from the catalogue, of a torque from `least` to `most` N·m."""

    def __init__(
        self, least: float = 0, most: float = math.inf, catalogue: Sequence[Motor] = CATALOGUE
    ) -> None:
        fitting = [motor for motor in catalogue if least <= motor.torque <= most]
        super().__init__(*sorted(fitting, key=lambda motor: motor.torque))

    def _index(self, value: Motor) -> int:
        """The smallest that is as strong, or else the strongest."""
        weaker = sum(motor.torque < value.torque for motor in self.options)
        return min(weaker, len(self.options) - 1)


Choice = Between | OneOf
Choices = Mapping[str, Choice]


def decode(choices: Choices, point: Floats) -> Values:
    pairs = zip(choices.items(), point.clip(0, 1).tolist(), strict=True)
    return {name: choice.value(coordinate) for (name, choice), coordinate in pairs}


def encode(choices: Choices, values: Values) -> Floats:
    """The point nearest to the values."""
    return np.array([choice.coordinate(values[name]) for name, choice in choices.items()])


def levels(choices: Choices) -> Floats:
    """How many options each choice has, or 0 where it is continuous."""
    return np.array([len(c.options) if isinstance(c, OneOf) else 0 for c in choices.values()])


def plain(values: Values) -> dict[str, Any]:
    """Fit for JSON: a motor is given by its name."""
    return {name: getattr(value, "name", value) for name, value in values.items()}
