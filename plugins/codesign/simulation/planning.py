"""The reference controller's whole-body inverse kinematics.

Each step is a damped least-squares problem over the tools' poses and, on legs, over planted feet
and the centre of mass, inside the joints' limits of position and speed.
"""

from typing import NamedTuple, cast

import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.native import (
    helper,
    kernel,
    mj_comPos,
    mj_forward,
    mj_integratePos,
    mj_jacSite,
    mj_jacSubtreeCom,
    mj_kinematics,
    mju_mat2Quat,
)
from motorium.plugins.codesign.simulation.course import KNOT, TURN_WORTH
from motorium.plugins.codesign.simulation.rig import Indices, Mechanism

_DAMPING, _DAMPING_PER_METRE = 1e-4, 0.25
"""The second keeps an arm that reaches for what it cannot get from trembling."""
_FOOT_WEIGHT, _LEANING_WEIGHT = 8.0, 1.5
_THOROUGH, _QUICK = cast(int, np.int64(30)), cast(int, np.int64(2))
"""Iterations. As plain integers, numba would compile a function again for each."""
_HOMING = 1.0
"""The rate, per second, at which joints that the tasks leave free drift home."""
_GOOD_ENOUGH, _TOUCH_COST = 0.0015, 0.07
"""Metres, in the cost of a starting posture."""


class Solver(NamedTuple):
    """The tasks of one course, and room to work."""

    sites: Indices
    planted: Floats
    """The pose of each foot."""
    jacobian: Floats
    error: Floats
    scratch: Floats
    matrix: Floats
    vectors: Floats
    change: Floats
    """The last step, for each of the mechanism's `dofs`."""
    misses: Floats
    """The weighted error of each tool before that step."""


def make_solver(mechanism: Mechanism, sites: Indices) -> Solver:
    count, feet = len(mechanism.dofs), mechanism.foot_radii
    rows = 6 * len(sites) + 3 * len(feet) + 3 * int((feet == 0).sum()) + 2 * bool(len(feet))
    return Solver(
        sites,
        planted=np.zeros((len(feet), 7)),
        jacobian=np.zeros((rows, count)),
        error=np.zeros(rows),
        scratch=np.zeros((7, max(len(mechanism.qvel), 4))),
        matrix=np.zeros((2, count, count)),
        vectors=np.zeros((6, count)),
        change=np.zeros(count),
        misses=np.zeros(len(sites)),
    )


@helper
def _move(m: Mechanism, s: Solver, change: Floats) -> None:
    m.qvel[:] = 0
    for i in range(len(m.dofs)):
        m.qvel[m.dofs[i]] = change[i]
    mj_integratePos(m.model, m.qpos.ctypes.data, m.qvel.ctypes.data, 1.0)


@helper
def _pose_task(
    m: Mechanism, s: Solver, row: int, site: int, goal: Floats, weight: float, turning: float
) -> int:
    """Fill the rows that draw a site to a pose, and give the next free row."""
    nv, room = len(m.qvel), s.scratch.ctypes.data
    flat = s.scratch.reshape(-1)
    mj_jacSite(m.model, m.data, room, room + np.uintp(24 * nv), site)
    for k in range(3):
        s.error[row + k] = weight * (goal[k] - m.site_xpos[site, k])
    if turning:
        q = s.scratch[6]
        mju_mat2Quat(q.ctypes.data, m.site_xmat[site].ctypes.data)
        w = goal[3] * q[0] + goal[4] * q[1] + goal[5] * q[2] + goal[6] * q[3]
        x = goal[4] * q[0] - goal[3] * q[1] - goal[5] * q[3] + goal[6] * q[2]
        y = goal[5] * q[0] - goal[3] * q[2] - goal[6] * q[1] + goal[4] * q[3]
        z = goal[6] * q[0] - goal[3] * q[3] - goal[4] * q[2] + goal[5] * q[1]
        sine = np.sqrt(x * x + y * y + z * z) + 1e-15
        scale = turning * 2 * np.arctan2(sine, abs(w)) / sine * (1 if w >= 0 else -1)
        s.error[row + 3], s.error[row + 4], s.error[row + 5] = scale * x, scale * y, scale * z
    rows = 6 if turning else 3
    for k in range(rows):
        for i in range(len(m.dofs)):
            s.jacobian[row + k, i] = (weight if k < 3 else turning) * flat[k * nv + m.dofs[i]]
    return row + rows


