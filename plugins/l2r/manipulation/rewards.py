"""What reward code sets for an arm, stage by stage. SI units and radians, in the world frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

PALM, REST, TABLE = "palm", "rest position", "table"
"""Names that every scene has. The table is whatever the loose things stand on."""

Spot = Literal["", "top", "center", "side", "left", "right", "front", "back"]


@dataclass(frozen=True)
class Place:
    """A thing, or a spot on, in or beside it. Left, front and so on are as the robot sees them.

    With no spot, an object goes in a container, on something flat, and beside anything else.
    """

    name: str
    spot: Spot = ""


@dataclass(frozen=True)
class Goal:
    """One `execute_plan` and the rewards in force at it. With none, the arm holds still.

    The arm lets go of what it has moved, unless that is in the air or the palm is to be near it.
    """

    near: tuple[tuple[str, Place], ...] = ()
    """The palm or a loose object, and where it should be."""
    heights: Mapping[str, float] = field(default_factory=dict)
    """The z of the palm or of an object's centre."""
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The same for x and y."""
    tilts: Mapping[str, float] = field(default_factory=dict)
    """An object's rotation about its x axis, at any yaw: 0 is upright and π upside down."""
    openings: Mapping[str, float] = field(default_factory=dict)
    """A jointed object's fraction open."""
    pace: float = 1.0
    """Times the arm's usual speed."""
    duration: float = 0.0
    """Seconds to stay so, once every reward is met."""

    @property
    def subjects(self) -> list[str]:
        """The objects that have a reward of their own."""
        named = (*self.openings, *self.tilts, *dict(self.near), *self.positions, *self.heights)
        return [name for name in dict.fromkeys(named) if name != PALM]

    @property
    def in_hand(self) -> list[str]:
        """The objects that the palm should be at."""
        places = [place for name, place in self.near if name == PALM]
        return [place.name for place in places if not place.spot and place.name != REST]
