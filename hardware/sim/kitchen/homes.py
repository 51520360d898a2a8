"""Whole kitchens: what `motorium run` sets out, and rooms of three stations for `sim/mobile`."""

import math
from collections.abc import Iterable

import numpy as np

from motorium.core import Embodiment, RobotSetup
from motorium.core.fields import Floats, origin
from motorium.core.geometry import flat_pose
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.hardware.sim.kitchen import furniture
from motorium.hardware.sim.kitchen.layout import FINGER_ROOM, Layout, lay_out
from motorium.hardware.sim.kitchen.room import Room
from motorium.hardware.sim.kitchen.things import GROCERIES
from motorium.hardware.sim.kitchen.wording import likeliest_task, mentions
from motorium.hardware.sim.robot import SimRobot

COUNTER, FAR_COUNTER, TABLE = "counter", "far counter", "table"

_STAPLES = ("red can", "apple", "sponge", "chocolate bar")
_BEARINGS = {True: (0.0, 95.0, -110.0), False: (30.0, -55.0, 170.0)}
_RADII = {True: (1.0, 1.2, 1.1), False: (1.4, 1.1, 1.5)}
"""Of the stations about the middle of the room, in the familiar kitchen and in the other."""


def stations(familiar: bool) -> dict[str, Floats]:
    """Where the base parks, facing outward."""
    places = zip(
        (COUNTER, FAR_COUNTER, TABLE),
        map(math.radians, _BEARINGS[familiar]),
        _RADII[familiar],
        strict=True,
    )
    return {name: flat_pose(r * math.cos(a), r * math.sin(a), 0, a) for name, a, r in places}


def with_room_to_set_down(layout: Layout, spots: int) -> Layout:
    for y in furniture.LANDINGS[:spots]:
        layout.reserve(furniture.landing(y), FINGER_ROOM)
    return layout


def stock(layout: Layout, names: Iterable[str]) -> None:
    """Set things out where each can be gripped. One that finds no room is left out."""
    for name in dict.fromkeys(names):
        if name not in layout.objects:
            layout.scatter(name, FINGER_ROOM - 0.012)


class KitchenRobot(SimRobot):
    """An arm in a kitchen that is set out for the run's instruction, as a lab would do."""

    def __init__(self, embodiment: Embodiment, setup: RobotSetup) -> None:
        random = np.random.default_rng(setup.seed)
        said = setup.set_out_for or ""
        counter = lay_out(likeliest_task(said), random, 0, with_drawers=True)
        stock(counter, [name for name in mentions(said) if name in GROCERIES])
        stock(counter, _STAPLES)
        counters = {COUNTER: (origin(), counter)}
        if embodiment.base == "wheeled":
            far, table = Layout(random, with_drawers=False), Layout(random, with_drawers=False)
            others = [
                name
                for name in random.permutation(list(GROCERIES)).tolist()
                if name not in counter.objects
            ]
            stock(far, others[:6])
            counters = {
                n: (pose, it)
                for (n, pose), it in zip(stations(True).items(), (counter, far, table), strict=True)
            }
        self._room = Room(embodiment, counters, random, "showroom")
        super().__init__(
            embodiment, setup.model_copy(update={"scene": self._room.scene}), self._room.look
        )

    def connect(self) -> None:
        self._room.admit(self, InverseKinematics(self.embodiment), COUNTER)
