"""The scene just before an action or just after it, and which of its parts the action moves."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, distances, footprint
from motorium.core.vision.surfaces import Labels, joined, pieces
from motorium.plugins.rplusx.cutting import Cut
from motorium.plugins.rplusx.footage import Footage
from motorium.plugins.rplusx.hands.detector import INDEX_TIP, MIDDLE_KNUCKLE, WRIST
from motorium.plugins.rplusx.hands.lifting import without_arms
from motorium.plugins.rplusx.things import filled

_WITNESSES, _FURTHEST = 7, 25
"""Frames: that are asked whether a point has gone, and from the contact to a clear view."""
_AFLOAT, _ARM = 0.03, 0.45
"""Metres: under a piece that cannot be standing on the table, and from a wrist to its elbow."""
_AROUND = 0.09 * np.array([*np.eye(3), (0, 0, 0), (-1, 0, 0), (0, -1, 0), (1, 1, 1), (1, -1, 1)])


@dataclass(frozen=True)
class Sight:
    view: View
    labels: Labels
    """The bodies, without the arm."""
    witnesses: list[View]
    """Views from the rest of the action."""

    @cached_property
    def points(self) -> Floats:
        return self.view.points[self.labels > 0]

    def body_at(self, point: Floats) -> Mask:
        if not len(self.points):
            return self.labels > 0
        nearest = np.linalg.norm(self.points - point, axis=1).argmin()
        return self.labels == self.labels[self.labels > 0][nearest]

    def body_under(self, point: Floats, without: Mask | bool = False) -> Mask | None:
        """The body around or under a point, if there is one. Its near rim may not show."""
        others = np.where(without, 0, self.labels)
        close = np.linalg.norm(self.view.points[others > 0][:, :2] - point[:2], axis=1) < 0.12
        for number in np.flatnonzero(np.bincount(others[others > 0][close]) > 100).tolist():
            centre, radius, _ = footprint(self.view.points[others == number])
            if np.linalg.norm(point[:2] - centre) < 0.8 * radius:
                return others == number
        return None

    def shows(self, points: Floats) -> Mask:
        """Which points are on one of this view's bodies."""
        index, there = self.view.sees(points)
        return there & (self.labels[index] > 0)

    def moving_part(self, body: Mask, other: "Sight") -> Mask:
        """All of a body if the other sight has nothing in its place, or else the part that goes."""
        points, votes = self.view.points[body], np.zeros(body.shape, np.uint8)
        votes[body] = np.sum([witness.sees_past(points) for witness in self.witnesses], axis=0)
        gone = cv2.morphologyEx((votes >= 2).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2))) > 0
        if gone.sum() < 12 or other.body_under(self.view.points[gone].mean(axis=0)) is None:
            return body
        # Its edges lie close to whatever it rests on, so they are never seen to go.
        part = np.zeros_like(body)
        part[body] = distances(points, self.view.points[gone][::2]) < 0.008
        return filled(part) & body


def sights(footage: Footage, cut: Cut, ends: Floats) -> tuple[Sight, Sight]:
    """On each side of the contact, the frame in which the arm least hides the path's ends."""
    span, whole = cut.touching, cut.whole

    def sight(frames: range, first: int, last: int) -> Sight:
        scores = [_clearness(footage, cut, index, ends) for index in frames[:_FURTHEST]]
        index = frames[int(np.argmax(scores - 0.002 * np.arange(len(scores))))]
        between = np.linspace(max(first, whole.start), min(last, whole.stop - 1), _WITNESSES)
        view = footage.view(index)
        labels = pieces(view, footage.surfaces)
        witnesses = [footage.view(round(it)) for it in between]
        labels[np.isin(labels, _arms(footage, index, view, labels, witnesses))] = 0
        return Sight(view, joined(view, labels, footage.surfaces), witnesses)

    return (
        sight(range(span.start, whole.start - 1, -1), span.start + 3, span.stop + 6),
        sight(range(span.stop - 1, whole.stop), span.start - 6, span.stop - 4),
    )


def _arms(
    footage: Footage, index: int, view: View, labels: Labels, others: list[View]
) -> list[int]:
    """The pieces that hold a hand, or that are in the air near one and do not stay there."""
    found: list[int] = []
    wrists = np.array([track.joints[index, WRIST] for track in footage.tracks])
    for track in (track for track in footage.tracks if track.seen[index]):
        at, inside = view.nearest_pixels(
            view.project(track.joints[index, [WRIST, MIDDLE_KNUCKLE]])[0]
        )
        found += labels[at][inside].tolist()
    hands = list(footage.moments[index].hands.values())
    reaching = ~without_arms(view.rgb.shape, hands)
    reaching[-3:] = reaching[:, :3] = reaching[:, -3:] = True
    for number in filter(None, np.flatnonzero(np.bincount(labels[reaching])).tolist()):
        points = view.points[labels == number][::4]
        near = np.linalg.norm(points[:, None] - wrists, axis=2).min() < _ARM
        stays = np.median([other.sees(points)[1].mean() for other in others]) > 0.3
        found += [number] * bool(near and not stays and points[:, 2].min() > _AFLOAT)
    return found


def _clearness(footage: Footage, cut: Cut, index: int, ends: Floats) -> float:
    """The share of the room around some points that shows, and how far off the hand is."""
    view, hands = footage.view(index), list(footage.moments[index].hands.values())
    at, inside = view.nearest_pixels(view.project((ends[:, None] + _AROUND).reshape(-1, 3))[0])
    lost = not hands and cut.track.seen[index:].any() and cut.track.seen[:index].any()
    away = np.linalg.norm(cut.track.joints[index, INDEX_TIP] - ends, axis=1).min()
    shown = inside & without_arms(view.rgb.shape, hands)[at]
    unseen = min(np.abs(np.flatnonzero(cut.track.seen) - index).min(), 3)
    return float(shown.mean() + min(away + 0.05 * unseen, 0.35) - 0.5 * lost)
