"""What a clip teaches: the gripper's path, and the things to which that path is tied."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Indices, Mask, View, distances, footprint
from motorium.plugins.rplusx.changes import Sight, sights
from motorium.plugins.rplusx.cutting import Cut, pauses
from motorium.plugins.rplusx.footage import Footage
from motorium.plugins.rplusx.hands import gripper
from motorium.plugins.rplusx.hands.detector import INDEX_TIP
from motorium.plugins.rplusx.hands.gripper import Kind
from motorium.plugins.rplusx.paths import GripperPath
from motorium.plugins.rplusx.things import Thing, describe

_LIFTED = 0.03
"""Metres over the line between its ends that make a path a carry."""
_TOUCH, _BESIDE, _DWELLING = 0.012, 0.04, 0.06
"""Metres: to a thing that is touched; to one that is near; and strayed in all during a pause."""


@dataclass(frozen=True)
class Demonstration:
    kind: Kind
    path: GripperPath
    """Of the whole clip."""
    first: int
    arrival: int
    last: int
    """Rows of the path: the first contact, the end of any carry, and the letting go."""
    thing: Thing
    """What is carried or, if nothing is, the whole of what is worked."""
    place: Thing | None
    """What it is carried to, unless that is a bare surface."""

    @property
    def carries(self) -> bool:
        return self.arrival > self.first

    @property
    def work(self) -> GripperPath:
        return self.path[self.first : self.last + 1]


@dataclass(frozen=True)
class Action:
    """A cut, read. Masks are of the view before."""

    cut: Cut
    kind: Kind
    path: GripperPath
    first: int
    arrival: int
    last: int
    before: Sight
    after: Sight
    source: Mask
    """The body that the hand first touches, with whatever holds it."""
    thing: Mask
    place: Mask | None

    @property
    def emptied(self) -> Mask | None:
        """In the view after, what a carried thing was taken from, unless that is a bare surface."""
        start, end = self.path.points[[self.first, self.last]]
        stayed = np.linalg.norm(end - start) < footprint(self.before.view.points[self.thing])[1]
        return None if stayed or self.arrival == self.first else self.after.body_under(start)


def read_action(footage: Footage, cut: Cut) -> Action | None:
    """None if the footage lacks its start or end, or shows nothing where the hand stopped."""
    times, hand = footage.times, cut.track.joints
    if cut.touching.start < 2 or cut.touching.stop > len(times) - 2:
        return None
    kind = _kind(hand, times, cut.touching)
    points = gripper.working_point(hand, kind)
    still = pauses(points, times, cut.touching)
    before, after = sights(footage, cut, points[still[[0, -1]]])
    gaps = distances(points, before.points)
    if kind == "grasp":
        taking, leaving = _holds(points, still[np.argmax(gaps[still] < _BESIDE) :])
        first, last = int(taking[-1]), int(max(leaving[0], taking[-1] + 1))
        points[first], points[last] = (np.median(points[at], axis=0) for at in (taking, leaving))
        if np.ptp(points[first : last + 1], axis=0).max() < _TOUCH and last - first < 5:
            return None
    else:
        last, early = int(still[-1]), gaps[cut.touching.start : still[-1] + 1]
        met = early < max(early.min() + 0.005, _TOUCH)
        first = min(cut.touching.start + int(met.argmax()), last - 1)
    if gaps[first] > _BESIDE or last >= cut.whole.stop or first < cut.whole.start:
        return None
    source = before.body_at(points[first])
    arrival = _arrival(points, times, first, last) if kind == "grasp" else first
    thing, place = source, None
    if arrival > first:
        thing = before.moving_part(source, after)
        place = before.body_under(points[arrival], without=thing)
        points[arrival : last + 1] += _correction(before, after, thing, points[first], points[last])
    points[first + 1 : last] = gaussian_filter1d(points, 0.7, axis=0)[first + 1 : last]
    turns = gripper.orientation(hand, kind, slice(first, last + 1))
    openings = gripper.opening(hand, kind)
    openings[first : last + 1] = 0
    path, start = GripperPath.of(times, points, turns, openings)[cut.whole], cut.whole.start
    rows = first - start, arrival - start, last - start
    return Action(cut, kind, path, *rows, before, after, source, thing, place)


def _kind(hand: Floats, times: Floats, touching: slice) -> Kind:
    """Whatever shape it seems to have, a hand that lifts a thing and sets it down grasps it."""
    tip = hand[:, INDEX_TIP]
    heights = tip[pauses(tip, times, touching)[0] : touching.stop - 3, 2]
    ends = max(heights[0], heights[heights.argmax() :].min()) if len(heights) else np.inf
    return (
        "grasp" if heights.max(initial=0) > ends + 2 * _LIFTED else gripper.kind_of(hand[touching])
    )


def _holds(points: Floats, still: Indices) -> tuple[Indices, Indices]:
    """Of the still frames, those where the hand first stops, and those where it last does."""
    from_first, from_last = (
        np.linalg.norm(points[still] - points[it], axis=1) for it in still[[0, -1]]
    )
    return still[from_first.cumsum() < _DWELLING], still[from_last[::-1].cumsum()[::-1] < _DWELLING]


def _arrival(points: Floats, times: Floats, first: int, last: int) -> int:
    """Where a carry comes down, or `first` if the thing is never lifted."""
    heights = points[first : last + 1, 2]
    if heights.max() - heights[0] < _LIFTED:
        return first
    peak = first + int(heights.argmax())
    landed = peak + int(np.argmax(points[peak : last + 1, 2] < points[last, 2] + 0.015))
    if np.ptp(points[landed : last + 1], axis=0).max() < _BESIDE:
        return last
    return min(int(pauses(points, times, slice(landed, last + 1))[0]), landed + 1)


def _correction(before: Sight, after: Sight, thing: Mask, start: Floats, end: Floats) -> Floats:
    """A thing shows where it went more exactly than fingers do, if it shows whole both times."""
    was = before.view.points[thing]
    body = after.body_at(end)
    now = after.view.points[after.moving_part(body, before)] if body.any() else was[:0]
    if len(now) < 10:
        return np.zeros(3)
    (centre, radius, _), (later, seen, _) = footprint(was), footprint(now)
    rise = np.percentile(now[:, 2], 95) - np.percentile(was[:, 2], 95)
    error = np.array([*(later - centre), rise]) - (end - start)
    trusted = abs(seen / radius - 1) < 0.2 and np.linalg.norm(error) < _BESIDE
    return error * trusted


def demonstration_of(action: Action) -> Demonstration:
    view = action.before.view
    wholes = [action.source, *([] if action.place is None else [action.place])]
    source, *place = describe(
        [
            (view, _nearby(view, it, action.path.points[at]))
            for it, at in zip(wholes, (action.first, action.arrival), strict=False)
        ]
    )
    moving = view.points[action.thing]
    thing = source.part(source.points[distances(source.points, moving) < 0.003])
    rows = action.first, action.arrival, action.last
    return Demonstration(action.kind, action.path, *rows, thing, place[0] if place else None)


def _nearby(view: View, body: Mask, point: Floats) -> Mask:
    """Of something as large as a cupboard, only the part around the hand."""
    near = body & (np.square(view.points - point.astype(np.float32)).sum(axis=2) < 0.3**2)
    return near if cv2.countNonZero(near.view(np.uint8)) else body
