import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motorium.core import Incompatible, InvalidInput, Observation
from motorium.core.data.channels import ARM, BASE, TERMINATE, ChannelMap
from motorium.core.wire import validate
from motorium.services.catalogue import installed_embodiment

NOW = Observation(time=0)
XYZ = [{"role": axis, "unit": "cm"} for axis in "xyz"]
TURNS = [{"role": axis, "unit": "deg"} for axis in ("roll", "pitch", "yaw")]


def channel_map(channels, space="end_effector_delta", **more):
    return validate(ChannelMap, {"space": space, "rate": 5, "channels": channels, **more}, "Map")


def test_units_axes_and_an_inverted_gripper_are_converted():
    inverted = {"role": "gripper", "shut": 1, "open": -1}
    foreign = channel_map([*XYZ, inverted], axes=["-y", "+x", "+z"])
    action = foreign.action(np.array([1, 2, 3, 0.5]), NOW)
    np.testing.assert_allclose(action.values, [[0.02, -0.01, 0.03, 0, 0, 0]])
    assert (action.grippers["gripper"][0], action.dt) == (0.25, 0.2)


@given(st.lists(st.floats(-80, 80), min_size=3, max_size=3))
def test_euler_angles_become_the_same_rotation(angles):
    columns = channel_map(TURNS, rotation="euler").to_si(np.array([angles]))
    vector = [columns[role][0] for role in ("roll", "pitch", "yaw")]
    x, y, z = (
        Rotation.from_rotvec(math.radians(a) * axis)
        for a, axis in zip(angles, np.eye(3), strict=True)
    )
    np.testing.assert_allclose(
        Rotation.from_rotvec(vector).as_matrix(), (z * y * x).as_matrix(), atol=1e-9
    )


def test_a_step_along_the_tool_becomes_a_step_along_the_base():
    facing_north = [0, 0, 0, math.sqrt(0.5), 0, 0, math.sqrt(0.5)]
    seen = Observation(
        time=0, base_pose=facing_north, end_effectors={"tool": [0, 0, 0, 0, 0, 1, 0]}
    )
    action = channel_map(XYZ, frame="tool").action(np.array([0, 1, 2.0]), seen)
    np.testing.assert_allclose(action.values[0, :3], [0.01, 0, -0.02], atol=1e-12)


def test_joints_are_matched_by_name_and_scaled():
    robot = installed_embodiment("sim/arm6")
    joints = [{"name": name, "unit": "deg", "scale": 1.8} for name in reversed(robot.joint_names)]
    action = channel_map(joints, "joint_position").action(np.arange(6) * 10.0, NOW)
    assert action.values[0, action.names.index("shoulder_pan")] == pytest.approx(math.pi / 2)
    with pytest.raises(Incompatible, match="without the joint upper_arm_roll"):
        channel_map(joints, "joint_position").check_fits(installed_embodiment("sim/arm"), "It")


@pytest.mark.parametrize(("mode", "arm", "base"), [(ARM, 1, 0), (BASE, 0, 1), (TERMINATE, 0, 0)])
def test_the_mode_chooses_what_moves(mode, arm, base):
    vector = np.array([*[0.1] * 10, mode])
    action = ChannelMap.deltas(4).action(vector, NOW)
    assert (action.values.any(), action.done) == (arm, mode == TERMINATE)
    assert (
        action.base_velocity.tolist() == [[0.4, 0.4, 0, 0, 0, 0.4]]
        if base
        else action.base_velocity is None
    )


@pytest.mark.parametrize(
    ("channels", "more", "cause"),
    [
        ([{"role": "x"}], {}, "x needs a `unit`"),
        ([{"role": "x", "unit": "deg"}], {}, "x needs a `unit`: m, cm, mm"),
        ([{"role": "x", "unit": "inch"}], {}, "'m', 'cm', 'mm'"),
        ([*XYZ, {"role": "gripper"}], {}, "`shut` and `open`"),
        (XYZ + XYZ, {}, "same name"),
        (XYZ, {"axes": ["+y", "+x", "+z"]}, "right-handed"),
        (XYZ, {"space": "joint_position"}, "does not go with"),
    ],
)
def test_nothing_is_guessed(channels, more, cause):
    with pytest.raises(InvalidInput, match=cause):
        channel_map(channels, **more)


def test_data_without_a_mode_still_drives_the_base_after_conversion():
    standard = channel_map([*XYZ, {"role": "base_x", "unit": "m"}]).standard()
    action = standard.action(np.array([*[0.1] * 9, ARM]), NOW)
    assert action.values.any() and action.base_velocity[0, 0] == 0.5
    with pytest.raises(Incompatible, match="drives a wheeled base"):
        standard.check_fits(installed_embodiment("sim/arm"), "It")
