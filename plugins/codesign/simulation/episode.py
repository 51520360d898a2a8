"""One robot doing one motion: a plan, the setpoints for it, and what came of them."""

from dataclasses import dataclass

import mujoco
import numpy as np

from motorium.core import Motion
from motorium.core.fields import Floats
from motorium.core.geometry import compose, flat_pose, heading
from motorium.plugins.codesign.simulation import planning, servoing
from motorium.plugins.codesign.simulation.course import KNOT, Course
from motorium.plugins.codesign.simulation.rig import Indices, Rig

FINE = 16
"""Steps of the simulator for a knot, for the figures that are reported."""

_SEEDS = np.random.default_rng(0).uniform(0.12, 0.88, (6, 128))
_BRISK = 0.8
_LOST = 10.0
"""The error that is given to a simulation that blew up."""


@dataclass(frozen=True)
class Episode:
    substeps: int
    plan: Floats
    """`qpos` at each knot, as the controller meant it."""
    start_velocity: Floats
    needed: Floats
    """The effort that the plan asks of each servo at each knot, up to its limit."""
    record: servoing.Record
    levers: Floats
    """What turns each servo's effort into its motor's torque."""


def coarse_steps(rig: Rig, course: Course) -> int:
    """Steps for a knot during a search. Feet and fast motions need the shorter ones."""
    return 2 if rig.mechanism.free or course.top_speed > _BRISK else 1


def sites_of(rig: Rig, course: Course) -> Indices:
    return np.array([rig.site(tool) for tool in course.tools])


def take_start(rig: Rig, course: Course) -> planning.Solver:
    """Put the robot at the first pose of a course."""
    mujoco.mj_resetData(rig.model, rig.data)
    mechanism, qpos, sites = rig.mechanism, rig.data.qpos, sites_of(rig, course)
    qpos[:] = rig.rest
    ground = course.frame * [1, 1, 0, 1, 1, 1, 1]
    if mechanism.free:
        qpos[:7] = compose(ground, qpos[:7])
    elif rig.wheeled:
        stance = compose(ground, flat_pose(qpos[0], qpos[1], 0, qpos[2]))
        qpos[:3] = *stance[:2], heading(stance[3:])
    moved = np.array([rig.moves[site] for site in sites])
    alone = moved.any(axis=0) & (sum(rig.moves.values()) == 1)
    owners = np.where(alone, moved.argmax(axis=0), -1)
    solver = planning.make_solver(mechanism, sites)
    planning.plant(mechanism, solver)
    planning.choose_start(mechanism, solver, course.knots, course.waypoints, owners, _SEEDS)
    return solver


def reference_plan(rig: Rig, course: Course) -> Floats:
    postures = np.empty((len(course.knots), rig.model.nq))
    planning.follow(rig.mechanism, take_start(rig, course), course.knots, postures)
    return postures


def perform(rig: Rig, course: Course, substeps: int, plan: Floats | None = None) -> Episode:
    """Simulate a plan, which by default is the reference controller's."""
    model, data, mechanism = rig.model, rig.data, rig.mechanism
    plan = reference_plan(rig, course) if plan is None else plan
    goals, servos = course.poses(substeps), len(rig.joints)
    steps, hands = goals.shape[:2]
    rates, efforts = np.empty((len(plan), model.nv)), np.empty((len(plan), servos))
    record = servoing.Record(
        controls=np.zeros((steps, model.nu)),
        position_error=np.empty((steps, hands)),
        angle_error=np.empty((steps, hands)),
        touching=np.empty(steps),
        efforts=np.empty((steps, servos)),
        speeds=np.empty((steps, servos)),
        postures=np.empty(((steps - 1) // substeps + 1, model.nq)),
    )
    servoing.plan_efforts(mechanism, plan, rates, efforts)
    servoing.set_points(mechanism, plan, rates, efforts, substeps, record.controls)
    if model.nu > servos:
        _work_grippers(rig, course, np.arange(steps) * KNOT / substeps, record.controls)
    mujoco.mj_resetData(model, data)
    model.opt.timestep, data.qpos, data.qvel = KNOT / substeps, plan[0], rates[0]
    servoing.run(mechanism, sites_of(rig, course), goals, substeps, rig.wheeled, record)
    if data.time != steps * model.opt.timestep:  # MuJoCo starts again when it meets a NaN.
        record.position_error[:], record.touching[:] = _LOST, 1
    return Episode(substeps, plan, rates[0], efforts, record, rig.levers)


def resting_posture(rig: Rig, like: Floats) -> Floats:
    """The servos' positions with the arms as in a `qpos`, over legs that are level and balanced."""
    m, arms = rig.mechanism, np.any(list(rig.moves.values()), axis=0)
    m.qpos[:] = rig.rest
    m.qpos[m.positions[arms]] = like[m.positions[arms]]
    if m.free:
        held = np.concatenate([[False] * 3, [True] * 3, arms])
        m = m._replace(weights=np.where(held, 1e12, m.weights), home=m.qpos[m.positions])
        solver = planning.make_solver(m, np.empty(0, np.int64))
        planning.plant(m, solver)
        for _ in range(30):
            planning.step(m, solver, np.empty((0, 7)), 0.1, 0.0, 0.0)
    return m.qpos[m.positions]


def warm_up(rig: Rig, course: Course) -> None:
    """Load the kernels, or compile them if this is their first use."""
    poses = {tool: each[[0, 0]] for tool, each in course.motion.end_effectors.items()}
    perform(rig, Course(Motion(times=np.array([0, 0.1]), end_effectors=poses)), 1)


def _work_grippers(rig: Rig, course: Course, times: Floats, controls: Floats) -> None:
    tools = {rig.site(tool): tool for tool in course.tools}
    for name, site in rig.tools.items():
        gripper = name.replace("tool", "gripper")
        if (servo := mujoco.mj_name2id(rig.model, mujoco.mjtObj.mjOBJ_ACTUATOR, gripper)) >= 0:
            shut, wide = rig.model.actuator_ctrlrange[servo]
            controls[:, servo] = shut + (wide - shut) * course.opening(tools.get(site, ""), times)
