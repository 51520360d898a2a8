"""The shapes of the things in a scene, and where they all are at one moment."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.legs import shape_points

UP = np.array([0.0, 0.0, 1.0])
BOX, CYLINDER, SPHERE = (
    kind.value
    for kind in (
        mujoco.mjtGeom.mjGEOM_BOX,
        mujoco.mjtGeom.mjGEOM_CYLINDER,
        mujoco.mjtGeom.mjGEOM_SPHERE,
    )
)


class Frame(NamedTuple):
    position: Floats
    axes: Floats
    """A rotation matrix."""

    def __matmul__(self, inner: "Frame") -> "Frame":
        return Frame(self.position + self.axes @ inner.position, self.axes @ inner.axes)

    @property
    def inverse(self) -> "Frame":
        return Frame(-self.position @ self.axes, self.axes.T)

    @property
    def tilt(self) -> float:
        """Radians from upright."""
        return math.acos(min(max(self.axes[2, 2], -1.0), 1.0))

    def shifted(self, by: Floats) -> "Frame":
        return Frame(self.position + by, self.axes)


def turn(axis: Floats, angle: float) -> Floats:
    """The rotation matrix about a unit axis."""
    quaternion, matrix = np.empty(4), np.empty(9)
    mujoco.mju_axisAngle2Quat(quaternion, axis, angle)
    mujoco.mju_quat2Mat(matrix, quaternion)
    return matrix.reshape(3, 3)


def between(first: Floats, second: Floats) -> float:
    """The angle from one rotation matrix to another."""
    return math.acos(min(max((np.vdot(first, second) - 1) / 2, -1.0), 1.0))


@dataclass(frozen=True)
class Item:
    """An object or a fixture. Its frame is that of its main shape, the first of `geoms`."""

    geoms: list[int]
    shape: int
    half: Floats
    """The main shape's half extents."""
    points: Floats
    radii: Floats
    """Balls that outline all its shapes."""
    hollow: bool
    body: int
    """0 for a fixture."""
    joint: int | None
    """Its hinge or slide."""

    @classmethod
    def measure(cls, model: mujoco.MjModel, data: mujoco.MjData, geoms: list[int]) -> Self:
        main, body = geoms[0], int(model.geom_bodyid[geoms[0]])
        centre, axes = data.geom_xpos[main], data.geom_xmat[main].reshape(3, 3)
        outlines = [shape_points(model, data, geom) for geom in geoms]
        half, joint = model.geom_aabb[main, 3:].copy(), int(model.body_jntadr[body])
        inside = centre + axes[:, 2] * 1.5 * half[2]

        def is_walled(way: Floats) -> bool:
            shapes = zip(data.geom_xpos[geoms], data.geom_xmat[geoms], geoms, strict=True)
            return any(
                mujoco.mju_rayGeom(at, mat, model.geom_size[g], inside, way, model.geom_type[g])
                >= 0
                for at, mat, g in shapes
            )

        sides = [sign * axes[:, axis] for axis in (0, 1) for sign in (-1, 1)]
        return cls(
            geoms=geoms,
            shape=int(model.geom_type[main]),
            half=half,
            points=(np.vstack([points for points, _ in outlines]) - centre) @ axes,
            radii=np.concatenate([np.full(len(points), radius) for points, radius in outlines]),
            hollow=all(map(is_walled, sides)) and not is_walled(axes[:, 2]),
            body=body,
            joint=joint if body and model.body_dofnum[body] == 1 else None,
        )

    @property
    def loose(self) -> bool:
        return bool(self.body) and self.joint is None

    @property
    def radius(self) -> float:
        """Of a ball about its centre that holds it."""
        return float((np.linalg.norm(self.points, axis=1) + self.radii).max())

    def extent(self, axes: Floats, way: Floats) -> float:
        """How far it reaches from its centre in a direction, when it is turned so."""
        return float((self.points @ (way @ axes) + self.radii).max())

    def bottom(self, frame: Frame) -> float:
        return frame.position[2] - self.extent(frame.axes, -UP)

    def top(self, frame: Frame) -> float:
        return frame.position[2] + self.extent(frame.axes, UP)

    def deck(self, frame: Frame) -> float:
        """The top of its main shape, on which other things stand."""
        return frame.position[2] + self.half[np.abs(frame.axes[2]).argmax()]

    def girth(self, frame: Frame) -> float:
        """The least level distance from its centre to its main shape's side."""
        return float(np.delete(self.half, np.abs(frame.axes[2]).argmax()).min())

    def outside(self, frame: Frame, point: Floats, part: float = 1.0) -> float:
        """How far a point lies outside that part of the deck, seen from above; below 0 inside."""
        vertical = np.abs(frame.axes[2]).argmax()
        offset = np.array([*(point[:2] - frame.position[:2]), 0.0])
        if self.shape == SPHERE or (self.shape == CYLINDER and vertical == 2):
            return math.hypot(*offset) - part * self.half[0]
        excess = np.abs(offset @ frame.axes) - part * self.half
        return float(np.delete(excess, vertical).max())


@dataclass(frozen=True)
class Snapshot:
    frames: Mapping[str, Frame]
    """Of every item."""
    openings: Mapping[str, float]
    tool: Frame
    gaps: Mapping[str, float] = field(default_factory=dict)
    """From the hand to each object that is near it."""
    held: tuple[str, ...] = ()
