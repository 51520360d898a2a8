"""Served commands and named artifacts, on the command line and on a gateway."""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import msgpack
import pytest

from motorium.core import Brief, Incompatible, InvalidInput, NotFound, Unavailable
from motorium.core.data.artifacts import artifact_path
from motorium.services.client import Client
from motorium.services.client.messages import MAX_UPLOAD_BYTES
from motorium.services.jobs.served import Call
from motorium.services.jobs.store import Store

SHELF, WAIT = "/v1/plugins/shelf", {"prefer": "wait=60"}
SLIDE = {"times": [0, 1], "end_effectors": {"tool": [[0.4, y, 0.3, 0, 1, 0, 0] for y in (0, 0.2)]}}
LEFT_OVER, HALF_SENT = "a" * 24, "b" * 24


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Holds the plugin, MOTORIUM_HOME, and a library that is published by a link."""
    root = tmp_path_factory.mktemp("served")
    (info := root / "site/shelf-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: shelf\nVersion: 1.0\n")
    names = ("add", "find", "write", "linger", "private", "careless")
    lines = [f"shelf.{name} = shelf_plugin:{name}" for name in names]
    lines = ["[motorium.commands]", *lines, "broken.go = no_such_module:go"]
    (info / "entry_points.txt").write_text("\n".join(lines))
    shutil.copy(Path(__file__).with_name("shelf_plugin.py"), root / "site")
    for name in ("elsewhere/mug", "elsewhere/jug", "home/libraries/ended/enough"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    (root / "home/libraries/kitchen").symlink_to(root / "elsewhere")
    return root


@pytest.fixture(scope="module")
def env(root):
    return {"PYTHONPATH": str(root / "site"), "MOTORIUM_HOME": str(root / "home")}


@pytest.fixture(scope="module")
def url(root, env, serving):
    """A gateway that starts where another was killed, during one job and another's upload."""
    store = Store(root / "home/jobs")
    call = Call(body=b'{"library": "ended"}', uploads={"note": ["0/note"]})
    store.add(LEFT_OVER, "shelf.linger", msgpack.packb(call.model_dump()))
    store.update(LEFT_OVER, state="running")
    for key in (LEFT_OVER, HALF_SENT):
        (store.uploads_of(key) / "0").mkdir(parents=True)
        (store.uploads_of(key) / "0/note").write_text("kept")
    with serving("--model", "l2r", env=env) as (_, url):
        yield url


@pytest.fixture
def http(url, root):
    def no_path_leaks(reply):
        assert str(root).encode() not in reply.read()

    hooks = {"response": [no_path_leaks]}
    with httpx.Client(base_url=url, timeout=90, trust_env=False, event_hooks=hooks) as http:
        yield http


@pytest.fixture
def client(url):
    with Client(url) as client:
        yield client


