"""The kinds of token. Each is a NumPy record, in SI units.

The form is canonical. A link is one primitive, centred on the link's origin. A joint has a frame
on each of its two links, and turns about or slides along their +z. A pose is a 4 x 4 matrix, so a
rotation takes nine numbers. Link 0 is the root, and joint k joins link k to an earlier one.
"""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.void]

SHAPES = ("none", "site", "sphere", "capsule", "ellipsoid", "cylinder", "box")
JOINT_KINDS = ("free", "ball", "slide", "hinge", "fixed")
EQUALITY_KINDS = ("connect", "weld", "joint", "tendon")
FREE, BALL, SLIDE, HINGE, FIXED = range(5)
WORLD = NOTHING = -1

_POSE = (4, 4)
_SOFTNESS = 7
"""MuJoCo's `solref`, then its `solimp`."""


def _kind(whole: str = "", **shapes: int | tuple[int, ...]) -> np.dtype[np.void]:
    counts = [(name, np.int64) for name in whole.split()]
    reals = [(name, np.float64, shape if shape != 1 else ()) for name, shape in shapes.items()]
    return np.dtype([("name", object), *counts, *reals])


LINK = _kind(
    "shape contact_dimension contact_type contact_affinity tracked",
    size=3,
    mass=1,
    inertia_pose=_POSE,
    inertia=3,
    friction=3,
    colour=4,
    weight_cancelled=1,
)
JOINT = _kind(
    "kind parent limited",
    on_parent=_POSE,
    on_child=_POSE,
    range=2,
    armature=1,
    damping=1,
    friction_loss=1,
    stiffness=1,
    reference=1,
    spring_reference=1,
    home=1,
    margin=1,
    effort_range=2,
    limit_softness=_SOFTNESS,
)
MOTOR = _kind(
    "joint tendon",
    control_range=2,
    force_range=2,
    gear=6,
    gain=1,
    offset=1,
    kp=1,
    kv=1,
    top_speed=1,
)
"""Its force is `gain * control + offset - kp * length - kv * speed`. A range of zeros is none."""
TENDON = _kind(
    range=2, stiffness=1, damping=1, friction_loss=1, rest_lengths=2, limit_softness=_SOFTNESS
)
STRAND = _kind("tendon joint", coefficient=1)
"""A tendon's length is the sum of its strands' coefficients times their joints' positions."""
EQUALITY = _kind(
    "kind first second active",
    on_first=_POSE,
    on_second=_POSE,
    polynomial=5,
    torque_scale=1,
    softness=_SOFTNESS,
)
"""Ties two links, two joints or two tendons."""
EXCLUSION = _kind("first second")
"""Two links that pass through each other."""

LINK_STATE = _kind("step link", pose=_POSE)
JOINT_STATE = _kind("step joint", position=7, velocity=6)
"""A hinge or a slide uses the first number of each, and a ball the first four and three."""
MOTOR_STATE = _kind("step motor", force=1, velocity=1)
ACTION = _kind("step motor", command=1)
TARGET = _kind("step link", pose=_POSE)


class _Tables:
    def tables(self) -> dict[str, Table]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}  # type: ignore[arg-type]
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    def as_lists(self) -> dict[str, list[dict[str, Any]]]:
        """The tokens, fit for JSON."""
        return {
            name: [
                {f: np.asarray(row[f]).tolist() for f in table.dtype.names or ()} for row in table
            ]
            for name, table in self.tables().items()
        }


@dataclass(frozen=True)
class Body(_Tables):
    """A robot."""

    links: Table
    joints: Table
    motors: Table
    tendons: Table
    strands: Table
    equalities: Table
    exclusions: Table

    def poses(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The world pose of each link and of each joint, with every joint at its reference."""
        joints = self.joints
        steps = joints["on_parent"] @ inverse(joints["on_child"])
        links = np.empty_like(steps)
        for link, parent in enumerate(joints["parent"].tolist()):
            links[link] = steps[link] if parent == WORLD else links[parent] @ steps[link]
        return links, links @ joints["on_child"]


@dataclass(frozen=True)
class Movement(_Tables):
    """What a robot did, was told and was meant to do, at some steps."""

    link_states: Table
    joint_states: Table
    motor_states: Table
    actions: Table
    targets: Table


def inverse(poses: NDArray[np.float64]) -> NDArray[np.float64]:
    result = np.zeros_like(poses)
    result[..., :3, :3] = back = poses[..., :3, :3].swapaxes(-1, -2)
    result[..., :3, 3:] = -back @ poses[..., :3, 3:]
    result[..., 3, 3] = 1
    return result


def matrices(positions: NDArray[np.float64], rotations: NDArray[np.float64]) -> NDArray[np.float64]:
    """Poses, from positions and rotation matrices."""
    result = np.zeros((*positions.shape[:-1], 4, 4))
    result[..., :3, :3] = rotations.reshape(*positions.shape, 3)
    result[..., :3, 3], result[..., 3, 3] = positions, 1
    return result
