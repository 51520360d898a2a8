"""What a simulated arm really does, read from the simulator."""

import math
from contextlib import suppress

import numpy as np
import pytest

from motorium.core import (
    Assignment,
    Incompatible,
    Refused,
    RobotSetup,
    SafetyStop,
    Scene,
    open_session,
)
from motorium.core.control.loop import ControlLoop
from motorium.core.physics.world import object_name
from motorium.core.scene import Solid
from motorium.hardware.sim.suites.manipulation import SUITE
from motorium.hardware.sim.tabletop.state import Table
from motorium.services.catalogue import open_in_scene, open_robot
from motorium.services.evaluation import Evaluation, evaluate


def step(*sentences):
    return "\n".join(["Step 1:", *sentences])


class Bench:
    """An arm at the table, told one description after another."""

    def __init__(self, l2r, name="sim/arm", scene=None, seed=0):
        setup = RobotSetup(scene=scene, seed=seed)
        self.robot = robot = (
            open_robot(name, setup) if scene else open_in_scene(name, "tabletop", "", setup)
        )
        robot.connect()
        self.table, self.tools = Table(robot), []
        assignment = Assignment(robot.embodiment, step("The arm holds still."), robot.scene)
        self.session = open_session("l2r", l2r, assignment)
        self.loop = ControlLoop(robot, self.session, l2r.needs)

    def do(self, *sentences, seconds=None, until=lambda: False):
        if sentences:
            self.loop.instruct(step(*sentences))
        for _ in range(round((seconds or 30) * self.robot.embodiment.control_rate)):
            taken = self.loop.step()
            self.tools.append(taken.observation.end_effectors["tool"][:3])
            if until() or (taken.action.done and not seconds):
                return
        assert seconds, "it never finished"

    def teleport(self, name, by):
        body = self.robot.model.body(object_name(name))
        self.robot.data.qpos[self.robot.model.jnt_qposadr[body.jntadr[0]] :][:3] += by


@pytest.mark.parametrize("task", SUITE.tasks)
def test_the_hand_does_each_task(task):
    assert evaluate(Evaluation("l2r", "manipulation", episodes=1, tasks=(task,))).failures == ()


@pytest.mark.parametrize("robot", ["sim/arm", "sim/arm6", "sim/so101"])
def test_the_same_rewards_drive_a_gripper(robot):
    tasks = ("move", "upright", "drawer")
    assert evaluate(Evaluation("l2r", "manipulation", robot, 3, tasks=tasks)).failures == ()


@pytest.mark.parametrize("task", SUITE.tasks)
def test_an_idle_arm_fails_each_task(task):
    robot = open_robot("sim/dexterous")
    episode = SUITE.begin(task, robot, 0)
    for _ in range(3):
        robot._advance(200)
        episode.watch()
    assert not episode.succeeded()


@pytest.mark.parametrize("suite", ["apple", "moonwalk"])
def test_the_papers_dialogues(suite):
    assert evaluate(Evaluation("l2r", suite, episodes=1)).failures == ()


def test_a_seed_fixes_the_motion(l2r):
    first, second = Bench(l2r), Bench(l2r)
    for bench in (first, second):
        bench.do("The can is at a height of 0.2 m.")
    assert np.array_equal(first.tools, second.tools)


def test_a_thing_that_is_moved_on_the_way_is_followed(l2r):
    bench = Bench(l2r)
    bench.do("The box is at a height of 0.2 m.", seconds=0.8)
    bench.teleport("box", [0.05, 0.03, 0])
    bench.do()
    assert bench.table.position("box")[2] == pytest.approx(0.2, abs=0.02)


def test_stop_holds_the_arm_still_without_letting_go(l2r):
    bench = Bench(l2r)
    bench.do("The apple is inside the bowl.", until=lambda: bench.table.position("apple")[2] > 0.12)
    bench.loop.instruct("stop")
    bench.do(seconds=2)
    assert math.dist(bench.tools[-30], bench.tools[-1]) < 0.002
    assert bench.table.carried("apple") and bench.table.touched("apple")


