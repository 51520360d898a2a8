"""What Record3D and Stray Scanner save."""

import struct

import lzfse
import numpy as np
import pytest

from motorium.core.errors import TooLarge
from motorium.plugins.rplusx.recordings import open_recording
from tests.plugins.rplusx.recordings import files
from tests.plugins.rplusx.recordings.reading import assert_ball_is_in_place, read, turn_of


@pytest.mark.parametrize("roll", [90, 180, 270])
@pytest.mark.parametrize("write", [files.write_stray, files.write_record3d])
def test_phone_on_its_side_is_turned_upright(tmp_path, write, roll):
    for frame in read(write(tmp_path, 3, roll)):
        assert frame.rgb.shape[:2] == ((120, 160) if roll == 180 else (160, 120))
        assert turn_of(frame).apply([0, 1, 0])[2] < -0.9
        assert_ball_is_in_place(frame)


def test_record3d_takes_each_frames_own_time_and_lens(tmp_path):
    lenses = [[150 + n, 140, 83, 57] for n in range(3)]
    facts = {"frameTimestamps": [9, 9.25, 10], "perFrameIntrinsicCoeffs": lenses}
    files.write_record3d(tmp_path, 3, poses=[[0, 0, 0, 1, 0, 0, 0]] * 3, **facts)
    frames = read(tmp_path)
    assert [frame.time for frame in frames] == [0, 0.25, 1]
    assert [frame.intrinsics.tolist() for frame in frames] == lenses
    assert frames[0].pose is None and not open_recording(tmp_path).level


def test_oversized_input_is_refused_before_it_is_unpacked(tmp_path):
    folder = files.write_record3d(tmp_path / "a", 1)
    block = lzfse.compress(bytes(1 << 20)).removesuffix(b"bvx$")
    (folder / "rgbd/0.depth").write_bytes(block * 257 + b"bvx$")
    with pytest.raises(TooLarge, match=r"0\.depth unpacks to more than the limit of 256 MB"):
        read(folder)
    files.save(np.zeros((1, 9000, 3), np.uint8), folder / "rgbd/0.jpg")
    with pytest.raises(TooLarge, match="9000 x 1 pixels, and the limit is 8192"):
        read(folder)
    data = bytearray(files.zipped(folder, tmp_path / "a.r3d").read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, 1 << 30)
    (tmp_path / "a.r3d").write_bytes(data)
    with pytest.raises(TooLarge, match="metadata is larger than the limit"):
        open_recording(tmp_path / "a.r3d")
