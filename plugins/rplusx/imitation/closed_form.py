"""Imitators that need no language model."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.vision.clouds import level_fit
from motorium.plugins.rplusx.imitation.examples import Example, Keypoints, Work
from motorium.plugins.rplusx.paths import GripperPath, progress

_LEVER = 0.03
"""Metres that count as much as a radian."""
_AGREED = 0.05


class ClosedForm:
    """Each end of a path moves with the keypoints there. The most typical of the moved paths
    keeps its shape, and takes the median of their contact points."""

    def imitate(self, examples: Sequence[Example], live: Keypoints) -> Work:
        works = [_moved(example, live) for example in examples]
        ends = np.array([it.path.points[[0, it.arrival, -1]] for it in works])
        turns = Rotation.concatenate([it.path.turns[0] for it in works])
        unlike = np.linalg.norm(ends[:, None] - ends, axis=3).mean(axis=2)
        unlike += _LEVER * np.array([(turn.inv() * turns).magnitude() for turn in turns])
        index = int(unlike.clip(0, 2 * _AGREED).sum(axis=1).argmin())
        path, arrival = works[index].path, works[index].arrival
        agreed = np.linalg.norm(ends[:, 0] - ends[index, 0], axis=1) < _AGREED
        start = np.median(ends[agreed, 0], axis=0) - ends[index, 0]
        if not arrival:
            stretch = np.median((ends[:, 2] - ends[:, 0])[agreed], axis=0) - (
                ends[index, 2] - ends[index, 0]
            )
            return Work(
                path.through(path.points + start + np.outer(progress(path.points), stretch)), 0
            )
        # The same change of grip, as it is after any turn of the thing.
        carried = (path.turns * path.turns[0].inv()).apply(start)
        return Work(path.through(path.points + carried), arrival)


class Replay:
    """The baseline: the path of the clip whose things lay nearest to where they now do."""

    def imitate(self, examples: Sequence[Example], live: Keypoints) -> Work:
        def distance(example: Example) -> float:
            both = example.keypoints.thing - live.thing, example.keypoints.place - live.place
            return float(np.linalg.norm(np.vstack(both), axis=1).mean())

        return min(examples, key=distance).work


def _moved(example: Example, live: Keypoints) -> Work:
    path, arrival = example.work.path, example.work.arrival
    leaving = path.placed(level_fit(example.keypoints.thing, live.thing))
    if not arrival:
        return Work(leaving, 0)
    arriving = path.placed(level_fit(example.keypoints.place, live.place))
    shares = np.ones(len(path.times))
    shares[: arrival + 1] = progress(path.points[: arrival + 1] * [1, 1, 0])
    shares[0] = 0
    start, end = leaving.points[0], arriving.points[arrival]
    points = arriving.points.copy()
    points[:arrival] = start + np.outer(shares[:arrival], end - start)
    own = path.points[:, 2]
    points[:arrival, 2] += own[:arrival] - own[0] - shares[:arrival] * (own[arrival] - own[0])
    between = (arriving.turns * leaving.turns.inv()).as_rotvec()
    turns = Rotation.from_rotvec(shares[:, None] * between) * leaving.turns
    return Work(GripperPath.of(path.times, points, turns, path.openings), arrival)
