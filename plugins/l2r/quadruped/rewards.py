"""What reward code sets: targets for the torso and feet, stage by stage. SI units and radians."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from motorium.core import FEET


@dataclass(frozen=True)
class Torso:
    """It has a location or a velocity, and a heading or a turning speed, never both."""

    height: float
    pitch: float = 0.0
    """Positive is nose up."""
    roll: float = 0.0
    """Positive is right side down."""
    location: tuple[float | None, float | None] | None = None
    """In the world. A missing coordinate stays as it is when the stage begins."""
    velocity: tuple[float, float] | None = (0.0, 0.0)
    """Forward and leftward."""
    heading: float | None = None
    """Anticlockwise from east."""
    turning_speed: float | None = 0.0
    """Anticlockwise. With no heading either, the robot faces the way to its location."""

    @property
    def has_destination(self) -> bool:
        return self.location is not None or self.heading is not None

    @property
    def is_rearing(self) -> bool:
        return self.pitch > math.radians(45)

    @property
    def keeps_moving(self) -> bool:
        return any(self.velocity or ()) or bool(self.turning_speed)


@dataclass(frozen=True)
class FootPosition:
    """Metres from where the foot stands at rest. None leaves that direction to the planner."""

    lift: float | None = None
    forward: float | None = None
    inward: float | None = None


@dataclass(frozen=True)
class Stepping:
    """A rhythm for one foot."""

    frequency: float
    air_ratio: float
    """The part of each cycle spent in the air."""
    phase: float
    """The part of a cycle by which the foot leads."""
    up_down: float
    forward_back: float = 0.0
    """The length of the foot's swing; 0 leaves it to the planner."""

    @property
    def stance_time(self) -> float:
        return (1 - self.air_ratio) / self.frequency


@dataclass(frozen=True)
class Stage:
    """One `execute_plan` and the targets in force at it."""

    torso: Torso
    feet: Mapping[str, FootPosition] = field(default_factory=dict)
    stepping: Mapping[str, Stepping] = field(default_factory=dict)
    duration: float = 2.0
    """Seconds, counted from arrival if the torso has a location or a heading."""
    unfinished: bool = False
    """It is a move that is under way and ends by itself, so amending it would lose its end."""

    @property
    def steps_about(self) -> bool:
        """Feet that carry the body are stepping."""
        return bool(self.stepping.keys() - self.lifted)

    @property
    def gets_about(self) -> bool:
        """It is more than a pose held in one place."""
        return self.steps_about or self.torso.keeps_moving or self.torso.has_destination

    @property
    def lifted(self) -> frozenset[str]:
        """The feet that are held up. A rearing robot's front feet are, wherever they may be."""
        stated = frozenset(foot for foot, position in self.feet.items() if position.lift)
        return stated.union(FEET[:2]) if self.torso.is_rearing else stated

    @property
    def stride_speed(self) -> float | None:
        """The speed at which the feet's swings would carry the body, if they are given."""
        steps = [
            s for s in self.stepping.values() if s.forward_back and s.frequency and s.air_ratio < 1
        ]
        return abs(steps[0].forward_back) / steps[0].stance_time if steps else None
