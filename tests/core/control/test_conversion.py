import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motorium.core import Action, Incompatible, Observation, Scene
from motorium.core.control.conversion import Converter
from motorium.core.physics.world import World


def convert(robot, space, names, values, dt=0.02, **more):
    action = Action(space=space, names=names, observed_at=0, dt=dt, values=values, **more)
    observation = Observation(time=0, joint_positions=robot.home)
    return Converter(robot).convert(action, observation, robot.home)


def pose_at(robot, positions, name="tool"):
    world = World(robot.model_copy(update={"home": positions}), Scene())
    return world.end_effector_pose(world.at_home(), name)


def turn_between(first, second):
    a, b = (Rotation.from_quat(pose[3:], scalar_first=True) for pose in (first, second))
    return (b * a.inv()).as_rotvec()


def test_joints_are_matched_by_name_and_the_rest_hold(arm):
    action = convert(arm, "joint_position", ["roll", "pan"], [[0.3, 0.1]])
    assert action.names == arm.joint_names
    assert action.values.tolist() == [[0.1, 0.4, 1.2, 0, 1, 0.3]]


def test_velocities_add_up_to_positions(arm):
    action = convert(arm, "joint_velocity", ["pan"], [[0.5]] * 10)
    assert action.values[-1] - arm.home == pytest.approx([0.1, 0, 0, 0, 0, 0])


def test_a_slow_action_becomes_a_ramp_at_the_control_rate(arm):
    action = convert(arm, "joint_position", ["pan"], [[0.5]], dt=0.1)
    assert action.dt == 0.02
    assert action.values[:, 0] == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5])


@pytest.mark.parametrize("seed", range(5))
def test_a_reachable_pose_is_reached(arm, seed):
    target = pose_at(arm, arm.home + np.random.default_rng(seed).uniform(-0.4, 0.4, 6))
    reached = pose_at(arm, convert(arm, "end_effector_pose", ["tool"], [target]).values[0])
    assert reached[:3] == pytest.approx(target[:3], abs=1e-3)
    assert np.linalg.norm(turn_between(target, reached)) < 1e-2


def test_deltas_add_up_along_the_axes_of_the_base(arm):
    action = convert(arm, "end_effector_delta", ["tool"], [[0, 0.01, 0.02, 0, 0, 0.05]] * 3)
    before, after = pose_at(arm, arm.home), pose_at(arm, action.values[-1])
    assert after[:3] - before[:3] == pytest.approx([0, 0.03, 0.06], abs=1e-3)
    assert turn_between(before, after) == pytest.approx([0, 0, 0.15], abs=1e-2)


def test_a_foot_moves_without_the_base_or_other_legs(dog):
    action = convert(dog, "end_effector_delta", ["front_left"], [[0, 0, 0.05, 0, 0, 0]])
    rise = pose_at(dog, action.values[0], "front_left") - pose_at(dog, dog.home, "front_left")
    assert rise[:3] == pytest.approx([0, 0, 0.05], abs=1e-3)
    assert action.values[0, 3:] == pytest.approx(dog.home[3:], abs=1e-4)


@pytest.mark.parametrize(
    ("space", "names", "more", "complaint"),
    [
        ("joint_position", ["tail"], {}, "tail"),
        ("joint_position", ["pan"], {"grippers": {"claw": [1]}}, "claw"),
        ("joint_position", ["pan"], {"base_velocity": [[0] * 6]}, "wheels"),
        ("joint_torque", ["pan"], {}, "every joint"),
    ],
)
def test_an_action_for_another_robot_is_refused(arm, space, names, more, complaint):
    with pytest.raises(Incompatible, match=complaint):
        convert(arm, space, names, [[0]], **more)
