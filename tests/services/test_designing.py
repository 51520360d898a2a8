"""`motorium design`, and design jobs on a gateway."""

import json
import time

import httpx
import numpy as np
import pytest

from motorium.core import Brief, InvalidInput
from motorium.core.data.designs import write_folder
from motorium.core.designer import reward_terms
from motorium.services.client import Client

TIMES = np.linspace(0, 1, 51)
CSV = "t,x,y,z,qw,qx,qy,qz\n" + "".join(f"{t},0.4,{t / 5},0.3,0,1,0,0\n" for t in TIMES)
SLIDE = {"times": [0, 1], "end_effectors": {"tool": [[0.4, y, 0.3, 0, 1, 0, 0] for y in (0, 0.2)]}}


def wait(client, key, until=lambda job: job.finished):
    for _ in range(1200):
        if until(job := client.job(key)):
            return job
        time.sleep(0.1)
    raise AssertionError(job)


def test_the_command_writes_a_folder_and_never_overwrites_it(motorium, tmp_path):
    (tmp_path / "a=b.csv").write_text(CSV)
    (tmp_path / "lab.yaml").write_text("space: arm\nmount: [floor, wall]\n")
    (tmp_path / "mine.py").write_text("def short(p):\n    return -0.1 * p.size\n")
    arguments = "design", "a=b.csv", "trials=20", "--space", "lab.yaml", "--out", "arm"
    more = "--limit", "joints=6", "--reward", "torque, mine.py:short", "--json"
    printed = json.loads(motorium(*arguments, *more).stdout)
    assert printed == json.loads((tmp_path / "arm/design.json").read_text())
    assert printed["choices"]["mount"] in ("floor", "wall") and printed["function"] == "short"
    assert (tmp_path / "arm/controls/a=b.csv").read_text().startswith("time,pan,lift,elbow")
    before = (tmp_path / "arm/robot.xml").read_bytes()
    assert "holds other files" in motorium(*arguments, code=2).stderr
    assert (tmp_path / "arm/robot.xml").read_bytes() == before
    again = motorium("design", "a=b.csv", "trials=4", "--robot", "arm", "--out", "again")
    assert "Where its file puts it, it succeeds" in again.stdout


def test_a_folder_that_fills_during_the_search_loses_nothing(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/robot.xml").write_text("theirs")
    with pytest.raises(InvalidInput, match="The files are in"):
        write_folder({"robot.xml": b"ours"}, tmp_path / "out")
    assert sorted(path.read_text() for path in tmp_path.rglob("robot.xml")) == ["ours", "theirs"]


@pytest.mark.parametrize(
    "text", ["tracking+torque=1e+2+size+mass", "Tracking, torque : 1e+2;size,mass,"]
)
def test_a_reward_is_read_as_people_type_it(text):
    assert reward_terms(text) == {"tracking": None, "torque": "1e+2", "size": None, "mass": None}


def test_a_job_reports_progress_and_gives_files(gateway):
    form = {"space": "arm", "seconds": "0.5", "limits": '{"mount": "floor"}', "reward": "size"}
    with httpx.Client(base_url=gateway, timeout=120) as http:
        started = http.post("/v1/designs", data=form, files={"motion": ("../../pour.csv", CSV)})
        assert started.status_code == 202
        place = started.headers["location"]
        events = [json.loads(e[6:]) for e in http.get(f"{place}/events").text.split("\n\n") if e]
        progress, job = [event["progress"] for event in events], events[-1]
        assert progress == sorted(progress) and job["state"] == "done" and progress[0] < 1
        facts = http.get(f"{place}/files/design.json").json()
        assert facts["reward"] == job["scores"]["reward"] and facts["choices"]["mount"] == "floor"
        assert http.get(f"{place}/files/controls/pour.csv").text.startswith("time,")
        assert http.get(f"{place}/files/..%2Frequest.msgpack").status_code == 404
        assert (
            http.delete(place).json()["state"] == "done" and http.get("/v1/jobs").json()[0] == job
        )
        http.delete(place, params={"forget": True})
        assert http.get(place).status_code == 404


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"space": "leg"}, 404, "Unknown space"),
        ({"space": None, "robot": "/etc/passwd"}, 404, "Unknown robot"),
        ({"reward": "x.py:f"}, 422, "reward"),
        ({"function": "os.system"}, 422, "function"),
        ({"motions": {"../a": SLIDE}}, 422, "file's name"),
        ({"seconds": 1e5}, 422, "3600"),
        ({"limits": {"payload": -1}}, 422, "payload"),
    ],
)
def test_a_bad_request_starts_no_job(gateway, change, status, message):
    reply = httpx.post(f"{gateway}/v1/designs", json={"motions": [SLIDE], "space": "arm"} | change)
    assert reply.status_code == status and message in reply.json()["detail"]


def test_a_cancelled_job_makes_way_for_the_command_line(gateway, motorium, tmp_path):
    with Client(gateway) as client:
        job = client.design(Brief(motions={"a": SLIDE}, space="arm", seconds=3000), "random")
        wait(client, job.id, lambda job: job.scores)
        assert client.cancel(job.id).state == "cancelled"
        (tmp_path / "m.csv").write_text(CSV)
        motorium(
            "design",
            "m.csv",
            "--robot",
            "sim/arm6",
            "--out",
            "o",
            "--seconds",
            0.3,
            "--server",
            gateway,
        )
        assert json.loads((tmp_path / "o/design.json").read_text())["robot"] == "sim/arm6"
        assert client.job(job.id).state == "cancelled"


def test_jobs_survive_a_restart(serving, tmp_path):
    home = {"MOTORIUM_HOME": str(tmp_path)}
    with serving("--model", "l2r", env=home) as (_, url), Client(url) as client:
        briefs = [Brief(motions={"a": SLIDE}, space="arm", seconds=s) for s in (0.1, 5, 0.1)]
        done, running, queued = (client.design(brief, "random").id for brief in briefs)
        wait(client, running, lambda job: job.scores)
        files = client.files(client.job(done))
    with serving("--model", "l2r", env=home) as (_, url), Client(url) as client:
        assert not client.job(running).finished and client.files(client.job(done)) == files
        assert [wait(client, key).state for key in (running, queued)] == ["done", "done"]
