"""What every imitator is given, and what it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from motorium.core.fields import Floats
from motorium.plugins.rplusx.paths import GripperPath


@dataclass(frozen=True)
class Keypoints:
    """A row means the same spot in every view."""

    thing: Floats
    place: Floats
    """Where a thing is carried to. It has no rows if nothing is carried."""


@dataclass(frozen=True)
class Work:
    """The gripper's path from the first contact to the letting go."""

    path: GripperPath
    arrival: int
    """The row at which a carry ends, or 0."""


@dataclass(frozen=True)
class Example:
    keypoints: Keypoints
    work: Work


class Imitator(Protocol):
    def imitate(self, examples: Sequence[Example], live: Keypoints) -> Work:
        """The examples come best first."""
        ...