def eventually(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("It never happened.")


def uploads(root):
    return list(root.glob("home/jobs/*/uploads"))


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("name", ["", ".", "..", "../a", "a/b", "/a", "a\\b", "a\n", "a" * 101])
def test_an_artifacts_name_is_never_a_path(name):
    with pytest.raises(InvalidInput, match="not a path"):
        artifact_path("library", name)


def test_a_restart_runs_the_unfinished_job_and_drops_the_half_sent_one(client, root):
    assert client.job(LEFT_OVER, wait=60).result == ["kept"]
    assert not (root / "home/jobs" / HALF_SENT).exists()


def test_uploads_arrive_under_their_own_names_and_are_then_deleted(http, root):
    sent = {"a.mp4": b"1", "../../a.mp4": b"2", "rec/rgb/1.jpg": b"3", "rec/.z": b"4", "/x/é": b""}
    files = [("files", item) for item in sent.items()]
    started = http.post(f"{SHELF}/add", data={"library": "new", "tag": ["p", "q"]}, files=files)
    assert started.status_code == 202
    job = http.get(started.headers["location"], headers=WAIT).json()
    names = {"a.mp4": b"1", "rec/.z": b"4", "rec/rgb/1.jpg": b"3"}
    expected = [[name, digest(content)] for name, content in [*names.items(), ("a.mp4", b"2")]]
    assert job["state"] == "done" and sorted(job["result"]["digests"]) == sorted(expected)
    assert job["summary"] == "new gained 4 files.\né is empty."
    assert job["faults"] == job["result"]["faults"] == ["é is empty."]
    kept = {path.name for path in (root / "home/libraries/new").iterdir()}
    assert kept == {"a.mp4-p-q", "rec-p-q", "é-p-q"}
    listed = {(each["kind"], each["name"]) for each in http.get("/v1/artifacts").json()}
    assert listed >= {("library", "new"), ("library", "kitchen")}
    eventually(lambda: not uploads(root))


def test_every_kind_of_body_gives_the_finished_job_in_one_request(http):
    fields = {"text": "ug", "library": "kitchen", "top": 1}
    bodies = [
        ("application/json", json.dumps(fields)),
        ("application/x-www-form-urlencoded", json.dumps(fields)),
        ("application/x-www-form-urlencoded", "text=ug&library=kitchen&top=1"),
        ("application/msgpack", msgpack.packb(fields)),
    ]
    for kind, body in bodies:
        headers = WAIT | {"content-type": kind, "accept": "application/json"}
        reply = http.post(f"{SHELF}/find", content=body, headers=headers)
        assert reply.status_code == 200 and reply.json()["result"] == ["jug"]
    form = {name: (None, str(value)) for name, value in fields.items()}
    assert http.post(f"{SHELF}/find", files=form, headers=WAIT).json()["summary"] == "jug"


FIND, ADD = {"text": "a", "library": "kitchen"}, {"data": {"library": "x"}}


@pytest.mark.parametrize(
    ("route", "request_", "status", "message"),
    [
        ("shelf/private", {}, 404, "shelf.find"),
        ("shelf/careless", {}, 503, "server's files"),
        ("broken/go", {}, 503, "no_such_module"),
        ("shelf/find", {}, 422, "text: Field required"),
        ("shelf/find", {"json": []}, 422, "not valid"),
        ("shelf/find", {"json": FIND | {"library": "attic"}}, 404, "kitchen"),
        ("shelf/find", {"json": FIND | {"library": "../jobs"}}, 422, "not a path"),
        ("shelf/find", {"json": FIND | {"top": 0}}, 422, "top"),
        ("shelf/find", {"json": FIND | {"bar": 0}}, 422, "bar"),
        ("shelf/find", {"data": FIND | {"top": [1, 2]}}, 422, "top twice"),
        ("shelf/write", {"json": {"overrides": ["a=b"]}}, 422, "command line"),
        ("shelf/write", {"json": {"out": "o"}}, 422, "job's files"),
        ("shelf/write", {"json": {"cover": "c.txt"}}, 422, "never a path"),
        ("shelf/write", {"files": [("cover", ("a", b"1"))] * 2}, 422, "one file"),
        ("shelf/add", ADD, 422, "-F files=@FILE"),
        ("shelf/add", ADD | {"files": {"file": ("a", b"1")}}, 422, "that do: files"),
        ("shelf/add", ADD | {"files": [("files", ("r/a", b"1"))] * 2}, 422, "claim r/a"),
        ("shelf/add", ADD | {"files": {"files": ("a" * 300, b"1")}}, 422, "200 bytes"),
        ("l2r/translate", {"json": {"instruction": "sit", "robot": "a.xml"}}, 404, "sim/arm"),
    ],
)
def test_a_bad_request_leaves_nothing_behind(http, root, route, request_, status, message):
    before = set((root / "home/jobs").glob("*/"))
    reply = http.post(f"/v1/plugins/{route}", **request_)
    assert reply.status_code == status and message in reply.json()["detail"]
    assert set((root / "home/jobs").glob("*/")) == before


def test_an_upload_that_is_too_large_or_cut_off_starts_no_job(http, root):
    kind = "multipart/form-data; boundary=b"
    part = '--b\r\nContent-Disposition: form-data; name="cover"; filename="a"\r\n\r\nhalf'
    reply = http.post(f"{SHELF}/write", content=part, headers={"content-type": kind})
    assert reply.status_code == 422 and "cut off" in reply.text
    head = f"POST {SHELF}/write HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    address = http.base_url.host, http.base_url.port
    with socket.create_connection(address, timeout=10) as link:
        link.sendall(f"{head}Content-Length: {MAX_UPLOAD_BYTES + 1}\r\n\r\n".encode())
        assert b" 413 " in link.recv(1000)
    with socket.create_connection(address) as link:
        link.sendall(f"{head}Content-Length: 1000\r\n\r\n{part}".encode())
        eventually(lambda: uploads(root))
    eventually(lambda: not uploads(root))


def test_errors_name_the_artifact_and_not_its_place(client):
    with pytest.raises(InvalidInput, match=r"^kitchen/index and kitchen are spoilt\.$"):
        client.run("shelf.find", FIND | {"text": "fail"})
    with pytest.raises(Unavailable, match="log has the cause"):
        client.run("shelf.find", FIND | {"text": "crash"})
    with pytest.raises(NotFound, match="Did you mean kitchen"):
        client.run("shelf.find", FIND | {"library": "kitchn"})


def test_a_search_neither_waits_for_a_long_job_nor_starts_afresh(client, root, tmp_path):
    (note := tmp_path / "note").write_text("hello")
    slow, queued = (
        client.start("shelf.linger", {"library": "kitchen", "note": note}) for _ in "ab"
    )
    eventually(lambda: client.job(slow.id).stage == "Dozing")
    assert client.job(slow.id, wait=0.05).progress == 0.25
    assert len({client.run("shelf.find", FIND | {"text": "pid"}).summary for _ in range(3)}) == 1
    assert client.job(queued.id).state == "queued" and len(uploads(root)) == 2
    assert [client.cancel(job.id).state for job in (queued, slow)] == ["cancelled"] * 2
    assert client.run("shelf.linger", {"library": "ended", "note": note}).result == ["hello"]
    eventually(lambda: not uploads(root))


def test_openapi_describes_each_served_command(http):
    from jsonschema import ValidationError, validate

    document = http.get("/openapi.json").json()
    routes = {path for path in document["paths"] if path.startswith(SHELF)}
    assert routes == {f"{SHELF}/{name}" for name in ("add", "find", "write", "linger")}

    def form(name):
        content = document["paths"][f"{SHELF}/{name}"]["post"]["requestBody"]["content"]
        return content["multipart/form-data"]["schema"]

    assert form("add")["required"] == ["files", "library"]
    assert set(form("write")["properties"]) == {"text", "library", "cover"}
    assert form("find")["properties"]["library"]["description"] == "Where the files are kept."
    for route, body in (
        (f"{SHELF}/find", FIND),
        ("/v1/plugins/l2r/translate", {"instruction": "sit"}),
    ):
        operation, job = document["paths"][route]["post"], http.post(route, json=body, headers=WAIT)
        validate(body, document | operation["requestBody"]["content"]["application/json"]["schema"])
        schema = document | operation["responses"]["200"]["content"]["application/json"]["schema"]
        validate(job.json(), schema)
        with pytest.raises(ValidationError):
            validate(job.json() | {"result": 1}, schema)
    assert "reward_code" in job.json()["result"]


def test_a_saved_design_is_a_robot_that_requests_can_name(client):
    brief = Brief(motions={"a": SLIDE}, space="arm", seconds=0.1)
    job = client.follow(client.design(brief, "random", save_as="slider"))
    assert "robot.xml" in job.files
    assert ("design", "slider") in {(each.kind, each.name) for each in client.artifacts()}
    with pytest.raises(InvalidInput, match="already"):
        client.design(brief, "random", save_as="slider")
    with pytest.raises(Incompatible, match="slider"):
        client.open("l2r", "slider", "sit")


def test_the_command_line_takes_a_folder_or_a_name(motorium, env, tmp_path):
    find = "shelf", "find", "ug", "--json", "--library", "kitchen"
    assert json.loads(motorium(*find, env=env).stdout) == ["jug", "mug"]
    (tmp_path / "empty").touch()
    added = motorium("shelf", "add", "empty", "--library", "./kitchen", env=env, code=2)
    assert (added.stdout, added.stderr) == ("kitchen gained 0 files.\nempty is empty.\n", "")
    assert json.loads(motorium(*find, env=env).stdout) == []


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("add rec empty --library same --tag t --json", 2),
        ("write é --out my/out --page p.html --cover rec/c.txt", 0),
        ("write --out out --page p.html --json", 0),
        ("find @rec/c.txt --library kitchen --top 1", 0),
    ],
)
def test_a_server_prints_and_writes_the_same(motorium, env, url, tmp_path, line, code):
    outcomes = []
    for more in ((), ("--server", url)):
        (tmp_path / "rec/rgb").mkdir(parents=True)
        (tmp_path / "rec/c.txt").write_text("ug")
        (tmp_path / 'rec/rgb/"big"; é.bin').write_bytes(bytes(range(256)) * 10_000)
        (tmp_path / "empty").touch()
        printed = motorium("shelf", *line.split(), *more, env=env, code=code)
        shutil.rmtree(tmp_path / "same", ignore_errors=True)
        files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
        outcomes.append((printed.stdout, printed.stderr, files))
        shutil.rmtree(tmp_path)
    assert outcomes[0] == outcomes[1]


def test_a_server_is_not_sent_what_is_local_only(motorium, env, url):
    line = "shelf", "write", "--out", "o", "--page", "p.html", "--overrides", "a=b", "--server", url
    assert "without --server" in motorium(*line, env=env, code=2).stderr


def test_ctrl_c_cancels_the_job(http, env, url):
    line = "-m", "motorium", "shelf", "linger", "--library", "kitchen", "--server", url
    with subprocess.Popen([sys.executable, *line], env=os.environ | env) as command:
        eventually(lambda: http.get("/v1/jobs").json()[0]["state"] == "running")
        time.sleep(0.3)  # Until the command has heard the job's id.
        command.send_signal(signal.SIGINT)
    assert command.returncode == 130 and http.get("/v1/jobs").json()[0]["state"] == "cancelled"
