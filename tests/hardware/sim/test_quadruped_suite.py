import pytest

from motorium.core import Action, Assignment, Needs, Session, open_session
from motorium.core.control.loop import ControlLoop
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites.quadruped import SUITE


def play(episode, robot, session, needs):
    with ControlLoop(robot, session, needs) as loop:
        for _ in range(round(50 * episode.seconds)):
            loop.step()
            episode.watch()
    return episode.succeeded()


@pytest.mark.parametrize("task", SUITE.tasks)
def test_standing_idle_fails(dog, task):
    class Idle(Session):
        def act(self, observation):
            still = {"space": "joint_position", "names": dog.joint_names, "values": [dog.home]}
            return Action(observed_at=observation.time, dt=1, **still)

    robot = SimRobot(dog)
    assert not play(SUITE.begin(task, robot, 0), robot, Idle(), Needs())


@pytest.mark.parametrize(
    ("task", "near_miss"),
    [
        ("face_sunrise", "face north east"),
        ("sit", "lie down"),
        ("spin", "walk in a circle"),
        ("lift_paw_higher", "lift your left paw"),
        ("spin_with_paw_lifted", "spin"),
        ("stand_on_two_feet", "stand on two feet for 2 seconds"),
        ("trot", "pace at 0.62 m/s"),
    ],
)
def test_a_near_miss_fails(dog, l2r, task, near_miss):
    robot = SimRobot(dog)
    session = open_session("l2r", l2r, Assignment(dog, near_miss))
    assert not play(SUITE.begin(task, robot, 0), robot, session, l2r.needs)
