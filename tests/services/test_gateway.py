import json

import httpx
import msgpack
import numpy as np
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from motorium.core import NotFound, Observation, Refused, RobotSetup
from motorium.core.control.loop import ControlLoop
from motorium.services.catalogue import open_robot
from motorium.services.client import Client

SIT = {"policy": "l2r", "robot": "sim/quadruped", "instruction": "sit"}
JSON, MSGPACK = {"content-type": "application/json"}, {"content-type": "application/msgpack"}


@pytest.fixture
def http(gateway):
    with httpx.Client(base_url=gateway, trust_env=False, timeout=120) as client:
        yield client


@pytest.fixture
def session(http):
    return http.post("/v1/sessions", json=SIT).headers["location"]


@pytest.fixture
def at_home(dog):
    still = {"time": 0, "joint_velocities": [0] * 12, "base_velocity": [0] * 6}
    return still | {"joint_positions": dog.home.tolist(), "base_pose": dog.home_base_pose.tolist()}


def assert_problem(reply, status, cause):
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.status_code == reply.json()["status"] == status
    assert cause in reply.json()["detail"]


def test_status_routes(http):
    assert http.get("/healthz").json() == {"status": "ok"}
    assert http.get("/readyz").json()["models"]["l2r"]["base"] == "legged"
    assert {"l2r", "quadruped"} <= {plugin["name"] for plugin in http.get("/v1/plugins").json()}
    joints = {robot["name"]: len(robot["joint_names"]) for robot in http.get("/v1/robots").json()}
    assert joints.items() >= {"sim/arm": 7, "sim/dexterous": 27, "sim/quadruped": 12}.items()
    assert "https://" not in http.get("/docs").text


def test_every_example_in_openapi_works_and_replies_fit_their_schemas(http):
    from jsonschema import validate

    document, key, tried = http.get("/openapi.json").json(), "", 0
    for path, methods in document["paths"].items():
        if (operation := methods.get("post")) and not path.startswith("/v1/plugins/"):
            example = operation["requestBody"]["content"]["application/json"]["example"]
            reply = http.post(path.format(id=key), json=example)
            content = operation["responses"][str(reply.status_code)]["content"]
            validate(reply.json(), document | content["application/json"]["schema"])
            key, tried = reply.json().get("id", key), tried + 1
    assert tried == 4


def test_all_four_transports_give_the_same_action(http, gateway, at_home):
    paths = [http.post("/v1/sessions", json=SIT).headers["location"] for _ in range(4)]
    by_json = http.post(f"{paths[0]}/act", json=at_home).json()
    packed = http.post(f"{paths[1]}/act", content=msgpack.packb(at_home), headers=MSGPACK).content
    assert msgpack.unpackb(packed) == by_json
    for path, codec in zip(paths[2:], (json, msgpack), strict=True):
        with connect(f"ws{gateway[4:]}{path}/stream", proxy=None) as stream:
            stream.send(codec.dumps(at_home))
            assert codec.loads(stream.recv()) == by_json


def test_actions_are_resampled_and_limited_for_a_client_without_our_loop(http, dog, at_home):
    slow = [joint.model_copy(update={"max_speed": 0.5}) for joint in dog.joints]
    robot = dog.model_copy(update={"joints": tuple(slow)}).model_dump(mode="json")
    path = http.post("/v1/sessions", json=SIT | {"robot": robot, "control_rate": 200}).headers[
        "location"
    ]
    action = http.post(f"{path}/act", json=at_home).json()
    assert (action["dt"], len(action["values"])) == (0.005, 80)
    speeds = np.abs(np.diff([dog.home, *action["values"]], axis=0)) / 0.005
    assert speeds.max() == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"joint_positions": [float("nan")] * 12}, "NaN"),
        ({"base_pose": [0] * 7}, "quaternion has length 0"),
        ({"joint_positions": [0] * 11}, "holds 11 numbers, and sim/quadruped has 12 joints"),
        ({"joint_positions": [0, 47, -95] * 4}, "radians"),
        ({"base_velocity": None}, "lacks base_velocity"),
        ({"joint_position": [0] * 12}, "joint_position:"),
    ],
)
def test_a_bad_observation_names_the_cause_and_the_session_carries_on(
    http, session, at_home, change, cause
):
    for body, headers in ((json.dumps, JSON), (msgpack.packb, MSGPACK)):
        reply = http.post(f"{session}/act", content=body(at_home | change), headers=headers)
        assert_problem(reply, 422, cause)
    assert http.post(f"{session}/act", json=at_home).is_success


