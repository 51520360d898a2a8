"""Seats the gripper on the live points. A hand in a video is only known to a centimetre or two."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.core.geometry import facing
from motorium.core.vision import clouds
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.execution.surroundings import Surroundings

_NEARBY, _BITE, _PLAY = 0.1, 0.035, 0.014
"""Metres: around the grip that matter; of a thing between the pads; and beside each finger."""
_SMALL = 0.075
"""A thing no longer than this along the fingers' width is gripped in its middle."""
_LEVELLED = np.radians(40)


@dataclass(frozen=True)
class Grip:
    point: Floats
    turn: Rotation
    opening: float
    width: float
    """Fractions open: with which to approach, and on the thing."""
    cost: float


def angles_of(turn: Rotation) -> tuple[float, float, float]:
    """The arguments of `facing`. A roll near level is levelled, as the hand's error is as large."""
    _, y, z = turn.as_matrix().T
    pitch = float(np.arcsin(-z[2].clip(-1, 1)))
    if abs(y[2]) < np.sin(_LEVELLED) and pitch > np.radians(50):
        ahead = np.cross(y, [0, 0, 1])
        return clouds.bearing(ahead * (np.sign(ahead @ z) or 1)), pitch, 0.0
    bearing = clouds.bearing(z)
    own = facing(bearing, pitch).inv().apply(y)
    roll = float(np.arctan(-own[0] / (own[1] or 1e-9)))
    return bearing, pitch, roll if abs(roll) > _LEVELLED else 0.0


def grips(
    point: Floats, turn: Rotation, loose: bool, thing: Floats, here: Surroundings, arm: Arm
) -> list[Grip]:
    """Best first. A `loose` thing may be taken from any side, and from more nearly above."""
    bearing, pitch, roll = angles_of(turn)
    thing = thing[np.linalg.norm(thing - point, axis=1) < _NEARBY] - point
    around = here.obstacles[np.linalg.norm(here.obstacles - point, axis=1) < 2 * _NEARBY] - point
    planes = np.column_stack([here.surfaces[:, :3], here.surfaces @ np.append(point, 1)])
    planes = planes[
        planes[:, 3] > -0.01
    ]  # Behind a plane, such as a table's front, is not behind it.
    outward = clouds.bearing(point - arm.shoulder)
    swings = np.radians(np.arange(-180, 180, 15) if loose else [-15, 0, 15])
    pitches = {pitch, max(pitch, 1.2), np.pi / 2} if loose else {pitch, pitch + 0.25}
    found = []
    for swing, slope in ((swing, slope) for slope in sorted(pitches) for swing in swings):
        awkward = np.cos(slope) * (1 - np.cos(bearing + swing - outward))
        if awkward > 0.6 or (slope == np.pi / 2 and abs(swing) > np.pi / 2):
            continue
        axes = facing(bearing + swing, slope, roll)
        unlike = (
            abs(np.sin(swing)) * (0.3 if loose else 1.5)
            + 0.2 * abs(slope - pitch)
            + 0.3 * loose * np.cos(slope)
        )
        seats = _seats(axes, thing, around, planes, arm)
        if seat := min(seats, key=lambda it: it.cost, default=None):
            found.append(
                Grip(
                    point + seat.point,
                    axes,
                    seat.opening,
                    seat.width,
                    seat.cost + unlike + 2 * awkward,
                )
            )
    return sorted(found, key=lambda grip: grip.cost)


