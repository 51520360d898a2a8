"""Where a loose object might end up: poses that the reward favours, before any physics."""

import math
from dataclasses import dataclass, replace

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.cost import RADIAN, TOLERANCE, Cost
from motorium.plugins.l2r.manipulation.items import BOX, SPHERE, UP, Frame, Snapshot, turn
from motorium.plugins.l2r.manipulation.model import ArmModel
from motorium.plugins.l2r.manipulation.path import Arm
from motorium.plugins.l2r.manipulation.rewards import TABLE

_ROUNDS, _SAMPLES = 3, 24
_SPREADS = (0.004, 0.2)
"""In reaches, the narrowest and widest scatter about a good spot."""
_PROGRESS = 0.6
"""Radians. A turn that gains this much is worth making, though another must follow it."""
_COMFORT = (0.25, 0.66)
"""Distances from the shoulder's axis, in reaches, at which an arm works well."""
_BROADENING = 30
"""Tries over which the choice widens from the best spot to all the good ones."""
_ELBOW_ROOM = 0.15


@dataclass(frozen=True)
class Landing:
    spot: Floats
    """x and y."""
    up: Floats | None
    """The direction in the object's frame that will point up; None leaves it as it is."""
    yaw: float
    ground: float
    """The height of what is under the spot."""


class Landings:
    """For one object. The model must be at `seen` whenever the ground is looked at."""

    def __init__(
        self, arm: Arm, cost: Cost, name: str, seen: Snapshot, random: np.random.Generator
    ) -> None:
        self._arm, self._cost, self._name, self._seen, self._random = arm, cost, name, seen, random
        self._item, self._frame = arm.model.items[name], seen.frames[name]
        self._height, self._tilt = cost.goal.heights.get(name), cost.goal.tilts.get(name)
        self._sky = arm.model.skyline(seen, [name, *seen.held]) + 0.01
        self._spots, self._chosen = self._search(), -1

    def __bool__(self) -> bool:
        return bool(self._spots)

    def ups(self, count: int) -> tuple[Floats, Floats]:
        """Ways up that the object can keep, in the world's axes now, and the error of each."""
        axes, random = self._frame.axes, self._random
        if self._tilt is None:
            own = self._nearest_up()
            return np.tile(UP if own is None else axes @ own, (count, 1)), np.zeros(count)
        tilts = np.full(count, abs(self._tilt))
        about = random.uniform(0, math.tau, count)
        if self._height is None:  # It must stand, and may need a turn on the way.
            tilts = random.integers(3, size=count) * math.pi / 2
            about = about.round() * math.pi / 2 if self._item.shape == BOX else about
        own = np.column_stack(
            [np.sin(tilts) * np.cos(about), np.sin(tilts) * np.sin(about), np.cos(tilts)]
        )
        errors, now = np.abs(tilts - abs(self._tilt)), abs(self._frame.tilt - abs(self._tilt))
        useful = (errors < now - _PROGRESS) | (RADIAN * errors < TOLERANCE)
        return own @ axes.T, np.where(useful, RADIAN * errors, np.inf)

    def choose(self, up: Floats, tool: Frame, facing: Floats | None) -> Landing | None:
        """A good spot, and a yaw that suits a hand that holds the object so.

        `facing` is a direction of the object's to turn towards the arm. If that is vertical, the
        fingers close across the arm instead, as they must for a five-jointed one to lean.
        """
        random, shoulder = self._random, self._arm.model.reach.shoulder
        self._chosen += 1
        scope = min(self._chosen / _BROADENING, 1) * len(self._spots)
        spot = self._spots[int(scope * random.random() ** 2)]
        own = None if self._item.shape == SPHERE and self._tilt is None else up @ self._frame.axes
        outward = _bearing(spot.spot - shoulder[:2])
        _, closing, approach = (_righting(up) @ tool.axes).T
        if facing is not None and math.hypot(*(self._frame.axes @ facing)[:2]) > 0.5:
            yaw = outward + math.pi - _bearing(self._frame.axes @ facing)
        elif facing is not None:
            yaw = outward - _bearing(closing) + random.choice([-0.5, 0.5]) * math.pi
        elif math.hypot(*approach[:2]) > 0.4 and self._tilt is not None:
            yaw = outward - _bearing(approach) + random.choice([0, 0, 0.8]) * random.normal()
        else:
            yaw = outward - _bearing(tool.position - shoulder)
            yaw += random.choice([0.05, 1.2]) * random.normal()
        landing = replace(spot, up=own, yaw=yaw)
        error = self._error(landing)
        for _ in range(12):  # Turned another way, it may have to stand a little further off.
            if error < TOLERANCE / 3:
                break
            other = self._at(landing.spot + random.normal(0, error * self._arm.reach, 2), landing)
            error, landing = min(
                (error, landing), (self._error(other), other), key=lambda pair: pair[0]
            )
        return landing if error < 0.6 * TOLERANCE else None

    def frame(self, landing: Landing, now: Frame) -> Frame:
        """Where the object would be, coming from `now`."""
        righting = np.eye(3) if landing.up is None else _righting(now.axes @ landing.up)
        axes = turn(UP, landing.yaw) @ righting @ now.axes
        z = landing.ground + self._item.extent(axes, -UP)
        return Frame(
            np.array([*landing.spot, z if self._height is None else max(z, self._height)]), axes
        )

    def _nearest_up(self) -> Floats | None:
        own = self._frame.axes[2]
        if self._item.shape == SPHERE:
            return None
        if self._item.shape != BOX and abs(own[2]) < 0.7:
            return own * [1, 1, 0] / math.hypot(*own[:2])
        return np.sign(own) * (np.arange(3) == np.abs(own).argmax())

    def _at(self, spot: Floats, like: Landing) -> Landing:
        ground = self._arm.model.ground(spot[0], spot[1], self._sky, self._name, *self._seen.held)
        return replace(like, spot=spot, ground=max(ground, self._arm.model.table_height - 1))

    def _error(self, landing: Landing) -> float:
        """Of the rewards on where the object is."""
        frames = {**self._seen.frames, self._name: self.frame(landing, self._frame)}
        terms = self._cost.terms(Snapshot(frames, self._seen.openings, self._seen.tool))
        error = sum(t.error for t in terms if t.subject == self._name and t.kind != "tilt")
        off_table = landing.ground < self._arm.model.table_height - 0.2 * self._arm.reach
        return error + (off_table and self._height is None)

    def _search(self) -> list[Landing]:
        """Random search on the reward, from where the object and whatever its rewards name are."""
        goal, frames, reach = self._cost.goal, self._seen.frames, self._arm.reach
        here, shoulder = self._frame.position[:2], self._arm.model.reach.shoulder[:2]
        places = [p.name for name, p in goal.near if name == self._name and p.name in frames]
        places = [place for place in places if place != TABLE]
        centres = [here, *(frames[place].position[:2] for place in places)]
        centres += [np.array(at) for name, at in goal.positions.items() if name == self._name]
        like = Landing(here, self._nearest_up(), 0.0, 0.0)
        tried: list[tuple[float, float, Landing]] = []
        spots = centres
        for _ in range(_ROUNDS + 1):
            for spot in spots:
                landing, distance = self._at(spot, like), math.dist(spot, shoulder) / reach
                awkward = max(_COMFORT[0] - distance, distance - _COMFORT[1], 0)
                perched = (
                    max(landing.ground - self._arm.model.table_height, 0) / reach * (not places)
                )
                error, away = self._error(landing), math.dist(spot, centres[-1]) / reach
                turned = self._tilt is not None
                cramped = turned and crowding(self._arm.model, self._seen, self._name, spot)
                score = error + 0.1 * (awkward + cramped) + 0.02 * away + 0.5 * perched
                tried.append((score, error, landing))
            tried.sort(key=lambda entry: entry[0])
            parents = [entry[2].spot for entry in tried[:4]] + centres[-1:]
            spots = [
                parents[index % len(parents)] + self._random.normal(0, spread * reach, 2)
                for index, spread in enumerate(np.geomspace(*_SPREADS, _SAMPLES))
            ]
        good = [(score, landing) for score, error, landing in tried if error < TOLERANCE]
        return [landing for score, landing in good if score < good[0][0] + TOLERANCE]


