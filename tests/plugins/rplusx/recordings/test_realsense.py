"""What the RealSense SDK records."""

import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings import open_recording
from motorium.plugins.rplusx.recordings.registration import Rig, registered
from tests.plugins.rplusx.recordings import files
from tests.plugins.rplusx.recordings.reading import cut, is_red, read, read_until_fault, red_point

REALSENSE = [
    "2.56_rgb8.bag",
    "2.56_yuyv_lz4.bag",
    "2.58_bgr8.db3",
    "2.58_rgb8_zstd.db3",
    "2.59_bgr8_png.db3",
    "2.59_yuyv_zstd.db3",
]


@pytest.fixture
def realsense(tmp_path):
    """Unpacks one of the files that the SDK wrote for record_realsense.py."""
    with zipfile.ZipFile(Path(__file__).with_name("realsense.zip")) as archive:
        yield lambda name: Path(archive.extract(name, tmp_path))


def edit(path, statement):
    with closing(sqlite3.connect(path)) as tables, tables:
        tables.execute(statement)
    return path


def forget(path, topic):
    return edit(path, f"DELETE FROM topics WHERE name LIKE '%{topic}%'")


@pytest.mark.parametrize("name", REALSENSE)
def test_realsense_depth_lies_on_its_own_colour_picture(realsense, name):
    recording = open_recording(realsense(name))
    assert recording.has_depth and recording.seconds == pytest.approx(0.3, abs=0.03)
    for longest in (640, 80):
        frames = list(recording.frames(60, longest=longest))
        assert len(frames) == 10 and frames[0].time == 0
        for number, frame in enumerate(frames):
            CameraFrame(**dict(frame))
            assert red_point(frame) == pytest.approx([0.02 * number - 0.1, 0.03, 0.5], abs=0.004)
            on_card, on_wall = (np.abs(frame.depth - z) < 0.001 for z in (0.5, 1.5))
            assert (on_card | on_wall | (frame.depth == 0)).all() and on_wall.mean() > 0.85
            assert (on_card & is_red(frame)).sum() > 0.85 * (on_card | is_red(frame)).sum()
    whole, rest = (list(recording.frames(10, start)) for start in (0, 0.15))
    assert np.array_equal([frame.depth for frame in rest], [frame.depth for frame in whole[2:]])


def test_registration_follows_the_lens_distortion():
    readings, terms = np.zeros((120, 160), np.uint16), np.array([-0.2, 0.05, 0.01, -0.02, 0.01])
    readings[20, 140] = 800
    lens, transform = np.array(files.LENS), np.eye(4)
    transform[0, 3] = 0.03
    depth = registered(readings, 0.001, Rig(lens, lens * 4, transform, terms), (640, 480))
    point = np.array([[(140 - 83) / 150, (20 - 57) / 140, 1]]) * 0.8
    camera = files.matrix() * [[4], [4], [1]]
    pixel = cv2.projectPoints(point, np.zeros(3), transform[:3, 3], camera, terms)[0].ravel()
    assert np.argwhere(depth).mean(axis=0)[::-1] == pytest.approx(pixel, abs=0.5)


@pytest.mark.parametrize("name", ["2.56_rgb8.bag", "2.58_bgr8.db3"])
def test_cut_realsense_file_gives_its_good_frames(realsense, name):
    assert 5 < len(read_until_fault(cut(realsense(name), 0.96), "cut short", 60)) < 10


def test_realsense_file_with_parts_missing(realsense):
    name = "2.58_bgr8.db3"
    assert read(forget(realsense(name), "Depth"))[0].depth is None
    assert red_point(read(forget(realsense(name), "metadata"))[3])[2] == pytest.approx(0.5, 0.01)
    for topics, message in [
        (["Color"], "no RealSense colour stream"),
        (["/tf/"], "does not say how its depth camera is calibrated"),
        (["Color_0/camera_info"], "--intrinsics"),
        (["metadata", "Depth_Units"], "does not give the unit"),
    ]:
        path = realsense(name)
        for topic in topics:
            forget(path, topic)
        with pytest.raises(InvalidInput, match=f"{name}.*{message}"):
            read(path)


@pytest.mark.parametrize("centre", [(60, 45), (100, 75)])
def test_registration_fills_the_view_of_an_off_centre_lens(centre):
    lens, wall = np.array([150.0, 150, *centre]), np.full((120, 160), 800, np.uint16)
    assert registered(wall, 0.001, Rig(lens, lens, np.eye(4)), (160, 120)).all()


def test_message_with_no_data_is_reported(realsense):
    path = realsense("2.58_bgr8.db3")
    with closing(sqlite3.connect(path)) as tables:
        tables.executescript(
            "ALTER TABLE messages RENAME TO whole;"
            "CREATE TABLE messages AS SELECT id, topic_id, timestamp, NULL AS data FROM whole"
        )
    with pytest.raises(InvalidInput, match="one of its messages is unreadable"):
        read(path)


def test_cut_database_with_the_largest_pages_gives_its_good_frames(realsense):
    path = realsense("2.58_bgr8.db3")
    with closing(sqlite3.connect(path)) as tables:
        tables.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 65536; VACUUM")
    path.write_bytes(path.read_bytes()[:-65536])
    assert len(read_until_fault(path, "cut short", 60)) > 5
