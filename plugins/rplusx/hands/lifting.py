"""Puts a sighted hand in 3D with a depth picture, and tells its pixels from the scene's."""

import cv2
import numpy as np

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.vision.clouds import Mask, View
from motorium.plugins.rplusx.hands.detector import BONES, INDEX_TIP, MIDDLE_KNUCKLE, WRIST, Sighting

_RADII = np.array([18, 14, 13, 10, 8, *[11, 9, 8, 7] * 4]) / 1000
"""From the skin to each joint."""
_AROUND = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3)])
_AROUND = _AROUND[np.argsort(np.hypot(*_AROUND.T), kind="stable")]
_TRUSTED = 0.03
"""Metres by which a reading may differ from the network's shape and still be of that joint."""
_PALM = (0.05, 0.14)
"""Metres from a wrist to a knuckle, from a child's to the largest."""


def skin_colour(picture: Pixels, hand: Sighting) -> Floats:
    places = np.rint(hand.joints[BONES, :2].mean(axis=1)).astype(int)
    x, y = places.clip(0, np.array(picture.shape[1::-1]) - 1).T
    return np.median(picture[y, x], axis=0)


def like_skin(colours: Pixels, skin: Floats) -> Mask:
    """Of the same hue, in any shade."""
    sums = colours.sum(axis=-1, keepdims=True) + 1.0
    hue = np.abs(colours / sums - skin / (skin.sum() + 1)).sum(axis=-1)
    return (hue < 0.07) & (sums[..., 0] > 0.35 * skin.sum())


def lift(hand: Sighting, view: View) -> Floats | None:
    """The 21 joints. A hidden one lies where the network has it relative to those that show."""
    spread = max(hand.square.side / 90, 1)
    around = hand.joints[:, None, :2] + spread * _AROUND
    index, inside = view.nearest_pixels(around.reshape(-1, 2))
    on_skin = inside & like_skin(view.rgb[index], skin_colour(view.rgb, hand))
    readings = np.where(on_skin & (view.depth[index] > 0), view.depth[index], np.nan)
    readings = readings.reshape(21, -1) + _RADII[:, None]
    if np.isfinite(readings[:, 0]).sum() < 6:
        return None
    relative = hand.joints[:, 2] / view.intrinsics[0]
    shape = (1 + relative) * np.nanpercentile(readings[:, 0] / (1 + relative), 40)
    terms = np.column_stack(
        [np.ones(21), (hand.joints - hand.joints.mean(axis=0)) / hand.square.side]
    )
    errors = np.nan_to_num(readings[:, 0] - shape, nan=1.0)
    fit = np.zeros(4)
    for _ in range(3):
        weighted = terms.T / (1 + ((errors - terms @ fit) / 0.012) ** 2) ** 2
        fit = np.linalg.solve(weighted @ terms + 0.02 * np.eye(4), weighted @ errors)
    depths = shape + terms @ fit
    expected = depths.copy()
    for parent, joint in ((WRIST, WRIST), *BONES.tolist()):
        depths[joint] += depths[parent] - expected[parent] if parent else 0
        close = readings[joint][np.abs(readings[joint] - depths[joint]) < _TRUSTED]
        depths[joint] = np.median(close[:5]) if len(close) else depths[joint]
    joints = view.lift(hand.joints[:, :2], depths)
    return (
        joints
        if _PALM[0] < np.linalg.norm(joints[MIDDLE_KNUCKLE] - joints[WRIST]) < _PALM[1]
        else None
    )


def from_bones(points: Floats, joints: Floats) -> Floats:
    """Each point's distance to the hand's skeleton."""
    starts, bones = joints[BONES[:, 0]], joints[BONES[:, 1]] - joints[BONES[:, 0]]
    offsets = points[:, None] - starts
    along = ((offsets * bones).sum(axis=2) / np.square(bones).sum(axis=1).clip(1e-9)).clip(0, 1)
    return np.linalg.norm(offsets - along[..., None] * bones, axis=2).min(axis=1)


def without_arms(shape: tuple[int, ...], hands: list[Sighting], holding: bool = False) -> Mask:
    """False on each hand and along its forearm and, with `holding`, on what it may be moving."""
    mask = np.ones(shape[:2], np.uint8)
    for hand in hands:
        square, flat = hand.square, hand.joints[:, :2].clip(-1e4, 1e4)
        outline = cv2.convexHull(flat.astype(np.int32))
        cv2.fillConvexPoly(mask, outline, 0)
        cv2.polylines(mask, [outline], True, 0, int(np.clip(square.side / 4, 1, 999)))
        if holding:
            cv2.circle(
                mask,
                flat[INDEX_TIP].astype(int).tolist(),
                int(min(0.5 * square.side, 999)),
                0,
                cv2.FILLED,
            )
        aside, back = 0.25 * square.side * square.up[::-1] * [1, -1], -max(shape) * square.up
        arm = flat[WRIST] + np.array([aside, -aside, back - 3 * aside, back + 3 * aside])
        cv2.fillConvexPoly(mask, arm.astype(np.int32), 0)
    return mask.view(bool)
