"""A language model as Motion Descriptor and Reward Coder."""

import threading

import pytest

from motorium.core import Assignment, Refused, open_session
from motorium.core.background import in_background
from motorium.core.configuration import load_policy
from motorium.services.catalogue import open_robot

LIFTED = "Step 1:\n* The apple is at a height of 0.2 m."
CODE = 'reset_reward()\nset_obj_z_position_reward("apple", 0.2)\nexecute_plan()'


@pytest.fixture(scope="module")
def robot():
    robot = open_robot("sim/dexterous")
    robot.connect()
    return robot


@pytest.fixture
def ask(chat_endpoint, robot):
    def open_with(*replies, overrides=()):
        chat_endpoint.replies += replies
        policy = load_policy("l2r", [f"chat.url={chat_endpoint.url}", "chat.model=m", *overrides])
        return open_session("l2r", policy, Assignment(robot.embodiment, "lift it", robot.scene))

    return open_with


def said(endpoint, request):
    return [message["content"] for message in endpoint.requests[request][2]["messages"]]


def test_prompts_come_from_the_scene_and_the_reward_api(ask, chat_endpoint):
    plan = ask(f"Sure!\n**{LIFTED}", f"Here:\n```python\n{CODE}\n```\nEnjoy.").explain()
    assert (plan["description"].strip(), plan["reward_code"].strip()) == (LIFTED, CODE)
    assert "- drawer: 0 % open, hollow" in said(chat_endpoint, 0)[0]
    assert "set_joint_fraction_reward(name_joint, fraction)" in said(chat_endpoint, 1)[0]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ("", "empty"),
        ("Step 1:", "no sentences"),
        ("Step 1:\n* The apple flies.", "line 2"),
        (LIFTED.replace("0.2", "20"), "height must be"),
        (LIFTED.replace("apple", "pear"), "no 'pear'"),
        ({"choices": [{"message": {"content": LIFTED}, "finish_reason": "length"}]}, "ran out"),
    ],
)
def test_a_bad_description_is_sent_back_with_the_reason(ask, chat_endpoint, bad, complaint):
    assert ask(bad, LIFTED, CODE).explain()["reward_code"].strip() == CODE
    assert complaint in said(chat_endpoint, 1)[-1]


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        (f"import os\n{CODE}", "line 1"),
        (CODE.replace("apple", "can"), "lacks this: The apple"),
        (CODE.replace("0.2", "0.3"), "lacks this"),
        (f"{CODE}\n{CODE}", "the code 2"),
    ],
)
def test_code_that_is_not_the_description_is_sent_back(ask, chat_endpoint, bad, complaint):
    assert ask(LIFTED, bad, CODE).explain()["reward_code"].strip() == CODE
    assert complaint in said(chat_endpoint, 2)[-1]


def test_after_two_repairs_it_is_refused_and_the_old_goal_stands(ask):
    session = ask(LIFTED, CODE, "no", "no", "no", "CANNOT: it has no knife.")
    with pytest.raises(Refused, match="in 3 tries"):
        session.instruct("juggle")
    with pytest.raises(Refused, match="no knife"):
        session.instruct("slice it")
    assert session.explain()["instruction"] == "lift it"


def test_a_correction_is_shown_the_conversation(ask, chat_endpoint):
    session = ask(LIFTED, LIFTED.replace("0.2", "0.3"), overrides=["coder=template"])
    session.instruct("higher")
    assert said(chat_endpoint, 1)[-3:] == ["lift it", LIFTED, "higher"]
    assert "0.3" in session.explain()["reward_code"]


def test_the_robot_acts_while_the_model_thinks_and_stop_overtakes_it(ask, robot):
    asked, answer = threading.Event(), threading.Event()
    session = ask(
        LIFTED, lambda: asked.set() or (answer.wait(30) and LIFTED), overrides=["coder=template"]
    )
    slow = in_background(session.instruct, "higher")
    asked.wait(30)
    assert not session.act(robot.glance()).done
    session.instruct("Stop!")
    answer.set()
    with pytest.raises(Refused, match="stays stopped"):
        slow.result(30)
    assert "holds still" in session.explain()["description"]


def test_a_real_local_model_is_asked_and_its_answer_checked(robot, monkeypatch):
    """This one is too small to be right, so only the form of its plan is judged."""
    monkeypatch.setattr("motorium.plugins.l2r.language.chat.MAX_TOKENS", 60)
    policy = load_policy(
        "l2r", ["chat.model=HuggingFaceTB/SmolLM2-135M-Instruct", "coder=template"]
    )
    assignment = Assignment(robot.embodiment, "touch the plate", robot.scene)
    try:
        plan = open_session("l2r", policy, assignment).explain()
    except Refused as error:  # What it writes depends on the processor's rounding.
        assert "language model" in str(error)
    else:
        assert plan["description"].startswith("Step 1:") and "execute_plan" in plan["reward_code"]
