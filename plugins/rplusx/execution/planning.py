"""Makes a whole motion around the imitated work, and checks all of it before any is begun."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.plugins.rplusx.clouds import distances
from motorium.plugins.rplusx.execution import grips
from motorium.plugins.rplusx.execution.arm import Arm, approach_of
from motorium.plugins.rplusx.execution.grips import Grip
from motorium.plugins.rplusx.execution.legs import FAST, FEELING, Leg, around, pose, raised, through
from motorium.plugins.rplusx.execution.matching import Match
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.hands.gripper import Kind
from motorium.plugins.rplusx.imitation import Work
from motorium.plugins.rplusx.paths import GripperPath
from motorium.plugins.rplusx.surfaces import support

_TRIES = 14
_BACK, _CLEAR, _DOUBT = 0.07, 0.04, 0.02
"""Metres: from where the gripper comes in; over what it passes; and that a contact may be off."""
_STRAIGHT = 0.025
"""A path that strays less than this from its chord is straight, and the rest is the hand's noise."""
_LANDED, _PRESSED, _STUCK = 7.0, 20.0, 25.0
"""Newtons."""
_FLIP = Rotation.from_euler("z", np.pi)
_ASTRAY = 0.08


@dataclass(frozen=True)
class Planner:
    arm: Arm
    here: Surroundings
    match: Match
    joints: Floats

    def plan(self, kind: Kind, work: Work) -> list[Leg]:
        if distances(work.path.points[:1], self.match.thing)[0] > _ASTRAY:
            raise Refused(
                "The imitated path does not start at the thing, so the robot stays still."
            )
        options = self._grasps(work) if kind == "grasp" else self._touches(work.path)
        faults = []
        for legs in itertools.islice(options, _TRIES):
            if not (fault := self._fault(legs)):
                return legs
            faults.append(fault)
        reason = max(faults, key=faults.count, default="it does not fit between the fingers")
        raise Refused(
            f"{self.arm.body.name} stays still, because {reason}. Move the things, or clear the way."
        )

    def _coming(self, ready: Floats, opening: float) -> Leg:
        start, shoulder = self.arm.tool_at(self.joints), self.arm.shoulder
        height = self._top_near(around(start, ready, shoulder), 0.09) + _CLEAR + self.arm.tip
        high = raised(start, height), raised(ready, height)
        poses = through(start, high[0]), around(*high, shoulder)[1:], through(high[1], ready)[1:]
        return Leg("reach", np.vstack(poses), opening, FAST)

    def _top_near(self, poses: Floats, radius: float, among: Floats | None = None) -> float:
        points = self.here.obstacles if among is None else among
        near = distances(points * [1, 1, 0], poses[:, :3] * [1, 1, 0]) < radius
        return float(points[near, 2].max(initial=-np.inf))

    def _ways_up(self, turn: Rotation, point: Floats) -> list[Rotation]:
        """A gripper is the same either way up, so the way with less turning of the wrist is first."""
        start, shoulder = self.arm.tool_at(self.joints), self.arm.shoulder
        swing = np.arctan2(*(point - shoulder)[1::-1]) - np.arctan2(*(start[:3] - shoulder)[1::-1])
        natural = Rotation.from_euler("z", swing) * Rotation.from_quat(start[3:], scalar_first=True)
        return sorted((turn, turn * _FLIP), key=lambda it: (natural.inv() * it).magnitude())

    def _grasps(self, work: Work) -> Iterator[list[Leg]]:
        path, found = (
            work.path,
            grips.grips(
                work.path.points[0],
                work.path.turns[0],
                work.arrival > 0,
                self.match.thing,
                self.here,
                self.arm,
            ),
        )
        for rank, grip in enumerate(found):
            for turn in self._ways_up(grip.turn, grip.point)[: 2 if rank < 2 else 1]:
                changes = path.turns * path.turns[0].inv()
                held = GripperPath.of(
                    path.times,
                    path.points + changes.apply(grip.point - path.points[0]),
                    changes * turn,
                    path.openings,
                )
                start = held.poses[0]
                ready = _backed(start, _BACK)
                legs = [
                    self._coming(ready, grip.opening),
                    Leg("approach", through(ready, start), grip.opening, touches=True, dwell=0.1),
                    Leg("grip", through(start, start), 0, touches=True, dwell=0.5),
                    *(self._carry(held, work.arrival) if work.arrival else [self._guide(held)]),
                ]
                yield legs + _letting_go(legs[-1].poses[-1], grip)

    def _carry(self, held: GripperPath, arrival: int) -> list[Leg]:
        thing, (start, end) = self.match.thing, held.poses[[0, arrival]]
        hang = start[2] - thing[:, 2].min() + 0.01
        radius = max(np.linalg.norm((thing - start[:3])[:, :2], axis=1).max(), 0.06) + 0.015
        if (
            len(self.match.place) == 0
            and (table := support(self.here.surfaces, end[:3])) is not None
        ):
            end = raised(end, table + self.arm.tip + 0.004)
        others = self.here.obstacles[distances(self.here.obstacles, thing) > 0.005]
        top = self._top_near(around(start, end, self.arm.shoulder), radius, others)
        height = max(top + hang + _CLEAR / 2, start[2] + _CLEAR, end[2] + _CLEAR)
        high, near = (raised(start, height), raised(end, height)), raised(end, end[2] + _DOUBT)
        tilted = (held.turns[:arrival] * held.turns[0].inv()).apply([0, 0, 1])[:, 2].min() < 0.5
        across = around(*high, self.arm.shoulder)
        if tilted:  # As in pouring, the way there is part of the work.
            across = through(
                high[0], *(raised(it, height) for it in held.poses[1:arrival]), high[1]
            )
        down = end - np.array([0, 0, _DOUBT, 0, 0, 0, 0])
        legs = [
            Leg("lift", through(start, high[0]), 0, 0.25, touches=True),
            Leg("carry", across, 0, FAST, touches=True),
            Leg("lower", through(high[1], near), 0, 0.25, touches=True, dwell=0.15),
            Leg("land", through(near, down), 0, FEELING, _LANDED, touches=True),
        ]
        rest = held.poses[arrival:] + np.append(down[:3] - held.points[arrival], np.zeros(4))
        if len(rest) > 1 and np.ptp(rest[:, :3], axis=0).max() > _STRAIGHT:
            if np.ptp(rest[:, 2]) < _STRAIGHT:
                rest[:, 2] = down[2]
            legs.append(Leg("work", through(*rest), 0, touches=True))
        return legs

    def _guide(self, held: GripperPath) -> Leg:
        """Of something that is attached, and so moves only in its own way."""
        start, chord = held.poses[0], held.points[-1] - held.points[0]
        if _is_straight(held.points) and (length := np.linalg.norm(chord)) > _STRAIGHT:
            way = grips.squared(chord, start[:3], self.match.thing)
            poses = through(start, np.append(start[:3] + length * way, held.poses[-1, 3:]))
        else:
            poses = through(*held.poses)
        return Leg("work", poses, 0, FEELING, _STUCK, touches=True)

    def _touches(self, path: GripperPath) -> Iterator[list[Leg]]:
        chord, thing = path.points[-1] - path.points[0], self.match.thing
        length = float(np.linalg.norm(chord))
        finger = grips.into(
            path.points[0], path.turns[0].apply([0, 0, 1]), thing, self.here.view.camera[:3, 3]
        )
        way = grips.squared(chord if length > _STRAIGHT else finger, path.points[0], thing)
        point, way = grips.touch(path.points[0], way, thing)
        bearing, pitch, roll = grips.angles_of(path.turns[0])
        if way[2] == 0:
            bearing = float(np.arctan2(way[1], way[0]))
        outward = float(np.arctan2(*(point - self.arm.shoulder)[1::-1]))
        for swing, slope in itertools.product(
            (bearing, outward, bearing - 0.5, bearing + 0.5),
            (max(pitch, 0.5), pitch + 0.3, pitch - 0.25),
        ):
            turn = self._ways_up(grips.facing(swing, slope, roll), point)[0]
            start = pose(point - self.arm.tip * turn.apply([0, 0, 1]), turn)
            if _is_straight(path.points):
                stops = [start + np.append((length * 1.15 + 1.5 * _DOUBT) * way, np.zeros(4))]
            else:
                stops = [start + np.append(it - path.points[0], np.zeros(4)) for it in path.points]
            near = start - np.append(_DOUBT * way, np.zeros(4))
            ready, off = _backed(near, _BACK), stops[-1] - np.append(_DOUBT * way, np.zeros(4))
            yield [
                self._coming(ready, 0),
                Leg("approach", through(ready, near), 0, dwell=0.15),
                Leg("work", through(near, *stops), 0, FEELING, _PRESSED, touches=True, dwell=0.2),
                Leg("leave", through(stops[-1], off, _backed(off, _BACK)), 0, touches=True),
            ]

    def _fault(self, legs: list[Leg]) -> str | None:
        arm, joints, everything = self.arm, self.joints, self.here.obstacles
        untouched = everything[distances(everything, self.match.thing) > 0.005]
        flats, sunk = self.here.flats, False
        for leg in legs:
            rows = arm.follow(joints, leg.poses[1:], exact=leg.speed < FAST)
            if rows is None:
                return "the path is out of its reach"
            # From a leg that feels its way, the plan runs deeper than the gripper will.
            sunk |= leg.force is not None and leg.name == "land"
            points = np.vstack([untouched if leg.touches else everything, flats])
            points = points - np.array([0, 0, _DOUBT]) * sunk
            for row in rows[:0:-2]:
                if (
                    arm.holds(
                        points,
                        row,
                        leg.opening
                        if leg.opening or not leg.touches
                        else 0.5 * (legs[0].opening > 0),
                        -0.002,
                    ).sum()
                    > 3
                ):
                    return f"it would hit something ({leg.name})"
                if arm.strikes_itself(row):
                    return "it would hit itself"
            joints = rows[-1]
        return None


def _backed(at: Floats, distance: float) -> Floats:
    return np.append(at[:3] - distance * approach_of(at), at[3:])


def _is_straight(points: Floats) -> bool:
    chord = points[-1] - points[0]
    shares = ((points - points[0]) @ chord / max(chord @ chord, 1e-9)).clip(0, 1)
    return bool(
        np.linalg.norm(points - points[0] - np.outer(shares, chord), axis=1).max() < _STRAIGHT
    )


def _letting_go(at: Floats, grip: Grip) -> list[Leg]:
    return [
        Leg("release", through(at, at), grip.opening, touches=True, dwell=0.4),
        Leg("leave", through(at, _backed(at, _BACK)), grip.opening, touches=True),
    ]
