"""Conversations on the command line, and the skills that they save."""

import json
import subprocess
import sys

import pytest

from motorium.core import Assignment, InvalidInput, NotFound, Refused, open_session
from motorium.core.configuration import load_policy
from motorium.plugins.l2r.commands import skills
from motorium.services.catalogue import open_robot


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTORIUM_HOME", str(tmp_path))


def test_a_conversation_is_saved_and_replayed_in_another_layout(motorium, tmp_path, chat_endpoint):
    lines = "sing a song\nput the apple in the drawer\nclose the drawer\nsave as Tidy up\n"
    command = ["run", "l2r", "open the drawer", "--robot", "sim/dexterous", "-i", "--json"]
    talk = subprocess.run(
        [sys.executable, "-m", "motorium", *command], input=lines, capture_output=True, text=True
    )
    assert json.loads(talk.stdout)["done"] and "Saved as tidy-up." in talk.stderr
    assert talk.returncode == 2 and "cannot do 'sing a song'" in talk.stderr

    asked = (f"chat.url={chat_endpoint.url}", "chat.model=m")
    options = ("--robot", "sim/arm", "--scene", "tabletop", "--seed", 5, "--trace", "t.jsonl")
    motorium("run", "l2r", "replay tidy up", *options, *asked)
    assert chat_endpoint.requests == []
    end = json.loads((tmp_path / "t.jsonl").read_text().splitlines()[-1])["observation"]
    apple, drawer = (end["objects"][name] for name in ("apple", "drawer"))
    assert end["object_joints"]["drawer"] < 0.05
    assert apple[:3] == pytest.approx(drawer[:3], abs=0.14)


def test_a_quadrupeds_skill_is_its_plan_as_corrected(l2r, dog):
    session = open_session("l2r", l2r, Assignment(dog, "lift your left paw 10 cm"))
    for text in ("5 cm higher", "save as paw"):
        session.instruct(text)
    replayed = open_session("l2r", load_policy("l2r"), Assignment(dog, "replay paw"))
    assert "front left foot is lifted 0.15 m" in replayed.explain()["description"]
    assert list(skills().skills) == ["paw"]

    with pytest.raises(Refused, match="save over paw"):
        session.instruct("save as paw")
    with pytest.raises(InvalidInput, match="name"):
        session.instruct("save as ../paw")
    with pytest.raises(NotFound, match="Did you mean paw"):
        session.instruct("replay paws")
    arm = open_robot("sim/so101")
    with pytest.raises(Refused, match="any quadruped"):
        open_session("l2r", l2r, Assignment(arm.embodiment, "replay paw", arm.scene))


def test_a_skill_file_of_the_first_format_opens(l2r, dog, tmp_path):
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills/low.yaml").write_text(
        "version: 1\nkind: quadruped\nrobot: sim/quadruped\ninstructions: [crouch]\n"
        "reward_code: |\n  reset_reward()\n  set_torso_targets(0.2)\n  execute_plan(1)\n"
    )
    (tmp_path / "skills/torn.yaml").write_text("kind: [")
    session = open_session("l2r", l2r, Assignment(dog, "replay low"))
    assert "0.2 m high" in session.explain()["description"]
    assert list(skills().skills) == ["low"] and "torn.yaml" in skills().faults[0]
