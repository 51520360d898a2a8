"""Rollouts of the planning model, and their derivatives.

A state is `qpos` then `qvel`. A change of state has `2 * nv` numbers, since a quaternion's four
change in three ways. The points are the end effectors, then the robot's centre of mass.
"""

from collections.abc import Sequence
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from motorium.core import Observation
from motorium.core.embodiment import JointArrays
from motorium.core.fields import Floats
from motorium.core.physics.legs import BASE, hinges_and_slides
from motorium.core.physics.native import (
    kernel,
    mj_comPos,
    mj_differentiatePos,
    mj_jacSite,
    mj_jacSubtreeCom,
    mj_kinematics,
    mj_step,
    mjd_inverseFD,
    mjd_quatIntegrate,
    mju_cholFactor,
    mju_cholSolve,
)
from motorium.core.physics.world import World

_RUNAWAY_SPEED = 1e3
"""A rollout whose joints go faster than this has blown up."""


class Rollouts(NamedTuple):
    """Trajectories. Every array is indexed by trajectory, then by step."""

    states: Floats
    points: Floats
    controls: Floats
    """The servo setpoints, after limits."""
    bounds: Floats
    """The lowest and highest setpoints that were allowed."""
    accelerations: Floats


class Feedback(NamedTuple):
    """Adds `gains @ (state - around)` to the controls at each step."""

    gains: Floats
    around: Floats


class _Engine(NamedTuple):
    """The addresses of a model and its data, and views into that data."""

    model: int
    data: int
    timestep: float
    qpos: Floats
    qvel: Floats
    qacc: Floats
    warmstart: Floats
    ctrl: Floats
    site_xpos: Floats
    subtree_com: Floats
    sites: NDArray[np.int64]
    spins: NDArray[np.int64]
    """Where each quaternion's angular velocity starts in `qvel`."""


class Servos(NamedTuple):
    """Where the servos act, their gains, and the limits that safety will put on their setpoints."""

    actuators: NDArray[np.int64]
    positions: NDArray[np.int64]
    velocities: NDArray[np.int64]
    stiffness: Floats
    damping: Floats
    """As in the planning model, where it includes the servo's lead."""
    lower: Floats
    upper: Floats
    stride: Floats
    """The largest change of setpoint in a step."""
    slack: Floats
    """The error at which a servo gives its greatest effort."""
    lag: Floats
    """The error per unit of speed at which a servo gives no effort."""


class Dynamics:
    """The planning model of one robot."""

    def __init__(self, world: World, end_effectors: Sequence[str]) -> None:
        self.world, model = world, world.model
        self.timestep: float = model.opt.timestep
        self._data = data = world.at_home()
        self._home = data.qpos.copy()
        self._engine = _Engine(
            *(model._address, data._address, self.timestep),
            *(data.qpos, data.qvel, data.qacc, data.qacc_warmstart, data.ctrl),
            *(data.site_xpos, data.subtree_com),
            np.array([world.sites[name] for name in end_effectors], np.int64),
            _spins(model),
        )
        joints = JointArrays(world.embodiment.joints)
        self.servos = Servos(
            actuators=world.servos.astype(np.int64),
            positions=world.positions.astype(np.int64),
            velocities=world.velocities.astype(np.int64),
            stiffness=joints.stiffness,
            damping=-model.actuator_biasprm[world.servos, 2],
            lower=joints.lower,
            upper=joints.upper,
            stride=joints.max_speed * self.timestep,
            slack=joints.max_effort / joints.stiffness,
            lag=joints.damping / joints.stiffness,
        )
        self._open_loop = Feedback(np.empty((0, 0, 0)), np.empty((0, 0)))

    def state(self, observation: Observation) -> Floats:
        """The observed state. Joints that are not observed are taken to rest at home."""
        self._data.qpos, self._data.qvel = self._home, 0
        self.world.set_state(self._data, observation)
        return np.concatenate([self._data.qpos, self._data.qvel])

    def points(self, state: Floats) -> Floats:
        """Where the points are in a state."""
        none = np.empty((1, 0, len(self.servos.lower)))
        located: Floats = self.roll(state, self.servos.lower, none).points[0, 0]
        return located

    def roll(
        self, state: Floats, held: Floats, controls: Floats, feedback: Feedback | None = None
    ) -> Rollouts:
        """Simulate each sequence of controls from a state in which `held` was the setpoint.

        The states of a rollout that blows up end in NaN.
        """
        count, steps, joints = controls.shape
        out = Rollouts(
            np.full((count, steps + 1, len(state)), np.nan),
            np.zeros((count, steps + 1, len(self._engine.sites) + 1, 3)),
            controls.copy(),
            np.zeros((count, steps, 2, joints)),
            np.zeros((count, steps, self.world.model.nv)),
        )
        _roll(self._engine, self.servos, state, held, feedback or self._open_loop, out)
        return out

    def linearise(
        self, path: Rollouts, at: NDArray[np.bool_] | None = None
    ) -> tuple[Floats, Floats]:
        """Along one trajectory: d(next state)/d(state, control), and d(points)/d(position).

        The first is costly, and is left at zero for the steps that `at` does not mark.
        """
        (_, steps, joints), nv = path.controls.shape, self.world.model.nv
        transitions = np.zeros((steps, 2 * nv, 2 * nv + joints))
        jacobians = np.empty((steps + 1, path.points.shape[2], 3, nv))
        at = np.ones(steps, bool) if at is None else at
        _linearise(self._engine, self.servos, path, at, transitions, jacobians)
        return transitions, jacobians


