import re
import shutil
import sqlite3
import struct
import zipfile
from contextlib import closing
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import cv2
import lzfse
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput, TooLarge
from motorium.plugins.rplusx.recordings import find_recordings, open_recording
from motorium.plugins.rplusx.recordings.registration import Rig, registered
from tests.plugins.rplusx import recording_files as files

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
WRITERS = {
    "tum": files.write_tum,
    "7scenes": files.write_seven_scenes,
    "stray": files.write_stray,
    "stray_focusing": lambda at: files.write_stray(at, focusing=True),
    "stray_zip": lambda at: files.zipped(files.write_stray(at), at.with_suffix(".zip"), "a1b2/"),
    "record3d": files.write_record3d,
    "r3d": lambda at: files.zipped(files.write_record3d(at, dw=80, dh=60), at.with_suffix(".r3d")),
}
REALSENSE = [
    "2.56_rgb8.bag",
    "2.56_yuyv_lz4.bag",
    "2.58_bgr8.db3",
    "2.58_rgb8_zstd.db3",
    "2.59_bgr8_png.db3",
    "2.59_yuyv_zstd.db3",
]


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    """Three seconds of numbered frames in each container."""
    folder, pictures = tmp_path_factory.mktemp("videos"), [files.numbered(n) for n in range(90)]
    for name, settings in VIDEOS.items():
        files.write_video(folder / name, pictures, **settings)
    return folder


@pytest.fixture
def realsense(tmp_path):
    """Unpacks one of the files that the SDK wrote for record_realsense.py."""
    with zipfile.ZipFile(Path(__file__).with_name("realsense.zip")) as archive:
        yield lambda name: Path(archive.extract(name, tmp_path))


def read(path, rate=30, **options):
    return list(open_recording(path).frames(rate, **options))


def read_until_fault(path, cause, rate=30):
    """The frames before the fault, whose message must name the file and the time reached."""
    frames = []
    with pytest.raises(InvalidInput, match=cause) as fault:
        frames.extend(open_recording(path).frames(rate))
    assert str(path) in str(fault.value)
    assert f"after {frames[-1].time:.1f} s" in str(fault.value)
    return frames


def is_red(frame):
    """By brightness, halfway from blue to red: video keeps hue at half the resolution."""
    return frame.rgb @ [0.299, 0.587, 0.114] > 52.5


def red_point(frame):
    """The middle of what is red, in the camera's frame."""
    (row, column), (fx, fy, cx, cy) = np.argwhere(is_red(frame)).mean(axis=0), frame.intrinsics
    return np.array([(column - cx) / fx, (row - cy) / fy, 1]) * np.median(
        frame.depth[is_red(frame)]
    )


def turn_of(frame):
    return Rotation.from_quat(frame.pose[3:], scalar_first=True)


def assert_ball_is_in_place(frame):
    CameraFrame(**dict(frame))
    assert frame.rgb.flags.c_contiguous and frame.depth.shape == frame.rgb.shape[:2]
    assert frame.depth.dtype == np.float32
    seen = frame.pose[:3] + turn_of(frame).apply(red_point(frame))
    assert np.linalg.norm(seen - files.BALL) < 0.004
    assert len(set(np.unique(frame.depth)) - {0, files.WALL}) <= 2  # Nothing blends at the edge.


def cut(path, share, to=None):
    data = path.read_bytes()
    (to or path).write_bytes(data[: int(len(data) * share)])
    return to or path


def edit(path, statement):
    with closing(sqlite3.connect(path)) as tables, tables:
        tables.execute(statement)
    return path


def forget(path, topic):
    return edit(path, f"DELETE FROM topics WHERE name LIKE '%{topic}%'")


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


@pytest.mark.parametrize("roll", [90, 180, 270])
@pytest.mark.parametrize("write", [files.write_stray, files.write_record3d])
def test_phone_on_its_side_is_turned_upright(tmp_path, write, roll):
    for frame in read(write(tmp_path, 3, roll)):
        assert frame.rgb.shape[:2] == ((120, 160) if roll == 180 else (160, 120))
        assert turn_of(frame).apply([0, 1, 0])[2] < -0.9
        assert_ball_is_in_place(frame)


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


def test_freiburg_folder_has_the_published_intrinsics(tmp_path):
    folder = tmp_path / "rgbd_dataset_freiburg2_desk"
    files.save(np.zeros((480, 640, 3), np.uint8), folder / "rgb/1.png")
    (folder / "rgb.txt").write_text("1.5 rgb/1.png\n")
    assert read(folder)[0].intrinsics == pytest.approx([520.9, 521.0, 325.1, 249.7])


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


@pytest.mark.parametrize("suffix", [".mp4", ".bag", ".db3", ".r3d", ".zip", ".txt"])
@pytest.mark.parametrize("content", [b"", b"not a recording at all"])
def test_other_files_are_refused_by_name(tmp_path, suffix, content):
    (path := tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(InvalidInput, match=re.escape(str(path))):
        open_recording(path)


def test_fingerprint_goes_with_the_content(tmp_path, videos):
    def fingerprint(path):
        return open_recording(path).fingerprint

    paths = [WRITERS[layout](tmp_path / layout) for layout in ("tum", "7scenes", "stray", "r3d")]
    paths += [videos / "h264.mp4", videos / "h264.mkv", files.write_tum(tmp_path / "other")]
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


def test_published_videos_match_a_plain_decode(published):
    for name in ("clip_00.mp4", "clip_15.gif", "hevc_720p60.mp4"):
        frames = open_recording(published / "videos" / name).frames(5, start=1, longest=4000)
        with av.open(str(published / "videos" / name)) as video:
            plain = next(frame for frame in video.decode(video=0) if frame.time > 0.999)
        assert np.abs(next(frames).rgb - plain.to_ndarray(format="rgb24").astype(int)).mean() < 2


def test_published_depth_and_poses_predict_how_corners_move(published):
    """Without registration to the colour camera, the miss is 7.5 pixels."""
    frames, misses = open_recording(published / "videos/rgbd_7scenes").frames(2), []
    for first, second in pairwise(frames):
        before, after = (cv2.cvtColor(f.rgb, cv2.COLOR_RGB2GRAY) for f in (first, second))
        corners = cv2.goodFeaturesToTrack(before, 200, 0.01, 10)[:, 0]
        moved, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, None, maxLevel=4)
        depth = first.depth[tuple(corners.astype(int).T[::-1])][:, None]
        focal, centre = np.split(first.intrinsics, 2)
        points = np.hstack([(corners - centre) / focal * depth, depth])
        world = first.pose[:3] + turn_of(first).apply(points)
        points = turn_of(second).inv().apply(world - second.pose[:3])
        miss = np.linalg.norm(points[:, :2] / points[:, 2:] * focal + centre - moved, axis=1)
        misses.append(np.median(miss[(found * depth)[:, 0] > 0]))
    assert np.median(misses) < 4
