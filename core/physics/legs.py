"""Finds a quadruped's legs, feet and forward direction from the structure of its model."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core.embodiment import FEET
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats

BASE = 1
"""The robot's root is the first body after the world."""

AXES = {
    sign + name: np.eye(3)[i] * float(sign + "1") for i, name in enumerate("xyz") for sign in "+-"
}

_FRONT = re.compile(r"front|fore|(?<![a-z])(f[lr]|[lr]f)(?![a-z])", re.IGNORECASE)
_SAME_LENGTH = 0.15
"""Limbs whose lengths differ by less than this fraction count as alike."""
_FEET_LINE = "`feet: {front_left: BODY, front_right: BODY, back_left: BODY, back_right: BODY}`"


@dataclass(frozen=True)
class Leg:
    """A chain of joints from the base to a foot."""

    joints: tuple[int, ...]
    body: int
    """The body that carries the foot."""
    foot: Floats
    """The centre of the foot, in that body's frame."""
    radius: float
    hip: Floats
    """Where the chain starts, in the base's frame."""
    length: float
    """Stretched out, from the joint that swings it to the foot."""


def hinges_and_slides(model: mujoco.MjModel) -> NDArray[np.bool_]:
    """Which joints have one degree of freedom."""
    return np.greater_equal(model.jnt_type, mujoco.mjtJoint.mjJNT_SLIDE.value)


def chain(model: mujoco.MjModel, body: int) -> tuple[int, ...]:
    """The hinges and slides between the base and a body, base first."""
    joints: list[int] = []
    while body:
        joints[:0] = np.flatnonzero(model.jnt_bodyid == body).tolist()
        body = model.body_parentid[body]
    return tuple(j for j in joints if hinges_and_slides(model)[j])


def leg_length(anchors: Floats, foot: Floats) -> float:
    """Thigh plus shank, given a leg's joint positions; a third joint only spreads the leg."""
    points = np.vstack([anchors[1:] if len(anchors) > 2 else anchors, foot])
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())


def find_legs(
    model: mujoco.MjModel, feet: Mapping[str, str] | None, forward: str | None
) -> tuple[dict[str, Leg], Floats] | None:
    """The legs by foot name and the forward, left and up axes as columns in the base's frame.

    None means that the robot is no quadruped.
    """
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    if feet is not None:
        named = {foot: _leg(model, data, _body_id(model, feet[foot])) for foot in FEET}
        hips = [named[foot].hip for foot in FEET]
        ahead = _nearest_axis(hips[0] + hips[1] - hips[2] - hips[3])
        left = _nearest_axis(hips[0] + hips[2] - hips[1] - hips[3])
        if not ahead @ left == 0 or len({leg.joints for leg in named.values()}) < 4:
            raise InvalidInput("the bodies under `feet:` are not on the four corners of the robot")
        return named, np.column_stack([ahead, left, np.cross(ahead, left)])

    legs = _four_alike(model, data)
    if legs is None:
        return None
    offsets = np.array([leg.hip for leg in legs])
    offsets -= offsets.mean(axis=0)
    up = _up_axis(model, data, legs, offsets)
    corners = np.sign(np.round(offsets[:, up == 0], 3))
    if len({tuple(corner) for corner in corners}) < 4 or not corners.all():
        return None  # Fingers, perhaps.
    ahead = AXES[forward] if forward else _forward_axis(model, legs, offsets)
    if ahead @ up:
        raise InvalidInput(f"`forward: {forward}` is this robot's vertical axis")
    left = np.cross(up, ahead)
    index = 2 * (offsets @ ahead < 0) + (offsets @ left < 0)
    by_name = {FEET[i]: leg for i, leg in zip(index, legs, strict=True)}
    return {foot: by_name[foot] for foot in FEET}, np.column_stack([ahead, left, up])


def _body_id(model: mujoco.MjModel, name: str) -> int:
    body: int = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, name)
    if body < 0 or len(chain(model, body)) < 2:
        raise InvalidInput(f"`feet:` names {name}, which is not a body at the end of a leg")
    return body


def _nearest_axis(direction: Floats) -> Floats:
    return max(AXES.values(), key=lambda axis: axis @ direction)