def _spins(model: mujoco.MjModel) -> NDArray[np.int64]:
    free = model.jnt_type == mujoco.mjtJoint.mjJNT_FREE.value
    return (model.jnt_dofadr + 3 * free)[~hinges_and_slides(model)].astype(np.int64)


@kernel
def _copy(target: Floats, source: Floats) -> None:
    """Slice assignment, without the shape checks that take numba seconds to compile."""
    for i in range(len(target)):
        target[i] = source[i]


@kernel
def _set_state(engine: _Engine, state: Floats) -> None:
    _copy(engine.qpos, state)
    _copy(engine.qvel, state[len(engine.qpos) :])


@kernel
def _read_points(engine: _Engine, points: Floats) -> None:
    for i, site in enumerate(engine.sites):
        _copy(points[i], engine.site_xpos[site])
    _copy(points[-1], engine.subtree_com[BASE])


@kernel
def _add_feedback(engine: _Engine, gains: Floats, around: Floats, error: Floats, u: Floats) -> None:
    nq, nv = len(engine.qpos), len(engine.qvel)
    mj_differentiatePos(
        engine.model, error.ctypes.data, 1.0, around.ctypes.data, engine.qpos.ctypes.data
    )
    for i in range(nv):
        error[nv + i] = engine.qvel[i] - around[nq + i]
    for j in range(len(u)):
        change = 0.0
        for i in range(2 * nv):
            change += gains[j, i] * error[i]
        u[j] += change


@kernel
def _limit(engine: _Engine, servos: Servos, previous: Floats, u: Floats, bounds: Floats) -> None:
    """Clamp the setpoints in the order that safety does: effort, position, then speed."""
    for j in range(len(u)):
        neutral = (
            engine.qpos[servos.positions[j]] + servos.lag[j] * engine.qvel[servos.velocities[j]]
        )
        for side in range(2):
            bound = neutral + (2 * side - 1) * servos.slack[j]
            bound = min(max(bound, servos.lower[j]), servos.upper[j])
            bound = min(max(bound, previous[j] - servos.stride[j]), previous[j] + servos.stride[j])
            bounds[side, j] = bound
        u[j] = min(max(u[j], bounds[0, j]), bounds[1, j])
        engine.ctrl[servos.actuators[j]] = u[j]


