"""A quadruped's standing pose: the file's own if it has one, or else worked out."""

import itertools

import mujoco
import numpy as np

from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats, origin
from motorium.core.physics.legs import Leg, shape_points

STANDING_EXTENSION = 0.68
"""Hip height over leg length. Bent legs can push, lift and reach in every direction."""
_STANDING_RANGE = (0.45, 0.9)


def _place(model: mujoco.MjModel, data: mujoco.MjData, qpos: Floats) -> None:
    data.qpos = qpos
    data.qpos[:7] = origin()
    mujoco.mj_kinematics(model, data)


def is_standing(model: mujoco.MjModel, legs: dict[str, Leg], qpos: Floats) -> bool:
    """Whether the feet are level, well below the hips and centred on them, on bent legs."""
    data = mujoco.MjData(model)
    _place(model, data, qpos)
    reach = [(leg.hip - data.site(foot).xpos) / leg.length for foot, leg in legs.items()]
    behind, _, drops = np.transpose(reach)
    low, high = _STANDING_RANGE
    level = low < drops.min() and drops.max() < high and np.ptp(drops) < 0.05
    return bool(level and abs(behind.mean()) < 0.15)


def standing_pose(model: mujoco.MjModel, legs: dict[str, Leg], qpos: Floats) -> Floats:
    """`qpos` with the legs bent so that each foot is under its hip."""
    data = mujoco.MjData(model)
    qpos = qpos.copy()
    height = np.mean([leg.hip[2] - STANDING_EXTENSION * leg.length for leg in legs.values()])
    for foot, leg in legs.items():
        qpos[model.jnt_qposadr[list(leg.joints)]] = _bend(model, data, qpos, foot, leg, height)
    if not is_standing(model, legs, qpos):
        raise InvalidInput("no standing pose was found; give one with `home: {JOINT: RADIANS}`")
    return qpos


def _bend(
    model: mujoco.MjModel, data: mujoco.MjData, qpos: Floats, foot: str, leg: Leg, height: float
) -> Floats:
    from scipy.optimize import least_squares

    joints = list(leg.joints)
    address, swing = model.jnt_qposadr[joints], joints[len(joints) > 2]
    limited = model.jnt_limited[joints].astype(bool)[:, None]
    lower, upper = np.where(limited, model.jnt_range[joints], [-np.inf, np.inf]).T
    _place(model, data, qpos)
    target = np.array([data.xanchor[swing, 0], data.site(foot).xpos[1], height])
    # A leg that is drawn bent keeps its way of bending; a straight one points its knee back.
    knee_ahead = (
        data.xanchor[joints[-1], 0] - (data.xanchor[swing, 0] + data.site(foot).xpos[0]) / 2
    )
    knee_side = 1.0 if knee_ahead > 0.02 * leg.length else -1.0

    def error(angles: Floats) -> Floats:
        data.qpos[address] = angles
        mujoco.mj_kinematics(model, data)
        miss = (data.site(foot).xpos - target) / leg.length * [1, 0.3, 1]
        wrong_way = min(0.0, knee_side * (data.xanchor[joints[-1], 0] - target[0]) / leg.length)
        return np.concatenate([miss, [0.1 * wrong_way], 0.003 * (angles - qpos[address])])

    nudges = [[0.0] * (len(joints) - 2) + list(n) for n in itertools.product([-0.8, 0.8], repeat=2)]
    starts = [np.clip(qpos[address] + nudge, lower + 1e-3, upper - 1e-3) for nudge in nudges]
    fits = [least_squares(error, start, bounds=(lower, upper)) for start in starts]
    angles: Floats = min(fits, key=lambda fit: fit.cost).x
    return np.round(angles, 4).clip(lower, upper)


def resting_height(model: mujoco.MjModel, qpos: Floats) -> float:
    """The height of the level base when the robot's lowest point touches the floor."""
    data = mujoco.MjData(model)
    _place(model, data, qpos)
    solid = np.flatnonzero(model.geom_contype | model.geom_conaffinity)
    if not len(solid):
        raise InvalidInput("it has no collision shapes, so it would fall through the floor")
    outlines = (shape_points(model, data, geom) for geom in solid.tolist())
    return -min(float(points[:, 2].min()) - radius for points, radius in outlines)
