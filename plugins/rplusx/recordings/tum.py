"""Folders laid out as the TUM RGB-D and ETH3D benchmarks are."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from motorium.core import CameraFrame
from motorium.core.errors import InvalidInput
from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings import pictures, poses
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.fingerprints import of_frames
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens, required
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.tables import bad_line, cells, lines, read_rows

_DEPTH_UNIT = 1 / 5000
_PAIRED = 0.02
"""Seconds by which a depth picture may miss its colour picture."""
_RAGGED_END = 1.0
"""Seconds by which one stream may outlast the other before a list counts as cut short."""
_FREIBURG = {
    "1": (517.3, 516.5, 318.6, 255.3),
    "2": (520.9, 521.0, 325.1, 249.7),
    "3": (535.4, 539.2, 320.1, 247.6),
}


class TumFolder(Recording):
    def __init__(self, path: Path, lens: Lens | None) -> None:
        self.path, self.has_depth = path, (path / "depth.txt").exists()
        stamps, colours = _read_list(path / "rgb.txt")
        self._names: list[tuple[str, ...]] = [(name,) for name in colours]
        self._fault: str | None = None
        if self.has_depth:
            stamps = self._pair(stamps)
        self._stamps, self._times = stamps, np.round(stamps - stamps[0], 6)
        self.seconds = float(self._times[-1])
        self._track = _read_track(path / "groundtruth.txt", stamps)
        camera = re.search(r"(?:freiburg|\bfr)([123])(?!\d)", path.resolve().name)
        self.level = bool(camera) and self._track is not None
        if (calibration := path / "calibration.txt").exists():
            lens = Lens.of(read_rows(calibration, "fx fy cx cy").ravel(), calibration)
        elif camera:
            lens = Lens.of(_FREIBURG[camera[1]], f"the name of {path}")
        if self.has_depth:
            required(lens, path, "calibration.txt with the line `fx fy cx cy`")
        self._lens = lens

    def _pair(self, stamps: Floats) -> Floats:
        """Keeps the colour pictures that have a depth picture, and gives their stamps."""
        depth_stamps, depths = _read_list(self.path / "depth.txt")
        nearest = np.searchsorted((depth_stamps[1:] + depth_stamps[:-1]) / 2, stamps)
        kept = np.flatnonzero(np.abs(depth_stamps[nearest] - stamps) <= _PAIRED)
        if not kept.size:
            raise InvalidInput(
                f"In {self.path}, no time in depth.txt is within {_PAIRED} s of one in rgb.txt. "
                "Stamp both with one clock, in seconds."
            )
        if abs(lead := stamps[-1] - depth_stamps[-1]) > _RAGGED_END:
            short, long = ("depth.txt", "rgb.txt") if lead > 0 else ("rgb.txt", "depth.txt")
            self._fault = f"{short} ends {abs(lead):.1f} s before {long}"
        self._names = [(*self._names[i], depths[nearest[i]]) for i in kept]
        return stamps[kept]

    def _files(self, index: int) -> list[Path]:
        return [self.path / name for name in self._names[index]]

    def _fingerprint(self) -> str:
        return of_frames(self._times, self._files)

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        for index in grid.choose(self._times):
            files, depth = self._files(index), None
            rgb, full = pictures.read_colour(files[0], longest)
            size = pictures.size_of(rgb)
            if self.has_depth:
                readings = pictures.read_depth(files[1])
                pictures.check_same_view(pictures.size_of(readings), full, files[1])
                depth = pictures.metres(readings, _DEPTH_UNIT, size)
            yield CameraFrame.model_construct(
                time=float(self._times[index]),
                rgb=rgb,
                depth=depth,
                intrinsics=self._lens.scaled(full, size) if self._lens else None,
                pose=poses.pose_at(self._stamps[index], *self._track) if self._track else None,
            )
        if self._fault:
            raise Damaged(self._fault)


def _read_list(file: Path) -> tuple[Floats, list[str]]:
    """The stamps and file names, in order of time."""
    entries = []
    for number, line in lines(file):
        try:
            stamp, name = cells(line.replace("\\", "/"), 1)
            entries.append((float(stamp), name))
        except ValueError:
            raise bad_line(file, number, line, "seconds folder/picture.png") from None
        if not np.isfinite(entries[-1][0]) or name.startswith("/") or ".." in name.split("/"):
            raise bad_line(file, number, line, "seconds path/inside/this/folder.png")
    if not entries:
        raise InvalidInput(
            f"{file} lists no pictures. Write lines of `seconds folder/picture.png`."
        )
    entries.sort()
    stamps = np.array([stamp for stamp, _ in entries])
    if len(stamps) > 1 and (step := np.median(np.diff(stamps))) >= 1:
        raise InvalidInput(f"In {file}, time goes up by {step:g} a picture. Give it in seconds.")
    return stamps, [name for _, name in entries]


def _read_track(file: Path, stamps: Floats) -> tuple[Floats, Floats] | None:
    if not file.exists():
        return None
    rows = read_rows(file, "timestamp tx ty tz qx qy qz qw")
    track = poses.from_xyzw(rows[:, 1:4], rows[:, 4:], file)
    order = np.argsort(rows[:, 0], kind="stable")
    order = order[np.isfinite(rows[order, 0] + track[order, 0])]
    if not order.size:
        return None
    times = rows[order, 0]
    if times[0] > stamps[-1] + _PAIRED or times[-1] < stamps[0] - _PAIRED:
        raise InvalidInput(
            f"{file} runs from {times[0]:.2f} to {times[-1]:.2f}, and rgb.txt from {stamps[0]:.2f} "
            f"to {stamps[-1]:.2f}. Stamp both with one clock, or delete the poses."
        )
    return times, track[order]
