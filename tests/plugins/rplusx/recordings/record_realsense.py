"""Has the RealSense SDK record a made-up scene, for realsense.zip. Needs pyrealsense2.

    python record_realsense.py FILE COLOUR_FORMAT [compressed]

A red card 0.5 m from the colour camera moves 2 cm a frame before a blue wall at 1.5 m. The depth
camera is beside it and turned, and each depth picture arrives one frame before its colour picture.
In realsense.zip, a file's name gives the SDK's version and the format.
"""

import sys
import time

import numpy as np
import pyrealsense2 as rs
from scipy.spatial.transform import Rotation

UNIT = 0.00025
TURN = Rotation.from_rotvec([0.02, 0.05, 0.03]).as_matrix()
SHIFT = np.array([0.04, 0.005, -0.01])
DEPTH, COLOUR = (128, 96, 80.0, 81.0, 65.0, 46.0), (160, 120, 140.0, 141.0, 81.0, 58.0)


def look(camera, turn, shift, frame):
    """Which pixels see the card, and their depths."""
    width, height, fx, fy, cx, cy = camera
    rows, columns = np.mgrid[:height, :width]
    rays = np.dstack([(columns - cx) / fx, (rows - cy) / fy, np.ones(rows.shape)]) @ turn.T
    to_card, to_wall = ((z - shift[2]) / rays[..., 2] for z in (0.5, 1.5))
    points = shift + rays * to_card[..., None]
    on_card = (np.abs(points[..., :2] - [0.02 * frame - 0.1, 0.03]) < 0.06).all(axis=2)
    return on_card, np.where(on_card, to_card, to_wall)


def painted(on_card, form):
    red, blue = {
        "rgb8": ([255, 0, 0], [0, 0, 255]),
        "bgr8": ([0, 0, 255], [255, 0, 0]),
        "yuyv": ([81, 90, 240], [41, 240, 110]),
    }[form]
    pixels = np.where(on_card[..., None], red, blue)
    if form == "yuyv":  # Each two pixels share a hue.
        hues = (pixels[:, ::2, 1:] + pixels[:, 1::2, 1:]) // 2
        pixels = np.dstack([pixels[..., 0], hues.reshape(on_card.shape)])
    return pixels.astype(np.uint8)


def add_stream(sensor, kind, camera, form, pixel_bytes):
    lens, stream = rs.intrinsics(), rs.video_stream()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = camera
    lens.model, lens.coeffs = rs.distortion.brown_conrady, [0] * 5
    stream.type, stream.uid, stream.fps, stream.fmt = kind, int(kind), 30, form
    stream.width, stream.height, stream.bpp = *camera[:2], pixel_bytes
    stream.index, stream.intrinsics = 0, lens
    return sensor.add_video_stream(stream, True)


def send(sensor, profile, pixels, number):
    frame = rs.software_video_frame()
    frame.stride, frame.bpp = pixels.strides[:2]
    frame.pixels, frame.profile = pixels, profile.as_video_stream_profile()
    frame.timestamp, frame.domain = 1.7e12 + number * 1000 / 30, rs.timestamp_domain.global_time
    frame.frame_number, frame.depth_units = number + 1, UNIT
    sensor.on_video_frame(frame)


def record(file, form, compressed=""):
    device = rs.software_device()
    stereo, rgb = device.add_sensor("Stereo Module"), device.add_sensor("RGB Camera")
    depth = add_stream(stereo, rs.stream.depth, DEPTH, rs.format.z16, 2)
    colour = add_stream(
        rgb, rs.stream.color, COLOUR, getattr(rs.format, form), 3 - (form == "yuyv")
    )
    stereo.add_read_only_option(rs.option.depth_units, UNIT)
    between = rs.extrinsics()
    between.rotation, between.translation = TURN.T.ravel().tolist(), SHIFT.tolist()
    depth.register_extrinsics_to(colour, between)
    recorder, queue = rs.recorder(file, device, bool(compressed)), rs.frame_queue(100, True)
    for sensor, profile in ((stereo, depth), (rgb, colour)):
        sensor.open(profile)
        sensor.start(queue)
    began = time.monotonic()
    for tick in range(11):
        time.sleep(max(began + tick / 30 - time.monotonic(), 0))
        if tick < 10:
            steps = np.rint(look(DEPTH, TURN, SHIFT, tick)[1] / UNIT).astype(np.uint16)
            send(stereo, depth, steps, tick)
        if tick > 0:
            on_card = look(COLOUR, np.eye(3), np.zeros(3), tick - 1)[0]
            send(rgb, colour, painted(on_card, form), tick - 1)
    time.sleep(0.5)
    for sensor in (stereo, rgb):
        sensor.stop()
        sensor.close()
    recorder.pause()


if __name__ == "__main__":
    record(*sys.argv[1:])