@pytest.mark.parametrize(
    ("body", "headers", "status", "cause"),
    [
        (b'{"time": 0, "joint_pos', JSON, 422, "cut off"),
        (msgpack.packb({"time": 0.5})[:-3], MSGPACK, 422, "cut off"),
        (b"[" * 100_000, JSON, 422, "nested too deeply"),
        (b"\x91" * 100_000, MSGPACK, 422, "nested too deeply"),
        (b"<time/>", {"content-type": "text/xml"}, 415, "application/json"),
    ],
    ids=range(5),
)
@pytest.mark.parametrize("route", ["{session}/act", "{session}/instruct", "/v1/sessions"])
def test_a_bad_body_names_the_cause(http, session, route, body, headers, status, cause):
    reply = http.post(route.format(session=session), content=body, headers=headers)
    assert_problem(reply, status, cause)
    assert http.get(session).is_success


def test_an_oversized_body_is_refused(http, session):
    assert_problem(
        http.post(f"{session}/act", content=b" " * (33 << 20), headers=JSON), 413, "32 MB"
    )


def test_the_stream_carries_on_after_a_bad_frame(gateway, session, at_home):
    with connect(f"ws{gateway[4:]}{session}/stream", proxy=None) as stream:
        stream.send(b"\xc1")
        assert json.loads(stream.recv())["status"] == 422
        stream.send(json.dumps(at_home))
        assert json.loads(stream.recv())["space"] == "joint_position"


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"policy": "l2"}, 404, "Did you mean l2r?"),
        ({"robot": "sim/cat"}, 404, "sim/quadruped"),
        ({"scene": "moon"}, 404, "floor"),
        ({"instruction": "fly"}, 422, "It can sit"),
        ({"options": {"planner": "magic"}}, 422, "ilqg"),
        ({"control_rate": 5}, 422, "20 Hz"),
        ({"action_space": "joint_torque"}, 422, "joint_torque"),
    ],
)
def test_a_bad_session_request_names_the_cause(http, change, status, cause):
    assert_problem(http.post("/v1/sessions", json=SIT | change), status, cause)


def test_a_robot_is_never_a_path_on_the_server(http, write_urdf):
    assert_problem(
        http.post("/v1/sessions", json=SIT | {"robot": str(write_urdf())}), 404, "Unknown"
    )


def test_a_broken_or_unfit_embodiment_names_the_cause(http, dog, arm):
    broken = dog.model_dump(mode="json") | {"model": dog.model.replace("front_left_knee", "knee")}
    assert_problem(http.post("/v1/sessions", json=SIT | {"robot": broken}), 422, "front_left_knee")
    toolless = arm.model_dump(mode="json") | {"end_effectors": []}
    assert_problem(http.post("/v1/sessions", json=SIT | {"robot": toolless}), 422, "sim/quadruped")


def test_an_arm_is_driven_and_corrected_over_http(gateway, http):
    robot = open_robot("sim/dexterous", RobotSetup(seed=4))
    robot.connect()
    with Client(gateway) as client:
        session = client.open("l2r", "sim/dexterous", "lift the can", scene="tabletop", seed=4)
        with session, ControlLoop(robot, session, session.info.needs) as loop:
            for said in ("lift the can to 15 cm", "5 cm higher"):
                loop.instruct(said)
                assert any(loop.step().action.done for _ in range(300))
    assert robot.glance().objects["can"][2] == pytest.approx(0.2, abs=0.02)
    asked = {"instruction": "open the drawer", "robot": "sim/so101", "scene": "tabletop"}
    job = http.post("/v1/plugins/l2r/translate", json=asked, headers={"prefer": "wait=60"}).json()
    assert "drawer is 100 % open" in job["result"]["description"]


def test_web_pages_from_elsewhere_are_kept_out(http, gateway, session):
    assert_problem(http.get("/healthz", headers={"origin": "https://site.example"}), 403, "origins")
    assert_problem(http.get("/healthz", headers={"host": "site.example"}), 403, "Host")
    assert http.get("/healthz", headers={"origin": gateway}).is_success
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            f"ws{gateway[4:]}{session}/stream", origin="https://site.example", proxy=None
        ).__enter__()


def test_the_client_instructs_explains_and_closes(gateway, at_home):
    with Client(gateway) as client:
        with client.open("l2r", "sim/quadruped", "lift your left paw 10 cm") as session:
            assert session.act(Observation(**at_home)).names == session.info.joint_names
            session.instruct("5 cm higher")
            with pytest.raises(Refused, match="backflip"):
                session.instruct("backflip")
            assert "lifted 0.15 m" in session.explain()["description"]
        with pytest.raises(NotFound, match="no session"):
            session.act(Observation(**at_home))
        session.close()