def test_a_new_session_keeps_hold_of_what_is_in_the_hand(l2r):
    bench = Bench(l2r, "sim/dexterous")
    bench.do("The box is at a height of 0.2 m.")
    robot = bench.robot
    session = open_session("l2r", l2r, Assignment(robot.embodiment, "stop", robot.scene))
    bench.loop = ControlLoop(robot, session, l2r.needs)
    bench.do(seconds=1.5)
    assert bench.table.position("box")[2] > 0.18


def test_what_is_held_is_set_down_and_not_dropped_when_the_hand_is_wanted(l2r):
    bench, heights = Bench(l2r), []
    bench.do("The can is at a height of 0.3 m.")

    def note():
        if not bench.table.touched("can"):
            heights.append(bench.table.position("can")[2])

    bench.do("The drawer is 100 % open.", until=note)
    assert max(heights) < 0.07 and bench.table.tilt("can") < 0.1
    assert bench.table.opening("drawer") > 0.9


def test_moving_the_hand_does_not_drag_what_it_touched(l2r):
    bench = Bench(l2r)
    bench.do("The palm is close to the box.")
    assert bench.table.touched("box")
    bench.do("The palm is at a height of 0.3 m.")
    assert bench.table.shift("box") < 0.01 and bench.tools[-1][2] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [("The apple is inside the drawer.", "shut"), ("The plate is at a height of 0.2 m.", "plate")],
)
def test_what_cannot_be_done_is_refused_before_anything_moves(l2r, sentence, reason):
    bench = Bench(l2r)
    with pytest.raises(Refused, match=reason):
        bench.do(sentence)
    bench.do(seconds=0.5)
    assert math.dist(bench.tools[0], bench.tools[-1]) < 0.002


def test_the_tool_keeps_below_a_metre_a_second_and_slows_with_the_pace(l2r):
    def fastest(pace):
        bench = Bench(l2r)
        bench.do("The apple is inside the bowl.", f"The arm moves at {pace} times its usual speed.")
        return 20 * np.linalg.norm(np.diff(bench.tools, axis=0), axis=1).max()

    assert fastest(0.4) < 0.5 * fastest(1.5) < 0.5


def test_a_thing_in_a_keep_out_volume_is_left_alone(l2r):
    scene = open_in_scene("sim/arm", "tabletop", "", RobotSetup()).scene
    volume = {"shape": "sphere", "size": [0.2], "pose": scene.objects["can"].pose}
    bench = Bench(l2r, scene=Scene(**dict(scene) | {"keep_out": {"hot": volume}}))
    with pytest.raises(Refused, match="keep-out"):
        bench.do("The can is at a height of 0.2 m.")


def test_a_thing_that_is_out_of_sight_is_carried_by_prediction(l2r, monkeypatch):
    bench = Bench(l2r)
    glance = bench.robot.glance

    def partial():
        seen = glance()
        tool = seen.end_effectors["tool"][:3]
        clear = {n: at for n, at in seen.objects.items() if math.dist(at[:3], tool) > 0.15}
        return seen.model_copy(update={"objects": clear})

    monkeypatch.setattr(bench.robot, "glance", partial)
    bench.do("The can is on top of the plate.")
    assert bench.table.rests_on("can", "plate")


def test_an_arm_with_no_hand_is_told_so(l2r, arm):
    scene = open_robot("sim/so101").scene
    with pytest.raises(Incompatible, match="gripper or driven fingers"):
        open_session("l2r", l2r, Assignment(arm, "stop", scene))


def test_an_arm_that_meets_something_unknown_stops(l2r):
    bench = Bench(l2r, "sim/dexterous")
    robot = bench.robot
    x, y, _ = robot.scene.objects["can"].pose[:3]
    lid = Solid(shape="box", size=[0.3, 0.3, 0.02], pose=[x, y, 0.22, 1, 0, 0, 0])
    robot.stage(robot.scene.model_copy(update={"fixtures": robot.scene.fixtures | {"lid": lid}}))
    robot.connect()
    with pytest.raises(SafetyStop, match="blocked"):
        bench.do("The can is at a height of 0.1 m.")
    assert robot.time < 3


