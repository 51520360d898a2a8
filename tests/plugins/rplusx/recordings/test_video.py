"""Plain video files."""

import shutil
from fractions import Fraction

import av
import numpy as np
import pytest

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings import open_recording
from tests.plugins.rplusx.recordings import files
from tests.plugins.rplusx.recordings.reading import cut, read, read_until_fault

VIDEOS = {
    "h264.mp4": {"muxer": {"movflags": "faststart"}},
    "fragments.mp4": {"muxer": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc10.mov": {"codec": "libx265", "pixels": "yuv420p10le", "muxer": {"movflags": "faststart"}},
    "h264.mkv": {},
    "live.webm": {"codec": "libvpx", "muxer": {"live": "1"}},
    "h264.avi": {},
    "mjpeg.avi": {"codec": "mjpeg", "pixels": "yuvj420p"},
    "moving.gif": {"codec": "gif", "pixels": "rgb8"},
}


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    """Three seconds of numbered frames in each container."""
    folder, pictures = tmp_path_factory.mktemp("videos"), [files.numbered(n) for n in range(90)]
    for name, settings in VIDEOS.items():
        files.write_video(folder / name, pictures, **settings)
    return folder


@pytest.mark.parametrize("name", VIDEOS)
def test_video_gives_the_frames_on_the_grid_from_any_start(videos, name):
    recording = open_recording(videos / name)
    whole = list(recording.frames(10))
    assert [files.number_in(frame.rgb) for frame in whole] == list(range(0, 90, 3))
    assert [frame.time for frame in whole] == pytest.approx(np.arange(30) / 10, abs=0.011)
    assert not recording.has_depth and whole[0].depth is whole[0].intrinsics is None
    assert name == "live.webm" or recording.seconds == pytest.approx(3, abs=0.1)
    for first in (1, 15, 16, 23, 29):
        rest = list(recording.frames(10, start=whole[first].time))
        assert [frame.time for frame in rest] == [frame.time for frame in whole[first:]]
        assert np.array_equal([f.rgb for f in rest], [f.rgb for f in whole[first:]])
    assert not list(recording.frames(10, start=60))


@pytest.mark.parametrize("name", ["h264.mp4", "hevc10.mov"])
def test_skipping_frames_does_not_change_the_others(videos, name):
    every = read(videos / name)
    assert np.array_equal([f.rgb for f in read(videos / name, 6)], [f.rgb for f in every[::5]])


def test_variable_frame_rate_goes_by_the_stamps(tmp_path):
    stamps = [5000 + stamp for stamp in (0, 20, 40, 98, 130, 700, 710, 805, 1500)]
    pictures = [files.numbered(number) for number in range(len(stamps))]
    frames = read(files.write_video(tmp_path / "a.mp4", pictures, stamps=stamps, unit=1000), 10)
    assert [files.number_in(frame.rgb) for frame in frames] == [0, 3, 5, 7, 8]
    assert [frame.time for frame in frames] == pytest.approx([0, 0.098, 0.7, 0.805, 1.5])


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_video_is_shown_as_its_metadata_says(tmp_path, quarters, mirrored):
    stored = files.numbered(37)
    path = files.write_video(tmp_path / "a.mov", [stored], shown=(90 * quarters, mirrored))
    shown = np.rot90(stored, quarters)[:, :: -1 if mirrored else 1]
    height, width = shown.shape[:2]
    (frame,) = open_recording(path, [50, 52, width / 2, height / 2]).frames(10)
    assert np.abs(frame.rgb - shown.astype(int)).mean() < 8 and frame.rgb.flags.c_contiguous
    assert frame.intrinsics.tolist() == [50, 52, width / 2, height / 2]


def test_oblong_pixels_are_made_square(tmp_path):
    path = files.write_video(tmp_path / "a.mp4", [files.numbered(0)], shape=Fraction(2))
    (frame,) = open_recording(path, [40, 80, 31.5, 23.5]).frames(10)
    assert frame.rgb.shape == (24, 64, 3)
    assert frame.intrinsics.tolist() == [40, 40, 31.5, 11.5]


@pytest.mark.parametrize("name", VIDEOS)
def test_cut_video_gives_its_good_frames_and_then_says_so(videos, tmp_path, name):
    frames = read_until_fault(cut(videos / name, 0.8, tmp_path / name), "cut short")
    assert len(frames) > 30
    assert [files.number_in(frame.rgb) for frame in frames[:30]] == list(range(30))


@pytest.mark.parametrize("name", ["h264.mp4", "hevc10.mov", "h264.mkv"])
def test_hole_in_a_video_is_reported(videos, tmp_path, name):
    with av.open(str(videos / name)) as video:
        start = list(video.demux())[50].pos
    data = bytearray((videos / name).read_bytes())
    data[start : start + 300] = bytes(300)
    (tmp_path / name).write_bytes(data)
    assert 40 < len(read_until_fault(tmp_path / name, "damaged")) < 55


def test_video_whose_index_was_never_written_is_cut_short(tmp_path):
    path = files.write_video(tmp_path / "a.mp4", [files.numbered(n) for n in range(30)])
    with pytest.raises(InvalidInput, match=r"a\.mp4 is damaged: the video is cut short"):
        open_recording(cut(path, 0.4))


@pytest.mark.parametrize(
    "text", ["ffconcat version 1.0\nfile h264.mp4\n", "#EXTM3U\n#EXTINF:3,\nh264.mp4\n"]
)
def test_playlist_in_disguise_is_not_followed(videos, tmp_path, text):
    shutil.copy(videos / "h264.mp4", tmp_path)
    (tmp_path / "list.mp4").write_text(text)
    with pytest.raises(InvalidInput, match=r"list\.mp4 is not an MP4"):
        open_recording(tmp_path / "list.mp4")


def test_published_videos_match_a_plain_decode(published):
    for name in ("clip_00.mp4", "clip_15.gif", "hevc_720p60.mp4"):
        frames = open_recording(published / "videos" / name).frames(5, start=1, longest=4000)
        with av.open(str(published / "videos" / name)) as video:
            plain = next(frame for frame in video.decode(video=0) if frame.time > 0.999)
        assert np.abs(next(frames).rgb - plain.to_ndarray(format="rgb24").astype(int)).mean() < 2