def crowding(arm: ArmModel, seen: Snapshot, name: str, spot: Floats) -> float:
    """By how many reaches a spot lacks the room that a leaning hand needs."""
    above = arm.table_height + 0.005
    others = [(it, seen.frames[n]) for n, it in arm.items.items() if n != name]
    gaps = [it.outside(frame, spot) for it, frame in others if it.deck(frame) > above or it.body]
    return max(_ELBOW_ROOM - min(gaps, default=math.inf) / arm.reach.length, 0.0)


def open_spot(
    arm: ArmModel, seen: Snapshot, name: str, random: np.random.Generator
) -> tuple[float, float]:
    """Somewhere on the table with room around it, not far round from where the object is."""
    shoulder, level = arm.reach.shoulder[:2], arm.table_height
    bearings = _bearing(seen.frames[name].position[:2] - shoulder) + random.normal(0, 0.6, _SAMPLES)
    distances = arm.reach.length * random.uniform(0.42, _COMFORT[1], (_SAMPLES, 1))
    spots = shoulder + distances * np.column_stack([np.cos(bearings), np.sin(bearings)])
    x, y = min(
        spots,
        key=lambda at: (
            crowding(arm, seen, name, at) + abs(arm.ground(at[0], at[1], level + 0.1, name) - level)
        ),
    )
    return x, y


def _bearing(vector: Floats) -> float:
    return math.atan2(vector[1], vector[0])


def _righting(up: Floats) -> Floats:
    """The shortest turn that makes a direction point up."""
    length = math.hypot(up[0], up[1])
    axis = np.array([up[1], -up[0], 0]) / length if length > 1e-6 else np.array([1.0, 0, 0])
    return turn(axis, math.atan2(length, up[2]))
