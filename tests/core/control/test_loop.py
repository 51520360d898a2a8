import threading

import numpy as np
import pytest

from motorium.core import Action, Needs, RobotSetup, SafetyStop, Session
from motorium.core.control import loop as loop_module
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.robot import SimRobot


class Ramp(Session):
    """Turns the first joint at 0.5 rad/s, and hangs once it has given its answers."""

    def __init__(self, dt, rows, answers=10**6):
        self.dt, self.rows, self.answers = dt, rows, answers
        self.asked, self.release = [], threading.Event()

    def act(self, observation):
        self.asked.append(observation.time)
        if len(self.asked) > self.answers:
            self.release.wait()
        times = observation.time + self.dt * np.arange(1, self.rows + 1)
        values = 0.5 * times[:, None]
        return Action(
            space="joint_position",
            names=["pan"],
            observed_at=observation.time,
            dt=self.dt,
            values=values,
        )


def connected(arm, realtime=False):
    robot = SimRobot(arm, RobotSetup(realtime=realtime))
    robot.connect()
    return robot


def test_a_slow_policy_is_asked_at_its_own_rate_and_followed_smoothly(arm):
    robot, session = connected(arm), Ramp(dt=0.2, rows=1)
    with ControlLoop(robot, session, Needs()) as loop:
        commands = [loop.step().action.values[0, 0] for _ in range(50)]
    assert session.asked == pytest.approx([0, 0.2, 0.4, 0.6, 0.8])
    assert np.diff(commands[10:]) == pytest.approx(0.01)
    assert robot.observe().joint_positions[0] == pytest.approx(0.5, abs=0.04)


def test_a_hung_policy_runs_out_its_chunk_then_holds_then_stops(arm, monkeypatch):
    monkeypatch.setattr(loop_module, "PATIENCE", 0.5)
    session, steps = Ramp(dt=0.02, rows=25, answers=1), []
    with (
        pytest.raises(SafetyStop, match="too late"),
        ControlLoop(connected(arm, realtime=True), session, Needs()) as loop,
    ):
        while True:
            steps.append(loop.step())
    session.release.set()
    during = [step for step in steps if 0.1 < step.observation.time < 0.45]
    for step in during:
        assert step.action.values[0, 0] == pytest.approx(0.5 * step.observation.time, abs=0.05)
    held = {step.action.values[0, 0] for step in steps if step.observation.time > 0.55}
    assert during and len(held) == 1


def test_a_fault_in_the_policy_stops_the_robot(arm):
    class Faulty(Session):
        def act(self, observation):
            raise RuntimeError("fault")

    robot, stops = connected(arm), []
    robot.stop = lambda: stops.append(robot.time)
    with pytest.raises(RuntimeError), ControlLoop(robot, Faulty(), Needs()) as loop:
        loop.step()
    assert stops == [0]
