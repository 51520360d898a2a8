"""What a designer delivers, checked in plain MuJoCo."""

import json
from html.parser import HTMLParser

import mujoco
import numpy as np
import pytest

from motorium.core import Brief, Motion, MotoriumError
from motorium.core.physics.embody import load_embodiment
from motorium.services.catalogue import open_robot
from motorium.services.designing import load_designer

SPACES = {
    "arm": (1, "fixed"),
    "aloha": (2, "fixed"),
    "bimanual": (2, "wheeled"),
    "quadruped": (1, "legged"),
    "humanoid": (2, "legged"),
}


def facts(folder):
    return json.loads((folder / "design.json").read_text())


@pytest.fixture(scope="module", params=SPACES)
def delivered(request, design, circle):
    motion = circle(hands=SPACES[request.param][0], height=0.6)
    return request.param, motion, design(motion, request.param)[1]


def test_the_parts_table_counts_each_link_once(delivered):
    reported = facts(delivered[2])
    assert 0 < sum(part["link_mass"] for part in reported["parts"]) < reported["mass"]


def test_the_files_replay_to_the_reported_error(delivered, replay):
    _, motion, folder = delivered
    reported = facts(folder)
    assert reported["feasible"] and reported["position_error"] < 0.005
    error, data = replay(folder, "move", motion)
    assert error == pytest.approx(reported["position_error"], abs=1e-5)
    assert replay(folder, "move", motion, timestep=0.0004)[0] == pytest.approx(error, abs=1e-3)
    model = data.model
    assert model.opt.gravity[2] < -9.8 and not model.opt.disableflags and not model.ngravcomp
    assert model.actuator_forcelimited.all()


def test_the_urdf_is_the_same_robot(delivered):
    _, motion, folder = delivered
    spec = mujoco.MjSpec.from_file(str(folder / "robot.urdf"))
    spec.compiler.fusestatic = False
    models = mujoco.MjModel.from_xml_path(str(folder / "robot.xml")), spec.compile()
    first, second = map(mujoco.MjData, models)
    for index in range(models[1].njnt):
        name = models[1].joint(index).name
        first.joint(name).qpos = second.joint(name).qpos = np.sin(index) / 3
    if models[0].jnt_type[0] == mujoco.mjtJoint.mjJNT_FREE:
        first.qpos[:3] = 0
    for data in (first, second):
        mujoco.mj_forward(data.model, data)
    for tool in motion.end_effectors:
        np.testing.assert_allclose(second.body(tool).xpos, first.site(tool).xpos, atol=1e-5)
        np.testing.assert_allclose(second.body(tool).xmat, first.site(tool).xmat, atol=1e-5)
    np.testing.assert_allclose(second.subtree_com[0], first.subtree_com[0], atol=1e-3)


def test_the_folder_is_a_robot_that_stays_up(delivered):
    space, motion, folder = delivered
    robot = open_robot(str(folder))
    body = robot.embodiment
    assert body.base == SPACES[space][1] and set(motion.end_effectors) <= set(body.end_effectors)
    assert len(body.grippers) == SPACES[space][0]
    robot.connect()
    mujoco.mj_step(robot.world.model, robot.data, 1000)
    np.testing.assert_allclose(robot.observe().joint_positions, body.home, atol=0.1)


