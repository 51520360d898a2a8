"""Sets the table for an arm: where everything goes follows from a seed and the arm's reach."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from motorium.core import Embodiment, Incompatible, Robot, Scene
from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose
from motorium.core.physics.arms import reach_of
from motorium.core.scene import SceneObject, Solid
from motorium.hardware.sim.kitchen.things import moved, solid
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.tabletop import things
from motorium.hardware.sim.tabletop.things import scaled

BEARINGS = math.radians(65)
RADII = (0.32, 0.63)
"""Loose things stand within these bearings either way and these distances, in reaches."""

_FULL_REACH = 0.95
"""The arm for which the things have their full size. A smaller one's shrink."""
_TABLE, _LEGS = (0.72, 0.66, 0.58), (0.3, 0.31, 0.34)
_FOOTPRINTS = {
    "apple": 0.03,
    "banana": 0.08,
    "box": 0.045,
    "can": 0.05,
    "bowl": 0.09,
    "plate": 0.075,
}
_FINGER_ROOM = 0.055


@dataclass(frozen=True)
class Setting:
    """What a task asks of a layout."""

    loose: Collection[str] = tuple(things.LOOSE)
    lying: Collection[str] = ()
    openings: Mapping[str, float] = field(default_factory=dict)


def tabletop_robot(robot: Robot) -> SimRobot:
    """The robot, if it can work at the table."""
    body = robot.embodiment
    if not (isinstance(robot, SimRobot) and "tool" in body.end_effectors and body.base == "fixed"):
        raise Incompatible(
            "The tabletop needs a simulated arm on a fixed base, such as sim/dexterous, sim/arm, "
            f"sim/arm6 or sim/so101, and {body.name} is not one."
        )
    return robot


def size_for(body: Embodiment) -> float:
    """The things' size, as a part of their full size."""
    return min(1.0, reach_of(body).length / _FULL_REACH)


def tabletop(
    body: Embodiment, random: np.random.Generator, setting: Setting | None = None
) -> Scene:
    """A new layout, with the table's top at the foot of the arm."""
    setting, reach, size = setting or Setting(), reach_of(body), size_for(body)
    while True:  # Some places for the furniture leave too little room.
        layout = _Layout(reach.shoulder[:2], reach.length, size, random)
        layout.furnish(setting.openings)
        ordered = sorted(setting.loose, key=lambda name: -_FOOTPRINTS[name])
        if all(layout.scatter(name, name in setting.lying) for name in ordered):
            break
    objects = {name: layout.objects[name] for name in (*setting.loose, "drawer", "faucet")}
    return Scene(floor=None, fixtures=_table(reach.length) | layout.fixtures, objects=objects)


def _table(reach: float) -> dict[str, Solid]:
    depth, width, middle = 1.2 * reach + 0.1, 1.9 * reach + 0.1, 0.45 * reach + 0.05
    corners = [(middle + 0.45 * depth * i, 0.46 * width * j) for i in (-1, 1) for j in (-1, 1)]
    return {
        "table": solid("box", (depth, width, 0.04), _TABLE, middle, 0, -0.02),
        "floor": solid("box", (12, 12, 0.1), (0.5, 0.53, 0.57), 0, 0, -0.8),
    } | {
        f"table leg {index}": solid("box", (0.05, 0.05, 0.71), _LEGS, x, y, -0.395)
        for index, (x, y) in enumerate(corners, 1)
    }


class _Layout:
    def __init__(
        self, centre: Floats, reach: float, size: float, random: np.random.Generator
    ) -> None:
        self._centre, self._reach, self._size, self._random = centre, reach, size, random
        self.fixtures: dict[str, Solid] = {}
        self.objects: dict[str, SceneObject] = {}
        self._taken: list[tuple[Floats, float]] = []

    def furnish(self, openings: Mapping[str, float]) -> None:
        """The drawer on one side and the faucet on the other, roughly facing the arm."""
        random, side = self._random, self._random.choice([-1, 1])
        handle = self._spot(random.uniform(0.56, 0.62), side * random.uniform(0.55, 1.05), 0.3)
        cabinet = compose(handle, flat_pose(0.165 * self._size, 0))
        sink = self._spot(random.uniform(0.56, 0.63), -side * random.uniform(0.55, 1.1), 0.6)
        for name, thing, fixed, frame, discs in (
            (
                "drawer",
                things.DRAWER,
                things.CABINET,
                cabinet,
                [(0, 0.165), (-0.14, 0.15), (-0.27, 0.1)],
            ),
            ("faucet", things.FAUCET, things.SINK, sink, [(0, 0.12)]),
        ):
            self.fixtures |= {n: moved(scaled(it, self._size), frame) for n, it in fixed.items()}
            thing = moved(scaled(thing, self._size), frame)
            joint = thing.joint and thing.joint.model_copy(
                update={"opening": openings.get(name, 0.0)}
            )
            self.objects[name] = thing.model_copy(update={"joint": joint})
            for x, radius in discs:
                self._taken.append(
                    (compose(frame, flat_pose(x * self._size, 0))[:2], radius * self._size)
                )

    def scatter(self, name: str, lying: bool) -> bool:
        """Stand a thing at any yaw where fingers fit around it, if there is such a place."""
        random, radius = self._random, _FOOTPRINTS[name] * self._size
        thing = scaled(things.LOOSE[name], self._size * random.uniform(0.92, 1.08))
        if lying:
            pose = np.array([0, 0, thing.size[thing.shape == "box"] / 2, *things.ALONG_Y[3:]])
            thing = thing.model_copy(update={"pose": pose})
        for _ in range(100):
            distance = math.sqrt(random.uniform(*np.square(RADII)))
            frame = self._spot(distance, random.uniform(-BEARINGS, BEARINGS), math.pi)
            room = radius + _FINGER_ROOM * self._size
            if all(math.dist(frame[:2], at) > room + other for at, other in self._taken):
                self.objects[name] = moved(thing, frame)
                self._taken.append((frame[:2], radius))
                return True
        return False

    def _spot(self, distance: float, bearing: float, askew: float) -> Floats:
        x, y = self._centre + distance * self._reach * np.array(
            [math.cos(bearing), math.sin(bearing)]
        )
        return flat_pose(x, y, 0, bearing + self._random.uniform(-askew, askew))
