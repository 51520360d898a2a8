import numpy as np
import pytest

from motorium.core import FEET, InvalidInput, Scene
from motorium.core.physics.embody import load_embodiment
from motorium.core.physics.world import World
from motorium.hardware.sim.builtin import MODELS
from motorium.hardware.sim.robot import SimRobot

TETRAHEDRON = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def standing(embodiment):
    """The robot's own report after it has stood on its servos."""
    robot = SimRobot(embodiment)
    robot.connect()
    observation = robot.observe()
    assert observation.base_pose[3] > 0.99
    assert observation.base_pose[2] > 0.8 * embodiment.home_base_pose[2]
    for foot in FEET:
        x, y, z = observation.end_effectors[foot][:3]
        assert (x > 0, y > 0) == ("front" in foot, "left" in foot)
        assert z < 0.12 * embodiment.home_base_pose[2]
    return robot


def foot_link(robot, foot):
    return robot.model.body(robot.model.site(foot).bodyid[0]).name


@pytest.mark.parametrize(
    ("file", "front_left"),
    [
        ("unitree_go2/go2.xml", "FL_calf"),
        ("unitree_go2/scene.xml", "FL_calf"),
        ("unitree_a1/a1.xml", "FL_calf"),
        ("anybotics_anymal_b/anymal_b.xml", "LF_SHANK"),
    ],
)
def test_published_quadrupeds_stand_with_no_set_up(published_robots, file, front_left):
    robot = standing(load_embodiment(published_robots / file))
    assert foot_link(robot, "front_left") == front_left


def test_a_torque_motor_keeps_its_effort_limit(published_robots):
    joints = load_embodiment(published_robots / "unitree_go2/go2.xml").joints
    assert [joint.max_effort for joint in joints[:3]] == pytest.approx([23.7, 23.7, 45.43])


@pytest.mark.parametrize(
    "file", ["unitree_h1/h1.xml", "wonik_allegro/left_hand.xml", "franka_emika_panda/scene.xml"]
)
def test_other_robots_are_not_taken_for_quadrupeds(published_robots, file):
    assert set(load_embodiment(published_robots / file).end_effectors) <= {"tool"}


@pytest.mark.parametrize("size", [0.5, 1, 2])
def test_a_urdf_gets_a_floating_base_feet_servos_and_a_stance(write_urdf, size):
    embodiment = load_embodiment(write_urdf(size))
    assert foot_link(standing(embodiment), "back_right") == "s_d"
    assert embodiment.joints[0].max_effort == pytest.approx(25 * size**4)
    assert embodiment.joints[0].max_speed == pytest.approx(24 / size**0.5)


@pytest.mark.parametrize("rpy", ["0 0 1.5707963", "0 0 3.1415927", "1.5707963 0 1.5707963"])
def test_leg_names_tell_the_front_of_a_turned_model(write_urdf, rpy):
    embodiment = load_embodiment(write_urdf(rpy=rpy, legs=("FL", "FR", "RL", "RR")))
    assert foot_link(standing(embodiment), "front_right") == "FR_d"


@pytest.mark.parametrize(
    "line",
    ["forward: +y", "feet: {front_left: p_d, front_right: q_d, back_left: r_d, back_right: s_d}"],
)
def test_the_line_of_yaml_that_an_ambiguous_model_asks_for_settles_it(write_urdf, line):
    path = write_urdf(rpy="0 0 1.5707963")
    with pytest.raises(InvalidInput, match=r"`forward: \+y`.*`feet: .*`model: dog.urdf`"):
        load_embodiment(path)
    path.with_suffix(".yaml").write_text(f"model: dog.urdf\n{line}\nmax_effort: {{p_a_joint: 9}}")
    embodiment = load_embodiment(path.with_suffix(".yaml"))
    assert foot_link(standing(embodiment), "front_left") == "p_d"
    assert embodiment.joints[0].max_effort == 9


def test_package_meshes_are_found_and_carried_along(write_urdf, tmp_path):
    mesh = '<geometry><mesh filename="package://dog_description/meshes/Nose é.OBJ"/></geometry>'
    path = write_urdf(extra=f"<visual>{mesh}</visual>", name="renamed-main/urdf/dog.urdf")
    file = tmp_path / "renamed-main/meshes/Nose é.OBJ"
    file.parent.mkdir()
    file.write_text(TETRAHEDRON)
    embodiment = load_embodiment(path)
    file.unlink()
    assert standing(embodiment).model.nmesh == 1


