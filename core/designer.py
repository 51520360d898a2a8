"""The Designer protocol: motions in, robots out."""

from collections.abc import Iterator
from typing import Annotated, Protocol

from pydantic import Field

from motorium.core.action import Action
from motorium.core.embodiment import Embodiment
from motorium.core.fields import Fraction, Name, Positive, Record
from motorium.core.motion import Motion


class Brief(Record):
    """What a robot is to be designed for."""

    motions: Annotated[tuple[Motion, ...], Field(min_length=1)]
    space: Name
    """The family of robots to design in."""
    reward: dict[Name, float]
    """The weight of each term of the score."""
    seconds: Positive
    """The time budget."""
    seed: int = 0


class Design(Record):
    """A robot, and how it did in simulation."""

    embodiment: Embodiment
    scores: dict[Name, float]
    controls: tuple[tuple[Action, ...], ...] = ()
    """The actions that perform each of the brief's motions."""
    files: dict[Name, bytes] = Field(default_factory=dict, repr=False)


class Progress(Record):
    """How far a search has come, and its designs so far, best first."""

    fraction: Fraction
    designs: tuple[Design, ...] = ()


class Designer(Protocol):
    """A method that designs robots. Register its class under `motorium.designers`."""

    def design(self, brief: Brief) -> Iterator[Progress]:
        """Search, yielding often. The last item is the result; the caller cancels by leaving."""
        ...
