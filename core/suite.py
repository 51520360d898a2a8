"""The Suite protocol: tasks on which policies are evaluated."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from motorium.core.commands import ProgressBar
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


@runtime_checkable
class FilmedSuite(Suite, Protocol):
    """A suite whose tasks a person shows in a recording.

    Any other suite may name one as its `filmed`, which a `Student` is given in its place.
    """

    def recording(self, bar: ProgressBar) -> Path:
        """It may be made on first use."""
        ...


@runtime_checkable
class Student(Protocol):
    """A policy that learns from a suite's recording."""

    def study(self, recording: Callable[[], Path], bar: ProgressBar) -> Mapping[str, object]:
        """Called once before the episodes. It gives the options of their sessions."""
        ...
