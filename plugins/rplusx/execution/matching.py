"""Ties the retrieved demonstrations to the live view, as examples for an imitator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motorium.core import Refused
from motorium.core.fields import Floats
from motorium.plugins.rplusx import keypoints
from motorium.plugins.rplusx.clouds import about_vertical, distances, moved
from motorium.plugins.rplusx.demonstration import Demonstration
from motorium.plugins.rplusx.execution.surroundings import Surroundings
from motorium.plugins.rplusx.imitation import Example, Keypoints, Work
from motorium.plugins.rplusx.keypoints import Found, Sought
from motorium.plugins.rplusx.things import Thing

_WORSE = 0.08
"""A clip that fits by so much less than the best is left out."""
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


def bearing(vector: Floats) -> float:
    return float(np.arctan2(vector[1], vector[0]))


def match(
    shown: Sequence[Demonstration], here: Surroundings, shoulder: Floats, names: tuple[str, str]
) -> Match:
    """`names` are what to call the thing and its place if they cannot be found."""
    carries = shown[0].carries
    bearings = [bearing(it.work.turns[0].apply([0, 0, 1])) for it in shown]

    def handy(body: Thing) -> list[float]:
        return [bearing(body.centre - shoulder) - it for it in bearings]

    wanted = [Sought(it.thing, None if carries else it.work.points[0]) for it in shown]
    found = _sure(keypoints.find(wanted, here.bodies, handy), names[0])
    yaws = [
        yaw if carries and it.thing.is_round else fit.yaw
        for it, fit, yaw in zip(shown, found.fits, handy(found.body), strict=True)
    ]
    starts = [
        keypoints.with_yaw(fit, it.thing, yaw)
        for it, fit, yaw in zip(shown, found.fits, yaws, strict=True)
    ]
    likeness = np.array([fit.likeness for fit in found.fits])
    best = int(likeness.argmax())
    outline = moved(found.fits[best].placement, shown[best].thing.points)
    own = (
        found.body.points[distances(found.body.points, outline) < 0.02]
        if carries
        else found.body.points
    )
    marks, ends, place = np.zeros((0, 3)), starts, np.zeros((0, 3))
    if (places := [it.place for it in shown if it.place]) and carries:
        there = _sure(
            keypoints.find(list(map(Sought, places)), here.bodies, lambda _: yaws, found.body),
            names[1],
        )
        ends = [
            keypoints.with_yaw(fit, it, yaw if it.is_round else fit.yaw)
            for it, fit, yaw in zip(places, there.fits, yaws, strict=True)
        ]
        marks, place = there.keypoints(), there.body.points
        likeness = (likeness + [fit.likeness for fit in there.fits]) / 2
    elif carries:
        landings = [_landing(it) for it in shown]
        spot = _bare_spot(
            here, moved(starts[best], landings[best]), shown[best].thing.radius, shoulder
        )
        ends = [about_vertical(yaw, it, spot) for yaw, it in zip(yaws, landings, strict=True)]
        marks = spot + _MARKS
    live = Keypoints(found.keypoints(), marks)
    used = [i for i in np.argsort(-likeness).tolist() if likeness[i] > likeness.max() - _WORSE]
    examples = [
        Example(
            Keypoints(
                moved(np.linalg.inv(starts[i]), live.thing),
                moved(np.linalg.inv(ends[i]), live.place),
            ),
            Work(shown[i].work, shown[i].arrival - shown[i].first),
        )
        for i in used
    ]
    return Match(examples, used, live, own, place, float(likeness.max()))


def _sure(found: Found | None, name: str) -> Found:
    if found is None or found.likeness < keypoints.LEAST_LIKENESS:
        raise Refused(
            f"The keypoints of {name} are not in the camera's view, so the robot stays still. "
            "Put it where the camera sees it."
        )
    return found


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
