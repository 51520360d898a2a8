"""What jobs send, keep and delete, seen without a gateway."""

import os
import re

import pytest

from motorium.core import wire
from motorium.services.client.messages import DesignRequest
from motorium.services.client.uploads import Form
from motorium.services.jobs import store as storing
from motorium.services.jobs.store import Store
from motorium.services.jobs.worker import Worker

SLIDE = {"times": [0, 1], "end_effectors": {"tool": [[0.4, y, 0.3, 0, 1, 0, 0] for y in (0, 0.2)]}}


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "jobs")


def test_only_old_answers_without_files_are_forgotten(store, monkeypatch):
    def add(key, quick=True, **changes):
        store.add(key, "shelf.find", b"", quick)
        store.update(key, **{"state": "done", "created": 0} | changes)

    monkeypatch.setattr(storing, "KEPT_ANSWERS", 2)
    add("old")
    add("failed", state="failed")
    add("design", quick=False, files=["robot.xml"])
    add("ingest", quick=False)
    add("page", files=["page.html"])
    add("waiting", state="queued")
    store.add("recent", "shelf.find", b"", quick=True)
    store.update("recent", state="done")
    add("newer")
    add("newest")
    store.forget_old_answers()
    kept = ["design", "ingest", "page", "waiting", "recent", "newer", "newest"]
    assert [job.id for job in store.all()] == kept
    assert {folder.name for folder in store.folder.glob("*/")} == set(kept)


def test_a_request_is_kept_only_until_its_job_finishes(store):
    store.add("a", "design", b"meshes")
    store.clear_up("a")
    assert store.request_of("a").exists()
    store.update("a", state="done")
    store.clear_up("a")
    assert not store.request_of("a").exists()


@pytest.mark.parametrize("obstacle", ["designs", "designs/slider/robot.xml"])
def test_a_design_that_cannot_be_saved_stays_with_its_job(store, tmp_path, monkeypatch, obstacle):
    monkeypatch.setenv("MOTORIUM_HOME", str(tmp_path))
    asked = DesignRequest(
        motions={"a": SLIDE}, space="arm", seconds=0.1, designer="random", save_as="slider"
    )
    store.add("a", "design", wire.encode(asked, "msgpack"))
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    Worker(str(tmp_path), os.environ["HOME"]).run("a")
    job = store.get("a")
    assert job.state == "done" and (store.files_of("a") / "robot.xml").is_file()
    assert "not saved as slider" in job.faults[0] and str(tmp_path) not in job.summary
    assert (tmp_path / obstacle).read_text() == "mine"


def test_an_upload_follows_links_but_not_in_a_circle(tmp_path):
    for name in ("rec/rgb/1.jpg", "other/2.jpg"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    (tmp_path / "rec/rgb/loop").symlink_to(tmp_path / "rec")
    (tmp_path / "rec/more").symlink_to(tmp_path / "other")
    body = b"".join(Form({}, {"videos": [tmp_path / "rec"]}).chunks(lambda *_: None))
    assert re.findall(r'filename="(.*)"', body.decode()) == ["rec/more/2.jpg", "rec/rgb/1.jpg"]
