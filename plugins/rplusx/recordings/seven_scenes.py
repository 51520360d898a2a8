"""Folders of numbered frames, as 7-Scenes and 3DMatch have them."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from motorium.core import CameraFrame
from motorium.plugins.rplusx.recordings import pictures, poses
from motorium.plugins.rplusx.recordings.fingerprints import of_frames
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens, Size, required
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.registration import Rig, registered
from motorium.plugins.rplusx.recordings.tables import read_rows

COLOUR = re.compile(r"frame-(\d{1,9})\.color\.(?:jpg|png)")

_RATE = 30
_DEPTH_UNIT = 0.001
_NO_READING = 0xFFFF
_INTRINSICS = "camera-intrinsics.txt"

# 7-Scenes itself, known by these intrinsics, gives the depth camera's view and poses. The colour
# camera is taken to be as in LIRIS's calibration of a Kinect, which work on the dataset uses.
_KINECT_DEPTH = np.array([585.0, 585, 320, 240])
_KINECT_COLOUR = Lens.of([525, 525, 320, 240], "7-Scenes")
_DEPTH_TO_COLOUR = np.array(
    [
        [0.999965, 0.002677, -0.007904, -0.025559],
        [-0.002741, 0.999963, -0.008150, 0.000101],
        [0.007882, 0.008172, 0.999936, 0.002032],
        [0, 0, 0, 1],
    ]
)


class SevenScenesFolder(Recording):
    def __init__(self, path: Path, lens: Lens | None) -> None:
        names = [file.name for file in path.iterdir()]
        found = sorted((int(m[1]), m[0]) for m in map(COLOUR.fullmatch, names) if m)
        self.path, self._colours = path, [name for _, name in found]
        self._times = np.array([number - found[0][0] for number, _ in found]) / _RATE
        self.seconds = float(self._times[-1])
        self.has_depth = any(name.endswith(".depth.png") for name in names)
        # 3DMatch keeps one file for all of a scene's sequences.
        for file in (path / _INTRINSICS, path.resolve().parent / _INTRINSICS):
            if file.exists():
                lens = Lens.from_matrix_file(file)
                break
        if self.has_depth:
            required(lens, path, f"{_INTRINSICS} with the 3 x 3 camera matrix")
        self._is_kinect = lens is not None and np.array_equal(lens.values, _KINECT_DEPTH)
        self._lens = _KINECT_COLOUR if self._is_kinect else lens

    def _files(self, index: int) -> tuple[Path, Path, Path]:
        colour = self.path / self._colours[index]
        stem = colour.name.partition(".")[0]
        return colour, self.path / f"{stem}.depth.png", self.path / f"{stem}.pose.txt"

    def _fingerprint(self) -> str:
        return of_frames(self._times, lambda index: self._files(index)[:2])

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        for index in grid.choose(self._times):
            colour_file, depth_file, pose_file = self._files(index)
            rgb, full = pictures.read_colour(colour_file, longest)
            size, depth, pose = pictures.size_of(rgb), None, None
            if self.has_depth:
                depth = self._depth(depth_file, full, size)
            if pose_file.exists():
                matrix = read_rows(pose_file, "number number number number")
                pose = poses.from_matrix(matrix, pose_file)
                if pose is not None and self._is_kinect:
                    pose = poses.from_matrix(matrix @ np.linalg.inv(_DEPTH_TO_COLOUR), pose_file)
            yield CameraFrame.model_construct(
                time=float(self._times[index]),
                rgb=rgb,
                depth=depth,
                intrinsics=self._lens.scaled(full, size) if self._lens else None,
                pose=pose,
            )

    def _depth(self, file: Path, full: Size, size: Size) -> pictures.Metres:
        readings = pictures.read_depth(file)
        readings = readings * (readings != _NO_READING)
        pictures.check_same_view(pictures.size_of(readings), full, file)
        if not self._is_kinect:
            return pictures.metres(readings, _DEPTH_UNIT, size)
        source = Lens.of(_KINECT_DEPTH, self.path).scaled(full, pictures.size_of(readings))
        rig = Rig(source, _KINECT_COLOUR.scaled(full, size), _DEPTH_TO_COLOUR)
        return registered(readings, _DEPTH_UNIT, rig, size)
