"""Picks the few frames and points of a clip that are kept to be looked at."""

from collections.abc import Sequence

import cv2
import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.vision.clouds import View, inverse, moved
from motorium.core.vision.surfaces import off_surfaces
from motorium.plugins.rplusx.clip import Stills
from motorium.plugins.rplusx.demonstration import Action
from motorium.plugins.rplusx.footage import Footage
from motorium.plugins.rplusx.hands.gripper import WIDEST
from motorium.plugins.rplusx.hands.lifting import without_arms
from motorium.plugins.rplusx.hands.tracking import Moment

COUNT = 5

_LONGEST, _POINTS = 400, 1500
_FORK = np.array([[0, 1, 0], [0, 1, -0.05], [0, -1, -0.05], [0, -1, 0], [0, 0, -0.1]])


def _stills(pictures: Sequence[Pixels], hands: Floats, grippers: Floats, *clouds: Floats) -> Stills:
    scale = min(_LONGEST / max(pictures[0].shape), 1)
    small = (
        cv2.resize(it, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for it in pictures
    )
    files = [
        cv2.imencode(".jpg", it[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 80])[1].ravel()
        for it in small
    ]
    ends = np.cumsum([len(file) for file in files])
    return Stills(np.concatenate(files), ends, scale * hands, scale * grippers, *clouds)


def flat_stills(moments: Sequence[Moment], track: int) -> Stills:
    chosen = [moments[round(index)] for index in np.linspace(0, len(moments) - 1, COUNT)]
    unseen = np.full((21, 2), np.nan)
    hands = np.array(
        [it.hands[track].joints[:, :2] if track in it.hands else unseen for it in chosen]
    )
    nothing = np.zeros((0, 6))
    return _stills(
        [it.frame.rgb for it in chosen], hands, np.zeros((COUNT, 0, 2)), nothing, nothing
    )


def deep_stills(footage: Footage, action: Action) -> Stills:
    """Just before the contact, three times during it, and just after."""
    first, last, path = action.first, action.last, action.path
    rows = np.clip([first - 7, first, (first + last) // 2, last, last + 7], 0, len(path.times) - 1)
    start, joints = action.cut.whole.start, action.cut.track.joints
    views, hands, grippers = [footage.view(start + row) for row in rows], [], []
    for view, row in zip(views, rows.tolist(), strict=True):
        gap = np.linalg.norm(joints[start + row, 4] - joints[start + row, 8]) * (
            action.kind == "grasp"
        )
        fork = path.turns[row].apply(_FORK * [0, min(gap, WIDEST) / 2, 1]) + path.points[row]
        hands.append(view.project(joints[start + row])[0])
        grippers.append(view.project(fork)[0])
    clouds = [_standing(footage, view, start + row) for view, row in zip(views, rows, strict=True)]
    shaky = [
        np.hstack([moved(views[0].camera @ inverse(view.camera), cloud[:, :3]), cloud[:, 3:]])
        for view, cloud in zip(views, clouds, strict=True)
    ]
    pictures = [view.rgb for view in views]
    return _stills(
        pictures, np.array(hands), np.array(grippers), np.vstack(shaky), np.vstack(clouds)
    )


def _standing(footage: Footage, view: View, index: int) -> Floats:
    static = without_arms(view.rgb.shape, list(footage.moments[index].hands.values()))
    points, colours = view.sample(4, static)
    cloud = np.hstack([points, colours / 255])[
        off_surfaces(points, footage.surfaces, view.camera[:3, 3])
    ]
    return cloud[:: len(cloud) // _POINTS + 1]
