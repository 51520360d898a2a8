"""Builds a robot's MJCF part by part."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from motorium.plugins.codesign.spaces.motors import Motor

Triple = Sequence[float]

AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
SHELL, DARK, ACCENT = "0.86 0.88 0.9 1", "0.2 0.22 0.26 1", "0.1 0.5 0.56 1"
PULLEY = 0.05
"""Metres. A motor drives a slide through a pulley of this radius."""

_STIFFNESS, _DAMPING = 15.0, 0.4
"""A servo's gains, in its greatest torques for a radian of error and for a radian a second."""


def numbers(values: Iterable[float]) -> str:
    return " ".join([f"{value:.7g}" for value in values])


def payload(mass: float, at: Triple) -> str:
    """A weight in a gripper."""
    return (
        f'<geom type="sphere" size="0.025" pos="{numbers(at)}" mass="{mass:g}" contype="0" '
        'conaffinity="0" rgba="0.9 0.55 0.15 1"/>'
    )


class Part:
    """A rigid body. A part with no parent is a robot."""

    def __init__(self, name: str, at: Triple = (0, 0, 0), quat: Triple = (1, 0, 0, 0)) -> None:
        self.name = name
        self._opening = f'<body name="{name}" pos="{numbers(at)}" quat="{numbers(quat)}">'
        self._inside: list[str] = []
        self._home: list[float] = []
        self._children: list[Part] = []
        self._sections: list[str] = []
        self._servos: list[str] = []

    def part(self, name: str, at: Triple = (0, 0, 0), quat: Triple = (1, 0, 0, 0)) -> "Part":
        """A new part on this one. It is rigid with this one until it is given a joint."""
        self._children.append(child := Part(name, at, quat))
        return child

    def add(self, element: str, home: Iterable[float] = ()) -> None:
        """Any MJCF that may stand in a body. A joint needs its positions at `home`."""
        self._inside.append(element)
        self._home += home

    def add_section(self, section: str) -> None:
        """Any MJCF that may stand at the top of a model."""
        self._sections.append(section)

    def joint(
        self,
        name: str,
        motor: Motor,
        axis: str,
        travel: tuple[float, float] | None,
        home: float = 0.0,
        kind: Literal["hinge", "slide"] = "hinge",
    ) -> None:
        """Let this part move about or along `x`, `y` or `z`, under a position servo."""
        lever = PULLEY if kind == "slide" else 1.0
        effort = motor.torque / lever
        per_unit = effort * (4 if kind == "slide" else 1)
        limits = f'range="{numbers(travel)}" ' if travel else ""
        self.add(
            f'<joint name="{name}" type="{kind}" axis="{numbers(AXES[axis])}" {limits}'
            f'armature="{motor.armature / lever**2:.4g}" '
            f'damping="{0.03 * effort / (motor.speed * lever):.4g}"/>',
            [home],
        )
        self._servos.append(
            f'<position name="{name}" joint="{name}" kp="{_STIFFNESS * per_unit:g}" '
            f'kv="{_DAMPING * per_unit:g}" forcerange="{-effort:g} {effort:g}" '
            f'user="{motor.speed * lever:g}"/>'
        )

    def shape(self, kind: str, size: Triple, at: Triple, mass: float, colour: str = SHELL) -> None:
        """A MuJoCo primitive, which collides."""
        self.add(
            f'<geom type="{kind}" size="{numbers(size)}" pos="{numbers(at)}" mass="{mass:.4g}" '
            f'rgba="{colour}"/>'
        )

    def tube(self, end: Triple, torque: float, start: Triple = (0, 0, 0)) -> None:
        """An aluminium tube, as thick as the torque that it carries asks."""
        radius = 0.009 * torque**0.27
        length = sum((a - b) ** 2 for a, b in zip(start, end, strict=True)) ** 0.5
        mass = 2700 * 6.283 * radius * 0.002 * length + 25 * radius**2 * 4
        self.add(
            f'<geom type="capsule" size="{radius:.4g}" fromto="{numbers((*start, *end))}" '
            f'mass="{mass:.4g}" rgba="{SHELL}"/>'
        )

    def housing(self, motor: Motor, at: Triple, axis: str, detailed: bool) -> None:
        """The motor of the next joint, which this part carries."""
        self.shape("sphere", [motor.radius], at, motor.mass, ACCENT)
        if detailed:
            self.trim("cylinder", [0.55 * motor.radius, motor.radius], at, AXES[axis])

    def trim(self, kind: str, size: Triple, at: Triple, axis: Triple = (0, 0, 1)) -> None:
        """A shape that is only drawn."""
        self.add(
            f'<geom type="{kind}" size="{numbers(size)}" pos="{numbers(at)}" mass="0" '
            f'zaxis="{numbers(axis)}" contype="0" conaffinity="0" rgba="{DARK}"/>'
        )

    def never_touches(self, other: "Part") -> None:
        """For parts that overlap where they are joined."""
        self.add_section(f'<contact><exclude body1="{self.name}" body2="{other.name}"/></contact>')

    def mjcf(self) -> str:
        """The whole robot."""
        parts = list(self._walk())
        servos = "".join(servo for part in parts for servo in part._servos)
        sections = "".join(section for part in parts for section in part._sections)
        home = numbers(position for part in parts for position in part._home)
        return (
            f'<mujoco><compiler angle="radian"/><worldbody>{self._body()}</worldbody>'
            f"<actuator>{servos}</actuator>{sections}"
            f'<keyframe><key name="home" qpos="{home}"/></keyframe></mujoco>'
        )

    def _walk(self) -> Iterator["Part"]:
        yield self
        for child in self._children:
            yield from child._walk()

    def _body(self) -> str:
        children = [child._body() for child in self._children]
        return "".join([self._opening, *self._inside, *children, "</body>"])
