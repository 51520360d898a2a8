import numpy as np
import pytest

from motorium.core import RobotSetup, Scene
from motorium.core.geometry import flat_pose, heading, looking_at, rotation_matrix
from motorium.core.physics.world import object_name
from motorium.core.scene import FixedCamera, Solid
from motorium.hardware.sim.home.layout import Layout
from motorium.hardware.sim.home.skills import SKILLS
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites import home
from motorium.services.catalogue import open_in_scene, open_robot


@pytest.fixture(scope="module")
def robot():
    return open_robot("sim/arm")


def wait(robot, episode):
    for _ in range(30):
        robot._advance(10)
        episode.watch()
    return episode.succeeded()


@pytest.mark.parametrize("task", SKILLS)
def test_no_task_is_done_by_waiting_and_nothing_topples(robot, task):
    episode = (home.STACKED if len(task) % 2 else home.UNSEEN).begin(task, robot, 3)
    before = robot.glance().objects
    assert not wait(robot, episode)
    for name, pose in robot.glance().objects.items():
        assert pose[:3] == pytest.approx(before[name][:3], abs=0.015), name


@pytest.mark.parametrize(("aside", "done"), [(0, True), (0.04, False)])
def test_a_lid_must_sit_on_its_pot(robot, aside, done):
    episode = home.PLAIN.begin("lid_on_pot", robot, 0)
    at = robot.model.jnt_qposadr[robot.model.body(object_name("lid")).jntadr[0]]
    robot.data.qpos[at : at + 3] = robot.glance().objects["pot"][:3] + np.array([aside, 0, 0.085])
    assert wait(robot, episode) == done


def test_things_lie_all_over_the_table_at_any_yaw():
    eye = np.array([0.06, 0.16, 0.62])
    poses = np.array(
        [Layout(np.random.default_rng(seed), eye).put("banana").pose for seed in range(80)]
    )
    assert np.prod(np.ptp(poses[:, :2], axis=0)) > 0.18
    assert np.histogram([heading(pose[3:]) for pose in poses], 4, (-np.pi, np.pi))[0].min() > 8


def test_a_scene_s_camera_has_the_pose_intrinsics_and_depth_that_it_states():
    centre = np.array([0.9, -0.5, 0.3])
    camera = FixedCamera(
        pose=looking_at(np.array([0.3, -0.6, 0.5]), centre + 0.1),
        intrinsics=np.array([210, 190, 170, 100]),
        size=(320, 240),
        depth=True,
    )
    ball = Solid(shape="sphere", size=(0.06,), pose=flat_pose(*centre), colour=(1, 0, 0))
    robot = open_robot(
        "sim/arm", RobotSetup(scene=Scene(fixtures={"ball": ball}, cameras={"eye": camera}))
    )
    robot.connect()
    frame = robot.observe().cameras["eye"]
    x, y, z = (centre - camera.pose[:3]) @ rotation_matrix(camera.pose[3:])
    rows, columns = np.nonzero(frame.rgb[..., 0] > 3.0 * frame.rgb[..., 1] + 30)
    assert (columns.mean(), rows.mean()) == pytest.approx(
        (210 * x / z + 170, 190 * y / z + 100), abs=1
    )
    assert frame.depth[round(rows.mean()), round(columns.mean())] == pytest.approx(
        z - 0.03, abs=0.008
    )


def test_a_run_at_home_builds_one_robot_which_starts_parked(monkeypatch):
    built, build = [], SimRobot.__init__
    monkeypatch.setattr(SimRobot, "__init__", lambda *given: built.append(build(*given)))
    arm = open_in_scene("sim/arm", "home", "open the drawer", RobotSetup())
    arm.connect()
    assert len(built) == 1 and arm.glance().joint_positions[0] < -1
