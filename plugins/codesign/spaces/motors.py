"""Geared servo motors, in the sizes that are sold."""

from pydantic import Field

from motorium.core.fields import Name, Positive, Record

_STEEL_AND_AIR = 2600.0
"""kg/m³ of a housed motor."""


class Motor(Record):
    """A motor with its gearbox, seen from the output."""

    name: Name
    torque: Positive
    """The most that it gives, in N·m."""
    speed: Positive
    """The fastest that it may turn, in rad/s."""
    mass: Positive = Field(le=100)
    rotor_inertia: Positive | None = None
    """In kg·m². By default, what is usual for the torque."""

    @property
    def armature(self) -> float:
        return self.rotor_inertia or 0.002 * self.torque**1.22

    @property
    def radius(self) -> float:
        """Of a ball that holds it."""
        return (self.mass / _STEEL_AND_AIR / 4.19) ** (1 / 3)


def _sized(torque: float, speed: float) -> Motor:
    return Motor(
        name=f"M{torque:g}", torque=torque, speed=speed, mass=round(0.12 * torque**0.65, 2)
    )


CATALOGUE = tuple(map(_sized, (2, 5, 12, 28, 65, 150), (12, 10, 8, 6.5, 5, 4)))
