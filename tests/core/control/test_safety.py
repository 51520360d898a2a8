import numpy as np
import pytest

from motorium.core import Action, Observation, SafetyStop, Scene
from motorium.core.control.safety import Safety
from motorium.core.embodiment import JointArrays
from motorium.hardware.sim.robot import SimRobot


def action(robot, space, values, time=0.0):
    return Action(space=space, names=robot.joint_names, observed_at=time, dt=0.02, values=values)


@pytest.mark.parametrize("seed", range(10))
def test_no_chunk_crosses_a_position_or_speed_limit(dog, seed):
    random, limits = np.random.default_rng(seed), JointArrays(dog.joints)
    safety, followed, time = Safety(dog, Scene()), [dog.home], 0.0
    for _ in range(30):
        wild = dog.home + random.normal(size=(random.integers(1, 9), 12)) * random.choice([0.1, 50])
        observation = Observation(time=time, joint_positions=followed[-1])
        safe = safety.limit(action(dog, "joint_position", wild, time), observation).values
        used = random.integers(1, len(safe) + 1)
        followed, time = [*followed, *safe[:used]], time + 0.02 * used
    assert (followed >= limits.lower).all() and (followed <= limits.upper).all()
    assert (np.abs(np.diff(followed, axis=0)) <= limits.max_speed * 0.02 + 1e-9).all()


def test_a_safe_action_is_unchanged(dog):
    gentle = action(dog, "joint_position", [dog.home + 0.01, dog.home + 0.02])
    safe = Safety(dog, Scene()).limit(gentle, Observation(time=0, joint_positions=dog.home))
    assert np.array_equal(safe.values, gentle.values)


def test_a_blocked_joint_is_pressed_no_harder_than_its_limit(dog):
    safety, limits = Safety(dog, Scene()), JointArrays(dog.joints)
    for step in range(20):
        stuck = Observation(time=0.02 * step, joint_positions=dog.home)
        safe = safety.limit(action(dog, "joint_position", [dog.home + 1]), stuck)
    assert limits.stiffness * (safe.values[0] - dog.home) == pytest.approx(limits.max_effort)


def test_velocities_stop_at_the_position_limits(arm):
    observation = Observation(time=0, joint_positions=arm.home)
    safe = Safety(arm, Scene()).limit(action(arm, "joint_velocity", [[99] * 6] * 100), observation)
    assert safe.values.max() == arm.joints[0].max_speed
    assert arm.home + safe.values.sum(axis=0) * 0.02 == pytest.approx([2.5] * 6)


def test_torque_is_clipped_and_withdrawn_past_the_speed_limit(arm):
    robot, safety = SimRobot(arm), Safety(arm, Scene())
    robot.connect()
    push = action(arm, "joint_torque", [[1e4, 0, 0, 0, 0, 0]])
    robot.apply(safety.limit(push, robot.observe()))
    assert robot.observe().joint_efforts[0] == pytest.approx(arm.joints[0].max_effort)
    speeding = Observation(time=1, joint_positions=arm.home, joint_velocities=[2.1, 0, 0, 0, 0, 0])
    assert safety.limit(push, speeding).values[0, 0] <= 0


def test_nan_that_evaded_validation_stops_the_robot(dog):
    unchecked = action(dog, "joint_position", [dog.home]).model_copy(
        update={"values": np.full((1, 12), np.nan)}
    )
    with pytest.raises(SafetyStop, match="not finite"):
        Safety(dog, Scene()).limit(unchecked, Observation(time=0, joint_positions=dog.home))
