"""What a household thing is made of: solids that collide, and meshes that are drawn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats, origin
from motorium.core.geometry import compose, flat_pose
from motorium.core.scene import ObjectJoint, SceneObject, Solid
from motorium.hardware.sim.home.meshes import Mesh, Picture, Triple

_STAVES = 12


def box(size: Triple, x: float, y: float, z: float, yaw: float = 0.0) -> Solid:
    return Solid(shape="box", size=size, pose=flat_pose(x, y, z, yaw))


def cylinder(radius: float, low: float, high: float, x: float = 0.0) -> Solid:
    size = 2 * radius, high - low
    return Solid(shape="cylinder", size=size, pose=flat_pose(x, 0, (low + high) / 2))


def vessel(bottom: float, top: float, height: float, floor: float = 0.006) -> list[Solid]:
    """A floor, and a wall of staves between two radii."""
    lean, solids = math.atan2(top - bottom, height), [cylinder(bottom, 0, floor)]
    size = 0.005, math.tau * top / _STAVES, math.hypot(top - bottom, height - floor)
    tilt = Rotation.from_euler("y", lean).as_quat(scalar_first=True)
    stave = np.array([(bottom + top) / 2 - 0.002, 0, (height + floor) / 2, *tilt])
    for index in range(_STAVES):
        pose = compose(flat_pose(0, 0, 0, math.tau * index / _STAVES), stave)
        solids.append(Solid(shape="box", size=size, pose=pose))
    return solids


@dataclass(frozen=True)
class Part:
    """Rigid, and in the frame of its thing. With no mass it is fixed."""

    solids: Sequence[Solid]
    meshes: Sequence[Mesh]
    mass: float | None = None
    slides: Triple | None = None
    """From shut to open, or from up to pressed."""

    def as_object(self, pose: Floats, opening: float) -> SceneObject:
        """Its frame is that of the first solid, which must be level."""
        first, *others = self.solids
        back = np.append(first.pose[:3], np.zeros(4))
        joint = None
        if self.slides:
            travel = math.hypot(*self.slides)
            axis = np.divide(self.slides, travel)
            joint = ObjectJoint(kind="slide", axis=axis, travel=travel, opening=opening)
        return SceneObject(
            shape=first.shape,
            size=first.size,
            pose=compose(pose, first.pose),
            mass=self.mass or 1.0,
            joint=joint,
            parts=tuple(it.model_copy(update={"pose": it.pose - back}) for it in others),
        )


@dataclass(frozen=True)
class Thing:
    """It stands on the plane z = 0, and any front faces -x."""

    parts: Mapping[str, Part]
    radius: float
    """Of the room that it takes on a table."""
    height: float
    grip: Floats = field(default_factory=lambda: np.zeros(3))
    """Where a person holds or touches it."""
    width: float = 0.0
    """Between the fingers, along y."""
    floor: float = 0.0
    """The height at which other things rest in it or on it."""
    weave: Picture | None = None
    """The pattern of a cloth, which has no parts."""
    pose: Floats = field(default_factory=origin)
    opening: float = 0.0

    def scaled(self, factor: float) -> "Thing":
        def resized(part: Part) -> Part:
            stretch = np.array([factor] * 3 + [1] * 4)
            solids = [
                Solid(shape=s.shape, size=tuple(factor * x for x in s.size), pose=s.pose * stretch)
                for s in part.solids
            ]
            meshes = [replace(mesh, grid=mesh.grid * factor) for mesh in part.meshes]
            slides = part.slides and tuple(factor * x for x in part.slides)
            return Part(solids, meshes, part.mass, slides)  # type: ignore[arg-type]

        lengths = ("radius", "height", "grip", "width", "floor")
        parts = {name: resized(part) for name, part in self.parts.items()}
        return replace(self, parts=parts, **{n: getattr(self, n) * factor for n in lengths})

    def point(self, local: Floats | Triple) -> Floats:
        """In the room."""
        return compose(self.pose, flat_pose(*local))[:3]
