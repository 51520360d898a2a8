"""A quadruped's cost: weighted residuals between a trajectory and its targets."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from motorium.core.fields import Floats
from motorium.core.physics.native import kernel
from motorium.plugins.l2r.planning.dynamics import Dynamics, Rollouts

# The first row of each group of residuals. Vectors are along the world's axes.
POSITION, ORIENTATION, VELOCITY, SPIN = 0, 3, 6, 9
FOOT = 12
"""Three rows a foot: x and y from the torso, and height."""
BALANCE = 24
"""The capture point's distance from the middle of the supporting feet."""
JOINT = 26
"""Every joint's position, then every speed, then every servo's error, which is its effort."""


class Targets(NamedTuple):
    """What is wanted at each step of a horizon.

    A residual r costs weight * (sqrt(1 + (r / width)^2) - 1): quadratic within its width and
    linear outside, so that one target out of reach cannot outweigh all the others.
    """

    values: Floats
    orientation: Floats
    support: Floats
    """Each foot's share of the body's weight."""
    weights: Floats
    widths: Floats
    fall_time: float
    """sqrt(height / g). The capture point is this far ahead of the centre of mass."""


class _Joints(NamedTuple):
    nv: int
    positions: NDArray[np.int64]
    velocities: NDArray[np.int64]
    lag: Floats


class QuadrupedCost:
    """The Objective for one horizon."""

    def __init__(self, targets: Targets, dynamics: Dynamics) -> None:
        servos, nv = dynamics.servos, dynamics.world.model.nv
        self._given = (targets, _Joints(nv, servos.positions, servos.velocities, servos.lag))

    def costs(self, rollouts: Rollouts) -> Floats:
        return _costs(rollouts.states, rollouts.points, rollouts.controls, *self._given)

    def expand(self, path: Rollouts, point_jacobians: Floats) -> tuple[Floats, Floats]:
        states, points, controls = path.states[0], path.points[0], path.controls[0]
        return _expand(states, points, controls, point_jacobians, *self._given)


@kernel
def _rotation(q: Floats, matrix: Floats) -> None:
    w, x, y, z = q[0], q[1], q[2], q[3]
    matrix[0, 0], matrix[0, 1] = 1 - 2 * (y * y + z * z), 2 * (x * y - w * z)
    matrix[1, 1], matrix[1, 2] = 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)
    matrix[2, 2], matrix[2, 0] = 1 - 2 * (x * x + y * y), 2 * (x * z - w * y)
    matrix[0, 2], matrix[1, 0] = 2 * (x * z + w * y), 2 * (x * y + w * z)
    matrix[2, 1] = 2 * (y * z + w * x)


@kernel
def _turn_from(target: Floats, q: Floats) -> tuple[float, float, float, float]:
    """The quaternion q * target^-1, the shorter way round."""
    w = q[0] * target[0] + q[1] * target[1] + q[2] * target[2] + q[3] * target[3]
    x = q[1] * target[0] - q[0] * target[1] - q[2] * target[3] + q[3] * target[2]
    y = q[2] * target[0] - q[0] * target[2] - q[3] * target[1] + q[1] * target[3]
    z = q[3] * target[0] - q[0] * target[3] - q[1] * target[2] + q[2] * target[1]
    return (w, x, y, z) if w >= 0 else (-w, -x, -y, -z)


@kernel
def _residuals(
    t: int,
    state: Floats,
    points: Floats,
    controls: Floats,
    targets: Targets,
    joints: _Joints,
    rotation: Floats,
    r: Floats,
) -> None:
    nv, positions, velocities, lag = joints
    n, v = len(positions), state[len(state) - nv :]
    _rotation(state[3:7], rotation)
    turn = _turn_from(targets.orientation[t], state[3:7])
    for i in range(3):
        r[POSITION + i], r[ORIENTATION + i], r[VELOCITY + i] = state[i], 2 * turn[i + 1], v[i]
        r[SPIN + i] = rotation[i, 0] * v[3] + rotation[i, 1] * v[4] + rotation[i, 2] * v[5]
        for foot in range(4):
            r[FOOT + 3 * foot + i] = points[foot, i] - (state[i] if i < 2 else 0.0)
    for i in range(2):
        r[BALANCE + i] = points[4, i] + targets.fall_time * v[i]
        for foot in range(4):
            r[BALANCE + i] -= targets.support[t, foot] * points[foot, i]
    for j in range(n):
        angle, speed = state[positions[j]], v[velocities[j]]
        r[JOINT + j], r[JOINT + n + j] = angle, speed
        r[JOINT + 2 * n + j] = controls[t, j] - angle - lag[j] * speed if t < len(controls) else 0.0
    for i in range(len(r)):
        r[i] = (r[i] - targets.values[t, i]) / targets.widths[i]


