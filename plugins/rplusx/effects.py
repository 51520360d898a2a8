"""What an action does, measured from its path and from how the scene changes.

Picture models go by the things in a clip, and cannot tell opening from closing. These can.
"""

from typing import Literal

import numpy as np
from scipy.signal import find_peaks

from motorium.core.fields import Floats
from motorium.core.vision.clouds import footprint
from motorium.plugins.rplusx.demonstration import Action

Effect = Literal[
    "in", "on", "out", "off", "open", "close", "move", "lift", "rub", "pour", "twist",
    "press", "push", "pull", "raise", "lower", "light", "darken",
]  # fmt: skip

_MOVED, _STROKE, _HOLLOW = 0.025, 0.04, 0.025
_LID = 0.6
"""A thing that lies on another and is at least this share of its width is its lid."""
_BRIGHTER, _GLOWING = 1.3, 0.08


def effects_of(action: Action) -> list[Effect]:
    """The one that says most comes first."""
    work = action.path[action.first : action.last + 1]
    turned = work.turns * work.turns[0].inv()
    found: list[Effect] = _lighting(action)
    if _strokes(action.path.points[action.arrival : action.last + 1]) >= 2:
        return [*found, "rub"]
    if action.kind == "grasp" and turned.apply([0, 0, 1])[:, 2].min() < 0.4:
        found.append("pour")
    if action.arrival > action.first:
        return found + _carried(action)
    if abs(turned[-1].as_rotvec() @ work.turns[0].apply([0, 0, 1])) > 0.9:
        found.append("twist")
    return found + _worked(action, work.points[0], work.points[-1] - work.points[0])


def _strokes(points: Floats) -> int:
    """How often a path doubles back."""
    if len(points) < 3:
        return 0
    centred = points - points.mean(axis=0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    return sum(len(find_peaks(side * along, prominence=_STROKE)[0]) for side in (-1, 1))


def _relation(thing: Floats, empty: Floats, full: Floats) -> Literal["in", "on", "lid"]:
    """Of a thing to its holder, which is seen without it and with it."""
    (centre, radius, _), rim = footprint(empty), np.percentile(empty[:, 2], 90)

    def middle(points: Floats) -> float:
        heights = points[np.linalg.norm(points[:, :2] - centre, axis=1) < 0.5 * radius, 2]
        return float(np.median(heights)) if len(heights) > 10 else empty[:, 2].min()

    if rim - middle(empty) < _HOLLOW:
        return "on"
    return "lid" if footprint(thing)[1] > _LID * radius and middle(full) > rim - 0.01 else "in"


def _carried(action: Action) -> list[Effect]:
    before, after, found = action.before.view.points, action.after.view.points, list[Effect]()
    thing, path = before[action.thing], action.path.points
    if action.place is not None:
        relation = _relation(
            thing, before[action.place], after[action.after.body_at(path[action.last])]
        )
        found += ["on", "close"] if relation == "lid" else [relation]
    if (emptied := action.emptied) is not None:
        left: dict[str, list[Effect]] = {"in": ["out"], "on": ["off"], "lid": ["off", "open"]}
        found += left[_relation(thing, after[emptied], before[action.source])]
    kept = action.place is None and path[action.last, 2] > path[action.first, 2] + 0.08
    return [*found, "lift"] if kept else found or ["move"]


def _worked(action: Action, start: Floats, shift: Floats) -> list[Effect]:
    """A part that moves away from the middle of its body opens it."""
    how: Effect = "pull" if action.kind == "grasp" else action.kind
    level = np.hypot(*shift[:2])
    if max(level, abs(shift[2])) < _MOVED:
        return [how]
    if abs(shift[2]) > level:
        return [how, "raise" if shift[2] > 0 else "lower"]
    body = action.before.view.points[action.source]
    if action.after.shows(body).mean() < 0.1:
        return [how, "move"]
    centre = footprint(body)[0]
    outward = np.linalg.norm((start + shift)[:2] - centre) > np.linalg.norm(start[:2] - centre)
    return ["open", "out", how] if outward else ["close", "in", "push"]


def _lighting(action: Action) -> list[Effect]:
    """Whether part of what stayed in place has become much brighter or darker."""
    before, after = action.before.view, action.after.view
    still, work = action.source, action.path.points[action.first : action.last + 1]
    if np.ptp(work[:, :2], axis=0).max() > 2 * _MOVED:
        return []
    index, same = after.sees(before.points[still])
    if same.sum() < 50:
        return []
    gain = (after.rgb[index][same].mean(axis=1) + 60) / (before.rgb[still][same].mean(axis=1) + 60)
    change = (gain > _BRIGHTER).mean() - (gain < 1 / _BRIGHTER).mean()
    return [] if abs(change) < _GLOWING else ["light" if change > 0 else "darken"]
