"""The report's pictures."""

from collections.abc import Callable

import cv2
import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.data.pictures import decode_picture
from motorium.core.fields import Floats
from motorium.plugins.rplusx.clip import Stills
from motorium.plugins.rplusx.demonstration import Demonstration
from motorium.plugins.rplusx.hands.detector import BONES
from motorium.plugins.rplusx.imitation import Keypoints
from motorium.plugins.rplusx.thinking import Thinking

Colour = tuple[int, int, int]
Flatten = Callable[[Floats], Floats]

_HAND, _GRIPPER, _PLAN = (40, 220, 90), (255, 120, 0), (30, 110, 255)
_KEYPOINTS = [
    (230, 25, 75),
    (255, 225, 25),
    (0, 200, 200),
    (240, 50, 230),
    (140, 230, 0),
    (255, 255, 255),
]
_SIDE = 420


def _line(picture: Pixels, pixels: Floats, colour: Colour, width: int = 2) -> None:
    if np.isfinite(pixels).all():
        corners = np.rint(pixels.clip(-9999, 9999)).astype(np.int32)
        cv2.polylines(picture, [corners], False, colour, width, cv2.LINE_AA)


def _mark(picture: Pixels, keypoints: Keypoints, flatten: Flatten) -> None:
    """A keypoint has the same colour in every picture."""
    for points in (keypoints.thing, keypoints.place):
        for centre, colour in zip(
            flatten(points).clip(-9999, 9999).astype(int).tolist(), _KEYPOINTS, strict=False
        ):
            cv2.circle(picture, centre, 5, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
            cv2.circle(picture, centre, 4, colour, cv2.FILLED, cv2.LINE_AA)


def frames(stills: Stills) -> list[Pixels]:
    pictures = [decode_picture(file, "A clip").copy() for file in stills.files]
    for picture, hand, gripper in zip(pictures, stills.hands, stills.grippers, strict=True):
        for bone in hand[BONES]:
            _line(picture, bone, _HAND, 1)
        if len(gripper):
            _line(picture, gripper[:4], _GRIPPER)
            _line(picture, np.array([gripper[1:3].mean(axis=0), gripper[4]]), _GRIPPER)
    return pictures


def _from_above(around: Floats) -> Flatten:
    low, high = around[:, :2].min(axis=0), around[:, :2].max(axis=0)
    scale = _SIDE / ((high - low).max() + 0.3)
    return lambda points: _SIDE / 2 - scale * (points[:, :2] - (low + high) / 2)[:, ::-1]


def _scattered(cloud: Floats, flatten: Flatten) -> Pixels:
    """Rows of a point and a colour."""
    picture, cloud = np.full((_SIDE, _SIDE, 3), 150, np.uint8), cloud[cloud[:, 2].argsort()]
    for pixel, colour in zip(
        flatten(cloud).astype(int).tolist(), (255 * cloud[:, 3:]).tolist(), strict=True
    ):
        cv2.circle(picture, pixel, 2, colour, cv2.FILLED)
    return picture


def clouds(stills: Stills, shown: Demonstration, keypoints: Keypoints | None) -> dict[str, Pixels]:
    things = [shown.thing, *filter(None, [shown.place])]
    flatten = _from_above(np.vstack([shown.work.points, *(it.points for it in things)]))
    tied = _scattered(np.vstack([np.hstack([it.patches, it.colours]) for it in things]), flatten)
    _line(tied, flatten(shown.work.points), _GRIPPER)
    if keypoints:
        _mark(tied, keypoints, flatten)
    return {
        "Five frames before stabilisation": _scattered(stills.shaky, flatten),
        "The same after it": _scattered(stills.steady, flatten),
        "The gripper's path" + " and the keypoints" * bool(keypoints): tied,
    }


def live(thinking: Thinking) -> dict[str, Pixels]:
    if not thinking.here:
        return {}
    view = thinking.here.view
    found, planned = view.rgb.copy(), view.rgb.copy()
    if not thinking.match:
        return {"The camera's view": found}
    _mark(found, thinking.match.live, lambda points: view.project(points)[0])
    if thinking.legs:
        pixels, depths = view.project(np.vstack([leg.poses[:, :3] for leg in thinking.legs]))
        _line(planned, pixels[depths > 0.1], _PLAN)
    if thinking.work:
        _line(planned, view.project(thinking.work.path.points)[0], _GRIPPER)
    return {
        "The keypoints": found,
        "The imitated path (orange) and the planned one (blue)": planned,
    }
