"""The Perceiver is checked against the simulator's own state."""

import math
from pathlib import Path

import mujoco
import numpy as np
import pytest

from motorium.core import InvalidInput, Refused, RobotSetup, Scene
from motorium.core.geometry import compose, flat_pose, rotation_matrix
from motorium.core.physics.inverse_kinematics import InverseKinematics
from motorium.core.physics.world import object_name
from motorium.core.scene import Perception, Tag, TaggedObject
from motorium.hardware.perception import naming
from motorium.hardware.perception.commands import tags
from motorium.hardware.perception.perceiver import CameraPerceiver
from motorium.hardware.perception.tags import WITH_MARGIN, picture
from motorium.hardware.sim.look import Look, Sticker
from motorium.hardware.sim.suites.camera import SUITE
from motorium.hardware.sim.tabletop.layout import Setting, tabletop
from motorium.hardware.sim.tabletop.things import ALONG_Y
from motorium.hardware.sim.tabletop.watched import CAMERA, parked, stage_watched
from motorium.services.catalogue import find_scene, open_robot

ACCURACY = 0.005


@pytest.fixture(scope="module")
def robot():
    return open_robot("sim/arm", RobotSetup(scene=Scene()))


@pytest.fixture
def told_names(robot, monkeypatch):
    """Stands in for the detector, by reading the names from the simulator."""

    def likenesses(view, clumps, words):
        things = robot.world.scene.objects
        names = [min(things, key=lambda n: miss(robot, n, it.mean(axis=0))) for it in clumps]
        return np.array([[0.0 if w.endswith(name) else -9.0 for w in words] for name in names])

    monkeypatch.setattr(naming, "likenesses", likenesses)


def lay(robot, *loose, **setting):
    random = np.random.default_rng(1)
    stage_watched(robot, tabletop(robot.embodiment, random, Setting(loose, **setting)), random)
    robot.place(random, posture=parked(robot.embodiment))


def told(robot, **changes):
    perception = robot.scene.perception.model_copy(update=changes)
    return CameraPerceiver(robot.embodiment, Scene(floor=None, perception=perception))


def truth(robot, name):
    body = robot.data.body(object_name(name))
    return np.concatenate([body.xpos, body.xquat])


def miss(robot, name, pose):
    return math.dist(pose[:3], truth(robot, name)[:3])


def put(robot, name, pose, steps=200):
    robot.data.joint(robot.model.body(object_name(name)).jntadr[0]).qpos = pose
    mujoco.mj_step(robot.model, robot.data, steps)


def reach(robot, point, roll=0.0):
    kinematics = InverseKinematics(robot.embodiment)
    kinematics.start_from(robot.glance(), robot.embodiment.home)
    upright = np.concatenate([point, kinematics.pose("tool")[3:]])
    tilted = compose(upright, np.array([0, 0, 0, math.cos(roll / 2), math.sin(roll / 2), 0, 0]))
    joints = kinematics.solve({"tool": tilted})
    robot.data.qpos[robot.world.positions] = robot.data.ctrl[robot.world.servos] = joints


def seen_with(robot, **changes):
    observation = robot.observe()
    frame = observation.cameras[CAMERA].model_copy(update=changes)
    return observation.model_copy(update={"cameras": {CAMERA: frame}})


def test_the_detector_names_what_is_there_and_nothing_else(robot):
    lay(robot, "apple", "banana", "can", "bowl", "plate", lying=["can"])
    scene = told(robot).survey(robot.observe(), "put the box and the stapler in the bowl")
    assert set(scene.objects) == set(robot.world.scene.objects)
    assert not [name for name in scene.fixtures if name.startswith("obstacle")]
    for name, found in scene.objects.items():
        true = robot.world.scene.objects[name]
        assert miss(robot, name, found.pose) < ACCURACY
        assert (found.shape, len(found.parts)) == (true.shape, len(true.parts))
        assert found.size == pytest.approx(true.size, abs=0.008 if name == "bowl" else ACCURACY)
        assert 0.4 < found.mass / true.mass < 2
    assert abs(rotation_matrix(scene.objects["can"].pose[3:])[2, 2]) < 0.05


