import json
import shutil
from contextlib import contextmanager

import av
import numpy as np
import pytest

from motorium.core import InvalidInput, NotFound, Refused
from motorium.core.data.motions import read_motions
from motorium.plugins.rplusx import commands
from motorium.plugins.rplusx.ingest import ingest
from motorium.plugins.rplusx.library import Library
from motorium.plugins.rplusx.recordings import open_recording
from motorium.plugins.rplusx.retrieval.choice import Retriever

EXPECTED = {
    "cloth_in_basket": ("grasp", "in"),
    "apple_out_of_bowl": ("grasp", "out"),
    "open_drawer": ("grasp", "open"),
    "close_drawer": ("push", "close"),
    "lamp_on": ("press", "light"),
}


def write_video(path, pictures):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("h264", 10, {"preset": "ultrafast"})
        stream.width, stream.height = 640, 480
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode())
    return path


def excerpt(filmed, folder, start, end):
    folder.mkdir()
    for stream in ("rgb", "depth"):
        lines = (filmed[0] / f"{stream}.txt").read_text().splitlines(keepends=True)
        (folder / stream).mkdir()
        for line in (lines := lines[max(round(10 * start), 0) : round(10 * end)]):
            shutil.copy(filmed[0] / line.split()[1], folder / stream)
        (folder / f"{stream}.txt").write_text("".join(lines))
    shutil.copy(filmed[0] / "calibration.txt", folder)
    return folder


def test_each_action_is_one_clip_of_its_kind_and_effect(filmed, library):
    clips = [clip.facts for clip in Library(library).clips() if clip.facts.kind]
    for name, shown in filmed[1].items():
        (own,) = (it for it in clips if shown.start < (it.start + it.end) / 2 < shown.end)
        assert (own.kind, own.effects[0]) == EXPECTED[name]
    assert len(clips) == len(EXPECTED)


def test_a_copy_under_another_name_adds_nothing(filmed, library, tmp_path):
    (tmp_path / "again").symlink_to(filmed[0])
    before = sorted(library.rglob("*"))
    result = ingest([tmp_path / "again"], library)
    assert (result.recordings[0].new, result.faults, sorted(library.rglob("*"))) == (0, [], before)


def test_an_interrupted_ingest_keeps_its_clips_and_goes_on(filmed, tmp_path):
    first, second, *_ = sorted(filmed[1].values(), key=lambda it: it.start)
    recording, folder = excerpt(filmed, tmp_path / "two", 0, second.end + 1.2), tmp_path / "library"

    @contextmanager
    def stopping(label, total):
        def advance():
            if Library(folder).clips():
                raise KeyboardInterrupt

        yield advance

    with pytest.raises(KeyboardInterrupt):
        ingest([recording], folder, bar=stopping)
    (kept,) = Library(folder).clips()
    content = kept.path.read_bytes()
    (scrap := kept.path.with_name(".000009999.1.partial.safetensors")).write_text("half")
    assert ingest([recording], folder).recordings[0].new == 1
    assert kept.path.read_bytes() == content and not scrap.exists()
    middles = [(it.facts.start + it.facts.end) / 2 for it in Library(folder).clips()]
    assert first.start < middles[0] < first.end <= second.start < middles[1] < second.end


def test_half_an_action_teaches_nothing_and_a_mended_recording_replaces_its_copy(filmed, tmp_path):
    shown, folder = filmed[1]["cloth_in_basket"], tmp_path / "library"
    halves = (
        excerpt(filmed, tmp_path / "a", shown.start, shown.start + 1.7),
        excerpt(filmed, tmp_path / "b", shown.start + 2.3, shown.end + 0.5),
    )
    assert not any(it.executable for it in ingest(halves, tmp_path / "halves").recordings)
    whole = excerpt(filmed, tmp_path / "whole", shown.start - 0.5, shown.end + 0.9)
    last = max((whole / "rgb").iterdir())
    last.rename(spare := tmp_path / "spare.jpg")
    assert ingest([whole], folder).faults
    spare.rename(last)
    assert not ingest([whole], folder).faults and len(Library(folder).clips()) == 1


def test_faults_are_named_and_the_rest_is_ingested_for_search_alone(filmed, tmp_path):
    shown = filmed[1]["cloth_in_basket"]
    frames = open_recording(filmed[0]).frames(10, shown.start)
    pictures = [frame.rgb for frame, _ in zip(frames, range(45), strict=False)]
    good = write_video(tmp_path / "phone.mp4", pictures)
    write_video(tmp_path / "empty room.mp4", [np.full((480, 640, 3), 90, np.uint8)] * 10)
    (tmp_path / "cut.mp4").write_bytes(good.read_bytes()[:20_000])
    (excerpt(filmed, tmp_path / "uncalibrated", 0, 0.5) / "calibration.txt").unlink()
    result = ingest([tmp_path], folder := tmp_path.with_name("flat"))
    assert [(it.video, it.executable) for it in result.recordings] == [("phone.mp4", 0)]
    for name, cause in (
        ("cut.mp4", "cut"),
        ("empty room", "no hands"),
        ("uncalibrated", "intrinsics"),
    ):
        assert any(name in fault and cause in fault for fault in result.faults), result.faults
    retriever = Retriever(Library(folder))
    assert retriever.search("put the checked cloth in the wicker basket")
    with pytest.raises(Refused, match="scale is unknown"):
        retriever.examples("put the checked cloth in the wicker basket")
    with pytest.raises(Refused, match="scale is unknown"):
        commands.export(library=folder, out=tmp_path / "motions")


def test_other_folders_newer_libraries_and_damaged_clips_are_refused(library, filmed, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InvalidInput, match="holds other files"):
        ingest([filmed[0]], tmp_path)
    with pytest.raises(NotFound, match="not a library"):
        Library(tmp_path)
    copy = shutil.copytree(library, tmp_path / "copy")
    clip = next(copy.rglob("*.safetensors"))
    clip.write_bytes(clip.read_bytes()[:500])
    with pytest.raises(InvalidInput, match=f"{clip.name} is damaged"):
        Library(copy).clips()
    (copy / "library.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(InvalidInput, match="version 2"):
        Library(copy)


def test_an_export_reads_back_as_the_motion_of_the_drawer(library, tmp_path):
    result = commands.export("open the drawer", library=library, out=tmp_path / "out")
    (motion,) = read_motions([tmp_path / "out" / name for name in result.files]).motions.values()
    held = motion.end_effectors["tool"][motion.grippers["gripper"] == 0, :3]
    assert np.linalg.norm(held[-1] - held[0]) == pytest.approx(0.1, abs=0.025)
    assert held[:, 2] == pytest.approx(0.118, abs=0.02)
    with pytest.raises(InvalidInput, match="holds other files"):
        commands.export(library=library, out=tmp_path / "out")


def test_the_report_shows_the_clips_and_keeps_a_command_as_text(library, tmp_path):
    commands.report("open the drawer, <b>please</b>", library=library, out=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "&lt;b&gt;" in page and "<b>" not in page and str(library) not in page
    assert page.count("data:image/jpeg") == 5 + 3
