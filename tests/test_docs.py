"""The manual's examples work."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from motorium.core import Assignment, open_session
from motorium.core.data.channels import find_channel_map
from motorium.core.physics.embody import load_embodiment
from motorium.services.catalogue import find_scene, open_robot

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("robot", "first_row", "page"),
    [("sim/quadruped", "| Postures", "l2r.md"), ("sim/dexterous", "| Holding", "l2r-arms.md")],
)
def test_every_phrase_description_and_program_is_understood(l2r, robot, first_row, page):
    rows = (ROOT / "docs/l2r-language.md").read_text().partition(first_row)[2]
    phrases = re.findall("`(.+?)`", rows.partition("| Corrections")[0])
    robot = open_robot(robot)
    session = open_session("l2r", l2r, Assignment(robot.embodiment, "stop", robot.scene))
    for text in phrases + blocks(page, "text") + blocks(page, "python"):
        session.instruct("reset_reward(); execute_plan()")
        session.instruct(text)
        assert "execute_plan" in session.explain()["reward_code"]
    assert len(phrases) >= 20


def test_the_yaml_examples_load(tmp_path, write_urdf):
    robot, scene = blocks("robots.md", "yaml")
    urdf = write_urdf(rpy="0 0 1.5707963", legs=("FL", "FR", "RL", "RR"), name="urdf/dog.urdf")
    text = re.sub(r'_d"', '_foot"', urdf.read_text()).replace("_c_joint", "_calf_joint")
    urdf.write_text(text.replace('"trunk"', '"torso"').replace('"root"', '"trunk"'))
    (tmp_path / "robot.yaml").write_text(robot)
    (tmp_path / "scene.yaml").write_text(scene)
    assert load_embodiment(tmp_path / "robot.yaml").joints[2].max_speed == 15
    assert find_scene(str(tmp_path / "scene.yaml")).objects["ball"].mass == 0.2


def test_the_client_example_runs(gateway):
    *_, code = blocks("http.md", "python")
    command = [sys.executable, "-c", code.replace("http://127.0.0.1:8000", gateway)]
    assert "foot is lifted" in subprocess.check_output(command, text=True)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_channel_maps_and_the_dataset_example_work(tmp_path, motorium):
    for text in blocks("datasets.md", "yaml"):
        (tmp_path / "channels.yaml").write_text(text)
        assert find_channel_map(tmp_path).standard().labels[-1] == "mode"
    motorium("rt1", "collect", "--out", "demos", "--episodes", 1)
    command = [sys.executable, "-c", *blocks("datasets.md", "python")]
    assert "(128, 128, 3)" in subprocess.check_output(command, text=True, cwd=tmp_path)


def test_every_example_request_is_planned(rt1):
    table = (ROOT / "docs/saycan.md").read_text().partition("| Fetch")[2].partition("Denials")[0]
    mobile = open_robot("sim/mobile")
    for request in re.findall("`(.+?)`", table):
        session = open_session("rt1", rt1, Assignment(mobile.embodiment, request, mobile.scene))
        assert "steps" in session.explain(), request


def test_the_design_examples_work(tmp_path, motorium, outside_plugins):
    replay, function, library = blocks("codesign.md", "python")
    (tmp_path / "mine.py").write_text(function)
    (tmp_path / "lab.yaml").write_text(*blocks("design-spaces.md", "yaml"))
    (tmp_path / "few.csv").write_text(*blocks("motions.md", "csv"))
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    asked = "--space", "lab.yaml", "--reward", "mine.py:cool_motors", "--out", "pourer"
    assert "Found" in motorium("design", "examples/pour.csv", "trials=100", *asked).stdout
    printed = subprocess.check_output(
        [sys.executable, "-c", replay + library], text=True, cwd=tmp_path
    )
    assert printed.startswith("[ 0.4") and "Found" in printed
    asked = "--space", "rail", "--out", "hung", "trials=20"
    assert "cma-es tried" in motorium("design", "few.csv", *asked, env=outside_plugins).stdout
