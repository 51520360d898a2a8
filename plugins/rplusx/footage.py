"""A stretch of RGB-D frames in one steady frame of reference, whose z is up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View, inverse, placement
from motorium.core.vision.surfaces import find_surfaces, upward
from motorium.plugins.rplusx.hands.lifting import lift, without_arms
from motorium.plugins.rplusx.hands.tracking import Moment
from motorium.plugins.rplusx.stabilise import Stabiliser

_FEWEST_SIGHTINGS = 8


@dataclass(frozen=True)
class Track:
    """One hand."""

    number: int
    joints: Floats
    """For every frame. Those between sightings are filled in."""
    seen: Mask


@dataclass(frozen=True)
class Footage:
    """The origin is on the main level surface, under the first camera, and x is straight ahead."""

    moments: Sequence[Moment]
    cameras: Floats
    surfaces: Floats
    tracks: list[Track]

    @property
    def times(self) -> Floats:
        return np.array([moment.frame.time for moment in self.moments])

    def view(self, index: int) -> View:
        return View.of(self.moments[index].frame, self.cameras[index])


def _static(moment: Moment) -> Mask:
    return without_arms(moment.frame.rgb.shape, list(moment.hands.values()), holding=True)


def steadied(moments: Sequence[Moment], level: bool) -> Iterator[Footage]:
    """A piece for each part that has no cut in it. `level` says that recorded poses have z up."""
    recorded = all(moment.frame.pose is not None for moment in moments)
    start = 0
    while seen := [index for index in range(start, len(moments)) if moments[index].hands]:
        if recorded:
            cameras = {i: placement(np.asarray(it.frame.pose)) for i, it in enumerate(moments)}
        else:
            cameras = _followed(moments, range(seen[0], start - 1, -1))
            cameras |= _followed(moments, range(seen[0], len(moments)))
        start = max([seen[0], *cameras]) + 1
        if len(cameras) >= _FEWEST_SIGHTINGS:
            kept = sorted(cameras)
            placed = np.array([cameras[index] for index in kept])
            yield _levelled([moments[index] for index in kept], placed, level and recorded)


def _followed(moments: Sequence[Moment], indices: range) -> dict[int, Floats]:
    """Until three frames in a row cannot be placed."""
    stabiliser, cameras, latest = Stabiliser(), dict[int, Floats](), indices[0]
    for index in indices:
        camera = stabiliser.place(View.of(moments[index].frame), _static(moments[index]))
        if camera is not None:
            cameras[latest := index] = camera
        elif abs(index - latest) >= 3 or not cameras:
            break
    return cameras


def _levelled(moments: Sequence[Moment], cameras: Floats, level: bool) -> Footage:
    first = next((index for index, moment in enumerate(moments) if moment.hands), 0)
    camera = cameras[first]
    surfaces = find_surfaces(View.of(moments[first].frame, camera), _static(moments[first]))
    up = np.array([0, 0, 1.0]) if level else upward(surfaces, camera)
    ahead = np.cross(up, camera[:3, 0])
    ahead /= np.linalg.norm(ahead)
    heights = surfaces[surfaces[:, :3] @ up > 0.98] @ camera[:, 3]
    frame = np.eye(4)
    frame[:3, :3] = np.column_stack([ahead, np.cross(up, ahead), up])
    frame[:3, 3] = camera[:3, 3] - up * (heights.min() if len(heights) else 1.3)
    cameras = inverse(frame) @ cameras
    numbers = sorted({number for moment in moments for number in moment.hands})
    tracks = filter(None, (_track(number, moments, cameras) for number in numbers))
    return Footage(moments, cameras, surfaces @ frame, list(tracks))


def _track(number: int, moments: Sequence[Moment], cameras: Floats) -> Track | None:
    lifted = [
        lift(it.hands[number], View.of(it.frame, camera)) if number in it.hands else None
        for it, camera in zip(moments, cameras, strict=True)
    ]
    seen = np.array([joints is not None for joints in lifted])
    if seen.sum() < _FEWEST_SIGHTINGS:
        return None
    known = median_filter(
        np.array([it for it in lifted if it is not None]), (3, 1, 1), mode="nearest"
    )
    times = np.array([moment.frame.time for moment in moments])
    columns = [np.interp(times, times[seen], column) for column in known.reshape(len(known), -1).T]
    return Track(number, np.transpose(columns).reshape(-1, 21, 3), seen)
