"""The Suite protocol: tasks on which policies are evaluated."""

from collections.abc import Sequence
from typing import Protocol

from motorium.core.robot import Robot


class Episode(Protocol):
    """One try at a task."""

    instructions: Sequence[tuple[float, str]]
    """What the policy is told, and when. The first is at 0 s."""
    seconds: float
    """The time allowed."""
    over: bool = False
    """Ends the episode early. It may be left out."""

    def watch(self) -> None:
        """Called after every control step."""
        ...

    def succeeded(self) -> bool:
        """Called when it is over, or the time is up."""
        ...


class Suite(Protocol):
    """A set of tasks. Register an instance under `motorium.suites`."""

    tasks: Sequence[str]
    robot: str
    """The robot used when none is named."""

    def begin(self, task: str, robot: Robot, seed: int) -> Episode:
        """Put a connected robot at a start that depends on the seed."""
        ...
