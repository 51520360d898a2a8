"""Decodes the pictures in a RealSense recording."""

from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings import pictures
from motorium.plugins.rplusx.recordings.lenses import Size
from motorium.plugins.rplusx.recordings.realsense.log import Picture

_COLOURS = {
    "rgb8": ("rgb24", 3),
    "bgr8": ("bgr24", 3),
    "rgba8": ("rgba", 4),
    "bgra8": ("bgra", 4),
    "yuyv": ("yuyv422", 2),
    "uyvy": ("yuyv422", 2),
    "yuv422": ("yuyv422", 2),
}
"""FFmpeg's name for each encoding, and the bytes in a pixel."""
_SWAPPED = ("uyvy", "yuv422")


def colour(
    picture: Picture, longest: int, converter: VideoReformatter, path: Path
) -> tuple[pictures.Pixels, Size]:
    """The shrunk picture and its full size."""
    if (encoding := picture.encoding.lower()) == "png":
        with pictures.opened(bytes(picture.data), path / "colour") as opened:
            return pictures.shrunk(opened, longest), opened.size
    if encoding not in _COLOURS:
        raise InvalidInput(f"{path} has colour as {picture.encoding[:40]}. Record it as RGB8.")
    layout, channels = _COLOURS[encoding]
    rows = _rows(picture, "u1", channels, path).reshape(picture.height, picture.width, channels)
    rows = np.ascontiguousarray(rows[..., ::-1] if encoding in _SWAPPED else rows)
    full = picture.width, picture.height
    frame, size = av.VideoFrame.from_ndarray(rows, layout), pictures.fitted(full, longest)
    frame = converter.reformat(frame, *size, "rgb24", interpolation="AREA", threads=1)
    return np.array(frame.to_ndarray(), np.uint8), full


def depth(picture: Picture, path: Path) -> NDArray[Any]:
    """The readings, in the camera's steps."""
    if picture.encoding == "png":
        with pictures.opened(bytes(picture.data), path / "depth") as opened:
            if opened.mode == "I;16":
                return np.asarray(opened)
    elif picture.encoding.lower() in ("mono16", "16uc1", "z16"):
        return _rows(picture, "<u2", 1, path)
    raise InvalidInput(f"{path} has depth as {picture.encoding[:40]}. Record it as Z16.")


def _rows(picture: Picture, kind: str, channels: int, path: Path) -> NDArray[Any]:
    pictures.check_size((picture.width, picture.height), f"A picture in {path}")
    rows = np.frombuffer(picture.data, kind).reshape(picture.height, -1)
    return rows[:, : picture.width * channels]