def test_a_fast_motion_is_followed_and_the_gripper_with_it(design, circle, replay):
    quick = circle(speed=2, radius=0.25)
    closing = {"gripper": np.interp(quick.times, [0, 1], [1, 0.25])}
    motions = {"quick": quick.model_copy(update={"grippers": closing}), "slow": circle()}
    best, folder = design(motions, trials=100)
    error, data = replay(folder, "quick", quick)
    assert error == pytest.approx(facts(folder)["motions"]["quick"]["position_error"], abs=1e-4)
    assert error < 0.02 and best.scores["angle_error"] < np.radians(5)
    assert data.joint("finger_1").qpos[0] == pytest.approx(-0.03, abs=0.002)
    table = np.loadtxt(folder / "controls/slow.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(best.controls["slow"][0].values, table[:, 1:-1], atol=1e-6)


@pytest.mark.parametrize("designer", ["codesign", "cma-es", "random"])
def test_a_seed_and_a_count_of_trials_give_one_design(design, circle, designer):
    runs = [design(circle(seconds=0.5), "arm", 90, designer, seed=seed)[0] for seed in (1, 1, 2)]
    first, again, other = (each.files["robot.xml"] for each in runs)
    assert first == again != other


def test_the_network_beats_random_proposals(design, circle):
    motions = {"a": circle(speed=1.5), "b": circle(radius=0.3, height=0.15)}
    ours, theirs = (design(motions, "arm", 24, name)[0].scores for name in ("codesign", "random"))
    assert ours["position_error"] < theirs["position_error"] / 2


def test_a_penalty_lowers_torque(design, circle):
    plain, frugal = (design(circle(), trials=120, reward=r)[0].scores for r in ({}, "torque=0.003"))
    assert frugal["mean_torque"] < 0.7 * plain["mean_torque"] and frugal["position_error"] < 0.005


def test_a_users_function_steers_the_design(design, circle):
    best, _ = design(circle(), trials=100, function=lambda p: -0.05 * (p.mass - 9).abs())
    assert best.scores["mass"] == pytest.approx(9, abs=0.7)


def test_limits_are_kept(design, circle):
    own = {"name": "ours", "torque": 40, "speed": 3, "mass": 0.9}
    limits = {"mount": "ceiling", "joints": [7], "forearm": [0.3, 0.35], "motors": [own, "M2"]}
    limits |= {"payload": 2, "mount_within": {"min": [0, 0, 1], "max": [0.3, 0.3, 1.2]}}
    _, folder = design(circle(), trials=60, limits=limits)
    model = mujoco.MjModel.from_xml_path(str(folder / "robot.xml"))
    base = model.body("base")
    assert (base.pos >= [0, 0, 1]).all() and (base.pos <= [0.3, 0.3, 1.2]).all()
    assert abs(base.quat[0]) + abs(base.quat[3]) < 1e-6 and model.nu == 8
    assert 0.3 <= model.body("wrist_1").pos[2] <= 0.35 and model.body("wrist_3").mass > 2
    assert set(model.actuator_forcerange[:7, 1]) <= {2, 40} and facts(folder)["feasible"]


def test_the_robot_stays_in_its_envelope(design, circle, replay):
    motion, box = circle(height=0.2), {"min": [0, -0.2, 0], "max": [0.8, 0.6, 0.62]}
    _, folder = design(motion, trials=300, limits={"envelope": box})
    places = replay(folder, "move", motion)[1].xpos[1:]
    assert (
        facts(folder)["feasible"] and (places >= box["min"]).all() and (places <= box["max"]).all()
    )


@pytest.mark.parametrize(
    ("how", "limits", "reason"),
    [
        ({"radius": 4, "speed": 1, "seconds": 12}, {}, "out of reach"),
        ({"speed": 12, "radius": 0.2, "seconds": 0.6}, {}, "too fast"),
        ({"height": 8}, {"mount": "floor"}, "out of reach"),
        ({}, {"payload": 6, "motors": "M5", "mount": "floor"}, "more torque"),
    ],
)
def test_a_motion_that_cannot_be_followed_is_reported_with_the_reason(
    design, circle, how, limits, reason
):
    best, folder = design(circle(**how), limits=limits)
    assert not facts(folder)["feasible"] and best.summary.startswith("Not feasible")
    assert reason in facts(folder)["reason"], best.summary


@pytest.mark.parametrize(
    ("how", "fields", "message"),
    [
        ({"height": -0.2}, {}, "0.2 m below the floor.*take 0.30"),
        ({"hands": 2}, {}, "two hands, and arm has one"),
        ({}, {"reward": "torqe"}, "Did you mean torque"),
        ({}, {"reward": "mass=-1"}, "cost already"),
        ({}, {"limits": {"mount": "roof"}}, "among: floor, pedestal"),
        ({}, {"limits": {"forearm": [0.5, 0.2]}}, r"\[low, high\], from 0.15 to 0.6"),
        (
            {},
            {"limits": {"mount": "floor", "mount_within": {"min": [0, 0, 1], "max": [1, 1, 1]}}},
            "outside",
        ),
        ({}, {"limits": {"fourarm": 1}}, "Did you mean forearm"),
        (
            {},
            {"limits": {"envelope": {"min": [0, 0, 0], "max": [1, 1, 0.2]}}},
            "inside the envelope",
        ),
    ],
)
def test_a_bad_brief_is_refused_before_any_search(circle, how, fields, message):
    with pytest.raises(MotoriumError, match=message):
        load_designer("codesign").check(Brief(motions={"m": circle(**how)}, space="arm", **fields))


def test_a_motions_name_stays_text_in_the_report(design, circle):
    name = '<img src=x onerror=a()> $1 & "é'
    _, folder = design({name: circle(seconds=0.3)}, trials=8)
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed((folder / "report.html").read_text())
    assert tags.count("img") == tags.count("script") == 1 and tags.count("table") == 3
    assert mujoco.MjModel.from_xml_path(str(folder / "robot.xml")).key(0).name == name


@pytest.mark.parametrize("name", ["universal_robots_ur5e/ur5e.xml", "franka_emika_panda/panda.xml"])
def test_an_owned_arm_is_scored_and_mounted(published_robots, design, circle, replay, name):
    near = circle()
    far = Motion(
        times=near.times, end_effectors={"tool": near.end_effectors["tool"] + np.eye(7)[0]}
    )
    robot = load_embodiment(published_robots / name)
    best, folder = design(far, trials=40, robot=robot)
    assert facts(folder)["as_given"]["position_error"] > 0.3 and facts(folder)["feasible"]
    assert replay(folder, "move", far)[0] == pytest.approx(best.scores["position_error"], abs=1e-4)
    assert [j.max_effort for j in best.embodiment.joints] == [j.max_effort for j in robot.joints]
    _, folder = design(near, trials=1000, robot=robot, limits={"mount": "as_given"})
    assert facts(folder)["feasible"] and facts(folder)["base_pose"][:3] == [0, 0, 0]


def test_an_arm_that_its_file_hangs_can_be_stood_on_the_floor(arm_file, tmp_path, design, circle):
    hung = arm_file.read_text().replace(
        "<worldbody>", '<worldbody><body pos="0 0 2" quat="0 1 0 0">'
    )
    (tmp_path / "hung.xml").write_text(hung.replace("</worldbody>", "</body></worldbody>"))
    robot = load_embodiment(tmp_path / "hung.xml")
    _, folder = design(circle(height=0.2), trials=80, robot=robot, limits={"mount": "floor"})
    _, _, z, _, *tilt, _ = facts(folder)["base_pose"]
    assert facts(folder)["feasible"] and np.abs([z, *tilt]).max() < 1e-6


def test_a_design_that_works_ranks_above_one_that_only_scores_well(design, circle):
    _, folder = design(circle(), trials=60, reward="tracking=0.001,mass=1")
    assert facts(folder)["feasible"]
