"""The Perceiver protocol, which turns a robot's pictures into a Scene and object poses."""

from dataclasses import dataclass, field
from typing import Protocol

from motorium.core.fields import Floats
from motorium.core.observation import Observation
from motorium.core.scene import Scene


@dataclass(frozen=True)
class Sighting:
    """What one moment shows well. A thing that is hidden, or is at the hand, is left out."""

    objects: dict[str, Floats] = field(default_factory=dict)
    """Poses in the world frame."""
    object_joints: dict[str, float] = field(default_factory=dict)
    """Fraction open."""


class Perceiver(Protocol):
    """Watches one robot's surroundings. It is shown the robot's cameras and joints."""

    def survey(self, observation: Observation, instruction: str = "") -> Scene:
        """Take a first look. The instruction may name things to look for."""
        ...

    def locate(self, observation: Observation) -> Sighting:
        """Find the surveyed objects again."""
        ...