@kernel
def _costs(
    states: Floats,
    points: Floats,
    controls: Floats,
    targets: Targets,
    joints: _Joints,
) -> Floats:
    totals, rotation, r = np.zeros(len(states)), np.empty((3, 3)), np.empty(len(targets.widths))
    for b in range(len(states)):
        total = 0.0
        for t in range(states.shape[1]):
            state, at = states[b, t], points[b, t]
            _residuals(t, state, at, controls[b], targets, joints, rotation, r)
            for i in range(len(r)):
                total += targets.weights[t, i] * (np.sqrt(1 + r[i] * r[i]) - 1)
        totals[b] = total if total < np.inf else np.inf
    return totals


@kernel
def _body_jacobian(
    t: int, state: Floats, rotation: Floats, points: Floats, targets: Targets, out: Floats
) -> None:
    """The derivatives by state of the residuals before JOINT. `points` are the points' own."""
    nv = points.shape[2]
    spin = state[len(state) - nv + 3 :]
    w, x, y, z = _turn_from(targets.orientation[t], state[3:7])
    out.fill(0.0)
    for k in range(3):  # MuJoCo perturbs an orientation about the body's own axes.
        a, b, c = rotation[0, k], rotation[1, k], rotation[2, k]
        out[ORIENTATION + 0, 3 + k] = w * a + z * b - y * c
        out[ORIENTATION + 1, 3 + k] = w * b + x * c - z * a
        out[ORIENTATION + 2, 3 + k] = w * c + y * a - x * b
        after, before = (k + 1) % 3, (k + 2) % 3
        for i in range(3):
            out[SPIN + i, nv + 3 + k] = rotation[i, k]
            out[SPIN + i, 3 + k] = (
                rotation[i, before] * spin[after] - rotation[i, after] * spin[before]
            )
    for i in range(3):
        out[POSITION + i, i] = out[VELOCITY + i, nv + i] = 1.0
        for foot in range(4):
            for k in range(nv):
                out[FOOT + 3 * foot + i, k] = points[foot, i, k] - (k == i and i < 2)
    for i in range(2):
        out[BALANCE + i, nv + i] = targets.fall_time
        for k in range(nv):
            out[BALANCE + i, k] = points[4, i, k]
            for foot in range(4):
                out[BALANCE + i, k] -= targets.support[t, foot] * points[foot, i, k]


@kernel
def _expand(
    states: Floats,
    points: Floats,
    controls: Floats,
    point_jacobians: Floats,
    targets: Targets,
    joints: _Joints,
) -> tuple[Floats, Floats]:
    nv, _, velocities, lag = joints
    n = len(lag)
    width, count = 2 * nv + n, len(targets.widths)
    gradients, hessians = np.empty((len(states), width)), np.empty((len(states), width, width))
    rotation, r = np.empty((3, 3)), np.empty(count)
    jacobian, scaled = np.zeros((count, width)), np.empty((count, width))
    for j, dof in enumerate(velocities):
        effort = JOINT + 2 * n + j
        jacobian[JOINT + j, dof] = jacobian[JOINT + n + j, nv + dof] = 1.0
        jacobian[effort, 2 * nv + j], jacobian[effort, dof] = 1.0, -1.0
        jacobian[effort, nv + dof] = -lag[j]
    for t in range(len(states)):
        state = states[t]
        _residuals(t, state, points[t], controls, targets, joints, rotation, r)
        _body_jacobian(t, state, rotation, point_jacobians[t], targets, jacobian[:JOINT])
        if t == len(controls):
            jacobian[JOINT + 2 * n :].fill(0.0)
        for i in range(count):
            # The parabola with this curvature touches the cost here and lies above it elsewhere.
            root = np.sqrt(targets.weights[t, i] / np.sqrt(1 + r[i] * r[i]))
            r[i] *= root
            root /= targets.widths[i]
            for k in range(width):
                scaled[i, k] = root * jacobian[i, k]
        np.dot(r, scaled, gradients[t])
        np.dot(scaled.T, scaled, hessians[t])
    return gradients, hessians