@kernel
def linearise(m: Mechanism, s: Solver, goals: Floats) -> None:
    """The tasks' weighted errors, and their Jacobian, at the present posture."""
    mj_kinematics(m.model, m.data)
    mj_comPos(m.model, m.data)
    for hand in range(len(s.sites)):
        row = _pose_task(m, s, 6 * hand, s.sites[hand], goals[hand], 1.0, TURN_WORTH)
        squares = 0.0
        for k in range(row - 6, row):
            squares += s.error[k] ** 2
        s.misses[hand] = np.sqrt(squares)
    feet, row = len(m.feet), 6 * len(s.sites)
    for foot in range(feet):
        turning = 0.0 if m.foot_radii[foot] else 0.3 * _FOOT_WEIGHT
        row = _pose_task(m, s, row, m.feet[foot], s.planted[foot], _FOOT_WEIGHT, turning)
    if feet:
        mj_jacSubtreeCom(m.model, m.data, s.scratch.ctypes.data, 1)
        weight = _LEANING_WEIGHT / feet**2 * (4 if feet == 2 else 1)
        for k in range(2):
            middle = 0.0
            for foot in range(feet):
                middle += s.planted[foot, k] / feet
            s.error[row + k] = weight * (middle - m.subtree_com[1, k])
            for i in range(len(m.dofs)):
                s.jacobian[row + k, i] = weight * s.scratch.reshape(-1)[k * len(m.qvel) + m.dofs[i]]


@helper
def _solve_within(s: Solver) -> None:
    """Minimise a quadratic in a box, by pinning each variable that leaves it and solving again."""
    hessian, factor, n = s.matrix[0], s.matrix[1], len(s.change)
    gradient, low, high, x, pinned = (
        s.vectors[0],
        s.vectors[1],
        s.vectors[2],
        s.vectors[3],
        s.vectors[4],
    )
    pinned[:] = 0
    for _ in range(4):
        for i in range(n):
            for j in range(i + 1):
                total = hessian[i, j] + (1e8 * abs(pinned[i]) if i == j else 0.0)
                for k in range(j):
                    total -= factor[i, k] * factor[j, k]
                factor[i, j] = np.sqrt(max(total, 1e-12)) if i == j else total / factor[j, j]
            total = gradient[i]
            if pinned[i]:
                total += 1e8 * (high[i] if pinned[i] > 0 else low[i])
            for k in range(i):
                total -= factor[i, k] * x[k]
            x[i] = total / factor[i, i]
        for i in range(n - 1, -1, -1):
            x[i] /= factor[i, i]
            for k in range(i):
                x[k] -= factor[i, k] * x[i]
        settled = True
        for i in range(n):
            if not pinned[i] and not low[i] <= x[i] <= high[i]:
                pinned[i], settled = 1 if x[i] > high[i] else -1, False
            x[i] = min(max(x[i], low[i]), high[i])
        if settled:
            break


@kernel
def step(
    m: Mechanism, s: Solver, goals: Floats, seconds: float, momentum: float, lost: float
) -> float:
    """Move toward the goals for a time, and give the tools' error that should remain.

    The problem is linearised where the last step, times `momentum`, leads. `lost` is the error
    that remained after that step.
    """
    n, guess = len(s.change), s.vectors[5]
    hessian, gradient, low, high = s.matrix[0], s.vectors[0], s.vectors[1], s.vectors[2]
    damping = _DAMPING + _DAMPING_PER_METRE * lost
    for i in range(n):
        least, most, homeward = -min(3 * seconds, 0.15), min(3 * seconds, 0.15), 0.0
        if i >= m.free:
            j = i - m.free
            position, stride = m.qpos[m.positions[j]], min(m.top_speed[j] * seconds, 0.6)
            least = max(-stride, 0.6 * (m.lower[j] - position))
            most = max(min(stride, 0.6 * (m.upper[j] - position)), least)
            if np.isfinite(m.lower[j]):
                homeward = min(_HOMING * seconds, 0.2) * (m.home[j] - position)
        guess[i] = min(max(momentum * s.change[i], least), most)
        low[i], high[i] = least - guess[i], most - guess[i]
        own = _DAMPING * m.weights[i]
        gradient[i] = own * (0.85 * guess[i] + 0.3 * homeward - guess[i])
        gradient[i] -= (damping - _DAMPING) * 0.5 * guess[i]
        for k in range(i):
            hessian[i, k] = 0
        hessian[i, i] = own + damping - _DAMPING
    if momentum:
        _move(m, s, guess)
    linearise(m, s, goals)
    for row in range(len(s.error)):
        line = s.jacobian[row]
        for i in range(n):
            if line[i]:
                gradient[i] += line[i] * s.error[row]
                for k in range(i + 1):
                    hessian[i, k] += line[i] * line[k]
    _solve_within(s)
    extra, squares = s.vectors[3], 0.0
    _move(m, s, extra)
    for i in range(n):
        s.change[i] = guess[i] + extra[i]
    for row in range(6 * len(s.sites)):
        left = s.error[row]
        for i in range(n):
            left -= s.jacobian[row, i] * extra[i]
        squares += left * left
    return np.sqrt(squares)


