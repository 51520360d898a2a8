"""A person's right hand and forearm, drawn from balls and capsules.

In its own frame the wrist is the origin, x runs to the middle knuckle, y to the thumb's side, and
z out of the back.
"""

from typing import Literal

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.hardware.sim.look import Colour

Shape = Literal["grasp", "press", "push"]

PAD = 0.008
"""From the middle of a fingertip to its skin."""

_KNUCKLES = np.array([[88, 26, 0], [91, 5, 3], [85, -14, 0], [76, -32, -4]]) / 1000
_BONES = np.array([[42, 25, 20], [46, 28, 21], [43, 26, 20], [34, 20, 18]]) / 1000
_SPLAY = np.radians([7, -2, -11, -22])
_THUMB_BASE, _THUMB = np.array([0.022, 0.022, -0.012]), np.array([0.045, 0.035, 0.028])
_TO_THUMB = np.array([-0.69, 0.45, -0.567])
"""From the index finger's tip, in a pinch."""
_FIST, _STRAIGHT = (62, 88, 45), (10, 8, 5)
_FINGER_RADII, _THUMB_RADII = (0.0102, 0.009, PAD), (0.017, 0.0112, 0.0095)
_KINDS = mujoco.mjtGeom


def joints(shape: Shape, gap: float, relaxed: float = 0.0) -> Floats:
    """The wrist, then four joints for the thumb and each finger. `gap` is between the pads."""
    span = gap + 2 * PAD
    pinch = np.array([44, 46, 24]) - span / 0.1 * np.array([30, 28, 14])
    bends = {
        "grasp": pinch * np.array([[1], [1.15], [1.5], [1.8]]),
        "press": np.array([(18, 14, 8), _FIST, _FIST, _FIST]),
        "push": np.array([_STRAIGHT] * 4),
    }[shape]
    angles = np.radians(bends + relaxed * (np.array([18, 22, 12]) - bends)).cumsum(axis=1)
    splay = _SPLAY[:, None] * (0.5 if shape == "push" else 1.0)
    steps = np.stack(
        [np.cos(angles) * np.cos(splay), np.cos(angles) * np.sin(splay), -np.sin(angles)], axis=-1
    )
    steps = np.concatenate([_KNUCKLES[:, None], _BONES[..., None] * steps], axis=1)
    fingers = steps.cumsum(axis=1)
    tip = {
        "grasp": fingers[0, 3] + span * _TO_THUMB,
        "press": np.array([0.098, 0.042, -0.05]),
        "push": np.array([0.095, 0.088, -0.028]),
    }[shape]
    tip = tip + relaxed * (np.array([0.095, 0.08, -0.045]) - tip)
    reach = tip - _THUMB_BASE
    bow = np.array([-0.25, 0.9, 0.1]) * np.sqrt(max(_THUMB.sum() ** 2 - reach @ reach, 1e-4)) * 0.42
    shares = np.append(0, _THUMB.cumsum() / _THUMB.sum())[:, None]
    thumb = _THUMB_BASE + shares * reach + np.sin(np.pi * shares) * bow
    return np.vstack([np.zeros(3), thumb, *fingers])


def working_frame(shape: Shape, local: Floats) -> tuple[Floats, Floats]:
    """The point that a hand of this shape works with, and axes like those of a tool."""
    if shape == "grasp":
        point, across = (local[4] + local[8]) / 2, local[4] - local[8]
        ahead = point - (local[2] + local[5]) / 2
        ahead -= across * (ahead @ across) / (across @ across)
    else:
        tip = 8 if shape == "press" else 12
        ahead, across = local[tip] - local[tip - 2], np.array([0, 1.0, 0])
        point = local[tip] + PAD * ahead / np.linalg.norm(ahead)
        across -= ahead * (ahead @ across) / (ahead @ ahead)
    z, y = ahead / np.linalg.norm(ahead), across / np.linalg.norm(across)
    return point, np.column_stack([np.cross(y, z), y, z])


def draw(
    scene: mujoco.MjvScene,
    points: Floats,
    axes: Floats,
    elbow: Floats,
    skin: Colour,
    sleeve: Colour,
) -> None:
    """`points` are the joints in the room, and `axes` those of the hand's own frame."""

    def shape(
        kind: int, size: Floats, place: Floats, turn: Floats, colour: Floats
    ) -> mujoco.MjvGeom:
        geom = scene.geoms[scene.ngeom]
        scene.ngeom += 1
        mujoco.mjv_initGeom(geom, kind, size, place, turn.ravel(), np.append(colour, 1).astype("f"))
        geom.specular = 0.08
        return geom

    def limb(start: Floats, end: Floats, radius: float, colour: Floats) -> None:
        geom = shape(_KINDS.mjGEOM_CAPSULE, start, start, axes, colour)
        mujoco.mjv_connector(geom, _KINDS.mjGEOM_CAPSULE, radius, start, end)

    tone, wrist = np.array(skin), points[0]
    flushed = tone * [1, 0.93, 0.92]
    for finger in range(5):
        chain, radii = points[1 + 4 * finger :][:4], _FINGER_RADII if finger else _THUMB_RADII
        for bone, radius in enumerate(radii):
            thin = 0.88 if finger == 4 else 1.0
            limb(chain[bone], chain[bone + 1], radius * thin, flushed if bone == 2 else tone)
        last = (chain[3] - chain[2]) / np.linalg.norm(chain[3] - chain[2])
        back = np.cross(last, axes[:, 1]) if finger else np.cross(last, axes @ [0.4, 0.3, -0.85])
        back /= np.linalg.norm(back)
        turn = np.column_stack([last, np.cross(back, last), back])
        nail = chain[3] - 0.002 * last + (radii[2] - 0.002) * back
        shape(
            _KINDS.mjGEOM_ELLIPSOID,
            np.array([7, 5.5, 2.6]) / 1000,
            nail,
            turn,
            0.6 * tone + [0.38, 0.3, 0.3],
        )
        if finger:
            limb(wrist + axes[:, 1] * 0.45 * _KNUCKLES[finger - 1, 1], chain[0], 0.0125, tone)
    palm = wrist + axes @ [0.048, -0.002, -0.004]
    shape(_KINDS.mjGEOM_ELLIPSOID, np.array([0.058, 0.042, 0.0185]), palm, axes, tone)
    limb(points[2], (points[5] + wrist) / 2, 0.013, tone)
    forearm = (elbow - wrist) / np.linalg.norm(elbow - wrist)
    for side in (-0.009, 0.009):
        limb(
            wrist + side * axes[:, 1], wrist + 0.22 * forearm + 1.5 * side * axes[:, 1], 0.02, tone
        )
    limb(wrist + 0.22 * forearm, wrist + 0.45 * forearm, 0.037, np.array(sleeve))
