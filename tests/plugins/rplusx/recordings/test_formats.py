"""What holds for several formats, and how recordings are found and told apart."""

import re
import shutil

import numpy as np
import pytest

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings import find_recordings, open_recording
from tests.plugins.rplusx.recordings import files
from tests.plugins.rplusx.recordings.reading import (
    assert_ball_is_in_place,
    cut,
    read,
    read_until_fault,
)

WRITERS = {
    "tum": files.write_tum,
    "7scenes": files.write_seven_scenes,
    "stray": files.write_stray,
    "stray_focusing": lambda at: files.write_stray(at, focusing=True),
    "stray_zip": lambda at: files.zipped(files.write_stray(at), at.with_suffix(".zip"), "a1b2/"),
    "record3d": files.write_record3d,
    "r3d": lambda at: files.zipped(files.write_record3d(at, dw=80, dh=60), at.with_suffix(".r3d")),
}


@pytest.mark.parametrize("layout", WRITERS)
def test_ball_lands_where_it_is(tmp_path, layout):
    recording = open_recording(WRITERS[layout](tmp_path / "a"), [99, 99, 80, 60])
    assert recording.has_depth and recording.seconds == pytest.approx(0.3)
    assert recording.level == (layout not in ("tum", "7scenes"))
    for longest, shape in ((640, (120, 160)), (72, (54, 72))):
        frames = list(recording.frames(10, longest=longest))
        assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3], abs=1e-5)
        for frame in frames:
            assert frame.rgb.shape[:2] == shape
            assert_ball_is_in_place(frame)
    rest = list(recording.frames(10, start=0.15, longest=72))
    assert np.array_equal([frame.rgb for frame in rest], [frame.rgb for frame in frames[2:]])


@pytest.mark.parametrize("layout", ["7scenes", "stray", "record3d"])
def test_missing_and_doubtful_readings_are_zero(tmp_path, layout):
    depth = read(WRITERS[layout](tmp_path / "a"))[0].depth
    assert not depth[0].any() and depth[2].all()


@pytest.mark.parametrize(
    ("layout", "file"),
    [
        ("tum", "calibration.txt"),
        ("7scenes", "camera-intrinsics.txt"),
        ("stray", "camera_matrix.csv"),
    ],
)
def test_depth_needs_intrinsics(tmp_path, layout, file):
    folder = WRITERS[layout](tmp_path / "kitchen")
    (folder / file).unlink()
    with pytest.raises(InvalidInput, match=f"kitchen has depth.*--intrinsics fx,fy,cx,cy.*{file}"):
        open_recording(folder)
    assert_ball_is_in_place(next(open_recording(folder, files.LENS).frames(10)))
    with pytest.raises(InvalidInput, match="the pictures are 160 x 120"):
        next(open_recording(folder, [525, 525, 320, 240]).frames(10))
    with pytest.raises(InvalidInput, match="four positive numbers"):
        open_recording(folder, [525, float("nan"), 320, 240])


@pytest.mark.parametrize(
    ("layout", "file"),
    [
        ("tum", "rgb/6.jpg"),
        ("tum", "depth/6.png"),
        ("7scenes", "frame-000106.depth.png"),
        ("stray", "depth/000006.png"),
        ("record3d", "rgbd/6.depth"),
    ],
)
def test_cut_picture_is_named(tmp_path, layout, file):
    folder = WRITERS[layout](tmp_path / "a")
    cut(folder / file, 0.5)
    assert len(read_until_fault(folder, file)) == 6


def test_cut_lists_are_reported(tmp_path):
    tum, stray = files.write_tum(tmp_path / "tum", 45), files.write_stray(tmp_path / "stray")
    for file in (tum / "depth.txt", stray / "odometry.csv"):
        file.write_text("\n".join(file.read_text().splitlines()[:6]))
    assert len(read_until_fault(tum, "depth.txt ends 1.3 s before rgb.txt")) == 5
    assert len(read_until_fault(stray, "rgb.mp4 has 10 frames and odometry.csv has 5")) == 5


@pytest.mark.parametrize("suffix", [".mp4", ".bag", ".db3", ".r3d", ".zip", ".txt"])
@pytest.mark.parametrize("content", [b"", b"not a recording at all"])
def test_other_files_are_refused_by_name(tmp_path, suffix, content):
    (path := tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(InvalidInput, match=re.escape(str(path))):
        open_recording(path)


def test_fingerprint_goes_with_the_content(tmp_path):
    def fingerprint(path):
        return open_recording(path).fingerprint

    paths = [WRITERS[layout](tmp_path / layout) for layout in ("tum", "7scenes", "stray", "r3d")]
    paths += [
        files.write_video(tmp_path / name, [files.numbered(0)]) for name in ("a.mp4", "a.mkv")
    ]
    paths += [files.write_tum(tmp_path / "other")]
    files.save(files.film(5)[0], tmp_path / "other/rgb/4.jpg")
    assert len({fingerprint(path) for path in paths}) == len(paths)
    for path in paths:
        copy = tmp_path / f"copy of {path.name}"
        (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
        assert fingerprint(copy) == fingerprint(path)
    assert fingerprint(tmp_path / "r3d") == fingerprint(tmp_path / "r3d.r3d")


def test_search_finds_recordings_and_nothing_else(tmp_path):
    top = tmp_path / "top"
    wanted = [top / "a/IMG_1.MOV", top / "b.bag", top / "cut.zip"]
    others = ["a/._IMG_1.MOV", "a/IMG_1.AAE", ".trash/old.mp4", "__MACOSX/a.mp4", "notes.txt"]
    for path in [*wanted, *(top / name for name in others)]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    wanted += [files.write_stray(top / "day/scan", 2), files.write_tum(top / "tum", 2)]
    files.zipped(top / "a", top / "papers.zip")
    (top / "loop").symlink_to(top)
    (tmp_path / "empty").mkdir()
    faulty = [tmp_path / "empty", tmp_path / "absent.mp4"]
    assert find_recordings([top, top / "tum", *faulty]) == wanted + faulty
    for path, message in zip(faulty, ["is not a recording", "does not exist"], strict=True):
        with pytest.raises(InvalidInput, match=f"{path.name} {message}"):
            open_recording(path)


def test_search_keeps_a_link_to_a_recording_that_is_gone(tmp_path):
    video = files.write_video(tmp_path / "a.mp4", [files.numbered(0)])
    for name in ("b.mp4", "notes.txt"):
        (tmp_path / name).symlink_to(tmp_path / "unplugged" / name)
    assert find_recordings([tmp_path]) == [video, tmp_path / "b.mp4"]
