"""Makes a whole motion around the imitated work: the way there, the contact, and the way back."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.core.geometry import facing
from motorium.core.scene import Solid
from motorium.core.vision.clouds import bearing, distances
from motorium.core.vision.surfaces import support
from motorium.plugins.rplusx.execution import grips
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.execution.checks import fault_of
from motorium.plugins.rplusx.execution.legs import (
    BRISK,
    FAST,
    FEELING,
    Leg,
    around,
    backed,
    nudged,
    pose,
    raised,
    through,
)
from motorium.plugins.rplusx.execution.matching import Match
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.hands.gripper import Kind
from motorium.plugins.rplusx.imitation import Work
from motorium.plugins.rplusx.paths import GripperPath, progress

_TRIES = 14
_BACK, _CLEAR, _DOUBT = 0.07, 0.04, 0.02
"""Metres: from where the gripper comes in; over what it passes; and that a contact may be off."""
_STRAIGHT = 0.025
"""A path that strays less than this from its chord is straight. The rest is the hand's noise."""
_LANDED, _PRESSED, _STUCK = 7.0, 20.0, 25.0
"""Newtons."""
_ASTRAY, _DROP = 0.08, 0.2
"""Metres: from the thing to an imitated contact, and from its place to the letting go."""
_FLIP, _UP, _FLAT = Rotation.from_euler("z", np.pi), np.array([0, 0, 1.0]), np.array([1.0, 1, 0])