def _four_alike(model: mujoco.MjModel, data: mujoco.MjData) -> list[Leg] | None:
    chains = {chain(model, body): body for body in range(BASE, model.nbody)}
    inner = {joints[:end] for joints in chains for end in range(len(joints))}
    tips = [body for joints, body in chains.items() if len(joints) >= 2 and joints not in inner]
    if len(tips) < 4:
        return None
    limbs = [_leg(model, data, body) for body in tips]

    def alike(a: Leg, b: Leg) -> bool:
        similar = abs(a.length - b.length) <= _SAME_LENGTH * a.length
        return similar and len(a.joints) == len(b.joints)

    groups = ([b for b in limbs if alike(a, b)] for a in limbs)
    return next((group for group in groups if len(group) == 4), None)


def _up_axis(model: mujoco.MjModel, data: mujoco.MjData, legs: list[Leg], hips: Floats) -> Floats:
    """Across the plane of the hips: +z if it can be, or else away from the feet."""
    axis = np.eye(3)[np.abs(hips).sum(axis=0).argmin()]
    if axis[2]:
        return axis
    reach = sum(_in_base(data, data.xipos[leg.body]) - leg.hip for leg in legs)
    return axis * (-1 if axis @ reach > 0 else 1)


def _forward_axis(model: mujoco.MjModel, legs: list[Leg], hips: Floats) -> Floats:
    names = [model.joint(leg.joints[0]).name + " " + model.body(leg.body).name for leg in legs]
    in_front = np.array([bool(_FRONT.search(name)) for name in names])
    if in_front.sum() == 2 and np.abs(hips[in_front].sum(axis=0)).max() > 1e-3:
        return _nearest_axis(hips[in_front].sum(axis=0))
    spread = np.abs(hips).sum(axis=0)
    if spread[0] >= 0.99 * spread.max():
        return AXES["+x"]
    long_axis = "xyz"[spread.argmax()]
    raise InvalidInput(
        f"its front could be either end; say `forward: +{long_axis}` or "
        f"`forward: -{long_axis}`, or {_FEET_LINE}"
    )


def _in_base(data: mujoco.MjData, point: Floats) -> Floats:
    return (point - data.xpos[BASE]) @ data.xmat[BASE].reshape(3, 3)


def _leg(model: mujoco.MjModel, data: mujoco.MjData, tip: int) -> Leg:
    """The foot is the part of the last link that reaches farthest from its joint."""
    joints = chain(model, tip)
    knee = data.xanchor[joints[-1]]
    on_link = model.body_weldid[model.geom_bodyid] == model.body_weldid[tip]
    geoms = np.flatnonzero(on_link & ((model.geom_contype | model.geom_conaffinity) > 0))
    ends = [
        (*_far_end(model, data, geom, knee), model.geom_bodyid[geom]) for geom in geoms.tolist()
    ]
    centre, radius, body = max(
        ends or [(data.xpos[tip], 0.0, tip)], key=lambda e: np.linalg.norm(e[0] - knee) + e[1]
    )
    foot = (centre - data.xpos[body]) @ data.xmat[body].reshape(3, 3)
    anchors = data.xanchor[list(joints)]
    # A hip that only spreads the leg may sit on the centre line, so look one joint further out.
    hip = _in_base(data, anchors[: len(joints) - 1][:2].mean(axis=0))
    return Leg(joints, int(body), foot, radius, hip, leg_length(anchors, centre))


def shape_points(model: mujoco.MjModel, data: mujoco.MjData, geom: int) -> tuple[Floats, float]:
    """World points and a radius such that balls around the points outline the geom."""
    kind, size, radius = model.geom_type[geom], model.geom_size[geom], 0.0
    if kind == mujoco.mjtGeom.mjGEOM_SPHERE:
        points, radius = np.zeros((1, 3)), size[0]
    elif kind == mujoco.mjtGeom.mjGEOM_CAPSULE:
        points, radius = np.outer([-1, 1], [0, 0, size[1]]), size[0]
    elif kind == mujoco.mjtGeom.mjGEOM_CYLINDER:
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        rim = [(size[0] * np.cos(angle), size[0] * np.sin(angle)) for angle in angles]
        points = np.array([(x, y, z) for x, y in rim for z in (-size[1], size[1])])
    elif kind == mujoco.mjtGeom.mjGEOM_MESH:
        mesh = model.geom_dataid[geom]
        points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    else:
        points = np.array(list(itertools.product([-1, 1], repeat=3))) * size
    return data.geom_xpos[geom] + points @ data.geom_xmat[geom].reshape(3, 3).T, float(radius)


def _far_end(
    model: mujoco.MjModel, data: mujoco.MjData, geom: int, knee: Floats
) -> tuple[Floats, float]:
    points, radius = shape_points(model, data, geom)
    distance = np.linalg.norm(points - knee, axis=1)
    return points[distance >= 0.97 * distance.max()].mean(axis=0), radius
