"""Writes small recordings in each format. Those with depth film one red ball in a z-up world."""

import json
import zipfile
from fractions import Fraction

import av
import lzfse
import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

BALL = np.array([0.1, 1.0, 0.85])
WALL = 3.0
SIZE, LENS = (160, 120), (150.0, 140.0, 83.0, 57.0)
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
"""Takes a point of the z-up world into ARKit's."""


def camera(time, roll=0):
    """The OpenCV axes and position of a camera that looks north and a little down."""
    turn = Rotation.from_euler("ZXZ", [10 * time, -100, roll], degrees=True)
    return turn, np.array([0.2 * time, 0.0, 1.1])


def film(time, roll=0, shrink=1):
    """Colour and depth, in which the ball is a disc at the depth of its centre."""
    turn, position = camera(time, roll)
    x, y, z = turn.inv().apply(BALL - position)
    fx, fy, cx, cy = LENS
    rows, columns = (np.mgrid[: SIZE[1] // shrink, : SIZE[0] // shrink] + 0.5) * shrink - 0.5
    on_ball = np.hypot((columns - cx) / fx - x / z, (rows - cy) / fy - y / z) < 0.08 / z
    colour = np.where(on_ball[..., None], [255, 0, 0], [0, 0, 255]).astype(np.uint8)
    return colour, np.where(on_ball, z, WALL)


def numbered(number):
    """A picture whose top shows a number in binary, above a pattern that moves."""
    rows, columns = np.mgrid[:48, :64]
    grey = 128 + 100 * np.sin((columns + number) / 3) * np.cos(rows / 4)
    grey[:16] = 255 * (number >> columns[:16] // 8 & 1)
    return np.dstack([grey] * 3).astype(np.uint8)


def number_in(rgb):
    return sum(1 << bit for bit in range(8) if rgb[8, 8 * bit + 4, 1] > 127)


def write_video(path, pictures, codec="libx264", *, stamps=None, unit=30, **settings):
    """`settings` may hold `pixels`, `shown` (degrees, mirrored), `shape`, `muxer` and `options`."""
    quiet = {"libx265": {"x265-params": "log-level=none:pools=none:keyint=12:frame-threads=1"}}
    quiet["libx264"] = {"x264-params": "keyint=12:bframes=3:b-adapt=0:scenecut=0:open-gop=1"}
    with av.open(str(path), "w", options=settings.get("muxer", {})) as file:
        stream = file.add_stream(codec, 30, settings.get("options", quiet.get(codec, {})))
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt = settings.get("pixels", "yuv420p")
        stream.codec_context.time_base, stream.codec_context.thread_count = Fraction(1, unit), 1
        if "shape" in settings:
            stream.codec_context.sample_aspect_ratio = settings["shape"]
        if "shown" in settings:
            stream.set_display_rotation(*settings["shown"])
        for stamp, picture in zip(stamps or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = stamp, Fraction(1, unit)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def save(pixels, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, quality=95)


def steps(depth, per_metre):
    return np.rint(depth * per_metre).astype(np.uint16)


def write_tum(folder, count=10):
    began, lists = 1305031102.175304, {"rgb": "# pictures\n", "depth": "# pictures\n"}
    for index in range(count):
        (colour, depth), stamp = film(index / 30), began + index / 30
        save(colour, folder / f"rgb/{index}.jpg")
        save(steps(depth, 5000), folder / f"depth/{index}.png")
        lists["rgb"] += f"{stamp:.6f} rgb/{index}.jpg\n"
        lists["depth"] += f"{stamp + 0.01:.6f} depth/{index}.png\n"
    lists["groundtruth"] = "# timestamp tx ty tz qx qy qz qw\n"
    for index, time in enumerate(np.arange(-0.05, count / 30 + 0.1, 0.07)):
        turn, position = camera(time)
        row = [began + time, *position, *turn.as_quat() * (-1) ** index]
        lists["groundtruth"] += " ".join(f"{value:.6f}" for value in row) + "\n"
    lists["calibration"] = " ".join(map(str, LENS))
    for name, text in lists.items():
        (folder / f"{name}.txt").write_text(text)
    return folder


def matrix():
    fx, fy, cx, cy = LENS
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])


def write_seven_scenes(folder, count=10):
    for index in range(count):
        (colour, depth), stem = film(index / 30), f"frame-{index + 100:06d}"
        depth[0] = 65.535
        save(colour, folder / f"{stem}.color.png")
        save(steps(depth, 1000), folder / f"{stem}.depth.png")
        (turn, position), pose = camera(index / 30), np.eye(4)
        pose[:3, :3], pose[:3, 3] = turn.as_matrix(), position
        np.savetxt(folder / f"{stem}.pose.txt", pose, delimiter="\t")
    np.savetxt(folder / "camera-intrinsics.txt", matrix())
    return folder


def confidence():
    grades = np.full((SIZE[1] // 2, SIZE[0] // 2), 2, np.uint8)
    grades[0], grades[1] = 0, 1
    return grades


def write_stray(folder, count=10, roll=0, focusing=False):
    text = "timestamp, frame, x, y, z, qx, qy, qz, qw"
    text += ", fx, fy, cx, cy, distortion_center_x, distortion_center_y" * focusing + "\n"
    for index in range(count):
        save(steps(film(index / 30, roll, 2)[1], 1000), folder / f"depth/{index:06d}.png")
        save(confidence(), folder / f"confidence/{index:06d}.png")
        turn, position = camera(index / 30, roll)
        pose = [*Y_UP @ position, *Rotation.from_matrix(Y_UP @ turn.as_matrix()).as_quat()]
        row = [7000 + index / 30, f"{index:06d}", *pose, *[*LENS, "", ""] * focusing]
        text += ", ".join(map(str, row)) + "\n"
    (folder / "odometry.csv").write_text(text)
    np.savetxt(folder / "camera_matrix.csv", matrix() * [1 + focusing, 1, 1], "%g", ", ")
    pictures = [film(index / 30, roll)[0] for index in range(count)]
    write_video(folder / "rgb.mp4", pictures, stamps=range(-1, count - 1), unit=60)
    return folder


def write_record3d(folder, count=10, roll=0, **changes):
    facts = {"w": SIZE[0], "h": SIZE[1], "fps": 30, "K": matrix().T.ravel().tolist(), "poses": []}
    for index in range(count):
        save(film(index / 30, roll)[0], folder / f"rgbd/{index}.jpg")
        depth = film(index / 30, roll, 2)[1].astype("<f4")
        depth[-1, -1] = np.nan
        (folder / f"rgbd/{index}.depth").write_bytes(lzfse.compress(depth.tobytes()))
        (folder / f"rgbd/{index}.conf").write_bytes(lzfse.compress(confidence().tobytes()))
        turn, position = camera(index / 30, roll)
        opengl = Rotation.from_matrix(Y_UP @ turn.as_matrix() * [1, -1, -1])
        facts["poses"].append([*opengl.as_quat(), *Y_UP @ position])
    (folder / "metadata").write_text(json.dumps(facts | changes))
    return folder


def zipped(folder, path, inside=""):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, f"{inside}{file.relative_to(folder)}")
        archive.writestr("__MACOSX/._metadata", "")
    return path