def test_absurd_observations_get_finite_actions_or_a_refusal(l2r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bench, random = Bench(l2r), np.random.default_rng(0)
    seen, answered = bench.robot.glance(), 0
    for index in range(25):
        bench.session.instruct(step("The can is inside the bowl."))
        size = 10.0 ** random.integers(-2, 5)
        update = {
            "time": random.choice([0.2 * index, 0, 1e9]),
            "joint_velocities": random.uniform(-size, size, 7),
            "objects": {
                n: at + np.pad(random.uniform(-size, size, 3), (0, 4))
                for n, at in seen.objects.items()
            },
        }
        with suppress(Refused, SafetyStop):
            answered += np.isfinite(bench.session.act(seen.model_copy(update=update)).values).all()
    assert answered > 5 and list(tmp_path.iterdir()) == []


def test_two_things_in_one_hand_are_set_down_again(l2r):
    bench = Bench(l2r, "sim/dexterous")
    bench.do("The apple is at a height of 0.2 m.", "The box is at a height of 0.2 m.")
    bench.do("The palm is close to the rest position.")
    assert bench.table.rests_on("apple", "table") and bench.table.rests_on("box", "table")


def test_a_thing_is_lifted_straight_up_and_put_down_where_it_was(l2r):
    bench = Bench(l2r)
    bench.do("The can is at a height of 0.2 m.")
    bench.do("The can is on top of the table.")
    assert bench.table.shift("can") < 0.02


def test_a_tall_thing_is_laid_in_a_drawer_which_then_shuts(l2r):
    bench = Bench(l2r, seed=6)
    for sentence in ("The drawer is 100 % open.", "The can is inside the drawer."):
        bench.do(sentence)
    assert bench.table.tilt("can") == pytest.approx(math.pi / 2, abs=0.1)
    bench.do("The drawer is 0 % open.")
    assert bench.table.opening("drawer") < 0.05 and bench.table.rests_on("can", "drawer")


def test_a_load_is_kept_out_of_a_keep_out_volume_and_stays_in_the_hand(l2r):
    rod = {
        "shape": "box",
        "size": [0.03, 0.3, 0.03],
        "mass": 0.1,
        "pose": [0.5, 0, 0.015, 1, 0, 0, 0],
    }
    volume = {"shape": "cylinder", "size": [0.02, 0.02], "pose": [0.5, 0.3, 0, 1, 0, 0, 0]}
    bench = Bench(l2r, scene=Scene(objects={"rod": rod}, keep_out={"flame": volume}))
    bench.do("The rod is at a height of 0.2 m.")
    with pytest.raises(Refused, match=r"keep-out|too little room"):
        bench.do("The rod is at x = 0.5 m, y = 0.3 m.")
    assert bench.table.position("rod")[2] > 0.18


def test_after_a_stop_the_plan_can_be_taken_up_again(l2r):
    bench = Bench(l2r)
    bench.do("The apple is inside the bowl.", seconds=3)
    for word in ("stop", "stop", "continue"):
        bench.loop.instruct(word)
        bench.do()
    assert bench.table.rests_on("apple", "bowl")


def test_numbered_things_are_told_apart_and_names_that_look_alike_are_refused(l2r):
    def opened(said, *names):
        things = {
            name: {
                "shape": "sphere",
                "size": [0.04],
                "mass": 0.1,
                "pose": [0.5, y, 0.02, 1, 0, 0, 0],
            }
            for name, y in zip(names, (-0.2, 0.2), strict=True)
        }
        robot = open_robot("sim/arm", RobotSetup(scene=Scene(objects=things)))
        return open_session("l2r", l2r, Assignment(robot.embodiment, said, robot.scene)).explain()

    for said in ("lift mug 2", "lift the second mug", "lift the left mug"):
        assert "The mug 2 is" in opened(said, "mug", "mug 2")["description"]
    with pytest.raises(Refused, match="golf ball"):
        opened("lift the golf ball", "tennis ball", "mug")
    with pytest.raises(Incompatible, match="Rename"):
        opened("stop", "cube", "Cube")