@helper
def _converge(m: Mechanism, s: Solver, goals: Floats, seconds: float, tries: int) -> float:
    lost = 0.1 if tries > _QUICK else 0.003
    for _ in range(tries):
        lost = step(m, s, goals, seconds, 0.0, lost)
        largest = 0.0
        for i in range(len(s.change)):
            largest = max(largest, abs(s.change[i]))
        if largest < (0.002 if tries > _QUICK else 0.03):
            break
    return lost


@kernel
def plant(m: Mechanism, s: Solver) -> None:
    """Fix the feet where they are."""
    mj_kinematics(m.model, m.data)
    for foot in range(len(m.feet)):
        for k in range(3):
            s.planted[foot, k] = m.site_xpos[m.feet[foot], k]
        mju_mat2Quat(s.planted[foot, 3:].ctypes.data, m.site_xmat[m.feet[foot]].ctypes.data)


@helper
def _rehearse(
    m: Mechanism, s: Solver, knots: Floats, waypoints: Indices, blame: Floats, bar: float
) -> float:
    """The mean cost of the waypoints from this posture, or enough of it to pass `bar`."""
    cost, blame[:] = 0.0, 0
    for index in range(len(waypoints)):
        seconds = KNOT * (waypoints[index] - waypoints[max(index - 1, 0)])
        _converge(m, s, knots[waypoints[index]], max(seconds, KNOT) * 0.6, _QUICK)
        linearise(m, s, knots[waypoints[index]])
        m.qvel[:] = 0
        mj_forward(m.model, m.data)
        touches = m.touches[0] + m.touches[1]
        for foot in range(len(m.feet)):
            touches -= m.touches[2 + foot]
        for hand in range(len(s.sites)):
            miss = max(s.misses[hand] - 0.002, 0.0) + _TOUCH_COST * (touches > 0)
            blame[hand] += miss
            cost += miss / len(waypoints) / len(s.sites)
        if cost > bar:
            break
    return cost


@kernel
def choose_start(
    m: Mechanism, s: Solver, knots: Floats, waypoints: Indices, owners: Indices, seeds: Floats
) -> None:
    """Go to the first pose, in the posture from which the rest goes best.

    `owners` is the one tool that each servo moves, or -1. Each try scatters the joints of the
    tool that did worst by a row of `seeds`.
    """
    best, start, blame = m.qpos.copy(), m.qpos.copy(), np.zeros(len(s.sites))
    least, worst = np.inf, 0
    for attempt in range(len(seeds)):
        for j in range(len(owners)):
            if attempt and (owners[j] == worst or (owners[j] >= 0 and attempt % 3 == 2)):
                low, high = max(m.lower[j], m.home[j] - 3.1), min(m.upper[j], m.home[j] + 3.1)
                m.qpos[m.positions[j]] = low + (high - low) * seeds[attempt, j]
        lost = _converge(m, s, knots[0], 1.0, _THOROUGH)
        if lost < 3 * least + 0.003:
            for i in range(len(start)):
                start[i] = m.qpos[i]
            cost = _rehearse(m, s, knots, waypoints, blame, least)
            if cost < least:
                least, worst = cost, len(blame) - 1 if blame[-1] > blame[0] else 0
                best, start = start, best
        for i in range(len(best)):
            m.qpos[i] = best[i]
        if least < _GOOD_ENOUGH:
            break


@kernel
def follow(m: Mechanism, s: Solver, knots: Floats, postures: Floats) -> None:
    """Fill `postures` with the `qpos` of each knot, going on from the present one."""
    lost = _converge(m, s, knots[0], KNOT, _THOROUGH)
    s.change[:] = 0
    for knot in range(len(knots)):
        if knot:
            _roll_feet(m, s)
            lost = step(m, s, knots[knot], KNOT, 1.0, lost)
        for i in range(len(m.qpos)):
            postures[knot, i] = m.qpos[i]


@helper
def _roll_feet(m: Mechanism, s: Solver) -> None:
    """A ball that grips the floor travels as its leg tilts."""
    nv, spin = len(m.qvel), s.scratch.reshape(-1)
    for foot in range(len(m.feet)):
        if m.foot_radii[foot]:
            mj_jacSite(m.model, m.data, np.uintp(0), s.scratch.ctypes.data, m.feet[foot])
            for i in range(len(m.dofs)):
                s.planted[foot, 0] += m.foot_radii[foot] * spin[nv + m.dofs[i]] * s.change[i]
                s.planted[foot, 1] -= m.foot_radii[foot] * spin[m.dofs[i]] * s.change[i]
