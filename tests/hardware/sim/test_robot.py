import time
from contextlib import closing

import av
import numpy as np
import pytest

from motorium.core import Action, InvalidInput, RobotSetup, Scene
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.video import Film


def hold(robot, steps):
    body = robot.embodiment
    still = Action(
        space="joint_position", names=body.joint_names, observed_at=0, dt=0.02, values=[body.home]
    )
    for _ in range(steps):
        robot.apply(still)


def test_base_velocity_is_along_the_axes_of_the_base(dog):
    robot = SimRobot(dog)
    robot.place(np.random.default_rng(0), heading=np.pi / 2)
    robot.shove(np.array([0, 1.0, 0]))
    forward, leftward = robot.observe().base_velocity[:2]
    assert forward > 1 and abs(leftward) < 0.1


def test_the_scene_is_built_whatever_the_robot_s_defaults(arm):
    box = {"shape": "box", "size": [0.1, 0.1, 0.1], "mass": 0.2}
    hinge = {"kind": "hinge", "axis": [0, 1, 0], "anchor": [-0.05, 0, 0], "travel": 1.0}
    scene = Scene(
        fixtures={"table": {"shape": "box", "size": [1, 1, 0.4], "pose": [2, 0, 0.2, 1, 0, 0, 0]}},
        objects={
            "cube": box | {"pose": [2, 0, 0.6, 1, 0, 0, 0]},
            "flap": box | {"pose": [0, 2, 1, 1, 0, 0, 0], "joint": hinge},
        },
    )
    robot = SimRobot(arm, RobotSetup(scene=scene))
    robot.connect()
    hold(robot, 50)
    observation = robot.observe()
    assert observation.objects["cube"][:3] == pytest.approx([2, 0, 0.45], abs=0.002)
    assert observation.object_joints == {"flap": pytest.approx(1, abs=0.02)}


def test_a_start_inside_the_scenery_is_refused(dog):
    scene = Scene(fixtures={"crate": {"shape": "box", "size": [1, 1, 1]}})
    with pytest.raises(InvalidInput, match="inside crate"):
        SimRobot(dog, RobotSetup(scene=scene)).connect()


def test_on_the_clock_time_passes_without_commands(dog):
    robot = SimRobot(dog, RobotSetup(realtime=True))
    robot.connect()
    assert robot.observe().time < 0.1
    time.sleep(0.2)
    assert robot.observe().time >= 0.19


def test_the_video_shows_the_dog_for_as_long_as_it_ran(dog, tmp_path):
    in_the_way = {"shape": "box", "size": [4, 0.1, 1.5], "pose": [0, -1, 0.75, 1, 0, 0, 0]}
    robot = SimRobot(dog, RobotSetup(scene=Scene(fixtures={"wall": in_the_way})))
    robot.connect()
    with closing(Film(robot)) as film:
        for _ in range(20):
            hold(robot, 1)
            film.capture()
        film.write(tmp_path / "dog.mp4")
    with av.open(tmp_path / "dog.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode()]
    assert len(frames) == 11
    orange = frames[-1][..., 0] - frames[-1][..., 2] > 80
    assert 0.01 < orange.mean() < 0.3


def test_a_slippery_floor_lets_the_dog_slide(dog):
    def slide(scene):
        robot = SimRobot(dog, RobotSetup(scene=scene))
        robot.connect()
        robot.shove(np.array([0.5, 0, 0]))
        hold(robot, 50)
        return robot.observe().base_pose[0]

    assert slide(Scene()) < 0.1 and slide(Scene(floor={"friction": 0.02})) > 0.3
