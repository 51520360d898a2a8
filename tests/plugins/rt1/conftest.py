from contextlib import closing

import pytest

from motorium.core import Assignment, RobotSetup, open_session
from motorium.core.control.loop import ControlLoop
from motorium.plugins.rt1.commands import collect
from motorium.services.catalogue import open_robot


@pytest.fixture(scope="session")
def demonstrations(tmp_path_factory):
    return collect(out=tmp_path_factory.mktemp("demonstrations"), episodes=12).dataset


@pytest.fixture
def carry_out(rt1):
    """Has RT-1 work until it is done, and gives the last observation and the plan."""

    def run(instruction, robot="sim/arm", set_out_for=None, policy=rt1, seed=0):
        robot = open_robot(robot, RobotSetup(set_out_for=set_out_for or instruction, seed=seed))
        robot.connect()
        session = open_session(
            "rt1", policy, Assignment(robot.embodiment, instruction, robot.scene)
        )
        with closing(session), ControlLoop(robot, session, policy.needs) as loop:
            while not loop.step().action.done:
                assert robot.time < 150
            return robot.glance(), session.explain()

    return run
