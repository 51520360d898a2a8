"""Cuts footage into actions. One lasts for as long as the fingers are on something."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import find_objects, gaussian_filter1d, label

from motorium.core.fields import Floats
from motorium.core.vision.clouds import Indices, View
from motorium.core.vision.surfaces import off_surfaces
from motorium.plugins.rplusx.footage import Footage, Track
from motorium.plugins.rplusx.hands.detector import INDEX_TIP, MIDDLE_TIP, THUMB_TIP
from motorium.plugins.rplusx.hands.lifting import from_bones, like_skin, skin_colour

_TIPS = [THUMB_TIP, INDEX_TIP, MIDDLE_TIP]
_NEAR, _FLESH, _BLURRED = 0.04, 0.035, 0.012
"""Metres: from a tip to what it is on; from a bone to any skin; and to pixels of mixed colour."""
_TOUCHING = 2e-4
"""Square metres."""
_BRIDGED = 6
"""Frames without contact that do not end an action."""
_STILL = 0.09
"""Metres a second."""


@dataclass(frozen=True)
class Cut:
    """Frames of some footage."""

    track: Track
    touching: slice
    whole: slice
    """With the way there and back, and no part of another action."""


def speeds(points: Floats, times: Floats) -> Floats:
    smooth = gaussian_filter1d(points, 0.7, axis=0, mode="nearest")
    return np.linalg.norm(np.gradient(smooth, times, axis=0), axis=1)


def pauses(points: Floats, times: Floats, within: slice) -> Indices:
    """The frames at which a point is nearly still, or else its slowest."""
    pace = speeds(points, times)[within]
    return within.start + np.flatnonzero(pace <= max(_STILL, 1.3 * pace.min()))


def contact_area(view: View, joints: Floats, skin: Floats, surfaces: Floats) -> float:
    """How much that is neither hand nor table shows near the fingertips."""
    tips = np.vstack([joints[_TIPS], joints[_TIPS[:2]].mean(axis=0)])
    pixels, depths = view.project(tips)
    reach = _NEAR * view.intrinsics[0] / max(depths.min(), 0.1)
    low, high = pixels.min(axis=0) - reach, pixels.max(axis=0) + reach
    grid = np.stack(np.meshgrid(*np.linspace(low, high, 48).T), axis=-1).reshape(-1, 2)
    index, inside = view.nearest_pixels(grid)
    points = view.lift(grid, view.depth[index])
    near = inside & (np.linalg.norm(points[:, None] - tips, axis=2).min(axis=1) < _NEAR)
    points, colours = points[near], view.rgb[index][near]
    foreign = from_bones(points, joints) > np.where(like_skin(colours, skin), _FLESH, _BLURRED)
    foreign &= off_surfaces(points, surfaces, view.camera[:3, 3])
    return float(foreign.sum() * np.prod((high - low) / 47 * depths.mean() / view.intrinsics[:2]))


def contact_areas(footage: Footage, track: Track) -> Floats:
    seen, areas = np.flatnonzero(track.seen), []
    for index in seen.tolist():
        view, sighting = footage.view(index), footage.moments[index].hands[track.number]
        skin = skin_colour(view.rgb, sighting)
        areas.append(contact_area(view, track.joints[index], skin, footage.surfaces))
    return np.interp(np.arange(len(track.seen)), seen, areas, 0, 0)


def _contacts(footage: Footage, track: Track) -> list[slice]:
    touching = contact_areas(footage, track) > _TOUCHING
    for (gap,) in find_objects(label(~touching)[0]):
        touching[gap] = (
            gap.start > 0 and gap.stop < len(touching) and gap.stop - gap.start <= _BRIDGED
        )
    pace = speeds(track.joints[:, _TIPS].mean(axis=1), footage.times)
    spans = (span for (span,) in find_objects(label(touching)[0]))
    return [it for it in spans if it.stop - it.start > 3 and pace[it].min() < _STILL]


def cuts(footage: Footage) -> list[Cut]:
    """Where two hands are on things at once, the one that moves more is at work."""

    def travel(track: Track, span: slice) -> float:
        return float(np.ptp(track.joints[span, INDEX_TIP], axis=0).sum())

    found = [(track, span) for track in footage.tracks for span in _contacts(footage, track)]
    kept: list[tuple[Track, slice]] = []
    for track, span in sorted(found, key=lambda each: -travel(*each)):
        if all(span.stop <= other.start or other.stop <= span.start for _, other in kept):
            kept.append((track, span))
    kept.sort(key=lambda each: each[1].start)
    starts = [0, *(span.stop for _, span in kept)]
    stops = [*(span.start for _, span in kept[1:]), len(footage.moments)]
    return [Cut(*it, slice(a, b)) for it, a, b in zip(kept, starts, stops, strict=False)]
