"""The legs of a plan: short moves of the tool, each with one opening of the gripper."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix

FAST, BRISK, CAREFUL, FEELING = 0.4, 0.25, 0.15, 0.06
"""Metres a second."""

_STRIDE, _LEVER = 0.025, 0.15
"""Metres between the poses of a leg, and metres that count as a radian."""


@dataclass(frozen=True)
class Leg:
    name: str
    poses: Floats
    opening: float
    speed: float = CAREFUL
    force: float | None = None
    """Newtons of resistance that end it early. The legs that touch then move with its end."""
    touches: bool = False
    """The gripper is meant to be on the thing."""
    dwell: float = 0.0
    """Seconds to wait at the end."""
    overshoot: float = 0.0
    """Metres by which it goes below where the ground is expected."""
    holding: float = 0.0
    """The width of what is between the fingers, as a fraction open."""

    @property
    def width(self) -> float:
        return self.holding or self.opening


def nudged(poses: Floats, by: Floats) -> Floats:
    return poses + np.append(by, np.zeros(4))


def backed(at: Floats, distance: float) -> Floats:
    """Against the way that the tool approaches."""
    return nudged(at, -distance * rotation_matrix(at[3:])[:, 2])


def pose(point: Floats, turn: Rotation) -> Floats:
    return np.append(point, turn.as_quat(scalar_first=True))


def raised(at: Floats, height: float) -> Floats:
    return np.array([*at[:2], max(at[2], height), *at[3:]])


def lengths(poses: Floats) -> Floats:
    """How far along a leg each pose is, counting turns too."""
    turned = 2 * np.arccos(np.abs((poses[1:, 3:] * poses[:-1, 3:]).sum(axis=1)).clip(0, 1))
    steps = np.hypot(np.linalg.norm(np.diff(poses[:, :3], axis=0), axis=1), _LEVER * turned)
    return np.append(0, (steps + 1e-9).cumsum())


def through(*stops: Floats) -> Floats:
    """Straight from each to the next, in even strides."""
    corners = np.array(stops)
    along = lengths(corners)
    parts = (
        np.linspace(a, b, int((b - a) / _STRIDE) + 2)[1:] for a, b in itertools.pairwise(along)
    )
    at = np.concatenate([[0], *parts]).clip(0, along[-1])
    turns = Slerp(along, Rotation.from_quat(corners[:, 3:], scalar_first=True))(at)
    points = np.transpose([np.interp(at, along, column) for column in corners[:, :3].T])
    return np.hstack([points, turns.as_quat(scalar_first=True)])


def around(start: Floats, end: Floats, axis: Floats) -> Floats:
    """Like `through`, but swinging about an upright axis, and so never across it."""
    poses = through(start, end)
    a, b = (complex(*(it[:2] - axis[:2])) for it in (start, end))
    shares = np.linspace(0, 1, len(poses))
    flat = (abs(a) + shares * (abs(b) - abs(a))) * np.exp(
        1j * (np.angle(a) + shares * np.angle(b / (a or 1)))
    )
    poses[:, :2] = axis[:2] + np.column_stack([flat.real, flat.imag])
    return poses
