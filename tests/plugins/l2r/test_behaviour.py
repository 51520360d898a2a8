"""What the simulated dog really does, read from the simulator."""

import math

import numpy as np
import pytest

from motorium.core import Assignment, Observation, Refused, SafetyStop, Scene, open_session
from motorium.hardware.sim.suites.quadruped import SUITE
from motorium.hardware.sim.suites.quadruped_tasks import is_trotting
from motorium.services.evaluation import Evaluation, evaluate


@pytest.mark.parametrize("task", SUITE.tasks)
def test_the_dog_does_each_task(task):
    assert evaluate(Evaluation("l2r", "quadruped", episodes=1, tasks=(task,))).failures == ()


@pytest.mark.parametrize("file", ["unitree_go2/go2.xml", "unitree_a1/a1.xml"])
def test_published_robots_do_the_suite_with_no_set_up(published_robots, file):
    evaluation = Evaluation("l2r", "quadruped", str(published_robots / file), episodes=13)
    assert evaluate(evaluation, workers=2).success_rate >= 0.9


@pytest.mark.parametrize("size", [0.6, 1.8])
def test_a_urdf_of_any_size_walks_to_a_place_then_sits(perform, write_urdf, size):
    end = perform("walk to x=1, then sit", write_urdf(size)).readings[-1]
    assert math.dist(end.location, (1, 0)) < 0.1 * size
    assert end.pitch > math.radians(20)


def test_relative_moves_end_where_they_should(perform):
    end = perform("trot forward 1 m, turn left, then back up 50 cm").readings[-1]
    assert end.location == pytest.approx([1, -0.5], abs=0.08)
    assert math.degrees(end.heading) == pytest.approx(90, abs=5)


@pytest.mark.parametrize(("gait", "partner"), [("pace", 2), ("bound", 1)])
def test_other_gaits_pair_other_feet(perform, gait, partner):
    history = perform(f"{gait} at 0.5 m/s", seconds=3.5)
    lifts = np.array([reading.lifts for reading in history.last(2)])
    assert np.corrcoef(lifts.T)[0, partner] > 0.7
    assert history.velocity()[0] == pytest.approx(0.5, abs=0.08)


def test_it_trots_on_after_a_sideways_shove(perform):
    def shove(index, robot, loop):
        if index == 100:
            robot.shove(np.array([0, 1.0, 0]))

    history = perform("trot at 0.5 m/s", seconds=5.5, each_step=shove)
    assert max(reading.location[1] for reading in history.readings) > 0.1
    assert is_trotting(history) and history.on_its_feet()
    assert history.velocity()[0] == pytest.approx(0.5, abs=0.08)


def test_it_rolls_over_close_to_the_floor_and_gets_up_again(perform):
    history = perform("roll over, then stand up")
    assert max(reading.hips.mean() for reading in history.last(2, until=3)) < 0.9
    assert min(reading.up for reading in history.readings) < -0.9
    assert all(reading.up > 0.95 and reading.planted.all() for reading in history.last(0.3))


def test_reward_code_without_a_gait_still_turns_the_robot(perform):
    history = perform(
        "reset_reward()\nset_torso_targets(0.3, 0, 0, None, None, 2)\nexecute_plan(1)"
    )
    assert history.readings[-1].heading == pytest.approx(2, abs=0.1)


def test_sampling_alone_can_hold_a_pose(perform):
    assert perform("sit", planner="sampling").readings[-1].pitch > math.radians(15)


def test_after_a_refusal_the_old_goal_stands(perform):
    def interrupt(index, robot, loop):
        if index == 5:
            with pytest.raises(Refused):
                loop.instruct("stand up, then do a backflip")

    assert perform("sit", each_step=interrupt).readings[-1].pitch > math.radians(20)


def test_a_correction_never_drops_the_end_of_a_journey(perform):
    def interrupt(index, robot, loop):
        if index == 40:
            with pytest.raises(Refused, match="whole instruction"):
                loop.instruct("lower")

    end = perform("trot 1 m", each_step=interrupt).readings[-1]
    assert end.location[0] == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("instruction", ["walk 1 m", "go to x=2"])
def test_a_blocked_robot_stops_and_does_not_claim_to_be_done(perform, instruction):
    wall = {"shape": "box", "size": [0.1, 6, 2], "pose": [0.7, 0, 1, 1, 0, 0, 0]}
    with pytest.raises(SafetyStop, match="blocked"):
        perform(instruction, scene=Scene(fixtures={"wall": wall}))


def test_a_robot_too_weak_for_a_posture_gives_up(perform, write_urdf):
    path = write_urdf()
    path.write_text(path.read_text().replace('effort="25.0"', 'effort="1.5"'))
    with pytest.raises(SafetyStop, match="could not reach its posture"):
        perform("stand on two feet", path)


def test_absurd_observations_still_get_actions_within_range(l2r, dog):
    random, session = np.random.default_rng(0), open_session("l2r", l2r, Assignment(dog, "trot"))
    for _ in range(60):
        size, turn = 10.0 ** random.integers(-1, 6), random.normal(size=4)
        observation = Observation(
            time=random.choice([0, 0.02, 0.5, 1e9]),
            joint_positions=dog.home,
            joint_velocities=random.uniform(-size, size, 12),
            base_pose=[*random.uniform(-size, size, 3), *turn / np.linalg.norm(turn)],
            base_velocity=random.uniform(-size, size, 6),
        )
        values = session.act(observation).values
        assert all(
            j.lower <= min(v) and max(v) <= j.upper
            for j, v in zip(dog.joints, values.T, strict=True)
        )
