"""Turns a hand's joints into the poses of a parallel gripper. Arrays are time by 21 by 3."""

from typing import Literal

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.core.vision.clouds import best_turns, unit
from motorium.plugins.rplusx.hands.detector import (
    INDEX_KNUCKLE,
    INDEX_TIP,
    LITTLE_KNUCKLE,
    MIDDLE_TIP,
    THUMB_JOINT,
    THUMB_TIP,
    WRIST,
)

Kind = Literal["grasp", "press", "push"]

WIDEST = 0.085
"""Metres between thumb and index finger that count as fully open."""

_STEADY = [WRIST, 1, 2, 3, 4, 5, 6, 7]
_WOBBLE, _FLIP = np.radians([30, 45])
"""A working hand that turns less is taken not to turn. So is one that turns more from a frame to
the next, which is the detector mistaking one finger for another."""
_PAD = 0.008
"""From a fingertip's joint to its skin."""
_OPPOSED, _POINTING = 0.029, 0.035
"""Metres that the index finger reaches past the thumb, at most in a grasp; and past the middle
finger, at least in a press."""


def _axes(approach: Floats, across: Floats) -> Rotation:
    """`across` is kept exactly, and becomes y."""
    y = unit(across)
    x = unit(np.cross(y, approach))
    return Rotation.from_matrix(np.stack([x, y, np.cross(x, y)], axis=-1))


def _turning(hand: Floats, reference: Floats) -> Rotation:
    """From a shape to each frame's, by the joints that a camera sees best and that bend least."""
    return Rotation.from_matrix(best_turns(reference[_STEADY], hand[:, _STEADY]))


def kind_of(hand: Floats) -> Kind:
    """From the hand's shape while it touches something."""
    reach = np.linalg.norm(
        hand[:, [INDEX_TIP, THUMB_TIP, MIDDLE_TIP]] - hand[:, None, WRIST], axis=2
    )
    past_thumb, past_middle = np.median(reach[:, :1] - reach[:, 1:], axis=0)
    return "grasp" if past_thumb < _OPPOSED else "press" if past_middle > _POINTING else "push"


def working_point(hand: Floats, kind: Kind) -> Floats:
    """Between thumb and index finger for a grasp, and otherwise the skin of the leading tip."""
    if kind == "grasp":
        return (hand[:, THUMB_TIP] + hand[:, INDEX_TIP]) / 2
    tip = INDEX_TIP if kind == "press" else MIDDLE_TIP
    return hand[:, tip] + _PAD * unit(hand[:, tip] - hand[:, tip - 2])


def orientation(hand: Floats, kind: Kind, touching: slice) -> Rotation:
    """The fingers say how the gripper sits in the hand, and the whole hand how that turns."""
    if kind == "grasp":
        web = (hand[:, THUMB_JOINT] + hand[:, INDEX_KNUCKLE]) / 2
        own = _axes(working_point(hand, kind) - web, hand[:, THUMB_TIP] - hand[:, INDEX_TIP])
    else:
        tip = INDEX_TIP if kind == "press" else MIDDLE_TIP
        ahead = unit(hand[:, tip] - hand[:, tip - 2])
        own = _axes(
            ahead,
            np.cross(ahead, np.cross(hand[:, INDEX_KNUCKLE] - hand[:, LITTLE_KNUCKLE], ahead)),
        )
    whole = _turning(hand, hand[touching.start])
    held = whole[touching]
    apart = np.array([(turn.inv() * held).magnitude() for turn in held])
    usual = touching.start + np.flatnonzero(apart[apart.sum(axis=1).argmin()] < _WOBBLE)
    turns = whole * (whole.inv() * own)[usual].mean()
    turns = Rotation.from_matrix(gaussian_filter1d(turns.as_matrix(), 2, axis=0, mode="nearest"))
    if len(usual) > 0.85 * len(held) or np.diagonal(apart, 1).max() > _FLIP:
        turns[touching] = own[usual].mean()
    return turns


def opening(hand: Floats, kind: Kind) -> Floats:
    """Fraction open. A gripper presses and pushes shut."""
    gap = np.linalg.norm(hand[:, THUMB_TIP] - hand[:, INDEX_TIP], axis=1) - 2 * _PAD
    return (gap / WIDEST).clip(0, 1) * (kind == "grasp")
