"""MediaPipe's two networks: one finds palms, and the other 21 joints in a crop around one."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.plugins.rplusx.hands.weights import Model, weights

WRIST, THUMB_JOINT, THUMB_TIP, INDEX_KNUCKLE, INDEX_TIP = 0, 2, 4, 5, 8
MIDDLE_KNUCKLE, MIDDLE_TIP, LITTLE_KNUCKLE = 9, 12, 17
BONES = np.array([(0 if joint % 4 == 1 else joint - 1, joint) for joint in range(1, 21)])

_PALM_SIDE, _HAND_SIDE = 192, 224
_STEADY = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
"""The joints whose outline changes least as the fingers move."""


def _anchors(cells: int, each: int) -> Floats:
    centres = (np.arange(cells) + 0.5) * _PALM_SIDE / cells
    return np.stack(np.meshgrid(centres, centres), axis=-1).reshape(-1, 2).repeat(each, axis=0)


_ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])


@dataclass(frozen=True)
class Square:
    """A region of a picture, in pixels."""

    centre: Floats
    side: float
    up: Floats
    """The unit vector in the picture that is up in the crop."""

    def turned(self, angle: float) -> "Square":
        x, y, cos, sin = *self.up, math.cos(angle), math.sin(angle)
        return Square(self.centre, self.side, np.array([cos * x - sin * y, sin * x + cos * y]))

    def to_picture(self, side: int) -> Floats:
        """The affine map from a crop with this side."""
        (x, y), scale = self.up, self.side / side
        turn = scale * np.array([[-y, -x], [x, -y]])
        return np.column_stack([turn, self.centre - turn @ np.full(2, side / 2)])


@dataclass(frozen=True)
class Sighting:
    joints: Floats
    """21 rows of x and y in the picture, and depth beyond the wrist, all in pixels."""
    confidence: float

    @property
    def square(self) -> Square:
        """Where to look for this hand."""
        flat = self.joints[:, :2]
        up = _unit(flat[[5, 9, 9, 13]].mean(axis=0) - flat[WRIST])
        axes = np.array([[-up[1], up[0]], up])
        along = flat[_STEADY] @ axes.T
        extent, middle = np.ptp(along, axis=0), (along.max(axis=0) + along.min(axis=0)) / 2
        centre = middle @ axes + 0.1 * extent[1] * up
        return Square(
            centre, max(2 * extent.max(), 2.1 * np.abs((flat - centre) @ axes.T).max()), up
        )


def _unit(vector: Floats) -> Floats:
    return vector / (math.hypot(*vector) or 1)


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT announces its CPU delegate on stderr, and has no setting against that."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class _Network:
    def __init__(self, model: Model, side: int) -> None:
        self._side, self._net = side, Interpreter(model_content=weights(model), num_threads=1)
        with _quietly():
            self._net.allocate_tensors()
        self._input = self._net.get_input_details()[0]["index"]
        outputs = sorted(self._net.get_output_details(), key=lambda each: each["name"])
        self._outputs = [each["index"] for each in outputs]

    def __call__(self, picture: Pixels, square: Square) -> tuple[Floats, list[Floats]]:
        """The map from the crop to the picture, and the outputs."""
        back, flags = square.to_picture(self._side), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(picture, back, (self._side, self._side), flags=flags)
        self._net.set_tensor(self._input, crop[None] * np.float32(1 / 255))
        self._net.invoke()
        return back, [self._net.get_tensor(index)[0] for index in self._outputs]


class Detector:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._palms = _Network("palm_detection", _PALM_SIDE)
        self._joints = _Network("hand_landmark", _HAND_SIDE)

    def palms(self, picture: Pixels, within: Square, least: float) -> list[Square]:
        """The two likeliest, of those with at least this confidence."""
        back, (boxes, logits) = self._palms(picture, within)
        logits, found = logits[:, 0], list[Square]()
        left = np.flatnonzero(logits > math.log(least / (1 - least)))
        while len(left) and len(found) < 2:
            points = boxes[left].reshape(-1, 9, 2) + _ANCHORS[left, None]
            sizes, best = boxes[left, 2:4].max(axis=1), logits[left].argmax()
            same = np.linalg.norm(points[:, 0] - points[best, 0], axis=1) < 0.5 * sizes[best]
            same[best] = True
            centre, _, wrist, _, knuckle = points[same].mean(0)[:5] @ back[:, :2].T + back[:, 2]
            size, up = sizes[same].mean() * within.side / _PALM_SIDE, _unit(knuckle - wrist)
            found.append(Square(centre + 0.5 * size * up, 2.6 * float(size), up))
            left = left[~same]
        return found

    def hand(self, picture: Pixels, within: Square) -> Sighting:
        back, (joints, presence, *_) = self._joints(picture, within)
        joints = joints.reshape(21, 3)
        flat = joints[:, :2] @ back[:, :2].T + back[:, 2]
        depth = joints[:, 2] * within.side / _HAND_SIDE
        return Sighting(np.column_stack([flat, depth]), float(presence[0]))