def test_a_model_saved_on_windows_is_the_same_robot(dog, tmp_path):
    text = (MODELS / "quadruped.xml").read_text().replace("\n", "\r\n")
    (tmp_path / "My Dög.XML").write_bytes(b"\xef\xbb\xbf" + text.encode())
    embodiment = load_embodiment(tmp_path / "My Dög.XML")
    assert embodiment.joints == dog.joints
    assert np.array_equal(embodiment.home, dog.home)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "not well-formed"),
        ("<robot><link name='a'>", "not well-formed"),
        ("<mujoco><worldbody><body>", "XML"),
        ("<html/>", "<html>"),
        ("<mujoco/>", "no joint"),
        ("<mujoco><worldbody><body><joint/></body></worldbody></mujoco>", "mass"),
        ("<mujoco><include file='gone.xml'/></mujoco>", "gone.xml"),
        ('<robot xmlns:xacro="http://ros.org/wiki/xacro"><xacro:leg/></robot>', "xacro"),
    ],
)
def test_a_broken_file_names_the_cause(tmp_path, text, complaint):
    (tmp_path / "robot.xml").write_text(text)
    with pytest.raises(InvalidInput, match=complaint):
        load_embodiment(tmp_path / "robot.xml")


def test_feet_that_touch_the_file_s_floor_only_through_pairs_touch_ours(tmp_path):
    from PIL import Image

    Image.new("RGB", (4, 4)).save(tmp_path / "fur.png")
    text = (MODELS / "quadruped.xml").read_text()
    text = text.replace('<geom friction="0.6"', '<geom contype="0" conaffinity="0" friction="0.6"')
    for foot in FEET:
        text = text.replace('<geom class="paw"/>', f'<geom class="paw" name="{foot}"/>', 1)
    pairs = "".join(f'<pair geom1="ground" geom2="{foot}"/>' for foot in FEET)
    (tmp_path / "dog.xml").write_text(text)
    (tmp_path / "scene.xml").write_text(f"""<mujoco><include file="dog.xml"/>
        <asset><texture type="2d" file="fur.png"/><material name="fur" texture="fur"/></asset>
        <worldbody><geom name="ground" type="plane" size="0 0 1"/>
            <body name="ball" pos="1 0 1"><freejoint/><geom size="0.1"/></body></worldbody>
        <contact>{pairs}</contact></mujoco>""")
    assert standing(load_embodiment(tmp_path / "scene.xml")).model.nv == 18


@pytest.mark.parametrize(
    ("file", "hand", "place", "approach"),
    [
        ("universal_robots_ur5e/ur5e.xml", "wrist_3_link", [0, 0.1, 0], [0, 1, 0]),
        (
            "franka_emika_panda/panda.xml",
            "link7",
            [0, 0, 0.2104],
            [0, 0, 1],
        ),  # Franka's own figure.
    ],
)
def test_an_arms_tool_is_found(published_robots, file, hand, place, approach):
    world = World(load_embodiment(published_robots / file), Scene())
    data = world.at_home()
    tool, axes = data.site("tool"), data.body(hand).xmat.reshape(3, 3)
    np.testing.assert_allclose((tool.xpos - data.body(hand).xpos) @ axes, place, atol=0.003)
    np.testing.assert_allclose(tool.xmat[2::3] @ axes, approach, atol=1e-4)


def test_a_bare_arms_tool_is_at_its_end_or_where_its_yaml_says(arm_file, tmp_path):
    (tmp_path / "arm.xml").write_text(arm_file.read_text().replace('"tool"', '"nib"'))
    for line, length in (("", 0.05), ("tool: body_6", 0)):
        (tmp_path / "arm.yaml").write_text(f"model: arm.xml\n{line}")
        model = World(load_embodiment(tmp_path / "arm.yaml"), Scene()).model
        np.testing.assert_allclose(model.site("tool").pos, [0, 0, length], atol=1e-6)
