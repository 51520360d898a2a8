import base64
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
from PIL import Image

from motorium.core import Assignment, Incompatible, InvalidInput, Refused, RobotSetup, open_session
from motorium.hardware.sim.kitchen.things import GROCERIES
from motorium.plugins.rt1.checkpoint import SHIPPED
from motorium.plugins.rt1.policy import RT1
from motorium.services.catalogue import installed_embodiment, open_robot
from motorium.services.client import Client
from motorium.services.evaluation import Evaluation, evaluate


def lifted(observation):
    return [name for name, pose in observation.objects.items() if pose[2] > 0.11]


@pytest.fixture(scope="module")
def views():
    robots = [open_robot("sim/arm", RobotSetup(seed=seed)) for seed in range(4)]
    return [(robot.connect(), robot.observe())[1] for robot in robots]


def opened(policy, instruction="pick apple", robot=None, **options):
    robot = robot or installed_embodiment("sim/arm")
    return open_session("rt1", policy, Assignment(robot, instruction, options=options))


@pytest.mark.parametrize(
    ("instruction", "thing"),
    [
        ("pick red can", "red can"),
        ("Could you lift the apple?", "apple"),
        ("grab the scrubber", "sponge"),
    ],
)
def test_in_one_scene_the_words_decide_what_is_picked(carry_out, instruction, thing):
    assert lifted(carry_out(instruction, set_out_for="pick red can")[0]) == [thing]


@pytest.mark.parametrize("robot", ["sim/arm", "sim/arm6", "sim/mobile"])
def test_the_shipped_weights_do_most_tasks_on_each_robot(robot):
    assert evaluate(Evaluation("rt1", "seen", robot, episodes=10, seed=7)).success_rate >= 0.8


def test_it_is_shown_only_pictures_and_where_the_base_is(rt1, views):
    shown = rt1.needs.select(views[0])
    assert {part for part, value in shown if value is not None} == {"time", "cameras", "base_pose"}


def test_the_weights_are_small_and_have_a_card():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 15e6
    assert "simulator" in (SHIPPED / "kitchen/README.md").read_text()


@pytest.mark.parametrize(
    "instruction",
    [
        "make tea",
        "trot forward",
        "what time is it?",
        "asdf",
        "move the apple away from the sponge",
        "pick the apple if it is ripe",
        "pick " * 40,
    ],
)
def test_a_foreign_instruction_is_refused_and_the_old_one_stands(rt1, instruction):
    session = opened(rt1)
    with pytest.raises(Refused):
        session.instruct(instruction)
    assert session.explain() == {"skill": "pick apple"}


def test_what_cannot_be_done_here_is_mostly_refused_without_moving(rt1, views):
    def is_refused(instruction, view):
        try:
            session = opened(rt1, instruction)
            for _ in range(5):
                if session.act(rt1.needs.select(view)).values.any():
                    return False
        except Refused:
            return True
        return False

    absent = [f"pick {name}" for name in GROCERIES if name not in views[0].objects]
    asked = [*absent, "pick up the banana", "throw the apple"]
    assert np.mean([is_refused(text, view) for text in asked for view in views]) > 0.8


def test_a_dead_camera_moves_nothing(rt1, views):
    dark = views[0].cameras["wrist"].model_copy(update={"rgb": np.zeros((96, 96, 3), np.uint8)})
    with pytest.raises(InvalidInput, match="camera wrist shows a blank picture"):
        opened(rt1).act(views[0].model_copy(update={"cameras": views[0].cameras | {"wrist": dark}}))


def test_plain_json_and_jpeg_get_joint_positions_from_the_gateway(views, gateway):
    def camera(frame):
        Image.fromarray(frame.rgb).resize((640, 480)).save(file := io.BytesIO(), "JPEG")
        return {"time": 0, "rgb": base64.b64encode(file.getvalue()).decode()}

    asked = {"policy": "rt1", "robot": "sim/arm", "instruction": "pick apple"}
    session = httpx.post(f"{gateway}/v1/sessions", json=asked).json()["id"]
    seen = {"time": 0, "joint_positions": views[0].joint_positions.tolist()}
    seen["cameras"] = {name: camera(frame) for name, frame in views[0].cameras.items()}
    action = httpx.post(f"{gateway}/v1/sessions/{session}/act", json=seen).json()
    assert np.shape(action["values"]) == (5, 7) and action["grippers"]["gripper"][0] > 0.9


def test_it_gives_up_in_the_end(views):
    session = opened(RT1(give_up=1))
    with pytest.raises(Refused, match="did not manage"):
        for _ in range(6):
            session.act(views[0])


def test_a_robot_that_does_not_fit_is_told_why(rt1, views):
    arm = installed_embodiment("sim/arm")
    with pytest.raises(Incompatible, match="drives the gripper gripper, which sim/arm lacks"):
        opened(rt1, robot=arm.model_copy(update={"grippers": ()}))
    renamed = arm.model_copy(update={"cameras": ("top", "wrist")})
    with pytest.raises(Incompatible, match="needs the camera head"):
        opened(rt1, robot=renamed)
    with pytest.raises(InvalidInput, match="lacks the camera top"):
        opened(rt1, robot=renamed, cameras={"head": "top"}).act(views[0])


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("model.safetensors", lambda data: data[:999], "missing or damaged"),
        ("config.json", lambda data: data.replace(b'"version": 1', b'"version": 9'), "version 9"),
        ("config.json", lambda data: data.replace(b'"layers": 3', b'"layers": 2'), "does not fit"),
    ],
)
def test_a_spoilt_checkpoint_is_named(tmp_path, file, change, cause):
    folder = shutil.copytree(SHIPPED / "kitchen", tmp_path / "copy")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(InvalidInput, match=cause):
        RT1(checkpoint=folder)


def test_one_sessions_fault_does_not_reach_the_rest_of_a_batch(rt1, views):
    blind = views[1].model_copy(update={"cameras": {}})
    first, fault, last = rt1.act_together(
        [(opened(rt1), view) for view in (views[0], blind, views[2])]
    )
    assert isinstance(fault, InvalidInput)
    for action, view in ((first, views[0]), (last, views[2])):
        np.testing.assert_allclose(action.values, opened(rt1).act(view).values, atol=0.006)


def test_sessions_that_call_the_gateway_at_once_get_their_own_actions(rt1, views, gateway):
    def over_http(view):
        with Client(gateway) as client, opened(client.policy("rt1")) as session:
            return [session.act(rt1.needs.select(view)).values for _ in range(3)]

    with ThreadPoolExecutor(4) as pool:
        for view, remote in zip(views, pool.map(over_http, views), strict=True):
            local = opened(rt1)
            np.testing.assert_allclose(
                remote, [local.act(view).values for _ in range(3)], atol=0.006
            )


def test_the_command_works_as_installed(motorium, tmp_path):
    motorium("run", "rt1", "open the jar", "--scene", "kitchen", "--trace", "trace.jsonl")
    last = json.loads((tmp_path / "trace.jsonl").read_text().splitlines()[-1])
    assert last["action"]["done"] and last["observation"]["objects"]["lid"][2] > 0.1
    refusal = motorium("run", "rt1", "pick apple", "--robot", "sim/quadruped", code=2).stderr
    assert "Robots that fit: sim/arm, sim/arm6, sim/mobile" in refusal
