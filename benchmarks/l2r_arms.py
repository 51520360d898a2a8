"""L2R on arms: success, what the search adds, and how long it thinks."""

import os
import time
from contextlib import closing
from unittest.mock import patch

import numpy as np
from common import gateway
from footprint import resident_megabytes

from motorium.core import Assignment, Refused, RobotSetup, open_session
from motorium.core.configuration import load_policy
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.suites.manipulation import SUITE
from motorium.plugins.l2r.manipulation import trial
from motorium.plugins.l2r.manipulation.rollout import Simulator
from motorium.services.catalogue import open_robot
from motorium.services.client import Client
from motorium.services.evaluation import Evaluation, evaluate

SEED = 2027
"""Not used in tuning or in the tests."""
ONE_THING = tuple(task for task in SUITE.tasks if task != "lift_two")


def _scores(suite, robot, episodes, tasks=(), workers=None):
    evaluation = Evaluation("l2r", suite, robot, episodes, SEED, tasks)
    report = evaluate(evaluation, workers or os.cpu_count())
    yield (
        f"{suite}, {report.robot}",
        f"{report.success_rate:.1%} ({report.successes} of {episodes})",
    )
    for task, score in report.tasks.items():
        if score.success_rate < 1:
            yield f"  {task}", f"{score.successes} of {score.episodes}"


def success_rates():
    yield from _scores("manipulation", "sim/dexterous", 240)


def grippers():
    for robot in ("sim/arm", "sim/arm6", "sim/so101"):
        yield from _scores("manipulation", robot, 80)


def dialogues():
    yield from _scores("moonwalk", None, 20)
    yield from _scores("apple", None, 20)
    yield from _scores("apple", "sim/arm", 20)


def without_search():
    """The first guess that the arm can reach is carried out, whatever physics says of it."""
    attempt, roll = trial.Trials.attempt, Simulator.roll

    def lenient(self, start, rows, handled, *_, **__):
        return roll(self, start, rows, handled, strict=False, fine=True)

    def unjudged(self, proposal, headroom):
        with patch.object(trial.Errand, "error", lambda *_: 0.0):
            return attempt(self, proposal, headroom)

    with (
        patch.object(Simulator, "roll", lenient),
        patch.object(trial.Trials, "attempt", unjudged),
        patch.object(trial.Errand, "disturbance", lambda *_: 0.0),
        patch("motorium.plugins.l2r.manipulation.search._CLEAN", np.inf),
        patch("motorium.plugins.l2r.manipulation.search.replayed", lambda a, s, m, *_: m.rollout),
    ):
        evaluation = Evaluation(
            "l2r", "manipulation", None, 80, SEED, (), ("controller.arm.rivals=1",)
        )
        report = evaluate(evaluation)
    yield "sim/dexterous", f"{report.success_rate:.1%} ({report.successes} of 80)"
    for task, score in report.tasks.items():
        yield f"  {task}", f"{score.successes} of {score.episodes}"


def _episode(policy, name, task, seed, realtime=False):
    """Success, the robot's seconds, and the policy's latencies."""
    robot = open_robot(name, RobotSetup(realtime=realtime))
    episode, latencies = SUITE.begin(task, robot, seed), []
    assignment = Assignment(robot.embodiment, episode.instructions[0][1], robot.scene, seed)
    session = open_session("l2r", policy, assignment)
    with closing(session), ControlLoop(robot, session, policy.needs) as loop:
        while robot.time < episode.seconds and not episode.over:
            try:
                latencies.append(loop.step().latency)
            except Refused:
                break
            episode.watch()
    return episode.succeeded(), robot.time, [each for each in latencies if each is not None]


def _summary(episodes):
    successes, seconds, latencies = zip(*episodes, strict=True)
    speeds = np.array(seconds) / [sum(each) for each in latencies]
    every = np.concatenate(latencies)
    return (
        f"{sum(successes)} of {len(successes)}; {sum(seconds) / every.sum():.0f}x real time, "
        f"slowest episode {speeds.min():.1f}x; answer p50 {1e3 * np.median(every):.1f} ms, "
        f"most {1e3 * every.max():.0f} ms"
    )


def planning_speed():
    policy = load_policy("l2r")
    for name in ("sim/arm", "sim/arm6", "sim/so101", "sim/dexterous"):
        episodes = [_episode(policy, name, task, SEED + n) for task in SUITE.tasks for n in (0, 1)]
        yield name, _summary(episodes)
        robot, started = open_robot(name), time.perf_counter()
        open_session("l2r", policy, Assignment(robot.embodiment, "lift the can", robot.scene))
        yield "  opening the robot's session", f"{1e3 * (time.perf_counter() - started):.0f} ms"


def on_the_clock():
    def run(policy):
        return _summary([_episode(policy, "sim/dexterous", t, SEED, True) for t in ONE_THING])

    yield "sim/dexterous, in-process", run(load_policy("l2r"))
    with gateway() as url, Client(url) as client:
        yield "sim/dexterous, through the gateway", run(client.policy("l2r"))


def memory():
    for robot, scene in (("sim/dexterous", "tabletop"), ("sim/arm", "tabletop-camera")):
        run = ("run", "l2r", "put the apple in the drawer", "--robot", robot, "--scene", scene)
        yield f"{robot}, {scene}", f"peak {resident_megabytes(*run).max():.0f} MB"
