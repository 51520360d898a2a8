import re

import mujoco
import numpy as np
import pytest

from motorium.core import Action, Incompatible, Needs, RobotSetup, Scene, Session, registry
from motorium.core.control.loop import ControlLoop
from motorium.core.data.channels import ChannelMap
from motorium.core.geometry import heading, rotation_matrix
from motorium.hardware.sim.kitchen import furniture, tasks, wording
from motorium.hardware.sim.kitchen.demonstrations import Teacher
from motorium.hardware.sim.kitchen.expert import RATE, Expert
from motorium.hardware.sim.kitchen.layout import lay_out
from motorium.hardware.sim.kitchen.things import GROCERIES
from motorium.hardware.sim.suites import kitchen
from motorium.services.catalogue import open_robot

NEEDS = Needs(action_space="end_effector_delta")


class Script(Session):
    def __init__(self, vector):
        self._vector = vector

    def act(self, observation):
        return ChannelMap.deltas(RATE).action(self._vector(), observation)


def attempt(robot, episode, vector):
    with ControlLoop(robot, Script(vector), NEEDS) as loop:
        while not episode.over and robot.time < 10:
            loop.step()
            episode.watch()
    return episode.succeeded()


def expert_for(episode, task=None):
    def vector():
        move = Expert(task or episode.task, episode.read()).move()
        return np.array([*move.delta, move.gripper, 0, 0, 0, 0])

    return vector


def test_there_are_enough_things_and_instructions():
    seen = {task.instruction for task in tasks.TASKS if task.seen}
    assert len(GROCERIES) >= 10 and "pick red can" in seen and len(seen) >= 150


def test_an_unseen_task_pairs_a_skill_and_a_thing_that_training_shows_only_apart():
    pairs = {(t.skill, name) for t in tasks.TASKS if t.seen for name in (t.thing, t.place)}
    for task in (task for task in tasks.TASKS if not task.seen):
        assert {(task.skill, task.thing), (task.skill, task.place)} - pairs
        assert task.thing in {name for _, name in pairs}


def test_the_kept_wordings_are_never_trained_on():
    random = np.random.default_rng(0)
    said = [
        {wording.phrase(task, random, trained) for task in tasks.TASKS for _ in range(30)}
        for trained in (True, False)
    ]
    assert not said[0] & said[1]


def test_a_counter_is_set_out_for_what_is_asked():
    assert [t for t in tasks.TASKS if wording.likeliest_task(t.instruction) != t] == []


@pytest.mark.parametrize("name", ["sim/arm", "sim/arm6", "sim/mobile"])
def test_the_experts_do_every_skill_by_contact_alone(name):
    robot = open_robot(name)
    for seed, skill in enumerate(kitchen.DISTRACTORS.tasks):
        episode = kitchen.DISTRACTORS.begin(skill, robot, seed)
        assert attempt(robot, episode, expert_for(episode)), skill
        assert set(robot.model.eq_type) == {mujoco.mjtEq.mjEQ_JOINT.value}  # The fingers' linkage.


def test_idling_and_doing_something_else_both_fail():
    robot = open_robot("sim/arm")
    for seed, skill in enumerate(kitchen.SEEN.tasks):
        episode = kitchen.SEEN.begin(skill, robot, seed)
        assert not attempt(robot, episode, lambda: np.eye(11)[6]), skill
        episode = kitchen.SEEN.begin(skill, robot, seed)
        other = min(set(episode.read().names) & set(GROCERIES) - {episode.task.thing})
        assert not attempt(robot, episode, expert_for(episode, tasks.Task("pick", other))), skill


def test_an_open_gripper_drops_what_it_holds():
    robot = open_robot("sim/arm")
    episode = kitchen.SEEN.begin("pick", robot, 0)
    assert attempt(robot, episode, expert_for(episode))
    with ControlLoop(robot, Script(lambda: np.eye(11)[6]), NEEDS) as loop:
        for _ in range(30):
            loop.step()
    assert episode.read()[episode.task.thing].foot < 0.05


def test_things_are_spread_over_the_counter_at_any_yaw():
    random = np.random.default_rng(0)
    layouts = [lay_out(tasks.Task("pick", "sponge"), random, 9) for _ in range(60)]
    poses = np.array([layout.objects["sponge"].pose for layout in layouts])
    worktop = (furniture.BACK - furniture.FRONT) * furniture.WIDTH
    assert np.ptp(poses[:, :2], axis=0).prod() > 0.3 * worktop
    assert np.ptp([heading(pose[3:]) for pose in poses]) > 5.5
    assert max(len(layout.objects) for layout in layouts) >= 10


def test_a_camera_shows_a_thing_where_its_pose_and_intrinsics_say():
    robot = open_robot("sim/arm", RobotSetup(set_out_for="pick plum", seed=1))
    robot.connect()
    seen = robot.observe()
    for frame in seen.cameras.values():
        x, y, z = (seen.objects["plum"][:3] - frame.pose[:3]) @ rotation_matrix(frame.pose[3:])
        column, row = (np.array([x, y]) / z * frame.intrinsics[:2] + frame.intrinsics[2:]).round()
        red, green, blue = frame.rgb[int(row), int(column)].astype(int)
        assert blue > red > 2 * green
    assert robot.glance().cameras is None


def test_the_base_drives_along_its_own_axes_and_stops():
    robot = open_robot("sim/mobile", RobotSetup(scene=Scene()))
    robot.place(np.random.default_rng(0), heading=np.pi / 2)
    body = robot.embodiment
    ahead = Action(
        space="joint_position",
        names=body.joint_names,
        observed_at=0,
        dt=0.05,
        values=body.home[None],
        base_velocity=[[0.3, 0, 0, 0, 0, 0]],
    )
    for _ in range(40):
        robot.apply(ahead)
    assert robot.glance().base_velocity[0] == pytest.approx(0.3, abs=0.01)
    for _ in range(10):
        robot.apply(ahead.model_copy(update={"base_velocity": None}))
    np.testing.assert_allclose(robot.glance().base_pose[:2], [0, 0.6], atol=0.01)


def test_demonstrations_repeat_and_mark_what_cannot_be_done():
    teacher = Teacher(open_robot("sim/arm6"), tasks.SKILLS, impossible=0.4)
    lessons = [teacher.demonstrate(0, index) for index in (*range(12), 0)]
    first, again = (np.array([row["action"] for row, _ in lessons[i].rows]) for i in (0, -1))
    assert np.array_equal(first, again)
    possible = [lesson for lesson in lessons if lesson.rows[0][0]["feasible"]]
    assert 0 < len(possible) < len(lessons) and all(lesson.succeeded for lesson in possible)
    assert not any(re.search("pick.* lemon$", lesson.instruction) for lesson in possible)


@pytest.mark.parametrize(("suite", "robot"), [("seen", "sim/quadruped"), ("long", "sim/arm")])
def test_a_suite_refuses_a_robot_that_cannot_do_it(suite, robot):
    suite = registry.load("suite", suite)
    with pytest.raises(Incompatible, match="needs"):
        suite.begin(suite.tasks[0], open_robot(robot), 0)
