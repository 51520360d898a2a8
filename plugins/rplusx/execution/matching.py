"""Ties the retrieved demonstrations to the live view, as examples for an imitator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.core.vision.clouds import about_vertical, bearing, distances, inverse, moved
from motorium.plugins.rplusx import keypoints
from motorium.plugins.rplusx.demonstration import Demonstration
from motorium.plugins.rplusx.execution.readiness import require_undone, require_unplaced
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.imitation import Example, Keypoints, Work
from motorium.plugins.rplusx.keypoints import Fit, Found, Sought
from motorium.plugins.rplusx.retrieval.captions import Caption
from motorium.plugins.rplusx.retrieval.household import household
from motorium.plugins.rplusx.things import Thing, portraits

_POSSIBLE, _CERTAIN = 0.45, 0.68
_WORSE = 0.08
"""A clip that fits by so much less than the best is left out."""
_OWN = 0.02
"""Metres from a fitted thing within which live points belong to it."""
_ROOM, _COMFORT = 0.05, (0.35, 0.7)
"""Metres: around a thing that is set down, and from the shoulder to there."""
_MARKS = np.array([[0.05, 0, 0], [-0.025, 0.043, 0], [-0.025, -0.043, 0]])
"""Stand in for keypoints on a bare surface."""


@dataclass(frozen=True)
class Match:
    examples: list[Example]
    used: list[int]
    """Which demonstration each example is."""
    live: Keypoints
    thing: Floats
    """The live points of what is touched."""
    place: Floats
    likeness: float


def match(
    shown: Sequence[Demonstration],
    here: Surroundings,
    shoulder: Floats,
    caption: Caption,
    opposite: Sequence[Demonstration] = (),
) -> Match:
    """`opposite` is of the action that undoes this one."""
    names = caption.thing, caption.holder or caption.thing
    carries = shown[0].carries
    bearings = [bearing(it.work.turns[0].apply([0, 0, 1])) for it in shown]

    def handy(body: Thing) -> list[float]:
        return [bearing(body.centre - shoulder) - it for it in bearings]

    wanted = [Sought(it.thing, None if carries else it.work.points[0]) for it in shown]
    found = _sure(keypoints.find(wanted, here.bodies, handy), wanted, here, names)
    require_undone(shown, opposite, found, here, caption)
    each = list(zip(shown, found.fits, handy(found.body), strict=True))
    yaws = [yaw if carries and it.thing.is_round else fit.yaw for it, fit, yaw in each]
    starts = [
        fit.turned(it.thing.centre, yaw) for (it, fit, _), yaw in zip(each, yaws, strict=True)
    ]
    likeness = np.array([fit.likeness for fit in found.fits])
    best, own = int(likeness.argmax()), found.body.points
    marks, ends, place = np.zeros((0, 3)), starts, np.zeros((0, 3))
    if carries:
        own = own[
            distances(own, moved(found.fits[best].placement, shown[best].thing.points)) < _OWN
        ]
    if places := [Sought(it.place) for it in shown if it.place]:
        apart = keypoints.find(places, here.bodies, lambda _: yaws, found.body)
        require_unplaced(shown[best], found.body, places, yaws, apart, caption)
        there = _sure(apart, places, here, names[::-1])
        ends = list(map(_arriving, shown, there.fits, yaws))
        marks, place = there.keypoints(), there.body.points
        likeness = (likeness + np.array([fit.likeness for fit in there.fits])) / 2
    elif carries:
        near = moved(starts[best], _landing(shown[best]))
        spot = _bare_spot(here, near, shown[best].thing.radius, shoulder)
        ends = [
            about_vertical(yaw, _landing(it), spot) for it, yaw in zip(shown, yaws, strict=True)
        ]
        marks = spot + _MARKS
    live = Keypoints(found.keypoints(), marks)
    used = [i for i in np.argsort(-likeness).tolist() if likeness[i] > likeness.max() - _WORSE]
    examples = [_example(shown[i], live, starts[i], ends[i]) for i in used]
    return Match(examples, used, live, own, place, float(likeness.max()))


def _arriving(shown: Demonstration, fit: Fit, yaw: float) -> Floats:
    """A thing is not turned on the way if it, or where it is set down, is round."""
    stays = np.ptp(shown.path.points[shown.arrival : shown.last + 1], axis=0).max() < _OWN
    is_round = shown.thing.is_round or (shown.place and shown.place.is_round)
    return fit.turned(_landing(shown), yaw) if stays and is_round else fit.placement


def _example(shown: Demonstration, live: Keypoints, start: Floats, end: Floats) -> Example:
    own = moved(inverse(start), live.thing), moved(inverse(end), live.place)
    return Example(Keypoints(*own), Work(shown.work, shown.arrival - shown.first))


def _sure(
    found: Found | None, sought: Sequence[Sought], here: Surroundings, names: tuple[str, ...]
) -> Found:
    """A middling fit may be a new bowl or only a plate, so it must also look like its name."""
    if found and found.likeness > _CERTAIN:
        return found
    if found and found.likeness > _POSSIBLE:
        fit, wanted = max(zip(found.fits, sought, strict=True), key=lambda it: it[0].likeness)
        mask = next(
            m for it, m in zip(here.bodies, here.masks, strict=True) if it is found.body
        ).copy()
        near = distances(here.view.points[mask], moved(fit.placement, wanted.thing.points)) < _OWN
        if near.mean() < 0.7 and near.any():
            mask[mask] = near
        if household().may_be_called(portraits(here.view, mask), *names):
            return found
    raise Refused(
        f"The keypoints of the {names[0]} are not in the camera's view, so the robot stays still. "
        "Put it where the camera sees it, as it is when the clips begin."
    )


def _landing(shown: Demonstration) -> Floats:
    """On the surface, under the middle of the thing once it is down."""
    return np.append((shown.thing.centre + shown.work.points[-1] - shown.work.points[0])[:2], 0)


def _bare_spot(here: Surroundings, wanted: Floats, radius: float, shoulder: Floats) -> Floats:
    """The nearest that the camera shows to be empty, with the surface all around it."""
    level = here.surfaces[here.surfaces[:, 2] > 0.98]
    if len(level):
        table = here.flats[np.abs(here.flats @ level[0, :3] + level[0, 3]) < 0.01] * [1, 1, 0]
        reach = np.linalg.norm((table - shoulder)[:, :2], axis=1)
        spots = table[(reach > _COMFORT[0]) & (reach < _COMFORT[1])]
        spots = spots[distances(spots, here.obstacles * [1, 1, 0]) > max(radius, 0.045) + _ROOM / 2]
        for mark in (*_MARKS, *-_MARKS):
            spots = spots[distances(spots + mark * radius / 0.05, table) < 0.025]
        if len(spots):
            crowding = (radius + 2 * _ROOM - distances(spots, here.obstacles * [1, 1, 0])).clip(0)
            x, y, _ = spots[
                (np.linalg.norm((spots - wanted)[:, :2], axis=1) + 2 * crowding).argmin()
            ]
            return np.array([x, y, -(level[0, :2] @ [x, y] + level[0, 3]) / level[0, 2]])
    raise Refused(
        "The camera shows no bare spot to put it down on, so the robot stays still. Clear one."
    )
