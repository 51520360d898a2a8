"""How the filmed person moves: stops of the hand's working point, joined smoothly."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.core.geometry import facing, heading
from motorium.hardware.sim.home.hand import Shape
from motorium.hardware.sim.home.parts import Thing

_UP = np.array([0, 0, 1.0])


@dataclass(frozen=True)
class Stop:
    seconds: float
    """From the stop before."""
    point: Floats
    turn: Rotation
    shape: Shape = "grasp"
    gap: float = 0.07
    relaxed: float = 0.0
    moves: str | None = None
    """The thing that goes with the hand on the way here."""
    falls: float = 0.0
    """How far that thing drops instead."""
    lingers: bool = True
    """False for a point that the hand passes through."""


def _reach(at: Stop, random: np.random.Generator) -> list[Stop]:
    back = -0.07 * at.turn.apply(_UP) + 0.03 * _UP
    ready = replace(at, seconds=0.9, point=at.point + back, relaxed=0, lingers=False)
    return [ready, replace(at, seconds=random.uniform(0.4, 0.55))]


def _leave(at: Stop) -> Stop:
    back = -0.06 * at.turn.apply(_UP) + 0.06 * _UP
    return replace(at, seconds=0.45, point=at.point + back, moves=None, falls=0, lingers=False)


def _take(thing: Thing, turn: Rotation, random: np.random.Generator) -> list[Stop]:
    wide = Stop(0, thing.point(thing.grip), turn, gap=max(thing.width + 0.022, 0.06))
    return [*_reach(wide, random), replace(wide, seconds=0.4, gap=thing.width)]


def _top_grip(thing: Thing, to: Floats, random: np.random.Generator) -> Rotation:
    """From the right, so that the hand does not hide its own fingers from the chest."""
    is_long = (
        thing.radius > thing.width
        and "" in thing.parts
        and thing.parts[""].solids[0].shape == "box"
    )
    leftmost = max(point[1] / point[0] for point in (thing.pose, to))
    bearing = heading(thing.pose[3:]) if is_long else leftmost + random.uniform(0.6, 0.9)
    return facing(bearing, random.uniform(0.4, 0.6), random.uniform(-0.35, -0.15))


def _over(start: Stop, goal: Floats, height: float, name: str) -> list[Stop]:
    top = max(start.point[2], goal[2]) + height
    way = replace(start, moves=name, lingers=False)
    seconds = 0.35 + 1.3 * math.dist(start.point, goal)
    return [
        replace(way, seconds=0.5, point=np.append(0.9 * start.point[:2] + 0.1 * goal[:2], top)),
        replace(way, seconds=seconds, point=np.append(0.1 * start.point[:2] + 0.9 * goal[:2], top)),
        replace(way, seconds=0.55, point=goal, lingers=True),
    ]


def _let_go(held: Stop, gap: float, falls: float = 0.0) -> list[Stop]:
    opened = replace(held, seconds=0.4, gap=gap, moves=held.moves if falls else None, falls=falls)
    return [replace(held, seconds=0.1), opened, _leave(opened)]


def carry(
    name: str,
    thing: Thing,
    to: Floats,
    over: float,
    random: np.random.Generator,
    falls: float = 0.0,
) -> list[Stop]:
    """Bring a thing's underside to a point, or let it fall there. `over` is what it must clear."""
    stops = _take(thing, _top_grip(thing, to, random), random)
    goal = to + (thing.grip[2] + falls) * _UP
    top = over + thing.grip[2] + random.uniform(0.03, 0.06)
    stops += _over(stops[-1], goal, max(top - max(stops[-1].point[2], goal[2]), 0.04), name)
    return stops + _let_go(stops[-1], stops[0].gap, falls)


def wipe(name: str, thing: Thing, surface: Thing, random: np.random.Generator) -> list[Stop]:
    stops, height = (
        _take(thing, _top_grip(thing, surface.pose, random), random),
        surface.floor + thing.grip[2],
    )
    ends = [
        surface.point((side * random.uniform(0.05, 0.065), 0, height)) for side in (-1, 1, -1, 1)
    ]
    stops += _over(stops[-1], ends[0], 0.07, name)
    stops += [replace(stops[-1], seconds=random.uniform(0.5, 0.65), point=end) for end in ends[1:]]
    return stops + _let_go(stops[-1], stops[0].gap)


def _slide(thing: Thing) -> Floats:
    return thing.point(thing.parts[""].slides or _UP) - thing.pose[:3]


def pull(name: str, thing: Thing, random: np.random.Generator) -> list[Stop]:
    turn = facing(
        heading(thing.pose[3:]) + random.uniform(0.3, 0.6), random.uniform(0.2, 0.4), -0.25
    )
    stops = _take(thing, turn, random)
    goal = stops[-1].point + random.uniform(0.85, 1) * _slide(thing)
    stops.append(replace(stops[-1], seconds=random.uniform(0.8, 1.1), point=goal, moves=name))
    return stops + _let_go(stops[-1], stops[0].gap)


def _touch(
    at: Stop, name: str, by: Floats, seconds: float, random: np.random.Generator
) -> list[Stop]:
    moved = replace(at, seconds=seconds, point=at.point + by, moves=name)
    stops = [*_reach(at, random), replace(at, seconds=0.1), moved, replace(moved, seconds=0.3)]
    back = replace(moved, seconds=0.35, point=moved.point - 0.04 * by / np.linalg.norm(by))
    return [*stops, replace(back, moves=None, lingers=False), _leave(back)]


def push(name: str, thing: Thing, random: np.random.Generator) -> list[Stop]:
    way = thing.opening * _slide(thing)
    turn = facing(heading(thing.pose[3:]) + random.uniform(0, 0.3), random.uniform(0.3, 0.5))
    point = thing.point(thing.grip * [1, 0, 1] - [0.014, 0, 0]) + way
    return _touch(Stop(0, point, turn, "push"), name, -way, random.uniform(0.8, 1.1), random)


def press(name: str, thing: Thing, random: np.random.Generator) -> list[Stop]:
    way = _slide(thing)
    turn = facing(heading(thing.pose[3:]) / 2 + random.uniform(0.5, 0.8), random.uniform(0.5, 0.7))
    at = Stop(0, thing.point(thing.grip), turn, "press")
    return _touch(at, name, way, 0.25 + 8 * float(np.linalg.norm(way)), random)