def test_a_thing_is_found_in_the_bowl_and_is_left_out_when_hidden_or_gone(robot, told_names):
    lay(robot, "box", "bowl")
    perceiver = told(robot)
    first = perceiver.survey(robot.observe()).objects["box"].pose
    reach(robot, first[:3])
    assert "box" not in perceiver.locate(robot.observe()).objects
    reach(robot, (first[:3] + 0.5 * robot.scene.cameras[CAMERA].pose[:3]) / 1.5 - [0, 0, 0.1])
    assert "box" not in perceiver.locate(robot.observe()).objects
    reach(robot, [0.36, 0, 0.32])
    assert perceiver.locate(robot.observe()).objects["box"] == pytest.approx(first)
    put(robot, "box", flat_pose(*truth(robot, "bowl")[:2], 0.06, 1.0))
    seen = perceiver.locate(robot.observe()).objects
    assert max(miss(robot, name, seen[name]) for name in ("box", "bowl")) < ACCURACY
    put(robot, "box", flat_pose(3, 0, -0.7))
    assert set(perceiver.locate(robot.observe()).objects) == {"bowl", "drawer", "faucet"}


def test_a_can_that_the_hand_turned_over_is_known_to_be_upside_down(robot, told_names):
    lay(robot, "can")
    perceiver, start = told(robot), truth(robot, "can")
    perceiver.survey(robot.observe())
    for degrees in (75, -75):  # Taken from one side, and left from the other.
        reach(robot, start[:3], math.radians(degrees))
        perceiver.locate(robot.observe())
    put(robot, "can", flat_pose(start[0] + 0.03, *start[1:3]), 1)
    reach(robot, [0.36, 0, 0.32])
    found = perceiver.locate(robot.observe()).objects["can"]
    assert rotation_matrix(found[3:])[2, 2] == pytest.approx(-1, abs=0.01)


def test_a_stack_is_taken_apart_and_an_unnamed_thing_is_an_obstacle(robot, told_names):
    lay(robot, "can", "plate", "box")
    put(robot, "can", flat_pose(*truth(robot, "plate")[:2], 0.06))
    scene = told(robot, names=("can", "plate")).survey(robot.observe())
    assert max(miss(robot, name, scene.objects[name].pose) for name in ("can", "plate")) < ACCURACY
    (obstacle,) = (it for name, it in scene.fixtures.items() if name.startswith("obstacle"))
    assert "box" not in scene.objects and obstacle.contains(truth(robot, "box")[:3])


def test_tags_need_neither_depth_nor_the_cameras_pose(robot):
    lay(robot, openings={"drawer": 0.6, "faucet": 0.3})
    perceiver, observation = told(robot), seen_with(robot, depth=None, pose=None)
    scene = perceiver.survey(observation)
    for name in ("cabinet top", "faucet column"):
        true = robot.world.scene.fixtures[name].pose
        assert math.dist(scene.fixtures[name].pose[:3], true[:3]) < 0.002
    assert scene.objects["drawer"].joint.opening == pytest.approx(0.6, abs=0.02)
    seen = perceiver.locate(observation)
    assert seen.object_joints == pytest.approx({"drawer": 0.6, "faucet": 0.3}, abs=0.02)
    assert miss(robot, "drawer", seen.objects["drawer"]) < 0.002


def test_unmeasured_tags_give_the_table_and_a_tagged_object_is_followed(robot):
    lay(robot)
    face = Tag(id=20, size=0.05, pose=flat_pose(0, 0, 0.035))
    side = Tag(id=21, size=0.05, pose=compose(flat_pose(0, -0.035, 0), ALONG_Y))
    cube = TaggedObject(shape="box", size=(0.07,) * 3, mass=0.1, tags=(face, side))
    stickers = [Sticker(picture(it.id), WITH_MARGIN * it.size, it.pose, "cube") for it in cube.tags]
    scene, lying = robot.world.scene, compose(ALONG_Y * [1, 1, 1, 1, -1, 1, 1], flat_pose(0, 0))
    placed = cube.model_copy(update={"pose": flat_pose(0.5, 0, 0.035, 0.4)})
    scene = scene.model_copy(update={"objects": scene.objects | {"cube": placed}})
    robot.stage(scene, Look(stickers=(*robot.look.stickers, *stickers)))
    robot.place(np.random.default_rng(0), posture=parked(robot.embodiment))
    loose = [it.model_copy(update={"pose": None}) for it in scene.perception.table_tags]
    perceiver = told(robot, table_tags=loose, objects={"cube": cube})
    table = perceiver.survey(seen_with(robot, depth=None)).fixtures["table"]
    assert table.pose[2] + table.size[2] / 2 == pytest.approx(0, abs=0.003)
    assert table.contains(np.array([0.1, 0.6, -0.01]))
    for pose, steps in (
        (placed.pose, 1),
        (compose(flat_pose(0.45, 0.05, 0.035), lying), 100),
        (flat_pose(0.55, 0, 0.1), 1),
    ):
        put(robot, "cube", pose, steps)
        found = perceiver.locate(seen_with(robot, depth=None)).objects["cube"]
        assert miss(robot, "cube", found) < ACCURACY
        assert abs(found[3:] @ truth(robot, "cube")[3:]) > math.cos(math.radians(3) / 2)


