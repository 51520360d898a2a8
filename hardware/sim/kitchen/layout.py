"""Puts things on a counter at random, leaving room for the gripper to do a task."""

import math
from dataclasses import dataclass, field

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose
from motorium.core.scene import SceneObject
from motorium.hardware.sim.kitchen import furniture
from motorium.hardware.sim.kitchen.furniture import AREA, DRAWERS
from motorium.hardware.sim.kitchen.tasks import Task
from motorium.hardware.sim.kitchen.things import CANS, GROCERIES, SETS

NEIGHBOURLY = 0.095
"""Metres from its landmark at which a thing is set down."""
APART = 0.22
"""Metres that the two are apart, at least, to begin with."""

FINGER_ROOM = 0.062
"""The radius that an open gripper needs."""

_ON_ITS_SIDE = np.array([0, 0, 0, math.sqrt(0.5), 0, math.sqrt(0.5), 0])
_ATTEMPTS = 60


@dataclass
class Layout:
    """What is on and in one counter, in the frame of `furniture`."""

    random: np.random.Generator
    with_drawers: bool = True
    objects: dict[str, SceneObject] = field(default_factory=dict)
    openings: dict[str, float] = field(default_factory=lambda: dict.fromkeys(DRAWERS, 0.0))
    held: str | None = None
    """The thing that starts in the gripper."""
    _taken: list[tuple[Floats, float]] = field(default_factory=list)
    """Discs that nothing more may enter."""

    def scatter(self, name: str, room: float = 0.0, lying: bool = False) -> Floats | None:
        """Put a thing anywhere that is free, at any yaw. Gives the spot, if there was one."""
        radius = 0.055 if lying or name in SETS else _footprint(GROCERIES[name])
        radius = max(radius, room)
        for spot in self.random.uniform(AREA[0], AREA[1], (_ATTEMPTS, 2)):
            if all(math.dist(spot, other) > radius + wide for other, wide in self._taken):
                self.reserve(spot, radius)
                self.put(name, np.array([*spot, 0.0]), lying)
                return spot
        return None

    def put(self, name: str, spot: Floats, lying: bool = False) -> None:
        frame = flat_pose(spot[0], spot[1], spot[2], self.random.uniform(-math.pi, math.pi))
        for piece, thing in SETS.get(name, {name: GROCERIES.get(name)}).items():
            assert thing is not None
            pose = _ON_ITS_SIDE + np.eye(7)[2] * thing.size[0] / 2 if lying else thing.pose
            self.objects[piece] = thing.model_copy(update={"pose": compose(frame, pose)})

    def hold(self, name: str) -> None:
        """Have a thing start in the gripper. Until then it waits out of the way."""
        self.held = name
        self.put(name, np.array([furniture.BACK - 0.06, furniture.MIDDLE, 0]))

    def reserve(self, spot: Floats, radius: float) -> None:
        self._taken.append((spot[:2], radius))

    def clutter(self, count: int, avoiding: tuple[str | None, ...] = ()) -> None:
        """Add this many other things, or as many as fit."""
        others = [n for n in (*GROCERIES, *SETS) if n not in self.objects and n not in avoiding]
        for name in self.random.permutation(others).tolist():
            lying = name in CANS and self.random.random() < 0.2
            count -= count > 0 and self.scatter(name, lying=lying) is not None


def _footprint(thing: SceneObject) -> float:
    return (math.hypot(*thing.size[:2]) if thing.shape == "box" else thing.size[0]) / 2 + 0.002


def lay_out(
    task: Task, random: np.random.Generator, distractors: int, with_drawers: bool = False
) -> Layout:
    """A counter on which the task can be done, and is not done yet. Some have no drawers."""
    layout = Layout(random)
    needs_drawers = task.thing in DRAWERS or task.place in DRAWERS
    layout.with_drawers = needs_drawers or random.random() < 0.85 or with_drawers
    for drawer in DRAWERS:
        if random.random() < (0.3 if needs_drawers else 0.1):
            layout.openings[drawer] = random.uniform(0.6, 1)
    _arrange(task, layout)
    for drawer, opening in layout.openings.items():
        if layout.with_drawers and drawer != task.place and opening > 0.8 and distractors:
            distractors -= _stock(layout, drawer, (task.thing, task.place))
    layout.clutter(distractors)
    return layout


def _stock(layout: Layout, drawer: str, avoiding: tuple[str | None, ...]) -> bool:
    name = str(layout.random.choice(list(GROCERIES)))
    if name in avoiding or name in layout.objects or GROCERIES[name].size[-1] > 0.06:
        return False
    _put_in_drawer(layout, name, drawer)
    return True


def _put_in_drawer(layout: Layout, name: str, drawer: str) -> None:
    spot = furniture.drawer_centre(drawer, layout.openings[drawer])
    layout.put(name, spot + layout.random.uniform(-1, 1, 3) * [0.015, 0.03, 0])


def _arrange(task: Task, layout: Layout) -> None:
    random, thing, place = layout.random, task.thing, task.place or ""
    match task.skill:
        case "open_drawer":
            layout.openings[thing] = random.choice([0, 0, random.uniform(0, 0.3)])
        case "close_drawer":
            layout.openings[thing] = random.uniform(0.5, 1)
        case "put_in":
            layout.openings[place] = random.uniform(0.85, 1)
            layout.scatter(thing, FINGER_ROOM)
        case "take_out":
            layout.openings[place] = random.uniform(0.92, 1)
            _put_in_drawer(layout, thing, place)
            layout.reserve(furniture.landing(DRAWERS[place]), FINGER_ROOM)
        case "put_down":
            layout.hold(thing)
            layout.reserve(furniture.landing(random.choice(list(DRAWERS.values()))), FINGER_ROOM)
        case "move_near":
            _arrange_pair(layout, thing, place)
        case "knock_over" | "place_upright":
            spot = layout.scatter(thing, FINGER_ROOM, lying=task.skill == "place_upright")
            assert spot is not None
            # A lane for the thing to fall in, or for the hand to come in level.
            falls = task.skill == "knock_over"
            near, far, width = (-0.06, 0.1, 0.045) if falls else (AREA[0, 0] - spot[0], 0.03, 0.065)
            for along in np.linspace(near, far, 5):
                layout.reserve(spot + np.array([along, 0]), width)
        case _:
            layout.scatter(thing, FINGER_ROOM, lying=thing in CANS and random.random() < 0.2)


def _arrange_pair(layout: Layout, thing: str, landmark: str) -> None:
    while True:
        start, goal = layout.random.uniform(AREA[0], AREA[1], (2, 2))
        if (distance := math.dist(start, goal)) > APART:
            break
    for name, spot in ((thing, start), (landmark, goal)):
        layout.put(name, np.array([*spot, 0.0]))
    layout.reserve(start, FINGER_ROOM)
    layout.reserve(goal, _footprint(GROCERIES[landmark]))
    layout.reserve(goal + (start - goal) * NEIGHBOURLY / distance, FINGER_ROOM)
