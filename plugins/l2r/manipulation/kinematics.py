"""Inverse kinematics quick enough to sift hundreds of grasps, and the servos' sag."""

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core import Scene
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.physics.native import (
    helper,
    kernel,
    mj_comPos,
    mj_jacSite,
    mj_kinematics,
    mju_cholFactor,
    mju_cholSolve,
    mju_mat2Quat,
    mju_subQuat,
)
from motorium.core.physics.world import World
from motorium.plugins.l2r.manipulation.items import Frame
from motorium.plugins.l2r.manipulation.model import ArmModel

_ITERATIONS, _LARGEST_STEP = 60, 0.4
_LIMIT_MARGIN = 0.02
_TURNING, _LOOSE_TURNING = 0.12, 0.012
"""The reaches of position error that weigh as much as a radian."""
_MISS, _ASKEW = 0.004, 0.12
"""In reaches and radians, how far a solution may be from what was asked."""


class _Chain(NamedTuple):
    model: int
    data: int
    site: int
    qpos: Floats
    position: Floats
    axes: Floats
    jacobian: Floats
    addresses: NDArray[np.int64]
    dofs: NDArray[np.int64]
    lower: Floats
    upper: Floats
    home: Floats
    reach: float


class Kinematics:
    """Of the arm's joints alone, from the base to the hand."""

    def __init__(self, arm: ArmModel) -> None:
        embodiment = arm.world.embodiment
        world = World(embodiment, Scene(floor=None), mujoco.MjSpec.discard_visual)
        self._model, self._data = model, data = world.model, world.at_home()
        self.addresses = model.jnt_qposadr[arm.arm].astype(np.int64)
        self.dofs = model.jnt_dofadr[arm.arm].astype(np.int64)
        columns = [world.velocities.tolist().index(dof) for dof in self.dofs]
        joints, site = JointArrays(embodiment.joints), world.sites["tool"]
        self.servos, self.home = arm.world.servos[columns], embodiment.home[columns]
        self.max_speed, self._stiffness = joints.max_speed[columns], joints.stiffness[columns]
        self._chain = _Chain(
            *(model._address, data._address, site, data.qpos),
            *(data.site_xpos[site], data.site_xmat[site], np.zeros((6, model.nv))),
            *(self.addresses, self.dofs),
            joints.lower[columns] + _LIMIT_MARGIN,
            joints.upper[columns] - _LIMIT_MARGIN,
            self.home,
            arm.reach.length,
        )
        self.solve(arm.rest, self.home)  # Loads the kernel, which no control step has time for.

    def stand_at(self, qpos: Floats) -> None:
        """Take the base's place from a state."""
        self._data.qpos = qpos[: self._model.nq]

    def solve(self, frame: Frame, seed: Floats, loose: bool = False) -> Floats | None:
        """Joint positions near `seed` for the tool's frame. If `loose`, it may be turned."""
        joints, wanted = seed.copy(), np.empty(4)
        mujoco.mju_mat2Quat(wanted, frame.axes.ravel())
        miss, askew = _solve(self._chain, frame.position, wanted, _TURNING, 0.1, joints)
        if miss < _MISS and askew < _ASKEW:
            return joints
        if not loose:
            return None
        miss, askew = _solve(self._chain, frame.position, wanted, _LOOSE_TURNING, 0.0, joints)
        return joints if miss < 2 * _MISS and askew < 1.2 else None

    def setpoints(self, joints: Floats) -> Floats:
        """What the servos must be told for the arm to stay there under its own weight."""
        model, data = self._model, self._data
        data.qpos[self.addresses] = joints
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_passive):
            stage(model, data)
        mujoco.mj_rne(model, data, 0, data.qfrc_bias)
        return joints + (data.qfrc_bias - data.qfrc_gravcomp)[self.dofs] / self._stiffness


@helper
def _step(
    chain: _Chain, joints: Floats, rows: Floats, gradient: Floats, damping: float, step: Floats
) -> None:
    """A joint that the step would push past its limit is left out, and the step found again."""
    count, again = len(joints), True
    normal = np.empty((count, count))
    while again:
        for j in range(count):
            for k in range(count):
                normal[j, k] = damping * (j == k)
                for i in range(6):
                    normal[j, k] += rows[i, j] * rows[i, k]
        mju_cholFactor(normal.ctypes.data, count, 1e-12)
        mju_cholSolve(step.ctypes.data, normal.ctypes.data, gradient.ctypes.data, count)
        again = False
        for j in range(count):
            low, high = joints[j] <= chain.lower[j], joints[j] >= chain.upper[j]
            if (low and step[j] < 0) or (high and step[j] > 0):
                gradient[j], again = 0.0, True
                for i in range(6):
                    rows[i, j] = 0.0


@kernel
def _solve(
    chain: _Chain, position: Floats, wanted: Floats, turning: float, homing: float, joints: Floats
) -> tuple[float, float]:
    """Damped least squares. It gives the position's error in reaches, and the angle's."""
    count, jacobian, damping = len(joints), chain.jacobian, 2e-4
    error, quaternion, spin = np.empty(6), np.empty(4), np.empty(3)
    rows, gradient, step = np.empty((6, count)), np.empty(count), np.zeros(count)
    miss = askew = 0.0
    for iteration in range(_ITERATIONS):
        for j in range(count):
            chain.qpos[chain.addresses[j]] = joints[j]
        mj_kinematics(chain.model, chain.data)
        mj_comPos(chain.model, chain.data)
        mju_mat2Quat(quaternion.ctypes.data, chain.axes.ctypes.data)
        mju_subQuat(spin.ctypes.data, wanted.ctypes.data, quaternion.ctypes.data)
        miss = askew = largest = 0.0
        for i in range(3):
            error[i] = (position[i] - chain.position[i]) / chain.reach
            error[3 + i] = 0.0
            for k in range(3):
                error[3 + i] += turning * chain.axes[3 * i + k] * spin[k]
            miss, askew = miss + error[i] ** 2, askew + spin[i] ** 2
        for j in range(count):
            largest = max(largest, abs(step[j]))
        if iteration and largest < 2e-3:
            break
        mj_jacSite(
            chain.model, chain.data, jacobian.ctypes.data, jacobian[3].ctypes.data, chain.site
        )
        for j in range(count):
            gradient[j] = damping * homing * (chain.home[j] - joints[j])
            for i in range(6):
                rows[i, j] = jacobian[i, chain.dofs[j]] * (1 / chain.reach if i < 3 else turning)
                gradient[j] += rows[i, j] * error[i]
        _step(chain, joints, rows, gradient, damping + 0.05 * miss, step)
        largest = _LARGEST_STEP
        for j in range(count):
            largest = max(largest, abs(step[j]))
        for j in range(count):
            moved = joints[j] + step[j] * _LARGEST_STEP / largest
            joints[j] = min(max(moved, chain.lower[j]), chain.upper[j])
    return np.sqrt(miss), np.sqrt(askew)
