"""Properties of every space under the reference controller, over random designs."""

import mujoco
import numpy as np
import pytest

from motorium.core import Motion, registry
from motorium.core.geometry import compose, flat_pose
from motorium.plugins.codesign.model.framing import problem_body, problem_targets
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import KNOT, Course
from motorium.plugins.codesign.simulation.episode import perform
from motorium.plugins.codesign.spaces.motors import CATALOGUE
from motorium.plugins.codesign.training.motions import random_motions


@pytest.mark.parametrize("name", registry.names("space"))
def test_plans_keep_to_the_limits_and_simulations_to_the_torques(name):
    space, random = registry.load("space", name), np.random.default_rng(3)
    for _ in range(12):
        course = Course(random_motions(random, space.hands, 1)[0])
        rig = Problem(space, [course], Reward()).rig(random.random(len(space.choices)))
        episode, model, m = perform(rig, course, 2), rig.model, rig.mechanism
        positions, limited = episode.plan[:, m.positions], model.jnt_limited[rig.joints]
        lower, upper = model.jnt_range[rig.joints].T
        assert ((positions >= lower) & (positions <= upper))[:, limited].all()
        assert (np.abs(np.diff(positions, axis=0)) <= m.top_speed * KNOT + 1e-9).all()
        assert (np.abs(episode.record.efforts) <= m.top_effort).all()
        assert set(rig.joint_names) <= set(space.joints)


@pytest.mark.parametrize("name", ["quadruped", "humanoid"])
def test_a_legged_robot_is_built_with_its_feet_on_the_floor(name, circle):
    space = registry.load("space", name)
    for point in np.random.default_rng(4).random((20, len(space.choices))):
        rig = Problem(space, [Course(circle())], Reward()).rig(point)
        rig.data.qpos = rig.rest
        mujoco.mj_kinematics(rig.model, rig.data)
        heights = rig.data.site_xpos[rig.mechanism.feet, 2]
        np.testing.assert_allclose(heights, rig.mechanism.foot_radii, atol=1e-5)


@pytest.mark.parametrize("name", registry.names("space"))
def test_where_a_motion_is_and_which_way_it_faces_change_nothing(name):
    space, random = registry.load("space", name), np.random.default_rng(5)
    here, shift = random_motions(random, space.hands, 1)[0], flat_pose(3, -2, 0, 2.5)
    poses = {k: np.array([compose(shift, p) for p in v]) for k, v in here.end_effectors.items()}
    there, point = Motion(times=here.times, end_effectors=poses), random.random(len(space.choices))
    first, second = (Problem(space, [Course(motion)], Reward()) for motion in (here, there))
    np.testing.assert_allclose(problem_targets(first), problem_targets(second), atol=1e-4)
    bodies = [problem_body(problem, problem.rig(point)) for problem in (first, second)]
    np.testing.assert_allclose(*bodies, atol=1e-4)


def test_fingers_that_scrape_the_floor_are_felt(circle):
    space = registry.load("space", "arm")
    point = np.full(len(space.choices), 0.5)
    point[[0, 1]] = 0, 0.2
    for height, touches in ((0.001, True), (0.05, False)):
        course = Course(circle(height=height, seconds=0.3))
        rig = Problem(space, [course], Reward()).rig(point)
        assert perform(rig, course, 2).record.touching.any() == touches


def test_smoothing_takes_out_jitter_and_leaves_a_fast_curve(circle):
    clean = circle(speed=2, radius=0.25)
    noisy = clean.end_effectors["tool"].copy()
    noisy[:, :3] += np.random.default_rng(0).normal(0, 0.001, (len(noisy), 3))
    exact, shaken = Course(clean), Course(Motion(times=clean.times, end_effectors={"tool": noisy}))
    assert np.abs(exact.knots - exact.poses(1))[5:-5].max() < 5e-4
    raw, smooth = (
        np.diff(p - exact.knots, 2, axis=0).std() for p in (shaken.poses(1), shaken.knots)
    )
    assert smooth < raw / 2


def test_a_stronger_motor_is_heavier_and_slower():
    assert (
        np.diff([(m.torque, m.mass, m.armature, -m.speed) for m in CATALOGUE], axis=0) > 0
    ).all()
