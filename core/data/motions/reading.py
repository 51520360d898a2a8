"""Reads several files into named motions that share a floor."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from motorium.core.data.files import read_text
from motorium.core.data.motions import arrays
from motorium.core.data.motions.text import read_text_track
from motorium.core.data.motions.track import Track
from motorium.core.errors import InvalidInput
from motorium.core.fields import Number, Positive, Record
from motorium.core.motion import Motion

MAX_FILE_BYTES = 64 << 20

_CAMERA_CLEARANCE = 0.1
"""Metres from a floor that had to be assumed to the lowest pose."""


class Reading(Record):
    """What a file cannot say for itself."""

    rate: Positive | None = None
    """Poses a second, for a file with no clock."""
    floor: Number | None = None
    """The floor's z in the file's frame, in metres."""
    tool_offset: tuple[Number, Number, Number] | None = None
    """From the recorded frame to the fingertips, in metres along that frame's axes."""
    episodes: Annotated[int, Field(ge=1)] = 24
    """The most to take from a dataset, evenly spread."""


@dataclass(frozen=True)
class Recordings:
    motions: dict[str, Motion]
    notes: list[str]
    """What was left out or assumed."""


def read_motions(paths: Sequence[Path], reading: Reading | None = None) -> Recordings:
    """Each motion is named after its file's stem."""
    reading, notes, tracks = reading or Reading(), list[str](), dict[str, Track]()
    stems = Counter(_stem(path).casefold() for path in paths)
    for path in paths:
        shared = stems[_stem(path).casefold()] > 1
        stem = f"{path.absolute().parent.name}_{_stem(path)}" if shared else _stem(path)
        for suffix, track in _tracks(path, reading, notes).items():
            if (other := tracks.setdefault(stem + suffix, track)) is not track:
                raise InvalidInput(f"{other.source} and {path} would share a name. Rename one.")
    motions = {name: _with_tool(track.motion(notes), reading) for name, track in tracks.items()}
    floor = reading.floor
    if floor is None and tracks and all(track.of_camera for track in tracks.values()):
        lowest = min(
            p[:, 2].min() for motion in motions.values() for p in motion.end_effectors.values()
        )
        if lowest < _CAMERA_CLEARANCE:
            floor = round(float(lowest) - _CAMERA_CLEARANCE, 3)
            notes.append(
                f"A camera's track has no floor, so z = {floor:g} m is taken. Set --floor."
            )
    if reading.floor:
        notes.append(f"The floor is at z = {floor:g} m in the files, and at 0 in the design.")
    if reading.tool_offset:
        notes.append(f"The tool is at {list(reading.tool_offset)} m in the recorded frame.")
    if floor:
        motions = {name: _moved(motion, [0, 0, -floor]) for name, motion in motions.items()}
    return Recordings(motions, notes)


def _stem(path: Path) -> str:
    return path.stem.removesuffix(".zarr").lstrip(".")


def _tracks(path: Path, reading: Reading, notes: list[str]) -> dict[str, Track]:
    suffix = path.suffix.lower()
    if not path.exists():
        raise InvalidInput(f"Cannot read {path}: No such file or directory.")
    if suffix in (".zarr", ".zip") or (path / "meta").is_dir():
        episodes = arrays.read_umi_zarr(path, reading.rate, reading.episodes, notes)
        return {f"_{n}" if len(episodes) > 1 else "": track for n, track in episodes.items()}
    if path.is_dir():
        raise InvalidInput(f"{path} is a folder. Name the motions in it, as in {path / '*.csv'}.")
    if suffix in (".xlsx", ".xls", ".ods", ".npz", ".bag", ".mcap", ".h5", ".pkl"):
        raise InvalidInput(f"{path} is in a format that is not read. Export it as CSV.")
    if suffix == ".npy":
        return {"": arrays.read_npy(path, reading.rate)}
    if suffix == ".json":
        return {"": arrays.read_iphumi(path)}
    return {"": read_text_track(read_text(path, MAX_FILE_BYTES), str(path), reading.rate)}


def _with_tool(motion: Motion, reading: Reading) -> Motion:
    if not reading.tool_offset:
        return motion
    offset, poses = np.array(reading.tool_offset), {}
    for name, each in motion.end_effectors.items():
        twice = 2 * np.cross(each[:, 4:], offset)
        turned = offset + each[:, 3:4] * twice + np.cross(each[:, 4:], twice)
        poses[name] = np.hstack([each[:, :3] + turned, each[:, 3:]])
    return motion.model_copy(update={"end_effectors": poses})


def _moved(motion: Motion, offset: Sequence[float]) -> Motion:
    shift = np.array([*offset, 0, 0, 0, 0])
    poses = {name: each + shift for name, each in motion.end_effectors.items()}
    return motion.model_copy(update={"end_effectors": poses})