def test_depth_that_reads_long_is_corrected_by_the_tags(robot, told_names):
    lay(robot, "apple")
    depth = robot.observe().cameras[CAMERA].depth * np.float32(1.02)
    scene = told(robot).survey(seen_with(robot, depth=depth))
    assert miss(robot, "apple", scene.objects["apple"].pose) < ACCURACY


@pytest.mark.parametrize(
    ("frame", "perception", "error", "words"),
    [
        ({"intrinsics": None}, {}, InvalidInput, "needs intrinsics"),
        ({"depth": np.ones((4, 4), "f")}, {}, InvalidInput, "size of its picture"),
        ({}, {"camera": "ceiling"}, InvalidInput, "only: overhead"),
        ({"pose": None}, {"table_tags": ()}, Refused, "has no pose"),
        ({"depth": None}, {"table_tags": ()}, Refused, "sees no tag"),
        ({"depth": np.full((720, 1280), 900, "f")}, {}, Refused, "no level surface"),
    ],
)
def test_a_camera_that_cannot_serve_is_refused(robot, frame, perception, error, words):
    if not robot.scene.perception:
        lay(robot)
    with pytest.raises(error, match=words):
        told(robot, **perception).survey(seen_with(robot, **frame))


def test_a_tag_may_be_used_only_once():
    with pytest.raises(ValueError, match="tag 3 is used twice"):
        Perception(table_tags=[{"id": 3, "size": 0.05}] * 2)


def test_names_are_taken_from_the_instruction():
    said = "Put the teddy bear and the red can into my laundry basket, then touch the table"
    assert naming.mentioned(said, ["can"]) == ["teddy bear", "laundry basket"]
    assert naming.mentioned('set_l2_distance_reward("palm", "stapler")', []) == ["stapler"]


def test_the_suite_tells_nothing_true_and_changes_the_physics(robot):
    SUITE.begin("move", robot, 3)
    assert not (robot.scene.objects or robot.scene.fixtures or robot.observe().objects)
    model, nominal = robot.model, robot.scene.perception.furniture["cabinet"].objects["drawer"]
    factors = [
        model.body(object_name("drawer")).mass[0] / nominal.mass,
        model.joint(object_name("drawer")).frictionloss[0] / (2 * nominal.mass),
        model.geom_friction[model.body("left_finger").geomadr[0], 0] / 1.2,
        model.geom(object_name("apple")).friction[0],
    ]
    assert np.abs(np.subtract(factors, 1)) == pytest.approx(0.3)


def test_tags_are_printed_on_as_many_pages_as_they_need(tmp_path):
    assert tags(list(range(7)), out=tmp_path / "tags.pdf").pages == 2
    assert (tmp_path / "tags.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(InvalidInput, match="in metres"):
        tags([0], size=60, out=tmp_path / "tags.pdf")


def test_the_manuals_scene_loads_and_its_drawers_tag_faces_out(tmp_path):
    page = (Path(__file__).parents[3] / "docs/perception.md").read_text()
    (tmp_path / "lab.yaml").write_text(page.partition("```yaml\n")[2].partition("```")[0])
    cabinet = find_scene(str(tmp_path / "lab.yaml")).perception.furniture["cabinet"]
    _, up, out = rotation_matrix(cabinet.objects["drawer"].tags[0].pose[3:]).T
    assert [*up, *out] == pytest.approx([0, 0, 1, -1, 0, 0])
