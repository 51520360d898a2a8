"""The negative of an arm's reward: how far a snapshot is from each thing that a goal asks."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import heading
from motorium.plugins.l2r.manipulation.items import UP, Snapshot
from motorium.plugins.l2r.manipulation.model import ArmModel
from motorium.plugins.l2r.manipulation.rewards import PALM, REST, TABLE, Goal, Place

TOLERANCE = 0.015
"""A reward is met when its error is below this. Errors are in reaches."""
RADIAN = 0.1
"""The error that a radian of tilt makes."""

_OPENING, _CONTACT = 0.25, 15.0
"""The same for a joint's whole travel, and for the gap from the hand to what it should touch."""
_SNUG = 0.4
"""And for the gap between two things that one hand is to take."""
_ASKEW = 0.015
"""Two things in one hand cannot both be at exactly their heights."""
_CENTRAL = 0.5
"""The part of a deck that counts as on it."""
_BESIDE, _ABREAST, _HOVER = (0.025, 0.045), 0.015, 0.07
_BEARINGS = {"back": 0.0, "left": math.pi / 2, "front": math.pi, "right": -math.pi / 2}


class Term(NamedTuple):
    subject: str
    kind: str
    error: float


class Cost:
    """`snug` asks that things side by side be as near as their shapes could ever let them."""

    def __init__(self, goal: Goal, arm: ArmModel, snug: bool = False) -> None:
        self.goal, self._arm, self._reach = goal, arm, arm.reach.length
        self._snug = snug

    def terms(self, seen: Snapshot) -> Iterator[Term]:
        goal, reach = self.goal, self._reach
        for name, place in goal.near:
            error = self._palm(place, seen) if name == PALM else self._placed(name, place, seen)
            yield Term(name, "place", error / reach)
        for name, target in goal.positions.items():
            yield Term(name, "place", math.dist(_position(name, seen)[:2], target) / reach)
        play = _ASKEW * (len(goal.heights.keys() - {PALM}) > 1)
        for name, z in goal.heights.items():
            yield Term(name, "height", max(abs(_position(name, seen)[2] - z) / reach - play, 0.0))
        for name, tilt in goal.tilts.items():
            yield Term(name, "tilt", RADIAN * abs(seen.frames[name].tilt - abs(tilt)))
        for name, opening in goal.openings.items():
            yield Term(name, "opening", _OPENING * abs(seen.openings[name] - opening))

    def unmet(self, seen: Snapshot) -> set[str]:
        return {term.subject for term in self.terms(seen) if term.error > TOLERANCE}

    def palm_target(self, seen: Snapshot) -> Floats:
        """Where the tool should be, if it is not to touch anything."""
        goal, target = self.goal, seen.tool.position.copy()
        for name, place in goal.near:
            if name == PALM and not self.is_touch(place):
                target = self._hovering(place, seen)
        target[:2] = goal.positions.get(PALM, target[:2])
        target[2] = goal.heights.get(PALM, target[2])
        return target

    def is_touch(self, place: Place) -> bool:
        return not place.spot and place.name in self._arm.objects

    def supports(self, under: str, name: str, seen: Snapshot) -> float:
        """How far within another object's deck an object stands; below 0 if it does not."""
        items, frames = self._arm.items, seen.frames
        rise = items[name].bottom(frames[name]) - items[under].deck(frames[under])
        if name == under or not -0.004 < rise / self._reach < 0.05:
            return -1.0
        return -items[under].outside(frames[under], frames[name].position)

    def _palm(self, place: Place, seen: Snapshot) -> float:
        if self.is_touch(place):
            return _CONTACT * seen.gaps.get(place.name, 0.05)
        return math.dist(seen.tool.position, self.palm_target(seen))

    def _hovering(self, place: Place, seen: Snapshot) -> Floats:
        arm, margin = self._arm, _HOVER * self._reach
        if place.name == REST:
            return arm.rest.position.copy()
        if place.name == TABLE:
            return np.array([*seen.tool.position[:2], arm.table_height + margin])
        item, frame = arm.items[place.name], seen.frames[place.name]
        target = np.array([*frame.position[:2], item.top(frame) + margin])
        if place.spot in ("", "top", "center"):
            return target
        way = self._way("front" if place.spot == "side" else place.spot)
        return target + way * (item.extent(frame.axes, way) + margin) - UP * margin / 2

    def _way(self, spot: str) -> Floats:
        angle = heading(self._arm.world.embodiment.home_base_pose[3:]) + _BEARINGS[spot]
        return np.array([math.cos(angle), math.sin(angle), 0.0])

    def _placed(self, name: str, place: Place, seen: Snapshot) -> float:
        arm, frame = self._arm, seen.frames[name]
        bottom, aloft = arm.items[name].bottom(frame), name in self.goal.heights
        if place.name == REST:
            return math.dist(frame.position[:2], arm.rest.position[:2])
        if place.name == TABLE:
            upon = max(self.supports(other, name, seen) for other in arm.objects)
            return 0.0 if aloft else abs(bottom - arm.table_height) + (upon > 0) * (upon + 0.03)
        item, there = arm.items[place.name], seen.frames[place.name]
        flat = item.top(there) - item.bottom(there) < 0.25 * item.half.max()
        if place.spot in ("top", "center") or (not place.spot and (item.hollow or flat)):
            rise = bottom - item.deck(there)
            piled = item.hollow * 0.5 * (item.top(there) - item.deck(there))
            vertical = 0.0 if aloft else 2 * max(rise - piled, -rise, 0.0)
            return math.hypot(max(item.outside(there, frame.position, _CENTRAL), 0.0), vertical)
        offset = (frame.position - there.position) * [1, 1, 0]
        if self._snug:
            nearest = item.girth(there) + arm.items[name].girth(frame)
            return _SNUG * max(math.hypot(*offset) - nearest, 0) + abs(bottom - item.bottom(there))
        way = (
            offset / (np.linalg.norm(offset) + 1e-9)
            if place.spot in ("", "side")
            else self._way(place.spot)
        )
        gap = (
            float(offset @ way)
            - item.extent(there.axes, way)
            - arm.items[name].extent(frame.axes, -way)
        )
        least, most = (limit * self._reach for limit in _BESIDE)
        aside = math.dist(offset, (offset @ way) * way) - _ABREAST * self._reach
        level = item.bottom(there) if item.loose else arm.table_height
        vertical = 0.0 if aloft else 2 * abs(bottom - level)
        return math.hypot(max(least - gap, gap - most, 0.0), max(aside, 0.0), vertical)


def _position(name: str, seen: Snapshot) -> Floats:
    return (seen.tool if name == PALM else seen.frames[name]).position