@dataclass(frozen=True)
class Planner:
    arm: Arm
    here: Surroundings
    match: Match
    joints: Floats
    keep_out: Mapping[str, Solid]

    def plan(self, kind: Kind, work: Work) -> list[Leg]:
        first, last = work.path.points[[0, work.arrival]]
        place = self.match.place if len(self.match.place) else last[None]
        if (
            distances(first[None], self.match.thing)[0] > _ASTRAY
            or distances(last[None], place)[0] > _DROP
        ):
            raise Refused("The imitated path misses the things, so the robot stays still.")
        options = self._grasps(work) if kind == "grasp" else self._touches(work.path)
        others, faults = np.vstack([self._others, self.here.flats]), []
        for legs in itertools.islice(options, _TRIES):
            fault = fault_of(legs, self.arm, self.joints, self.match.thing, others, self.keep_out)
            if not fault:
                return legs
            faults.append(fault)
        reason = max(faults, key=faults.count, default="the thing does not fit between the fingers")
        raise Refused(f"{self.arm.body.name} stays still, because {reason}. Move the things.")

    @cached_property
    def _start(self) -> Floats:
        return self.arm.tool_at(self.joints)

    @cached_property
    def _others(self) -> Floats:
        return self.here.obstacles[distances(self.here.obstacles, self.match.thing) > 0.005]

    def _top(self, start: Floats, end: Floats, radius: float, points: Floats) -> float:
        """The highest of some points beside the way between two poses."""
        way = around(start, end, self.arm.shoulder)[:, :3]
        return float(
            points[distances(points * _FLAT, way * _FLAT) < radius, 2].max(initial=-np.inf)
        )

    def _over(self, name: str, start: Floats, end: Floats, opening: float) -> Leg:
        height = self._top(start, end, 0.09, self.here.obstacles) + _CLEAR + self.arm.tip
        if name == "return":  # The thing is no longer where the camera saw it.
            height = max(height, start[2] + _CLEAR)
        high = raised(start, height), raised(end, height)
        across = around(*high, self.arm.shoulder)
        poses = through(start, high[0]), across[1:], through(high[1], end)[1:]
        return Leg(name, np.vstack(poses), opening, FAST)

    def _round_trip(self, legs: list[Leg]) -> list[Leg]:
        """Back at the start, the arm is again out of the camera's way."""
        there = self._over("reach", self._start, legs[0].poses[0], legs[0].opening)
        if legs[-1].holding:
            return [there, *legs]
        back = self._over("return", legs[-1].poses[-1], self._start, legs[-1].opening)
        return [there, *legs, back, Leg("rest", through(self._start, self._start), 1, dwell=0.4)]

    def _ways_up(self, turn: Rotation, point: Floats) -> list[Rotation]:
        """A gripper is the same either way up. The way that turns the wrist less is first."""
        shoulder, now = self.arm.shoulder, Rotation.from_quat(self._start[3:], scalar_first=True)
        swing = bearing(point - shoulder) - bearing(self._start[:3] - shoulder)
        natural = Rotation.from_euler("z", swing) * now
        return sorted((turn, turn * _FLIP), key=lambda it: (natural.inv() * it).magnitude())

    def _grasps(self, work: Work) -> Iterator[list[Leg]]:
        path, thing = work.path, self.match.thing
        found = grips.grips(
            path.points[0], path.turns[0], work.arrival > 0, thing, self.here, self.arm
        )
        changes = path.turns * path.turns[0].inv()
        for rank, grip in enumerate(found):
            points = path.points + changes.apply(grip.point - path.points[0])
            for turn in self._ways_up(grip.turn, grip.point)[: 2 if rank < 2 else 1]:
                held = GripperPath.of(path.times, points, changes * turn, path.openings)
                start, wide = held.poses[0], grip.opening
                moves, lets_go = (
                    self._carry(held, work.arrival) if work.arrival else ([self._guide(held)], True)
                )
                moves = [Leg("grip", through(start, start), 0, dwell=0.5), *moves]
                end = moves[-1].poses[-1]
                legs = [
                    Leg("approach", through(backed(start, _BACK), start), wide, dwell=0.1),
                    *(replace(leg, holding=grip.width) for leg in moves),
                    *[Leg("release", through(end, end), wide, dwell=0.4)] * lets_go,
                    *[Leg("leave", through(end, backed(end, _BACK)), wide)] * lets_go,
                ]
                yield self._round_trip([replace(leg, touches=True) for leg in legs])

    def _carry(self, held: GripperPath, arrival: int) -> tuple[list[Leg], bool]:
        """The legs, and whether the thing ends where it can be let go of."""
        thing, (start, end) = self.match.thing, held.poses[[0, arrival]]
        hang = start[2] - thing[:, 2].min() + 0.01
        table = None if len(self.match.place) else support(self.here.surfaces, end[:3])
        if table is not None:
            end = raised(end, table + self.arm.tip + 0.004)
        radius = max(np.linalg.norm((thing - start[:3])[:, :2], axis=1).max(), 0.06) + 0.015
        top = self._top(start, end, radius, self._others)
        height = max(top + hang + _CLEAR / 2, start[2] + _CLEAR, end[2] + _CLEAR)
        high, near = (raised(start, height), raised(end, height)), nudged(end, _DOUBT * _UP)
        across = around(*high, self.arm.shoulder)
        if (held.turns[:arrival] * held.turns[0].inv()).apply(_UP)[:, 2].min() < 0.5:
            # As in pouring, the way there is part of the work.
            across = through(
                high[0], *(raised(it, height) for it in held.poses[1:arrival]), high[1]
            )
        legs = [Leg("lift", through(start, high[0]), 0, BRISK), Leg("carry", across, 0, FAST)]
        if table is not None and end[2] - hang > table + 2 * _DOUBT:
            return legs, False
        down = nudged(end, -_DOUBT * _UP)
        legs.append(Leg("lower", through(high[1], near), 0, BRISK, dwell=0.15))
        legs.append(Leg("land", through(near, down), 0, FEELING, _LANDED, overshoot=_DOUBT))
        rest = nudged(held.poses[arrival:], down[:3] - held.points[arrival])
        if np.ptp(rest[:, :3], axis=0).max() > _STRAIGHT:
            if np.ptp(rest[:, 2]) < _STRAIGHT:
                rest[:, 2] = down[2]
            legs.append(Leg("work", through(*rest), 0))
        return legs, True

    def _guide(self, held: GripperPath) -> Leg:
        """Of something that is attached, and so moves only in its own way."""
        start, chord, stops = held.poses[0], held.points[-1] - held.points[0], held.poses
        if _is_straight(held.points) and (length := np.linalg.norm(chord)) > _STRAIGHT:
            way = grips.squared(chord, start[:3], self.match.thing)
            stops = np.array([start, np.append(start[:3] + length * way, held.poses[-1, 3:])])
        return Leg("work", through(*stops), 0, FEELING, _STUCK)

    def _touches(self, path: GripperPath) -> Iterator[list[Leg]]:
        first, chord, thing = path.points[0], path.points[-1] - path.points[0], self.match.thing
        length, eye = float(np.linalg.norm(chord)), self.here.view.camera[:3, 3]
        inward = grips.into(first, path.turns[0].apply(_UP), thing, eye)
        way = grips.squared(chord if length > _STRAIGHT else inward, first, thing)
        point = grips.touch(first, way, thing)
        # A little too far, since the force says when to stop.
        moves = (
            [(1.15 * length + 1.5 * _DOUBT) * way]
            if _is_straight(path.points)
            else path.points - first
        )
        own, pitch, roll = grips.angles_of(path.turns[0])
        own = bearing(way) if way[2] == 0 else own
        swings = own, bearing(point - self.arm.shoulder), own - 0.5, own + 0.5
        for swing, slope in itertools.product(swings, (max(pitch, 0.5), pitch + 0.3, pitch - 0.25)):
            turn = self._ways_up(facing(swing, slope, roll), point)[0]
            start = backed(pose(point, turn), self.arm.tip)
            near, stops = nudged(start, -_DOUBT * way), [nudged(start, move) for move in moves]
            off = nudged(stops[-1], -_DOUBT * way)
            yield self._round_trip(
                [
                    Leg("approach", through(backed(near, _BACK), near), 0, dwell=0.15),
                    Leg(
                        "work", through(near, *stops), 0, FEELING, _PRESSED, touches=True, dwell=0.2
                    ),
                    Leg("leave", through(stops[-1], off, backed(off, _BACK)), 0, touches=True),
                ]
            )


def _is_straight(points: Floats) -> bool:
    along = points[0] + np.outer(progress(points), points[-1] - points[0])
    return bool(np.linalg.norm(points - along, axis=1).max() < _STRAIGHT)