def _seats(
    axes: Rotation, thing: Floats, around: Floats, planes: Floats, arm: Arm
) -> Iterator[Grip]:
    """At a few depths, each centred between the fingers. Points are relative to the wanted one."""
    matrix = axes.as_matrix()
    own, others, normals = thing @ matrix, around @ matrix, planes[:, :3] @ matrix
    for depth in (-0.016, -0.008, 0, 0.008, 0.016, 0.024):
        reached = own[
            (own[:, 2] < depth + arm.tip)
            & (own[:, 2] > depth - 0.05)
            & (np.abs(own[:, 1]) < 0.65 * arm.span)
        ]
        if len(reached) < 8:
            continue
        x = (
            (reached[:, 0].max() + reached[:, 0].min()) / 2
            if np.ptp(reached[:, 0]) < _SMALL
            else 0.0
        )
        held = reached[np.abs(reached[:, 0] - x) < arm.finger_width + 0.003]
        if len(held) < 6 or (width := np.ptp(held[:, 1])) > arm.span - 0.008:
            continue
        seat = np.array([x, (held[:, 1].max() + held[:, 1].min()) / 2, depth])
        opening = min((width + 2 * _PLAY) / arm.span, 1)
        boxes = arm.hand_boxes(opening) + seat
        lowest = (
            np.minimum(boxes[:, None, 0] * normals, boxes[:, None, 1] * normals).sum(axis=2)
            + planes[:, 3]
        )
        if lowest.min(initial=1) < 0.002:
            break
        inside = (others[:, None] > boxes[:, 0] - [0.003, 0.003, 0.06]) & (
            others[:, None] < boxes[:, 1] + 0.002
        )
        halves = held[held[:, 0] < x, 1], held[held[:, 0] >= x, 1]
        slant = (
            sum(abs(end(halves[0]) - end(halves[1])) for end in (np.min, np.max))
            if min(map(len, halves))
            else 0.03
        )
        bite = min(depth + arm.tip - held[:, 2].min(), _BITE)
        cost = 25 * np.linalg.norm(seat) + 70 * (_BITE - bite) + 50 * slant + 20 * width
        yield Grip(
            matrix @ seat,
            axes,
            opening,
            max(width / arm.span, 0.01),
            cost + 0.25 * inside.all(axis=2).any(axis=1).sum(),
        )


def touch(point: Floats, way: Floats, thing: Floats) -> Floats:
    """Where a fingertip that moves this way through a point first meets a thing."""
    along = (thing - point) @ way
    aside = np.linalg.norm(thing - point - np.outer(along, way), axis=1)
    ahead = np.abs(along) < 0.06
    for radius in (0.012, 0.02, 0.035):
        if (met := ahead & (aside < radius)).sum() >= 3:
            front = ahead & (aside < radius + 0.015) & (along < along[met].min() + 0.007)
            return (thing[front].mean(axis=0) + point + along[front].mean() * way) / 2
    return point


def into(point: Floats, finger: Floats, thing: Floats, eye: Floats) -> Floats:
    """Straight into the thing's surface near a point or, if it has no one way, along the finger."""
    gaps = np.linalg.norm(thing - point, axis=1)
    near = thing[np.linalg.norm(thing - thing[gaps.argmin()], axis=1) < 0.03]
    if len(near) < 10:
        return finger
    spreads, axes = np.linalg.eigh(np.cov(near.T))
    normal = axes[:, 0] * np.sign(axes[:, 0] @ (point - eye))
    return normal if spreads[0] < 0.5 * spreads[1] else finger


def squared(way: Floats, point: Floats, thing: Floats) -> Floats:
    """A direction, made upright, or level and square to the thing's face, if it nearly is. What
    slides or clicks mostly does so."""
    way = way / np.linalg.norm(way)
    if abs(way[2]) > np.cos(np.radians(40)):
        return np.array([0, 0, np.sign(way[2])])
    if abs(way[2]) > np.sin(np.radians(25)):
        return way
    near = thing[np.linalg.norm(thing - point, axis=1) < 0.13, :2]
    bearings = clouds.bearing(way) + np.radians(np.arange(-25, 26))
    options = np.column_stack([np.cos(bearings), np.sin(bearings), 0 * bearings])
    # Seen from above and along its normal, an upright face is many points at one distance.
    crowds = (
        [
            np.square(
                np.convolve(np.bincount(((it - it.min()) / 0.002).astype(int)), [1, 2, 1])
            ).sum()
            for it in options[:, :2] @ near.T
        ]
        if len(near)
        else [1]
    )
    sharp = max(crowds) > 1.25 * np.median(crowds)
    return options[int(np.argmax(crowds)) if sharp else len(options) // 2]
