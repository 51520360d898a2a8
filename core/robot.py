"""The Robot protocol, which simulators and hardware adapters implement."""

from typing import Protocol

from motorium.core.action import Action
from motorium.core.embodiment import Embodiment
from motorium.core.fields import Record
from motorium.core.observation import Observation
from motorium.core.scene import Scene


class RobotSetup(Record):
    """How a run wants its robot. A `motorium.robots` entry point takes one and gives a Robot."""

    scene: Scene | None = None
    """Replaces the robot's own."""
    set_out_for: str | None = None
    """An instruction, whose things a simulator may put in its own scene."""
    seed: int = 0
    """Varies a simulator's start."""
    realtime: bool = False
    """Makes a simulator run on the clock."""


class Robot(Protocol):
    """A body to observe and command. Nothing is opened or moved before `connect`."""

    embodiment: Embodiment
    scene: Scene
    lockstep: bool
    """True when time passes only in `apply`, one control period a call. False on the clock."""

    def connect(self) -> None:
        """Get ready, holding the present pose."""

    def observe(self) -> Observation:
        """Everything that the robot senses now."""
        ...

    def glance(self) -> Observation:
        """The same, less any pictures that are costly to take. A robot may leave this out."""
        return self.observe()

    def apply(self, action: Action) -> None:
        """Obey one row that drives every joint, in order, in a space that the robot accepts."""
        ...

    def stop(self) -> None:
        """Hold still at once, without letting go."""
        ...

    def close(self) -> None:
        """Release what `connect` opened."""
