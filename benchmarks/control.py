"""How fast the planner is, and whether the dog keeps trotting on the clock and when shoved."""

from contextlib import closing
from unittest.mock import patch

import mujoco
import numpy as np
from common import gateway, robots

from motorium.core import Assignment, RobotSetup, open_session
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.suites.gauge import Gauge
from motorium.hardware.sim.suites.quadruped_tasks import History, is_trotting
from motorium.plugins.l2r.planning.ilqg import Ilqg
from motorium.services.catalogue import open_robot
from motorium.services.client import Client

SPEED = 0.55
SHOVE = 1.0
"""Metres a second, sideways."""


def drive(policy, name, seconds, instruction=f"trot at {SPEED} m/s", shove=0.0, **setup):
    """The policy's latencies, and the simulator's readings."""
    robot = open_robot(name, RobotSetup(**setup))
    session = open_session("l2r", policy, Assignment(robot.embodiment, instruction))
    robot.connect()
    gauge, latencies = Gauge(robot), []
    readings = [gauge.read()]
    with closing(session), ControlLoop(robot, session, policy.needs) as loop:
        for step in range(round(50 * seconds)):
            if shove and step == 100 + 2 * setup["seed"]:  # At a different point of each stride.
                robot.shove(np.array([0, shove, 0]))
            latencies.append(loop.step().latency)
            readings.append(gauge.read())
    return np.array(latencies, float), History(readings, gauge.leg)


def summary(latencies, period=0.02):
    inside = np.mean(latencies < period)
    mean, slow = np.nanmean(latencies), np.nanpercentile(latencies, 99)
    return (
        f"{period / mean:.1f}x real time; mean {mean * 1e3:.1f} ms, "
        f"p99 {slow * 1e3:.1f} ms; {inside:.2%} inside the period"
    )


def by_whole_steps(planner, path):
    """The usual way to linearise in MuJoCo MPC: difference every step, solver and all."""
    dynamics = planner._dynamics
    model, data = dynamics.world.model, dynamics._data
    steps, nx = path.controls.shape[1], 2 * model.nv
    by_state, by_control = np.empty((steps, nx, nx)), np.empty((steps, nx, model.nu))
    jacobians = np.empty((steps + 1, 5, 3, model.nv))
    for t, state in enumerate(path.states[0]):
        data.qpos, data.qvel = state[: model.nq], state[model.nq :]
        mujoco.mj_fwdKinematics(model, data)
        for i, site in enumerate(dynamics.world.sites.values()):
            mujoco.mj_jacSite(model, data, jacobians[t, i], None, site)
        mujoco.mj_jacSubtreeCom(model, data, jacobians[t, 4], 1)
        if t < steps:
            data.ctrl, data.qacc_warmstart = path.controls[0, t], path.accelerations[0, t]
            mujoco.mjd_transitionFD(
                model, data, 1e-6, False, by_state[t], by_control[t], None, None
            )
    return np.concatenate([by_state, by_control], axis=2), jacobians


def planning_speed():
    policy = load_policy("l2r")
    for label, name in robots().items():
        ours, _ = drive(policy, name, 60)
        yield f"{label}, trotting", summary(ours)
        with patch.object(Ilqg, "_linearise", by_whole_steps):
            usual, _ = drive(policy, name, 20)
        yield "  time with mjd_transitionFD, over ours", f"{usual.mean() / ours.mean():.2f}"
    sampler = load_policy("l2r", ["controller.planner=sampling"])
    yield (
        "sim/quadruped, rolling over by sampling",
        summary(drive(sampler, "sim/quadruped", 5, "roll over")[0]),
    )


def still_trots(history):
    on_pace = abs(history.velocity()[0] - SPEED) < 0.2 * SPEED
    return on_pace and is_trotting(history) and history.on_its_feet()


def _trials(policy, name, count=10):
    runs = [
        drive(policy, name, 6, shove=SHOVE * (-1) ** seed, seed=seed, realtime=True)
        for seed in range(count)
    ]
    passed = sum(still_trots(history) for _, history in runs)
    latencies = np.concatenate([latencies for latencies, _ in runs])
    return f"{passed} of {count} still trot; {summary(latencies)}"


def on_the_clock():
    policy = load_policy("l2r")
    for label, name in robots().items():
        yield f"{label}, on the clock and shoved at {SHOVE} m/s", _trials(policy, name)
    with gateway() as url, Client(url) as client:
        yield (
            "sim/quadruped, the same through the gateway",
            _trials(client.policy("l2r"), "sim/quadruped"),
        )
