"""Reads recordings, and checks their frames against the made-up scene."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings import open_recording
from tests.plugins.rplusx.recordings import files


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
