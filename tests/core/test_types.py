import base64
import io
import json

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydantic import ValidationError
from scipy.spatial.transform import Rotation

from motorium.core import Action, Embodiment, InvalidInput, Motion, Observation, wire
from motorium.core.geometry import heading, rotation_matrix, wrap_angle

ENCODINGS = ["json", "msgpack"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=20), st.integers(0, 2**32))
def test_numbers_cross_the_wire_bit_for_bit(encoding, numbers, seed):
    pose = [1, 2, 3, *Rotation.random(rng=seed).as_quat()]
    sent = Observation(time=0.1, joint_positions=numbers, base_pose=pose)
    received = wire.decode(Observation, wire.encode(sent, encoding), encoding)
    assert received.joint_positions.tolist() == numbers
    assert received.base_pose.tolist() == pose


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_pictures_cross_the_wire(encoding):
    random = np.random.default_rng(0)
    rgb, depth = random.integers(0, 256, (6, 8, 3), np.uint8), random.uniform(0, 5, (6, 8))
    sent = Observation(time=0, cameras={"wrist": {"time": 0, "rgb": rgb, "depth": depth}})
    frame = wire.decode(Observation, wire.encode(sent, encoding), encoding).cameras["wrist"]
    assert np.array_equal(frame.rgb, rgb)
    assert np.abs(frame.depth - depth).max() <= 0.00051


def test_a_jpeg_is_read_and_a_cut_one_is_refused():
    file = io.BytesIO()
    Image.new("RGB", (64, 48), (200, 20, 20)).save(file, "JPEG")

    def observe(data):
        camera = {"time": 0, "rgb": base64.b64encode(data).decode()}
        body = json.dumps({"time": 0, "cameras": {"c": camera}}).encode()
        return wire.decode(Observation, body, "json").cameras["c"].rgb

    assert np.abs(observe(file.getvalue()).astype(int) - (200, 20, 20)).max() < 5
    with pytest.raises(InvalidInput, match="whole PNG or JPEG"):
        observe(file.getvalue()[:-30])


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_embodiment_crosses_the_wire_with_its_assets(dog, encoding):
    sent = dog.model_copy(update={"assets": {"mesh.stl": bytes(range(256))}})
    received = wire.decode(Embodiment, wire.encode(sent, encoding), encoding)
    assert (received.assets, received.model, received.joints) == (
        sent.assets,
        dog.model,
        dog.joints,
    )


def test_a_rounded_quaternion_is_normalised():
    pose = Observation(time=0, base_pose=[0, 0, 0, 0.71, 0, 0, 0.71]).base_pose
    assert pose[3] == pytest.approx(0.5**0.5)


PLAIN = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-(2**63), 2**63) | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=7)
        | st.dictionaries(st.sampled_from(["rgb", "time", "shape", "data", "depth"]), inner)
    ),
    max_leaves=12,
)


@given(st.sampled_from(list(Observation.model_fields)), PLAIN)
def test_any_value_in_any_field_is_read_or_refused_by_name(field, value):
    try:
        observation = wire.decode(Observation, msgpack.packb({"time": 0, field: value}), "msgpack")
    except InvalidInput as error:
        assert field in str(error)
    else:
        assert b"NaN" not in wire.encode(observation, "json")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"values": [[1.0]]}, "rows of 2"),
        ({"values": [[1, 2], [3]]}, "equal length"),
        ({"names": ["a", "a"]}, "twice"),
        ({"grippers": {"g": [0, 1]}}, "1 steps"),
        ({"space": "end_effector_pose", "names": ["tool"], "values": [[0] * 7]}, "quaternion"),
    ],
)
def test_an_action_whose_parts_disagree_is_refused(change, complaint):
    sound = {"space": "joint_position", "names": ["a", "b"], "values": [[0, 0]]}
    with pytest.raises(ValidationError, match=complaint):
        Action(observed_at=0, dt=0.02, **sound | change)


def test_a_motion_needs_rising_times():
    with pytest.raises(ValidationError, match="rising"):
        Motion(times=[0, 0], end_effectors={"tool": [[0, 0, 0, 1, 0, 0, 0]] * 2})


@pytest.mark.parametrize(
    "inside",
    [
        '<include file="other.xml"/>',
        '<asset><mesh file="elsewhere/leg.stl"/></asset>',
        '<asset><texture fileup="sky.png"/></asset>',
        '<compiler meshdir="meshes"/>',
        '<extension><plugin plugin="any"/></extension>',
        '<worldbody><replicate count="1000000"/></worldbody>',
        "<worldbody>" + "<body>" * 500 + "</body>" * 500 + "</worldbody>",
    ],
    ids=range(7),
)
def test_an_embodiment_cannot_reach_outside_itself_or_grow_without_bound(dog, inside):
    with pytest.raises(ValidationError, match="model"):
        Embodiment(**dict(dog) | {"model": f"<mujoco>{inside}</mujoco>"})


@given(st.floats(-3, 3), st.floats(-0.7, np.pi / 2), st.sampled_from([0, np.pi]))
def test_heading_and_matrix_agree_with_scipy(yaw, pitch, roll):
    rotation = Rotation.from_euler("ZYX", [yaw, -pitch if roll == 0 else 0.1, roll])
    quaternion = rotation.as_quat(scalar_first=True)
    assert np.allclose(rotation_matrix(quaternion), rotation.as_matrix())
    assert wrap_angle(heading(quaternion) - yaw) == pytest.approx(0, abs=1e-6)