@kernel
def _roll(
    engine: _Engine, servos: Servos, start: Floats, held: Floats, feedback: Feedback, out: Rollouts
) -> None:
    count, steps, _ = out.controls.shape
    nq = len(engine.qpos)
    error = np.empty(2 * len(engine.qvel))
    for b in range(count):
        _set_state(engine, start)
        _copy(out.states[b, 0], start)
        engine.warmstart.fill(0.0)
        for t in range(steps):
            u = out.controls[b, t]
            if t < len(feedback.gains):
                _add_feedback(engine, feedback.gains[t], feedback.around[t], error, u)
            _limit(engine, servos, out.controls[b, t - 1] if t else held, u, out.bounds[b, t])
            mj_step(engine.model, engine.data)
            _read_points(engine, out.points[b, t])  # A step leaves the kinematics of its start.
            _copy(out.accelerations[b, t], engine.qacc)
            speed = 0.0
            for velocity in engine.qvel:
                speed += abs(velocity)
            if not speed < _RUNAWAY_SPEED:
                break
            _copy(out.states[b, t + 1, :nq], engine.qpos)
            _copy(out.states[b, t + 1, nq:], engine.qvel)
        else:
            mj_kinematics(engine.model, engine.data)
            mj_comPos(engine.model, engine.data)
            _read_points(engine, out.points[b, steps])


@kernel
def _linearise(
    engine: _Engine,
    servos: Servos,
    path: Rollouts,
    at: NDArray[np.bool_],
    transitions: Floats,
    jacobians: Floats,
) -> None:
    """Differentiate inverse dynamics, which needs no contact solver, and invert the result.

    With force(q, v, a) = servo(q, v, u), a change of state or control changes the acceleration by
    (d force/d a)^-1 (d servo - d force). That is under half the work of differencing whole steps.
    """
    nv, h, null = len(engine.qvel), engine.timestep, np.uintp(0)
    model, data = engine.model, engine.data
    load = np.zeros((transitions.shape[2], nv))  # d force - d servo, a row per input.
    inertia, inverse, unit = np.empty((nv, nv)), np.empty((nv, nv)), np.zeros(nv)
    for t in range(len(jacobians)):
        _set_state(engine, path.states[0, t])
        mj_kinematics(model, data)
        mj_comPos(model, data)
        for i, site in enumerate(engine.sites):
            mj_jacSite(model, data, jacobians[t, i].ctypes.data, null, site)
        mj_jacSubtreeCom(model, data, jacobians[t, -1].ctypes.data, BASE)
        if t == len(transitions) or not at[t]:
            continue

        _copy(engine.qacc, path.accelerations[0, t])
        by_q, by_v, by_a = load.ctypes.data, load[nv].ctypes.data, inertia.ctypes.data
        mjd_inverseFD(model, data, 1e-7, 0, by_q, by_v, by_a, null, null, null, null)
        for j, dof in enumerate(servos.velocities):
            load[dof, dof] += servos.stiffness[j]
            load[nv + dof, dof] += servos.damping[j]
            load[2 * nv + j, dof] = -servos.stiffness[j]
        mju_cholFactor(by_a, nv, 1e-9)
        for i in range(nv):
            unit[i] = 1.0
            mju_cholSolve(inverse[i].ctypes.data, by_a, unit.ctypes.data, nv)
            unit[i] = 0.0
        slowing = inverse @ load.T

        for i in range(nv):  # v' = v + h a, then q' = q + h v'.
            for k in range(len(load)):
                velocity = (k == nv + i) - h * slowing[i, k]
                transitions[t, nv + i, k] = velocity
                transitions[t, i, k] = (k == i) + h * velocity
        for dof in engine.spins:
            _turn_rows(path.states[0, t + 1, len(engine.qpos) + dof :], h, dof, transitions[t])


@kernel
def _turn_rows(spin: Floats, h: float, dof: int, transition: Floats) -> None:
    """Correct three rows for a quaternion, whose changes do not simply add."""
    nv, by_turn, by_spin = len(transition) // 2, np.empty((3, 3)), np.empty((3, 3))
    mjd_quatIntegrate(spin.ctypes.data, h, by_turn.ctypes.data, by_spin.ctypes.data, np.uintp(0))
    for i in range(3):
        for k in range(transition.shape[1]):
            change = by_turn[i, k - dof] if dof <= k < dof + 3 else 0.0
            for j in range(3):
                change += h * by_spin[i, j] * transition[nv + dof + j, k]
            transition[dof + i, k] = change
