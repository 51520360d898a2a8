"""TUM RGB-D folders."""

import numpy as np
import pytest

from motorium.core.errors import InvalidInput
from tests.plugins.rplusx.recordings import files
from tests.plugins.rplusx.recordings.reading import read


def test_freiburg_folder_has_the_published_intrinsics(tmp_path):
    folder = tmp_path / "rgbd_dataset_freiburg2_desk"
    files.save(np.zeros((480, 640, 3), np.uint8), folder / "rgb/1.png")
    (folder / "rgb.txt").write_text("1.5 rgb/1.png\n")
    assert read(folder)[0].intrinsics == pytest.approx([520.9, 521.0, 325.1, 249.7])


def test_gap_in_the_poses_is_not_bridged(tmp_path):
    file = files.write_tum(tmp_path, 30) / "groundtruth.txt"
    rows = file.read_text().splitlines()
    file.write_text("\n".join(rows[:5] + rows[10:]))
    lost = [frame.time for frame in read(tmp_path, 10) if frame.pose is None]
    assert lost == pytest.approx([0.2, 0.3, 0.4, 0.5])


def test_tum_lists_as_other_programs_write_them(tmp_path):
    expected = read(files.write_tum(tmp_path))
    rows = (tmp_path / "rgb.txt").read_text().replace("/", "\\").replace(" ", ",").splitlines()
    (tmp_path / "rgb.txt").write_text("\r\n".join(reversed(rows)), "utf-8-sig")
    (tmp_path / "calibration.txt").write_text("# fx fy cx cy\n150, 140, 83, 57\n\n")
    for frame, other in zip(read(tmp_path), expected, strict=True):
        assert frame.time == other.time and np.array_equal(frame.intrinsics, other.intrinsics)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("rgb.txt", "", "lists no pictures"),
        ("rgb.txt", "0.1 rgb/0.jpg\nrgb/1.jpg", "Line 2 of .*rgb.txt"),
        ("rgb.txt", "0.1 ../other/0.jpg", "inside/this/folder"),
        ("rgb.txt", "0 rgb/0.jpg\n33 rgb/1.jpg", "goes up by 33 a picture"),
        ("depth.txt", "0.1 depth/0.png", "Stamp both with one clock"),
        ("depth.txt", "1305031102.175 rgb/0.jpg", "no known unit"),
        ("groundtruth.txt", "#REF! 0 0 0 0 0 0 1", "Line 1 of"),
        ("calibration.txt", "150 140 83", "fx fy cx cy"),
        ("groundtruth.txt", "0 0 0 0 0 0 0 1", "Stamp both with one clock"),
        ("groundtruth.txt", "0 0 0 0 1 2 3 4", "quaternion of length"),
    ],
)
def test_bad_tum_text_is_refused(tmp_path, file, text, message):
    (files.write_tum(tmp_path, 2) / file).write_text(text)
    with pytest.raises(InvalidInput, match=message):
        read(tmp_path)
