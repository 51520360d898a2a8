"""What the Stray Scanner app saves, as a folder or zipped."""

from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings import pictures, poses
from motorium.plugins.rplusx.recordings.decoder import open_video
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.fingerprints import of_frames
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens, Size, required
from motorium.plugins.rplusx.recordings.members import Member, contents, open_member
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.tables import bad_line, cells, lines

_DEPTH_UNIT = 0.001
_COLUMNS = ("timestamp", "frame", "x", "y", "z", "qx", "qy", "qz", "qw")
_LENS_COLUMNS = ("fx", "fy", "cx", "cy")
"""Later versions of the app add these, which change as the camera focuses."""


class StrayScan(Recording):
    has_depth = level = True

    def __init__(self, path: Path, lens: Lens | None) -> None:
        self.path = path
        with contents(path) as top:
            rows = _read_odometry(top / "odometry.csv")
            self._lenses = rows[:, len(_COLUMNS) :]
            if not self._lenses.size:
                matrix = top / "camera_matrix.csv"
                lens = Lens.from_matrix_file(matrix) if matrix.exists() else lens
                values = required(lens, path, "camera_matrix.csv").values
                self._lenses = np.broadcast_to(values, (len(rows), 4))
        self._times, self._numbers = rows[:, 0] - rows[0, 0], rows[:, 1].astype(int)
        # The app has already turned the camera's axes to OpenCV's. The world is ARKit's.
        self._poses = poses.z_up(poses.from_xyzw(rows[:, 2:5], rows[:, 5:9], path / "odometry.csv"))
        self.seconds = float(self._times[-1])

    def _fingerprint(self) -> str:
        with contents(self.path) as top:
            return of_frames(self._times, lambda row: [_png(top, "depth", self._numbers[row])])

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        rows = {int(self._numbers[row]): row for row in grid.choose(self._times)}
        turns = poses.upright_turns(self._poses)
        with (
            contents(self.path) as top,
            open_member(top / "rgb.mp4", None) as file,
            # The app stamps its first frame before 0, so players hide it and are one frame off.
            open_video(file, top / "rgb.mp4", uncut=True) as video,
        ):
            for place, picture in video.frames(lambda place: place.number in rows):
                row, full = rows[place.number], (picture.width, picture.height)
                size = pictures.fitted(full, longest)
                frame = CameraFrame.model_construct(
                    time=float(self._times[row]),
                    rgb=video.pixels(picture, size),
                    depth=_depth(top, place.number, full, size),
                    intrinsics=Lens.of(self._lenses[row], self.path).scaled(full, size),
                    pose=poses.known(self._poses[row]),
                )
                yield poses.turned(frame, turns)
            if video.count != (count := self._numbers[-1] + 1):
                raise Damaged(f"rgb.mp4 has {video.count} frames and odometry.csv has {count}")


def _png(top: Member, folder: str, number: int) -> Member:
    return top / folder / f"{number:06d}.png"


def _depth(top: Member, number: int, full: Size, size: Size) -> pictures.Metres:
    file, grades = _png(top, "depth", number), _png(top, "confidence", number)
    if not file.exists() and _png(top, "depth", number + 1).exists():  # The sensor missed one.
        return np.zeros(size[::-1], np.float32)
    depth = pictures.read_depth(file)
    pictures.check_same_view(pictures.size_of(depth), full, file)
    if grades.exists():
        depth = pictures.confident(depth, pictures.read_grey(grades), grades)
    return pictures.metres(depth, _DEPTH_UNIT, size)


def _read_odometry(file: Member) -> Floats:
    """Rows of `_COLUMNS`, then of `_LENS_COLUMNS` if the file has them."""
    said = lines(file)
    number, line = next(said, (1, ""))
    header = cells(line.lower())
    if not set(_COLUMNS) <= set(header):
        raise bad_line(file, number, line, ", ".join(_COLUMNS))
    names = _COLUMNS + _LENS_COLUMNS * (set(_LENS_COLUMNS) <= set(header))
    places, values = [header.index(name) for name in names], array("d")
    time, frame = -np.inf, -1.0
    for number, line in said:
        try:
            found = cells(line)
            row = [float(found[place]) for place in places]
        except (ValueError, IndexError):
            row = []
        if not row or len(found) > len(header):
            raise bad_line(file, number, line, ", ".join(header))
        if row[:2] == [time, frame]:
            continue
        if not (time <= row[0] < np.inf and frame < row[1] < 1e9):
            raise InvalidInput(
                f"On line {number} of {file}, the time or the frame does not go up. "
                "Use the file as the app saved it."
            )
        time, frame = row[:2]
        values.extend(row)
    if not values:
        raise Damaged("odometry.csv lists no frames")
    return np.array(values).reshape(-1, len(names))
