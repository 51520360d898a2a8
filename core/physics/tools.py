"""Finds where an arm's tool is, in a model that has no site named for it."""

import re

import mujoco
import numpy as np

from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats
from motorium.core.physics.legs import BASE, shape_points

_FEWEST_JOINTS = 3
_AT_THE_FINGERTIPS = re.compile(r"tcp|pinch|grasp|grip", re.IGNORECASE)
_AT_THE_FLANGE = re.compile(
    r"attachment|flange|tool|(?<![a-z])eef?(?![a-z])|effector", re.IGNORECASE
)
_PAD = 0.01
"""Metres from a finger's end to where it grips."""


def add_tool(spec: mujoco.MjSpec, model: mujoco.MjModel, stated: str | None) -> None:
    """Add the site `tool` at the site or body that is stated, or else at the end of the arm."""
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    frames = {
        **{model.body(b).name: (b, data.xpos[b], data.xmat[b]) for b in range(BASE, model.nbody)},
        **{
            model.site(s).name: (model.site_bodyid[s], data.site_xpos[s], data.site_xmat[s])
            for s in range(model.nsite)
        },
    }
    if stated:
        if stated not in frames:
            raise InvalidInput(f"`tool:` names {stated}, which is neither a site nor a body")
        body, position, axes = frames[stated]
    else:
        body, fingers = _hand(model)
        if not body:
            return
        on_hand = {name: f for name, f in frames.items() if model.body_weldid[f[0]] == body}

        def named(pattern: re.Pattern[str], sites_only: bool) -> tuple[Floats, Floats] | None:
            names = [n for n in on_hand if pattern.search(n) and (spec.site(n) or not sites_only)]
            return on_hand[names[-1]][1:] if names else None

        position, axes = (
            named(_AT_THE_FINGERTIPS, True)
            or (len(fingers) == 2 and _between(model, data, body, fingers))
            or named(_AT_THE_FLANGE, False)
            or _end_of(model, data, body)
        )
    back, quaternion = data.xmat[body].reshape(3, 3).T, np.empty(4)
    mujoco.mju_mat2Quat(quaternion, (back @ axes.reshape(3, 3)).ravel())
    if clash := spec.site("tool"):
        clash.name = "tool_of_file"
    offset = back @ (position - data.xpos[body])
    spec.body(model.body(body).name).add_site(name="tool", pos=offset, quat=quaternion, group=5)


def _hand(model: mujoco.MjModel) -> tuple[int, list[int]]:
    """The last link before the chain of joints ends or forks, and the links beyond it."""
    jointed = np.flatnonzero(model.body_jntnum)
    carriers = model.body_weldid[model.body_parentid[jointed]]
    body, count = 0, 0
    while len(beyond := jointed[carriers == body].tolist()) == 1:
        body, count = beyond[0], count + model.body_jntnum[beyond[0]]
    return body if count >= _FEWEST_JOINTS else 0, beyond


def _outline(model: mujoco.MjModel, data: mujoco.MjData, link: int) -> Floats:
    """World points on a link and on all that it carries."""
    inside = np.arange(model.nbody) == link
    for body in range(link + 1, model.nbody):
        inside[body] = inside[model.body_parentid[body]]
    geoms = np.flatnonzero(inside[model.geom_bodyid]).tolist()
    return np.vstack([data.xpos[inside], *(shape_points(model, data, g)[0] for g in geoms)])


def _approach(model: mujoco.MjModel, data: mujoco.MjData, hand: int) -> tuple[Floats, Floats]:
    """The last joint's anchor, and the way out from it: along its axis, if the hand lies so."""
    joint = model.body_jntadr[hand] + model.body_jntnum[hand] - 1
    anchor, axis = data.xanchor[joint], data.xaxis[joint]
    outward = _outline(model, data, hand).mean(axis=0) - anchor
    length, along = np.linalg.norm(outward), outward @ axis
    return anchor, outward / length if abs(along) < 0.5 * length else axis * (np.sign(along) or 1)


def _axes(z: Floats, across: Floats) -> Floats:
    y = across - (across @ z) * z
    y = y / np.linalg.norm(y)
    return np.column_stack([np.cross(y, z), y, z])


def _between(
    model: mujoco.MjModel, data: mujoco.MjData, hand: int, fingers: list[int]
) -> tuple[Floats, Floats] | None:
    anchor, z = _approach(model, data, hand)
    first, second = (_outline(model, data, finger) for finger in fingers)
    across = first.mean(axis=0) - second.mean(axis=0)
    if np.linalg.norm(np.cross(across, z)) < 1e-4:
        return None
    return anchor + z * (((first - anchor) @ z).max() - _PAD), _axes(z, across)


def _end_of(model: mujoco.MjModel, data: mujoco.MjData, hand: int) -> tuple[Floats, Floats]:
    anchor, z = _approach(model, data, hand)
    own = data.xmat[hand].reshape(3, 3).T[[1, 0]]
    reach = ((_outline(model, data, hand) - anchor) @ z).max()
    return anchor + z * reach, _axes(z, own[np.abs(own @ z).round(3).argmin()])
