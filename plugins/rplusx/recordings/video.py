"""Plain video files."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from motorium.core import CameraFrame
from motorium.plugins.rplusx.recordings.decoder import open_video
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens
from motorium.plugins.rplusx.recordings.pictures import Pixels, fitted, size_of
from motorium.plugins.rplusx.recordings.recording import Recording


class Video(Recording):
    def __init__(self, path: Path, lens: Lens | None) -> None:
        self.path, self._lens = path, lens
        with path.open("rb") as file, open_video(file, path) as video:
            self.seconds = video.seconds

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        with self.path.open("rb") as file, open_video(file, self.path) as video:
            # Oblong pixels are made square by shrinking one side.
            across, down = min(video.pixel_shape, 1), min(1 / video.pixel_shape, 1)
            for place, frame in video.frames(lambda at: grid.takes(at.time, at.previous)):
                size = fitted((frame.width * across, frame.height * down), longest)
                rgb, is_on_side = _as_shown(video.pixels(frame, size), frame)
                full = (frame.height, frame.width) if is_on_side else (frame.width, frame.height)
                yield CameraFrame.model_construct(
                    time=place.time,
                    rgb=rgb,
                    intrinsics=self._lens.scaled(full, size_of(rgb)) if self._lens else None,
                )


def _as_shown(pixels: Pixels, frame: av.VideoFrame) -> tuple[Pixels, bool]:
    """The picture turned or mirrored as a player would, and whether its sides changed places."""
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return pixels, False
    # A stored point (x, y) is shown at (ax + cy, bx + dy).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if is_on_side := abs(b) > abs(a):
        pixels, a, d = pixels.swapaxes(0, 1), c, b
    return np.ascontiguousarray(pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]), is_on_side
