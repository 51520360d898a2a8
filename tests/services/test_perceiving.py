"""A Perceiver in front of a policy, in a gateway's model host."""

import os

import numpy as np
import pytest

from motorium.core import (
    Action,
    InvalidInput,
    Needs,
    Observation,
    Policy,
    Refused,
    RobotSetup,
    Scene,
    Session,
    wire,
)
from motorium.services.actors import host
from motorium.services.catalogue import open_in_scene
from motorium.services.client.messages import SessionRequest
from motorium.services.perceiving import perceiving


class Watching(Session):
    def __init__(self, assignment):
        self.assignment, self.said, self.seen = assignment, [assignment.goal], []

    def act(self, observation):
        self.seen.append(observation)
        robot = self.assignment.embodiment
        fields = {"observed_at": observation.time, "dt": 0.1, "values": robot.home[None]}
        return Action(space="joint_position", names=robot.joint_names, done=True, **fields)

    def instruct(self, instruction):
        self.said.append(instruction)


class Watcher(Policy):
    needs = Needs(observation=("objects",), optional=("object_joints",))

    def open(self, assignment):
        if assignment.goal not in assignment.scene.objects:
            raise Refused(f"There is no {assignment.goal}.")
        self.session = Watching(assignment)
        return self.session


@pytest.fixture(scope="module")
def lab():
    """An arm with no camera of its own, which is told to look only for tagged things."""
    robot = open_in_scene("sim/dexterous", "tabletop-camera", "", RobotSetup())
    robot.connect()
    perception = robot.scene.perception.model_copy(update={"names": ()})
    return robot, robot.scene.model_copy(update={"perception": perception})


@pytest.fixture
def served(lab, monkeypatch):
    (robot, scene), policy = lab, Watcher()
    monkeypatch.setattr(host, "load_policy", lambda *_: policy)
    model, sensed = host.ModelHost("watcher", (), os.environ["HOME"]), robot.observe()
    sent = Observation(time=0, joint_positions=sensed.joint_positions, cameras=sensed.cameras)

    def start(goal):
        request = SessionRequest(policy="watcher", robot="any", instruction=goal)
        info = model.open(request, robot.embodiment, scene, "")

        def act(observation=sent):
            turn = info.id, wire.encode(observation, "msgpack"), "msgpack", "msgpack"
            (reply,) = model.act_together([turn])
            if isinstance(reply, Exception):
                raise reply
            return wire.decode(Action, reply, "msgpack")

        return info, act

    return model, policy, start


def test_a_client_sends_joints_and_pictures_and_the_policy_gets_objects(lab, served):
    (robot, _), (model, policy, start) = lab, served
    info, act = start("drawer")
    assert set(info.needs.observation) == {"joint_positions", "cameras"}
    model.instruct(info.id, "slowly")
    with pytest.raises(InvalidInput, match="lacks cameras"):
        act(Observation(time=0, joint_positions=robot.embodiment.home))
    assert np.allclose(act().values, robot.glance().joint_positions, atol=0.02)
    assert act().done and policy.session.said == ["drawer", "slowly"]
    (seen,) = policy.session.seen
    assert seen.cameras is None and seen.object_joints["drawer"] == pytest.approx(0, abs=0.02)
    true = robot.world.scene.objects["drawer"].pose
    assert seen.objects["drawer"][:3] == pytest.approx(true[:3], abs=0.002)
    assert "table" in policy.session.assignment.scene.fixtures


def test_a_refusal_says_what_was_found_and_another_instruction_may_follow(served):
    model, policy, start = served
    info, act = start("piano")
    with pytest.raises(Refused, match="The camera found: drawer, faucet"):
        act()
    model.instruct(info.id, "faucet")
    act()
    assert policy.session.said == ["faucet"]


def test_nothing_is_put_in_front_where_objects_are_reported_or_not_needed(lab):
    (robot, scene), policy = lab, Watcher()
    assert perceiving(policy, robot.embodiment, Scene()) is policy
    policy.needs = Needs(observation=("joint_positions",))
    assert perceiving(policy, robot.embodiment, scene) is policy
