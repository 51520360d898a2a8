"""Turns a plan into the servos' setpoints, and runs them in MuJoCo."""

from typing import NamedTuple

import numpy as np

from motorium.core.fields import Floats
from motorium.core.physics.native import (
    helper,
    kernel,
    mj_comPos,
    mj_comVel,
    mj_differentiatePos,
    mj_jacSite,
    mj_kinematics,
    mj_rne,
    mj_step,
    mju_cholFactor,
    mju_cholSolve,
    mju_mat2Quat,
)
from motorium.plugins.codesign.simulation.course import KNOT
from motorium.plugins.codesign.simulation.rig import Indices, Mechanism

_SOLE_REACH = 0.07
"""Metres. The lever by which a flat foot gives a moment."""
_WHEELBASE = 0.2
"""Metres. A wheeled base tips when the centre of mass is further than this from its middle."""


class Record(NamedTuple):
    """What happened at each step."""

    controls: Floats
    position_error: Floats
    angle_error: Floats
    touching: Floats
    """1 where the robot touches itself, or the floor but with a foot, or would tip over."""
    efforts: Floats
    speeds: Floats
    postures: Floats
    """`qpos`, at the knots alone."""


@kernel
def plan_efforts(m: Mechanism, postures: Floats, rates: Floats, efforts: Floats) -> None:
    """Fill in the velocity of a plan at each knot, and by inverse dynamics the servos' efforts."""
    last, nv = len(postures) - 1, len(m.qvel)
    slopes, needed = np.empty((last, nv)), np.empty(nv)
    support = np.zeros((6 * len(m.feet), nv))
    for k in range(last):
        here, there = postures[k].ctypes.data, postures[k + 1].ctypes.data
        mj_differentiatePos(m.model, slopes[k].ctypes.data, KNOT, here, there)
    for k in range(last + 1):
        inner = min(max(k, 1), last - 1)
        for i in range(len(m.qpos)):
            m.qpos[i] = postures[k, i]
        for i in range(nv):
            m.qvel[i] = rates[k, i] = (slopes[max(k - 1, 0), i] + slopes[min(k, last - 1), i]) / 2
            m.qacc[i] = (slopes[inner, i] - slopes[inner - 1, i]) / KNOT if k == inner else 0.0
        mj_kinematics(m.model, m.data)
        mj_comPos(m.model, m.data)
        mj_comVel(m.model, m.data)
        mj_rne(m.model, m.data, 1, needed.ctypes.data)
        if len(m.feet):
            _lean_on_feet(m, support, needed)
        for j in range(len(m.actuators)):
            dof = m.dofs[m.free + j]
            effort = needed[dof] + m.armature[j] * m.qacc[dof] + m.friction[j] * m.qvel[dof]
            efforts[k, j] = min(max(effort, -m.top_effort[j]), m.top_effort[j])


@helper
def _lean_on_feet(m: Mechanism, support: Floats, needed: Floats) -> None:
    """Take from `needed` what the least forces at the feet that hold up the root give."""
    for foot in range(len(m.feet)):
        push, twist = support[6 * foot].ctypes.data, support[6 * foot + 3].ctypes.data
        mj_jacSite(m.model, m.data, push, twist, m.feet[foot])
        for row in range(6 * foot + 3, 6 * foot + 6):
            for i in range(len(needed)):
                support[row, i] *= 0.0 if m.foot_radii[foot] else _SOLE_REACH
    gram, share = np.zeros((6, 6)), np.empty(6)
    for row in range(len(support)):
        for i in range(6):
            for k in range(6):
                gram[i, k] += support[row, i] * support[row, k]
    mju_cholFactor(gram.ctypes.data, 6, 1e-12)
    mju_cholSolve(share.ctypes.data, gram.ctypes.data, needed.ctypes.data, 6)
    for row in range(len(support)):
        force = 0.0
        for i in range(6):
            force += support[row, i] * share[i]
        for i in range(6, len(needed)):
            needed[i] -= support[row, i] * force


@kernel
def set_points(
    m: Mechanism, postures: Floats, rates: Floats, efforts: Floats, substeps: int, controls: Floats
) -> None:
    """Each setpoint leads the plan by as much as makes its servo give the planned effort."""
    for j in range(len(m.actuators)):
        place, dof, after = m.positions[j], m.dofs[m.free + j], postures[0, m.positions[j]]
        for step in range(len(controls)):
            k = min(step // substeps, len(postures) - 2)
            t, now = (step + 1) / substeps - k, after
            rise = postures[k + 1, place] - postures[k, place]
            bulge = (1 - t) * (rates[k, dof] * KNOT - rise) + t * (rise - rates[k + 1, dof] * KNOT)
            after = postures[k, place] + t * rise + t * (1 - t) * bulge
            effort = efforts[k, j] + (t - 1 / substeps) * (efforts[k + 1, j] - efforts[k, j])
            drag = m.damping[j] * (after - now) * substeps / KNOT
            controls[step, m.actuators[j]] = now + (effort + drag) / m.stiffness[j]


@kernel
def run(
    m: Mechanism, sites: Indices, goals: Floats, substeps: int, wheeled: bool, record: Record
) -> None:
    """Step from the present state through the record's controls, and fill in the rest of it."""
    q = np.empty(4)
    for step in range(len(goals)):
        for i in range(len(m.ctrl)):
            m.ctrl[i] = record.controls[step, i]
        if step % substeps == 0:
            for i in range(len(m.qpos)):
                record.postures[step // substeps, i] = m.qpos[i]
        for j in range(len(m.actuators)):
            record.speeds[step, j] = m.qvel[m.dofs[m.free + j]]
        mj_step(m.model, m.data)  # Leaves the sites and contacts as they were before it.
        for j in range(len(m.actuators)):
            effort = m.force[m.actuators[j]]
            if abs(effort) < m.top_effort[j]:  # The integrator damps by the speed after the step.
                effort -= m.damping[j] * (m.qvel[m.dofs[m.free + j]] - record.speeds[step, j])
            record.efforts[step, j] = min(max(effort, -m.top_effort[j]), m.top_effort[j])
        for hand in range(len(sites)):
            goal, site, squares = goals[step, hand], sites[hand], 0.0
            for k in range(3):
                squares += (goal[k] - m.site_xpos[site, k]) ** 2
            mju_mat2Quat(q.ctypes.data, m.site_xmat[site].ctypes.data)
            cosine = abs(q[0] * goal[3] + q[1] * goal[4] + q[2] * goal[5] + q[3] * goal[6])
            record.position_error[step, hand] = np.sqrt(squares)
            record.angle_error[step, hand] = 2 * np.arccos(min(cosine, 1.0))
        touches = m.touches[0] + m.touches[1]
        for foot in range(len(m.feet)):
            touches -= m.touches[2 + foot]
        lean = np.hypot(m.subtree_com[1, 0] - m.xpos[1, 0], m.subtree_com[1, 1] - m.xpos[1, 1])
        record.touching[step] = touches > 0 or (wheeled and lean > _WHEELBASE)
