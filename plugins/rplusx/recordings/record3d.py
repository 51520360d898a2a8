"""What the Record3D app exports as .r3d, zipped or not."""

import json
import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lzfse
import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core import CameraFrame
from motorium.core.errors import TooLarge
from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings import pictures, poses
from motorium.plugins.rplusx.recordings.faults import Damaged
from motorium.plugins.rplusx.recordings.fingerprints import of_frames
from motorium.plugins.rplusx.recordings.grid import Grid
from motorium.plugins.rplusx.recordings.lenses import Lens, Size, required
from motorium.plugins.rplusx.recordings.members import (
    MAX_BYTES,
    Member,
    contents,
    read_member,
    short_name,
)
from motorium.plugins.rplusx.recordings.recording import Recording

_TO_OPENCV = Rotation.from_euler("x", 180, degrees=True)
"""ARKit's camera has y up and looks along -z."""


class Record3D(Recording):
    has_depth = True

    def __init__(self, path: Path, lens: Lens | None) -> None:
        self.path = path
        with contents(path) as top:
            text = read_member(top / "metadata")
            try:
                facts = dict(json.loads(text))
                self._times = _times(facts, top)
                self._full = (int(facts["w"]), int(facts["h"]))
                self._depth_size = (int(facts.get("dw", 0)), int(facts.get("dh", 0)))
                lenses = _per_frame(facts, "perFrameIntrinsicCoeffs", len(self._times), 4)
                track = _per_frame(facts, "poses", len(self._times), 7)
                matrix = np.array(facts.get("K") or [], float).reshape(-1, 3).T  # By columns.
            except KeyError as error:
                raise Damaged(f"its metadata has no {error}") from None
            except (ValueError, TypeError, OverflowError, RecursionError):
                raise Damaged("its metadata is not the JSON that Record3D writes") from None
        if min(self._full) < 1:
            raise Damaged("its metadata gives the pictures no size")
        if lenses is None:
            lens = Lens.from_matrix(matrix, path / "metadata") if matrix.any() else lens
            lenses = np.broadcast_to(required(lens, path).values, (len(self._times), 4))
        self._lenses, self._poses = lenses, None
        # A camera that was not tracked stays at one point.
        if track is not None and (track[:, 4:] != track[0, 4:]).any():
            self._poses = poses.z_up(poses.from_xyzw(track[:, 4:], track[:, :4], path), _TO_OPENCV)
        self.seconds, self.level = float(self._times[-1]), self._poses is not None

    def _fingerprint(self) -> str:
        with contents(self.path) as top:
            return of_frames(self._times, lambda index: [top / f"rgbd/{index}.jpg"])

    def _frames(self, grid: Grid, longest: int) -> Iterator[CameraFrame]:
        turns = 0 if self._poses is None else poses.upright_turns(self._poses)
        with contents(self.path) as top:
            for index in grid.choose(self._times):
                rgb, _ = pictures.read_colour(top / f"rgbd/{index}.jpg", longest)
                size = pictures.size_of(rgb)
                frame = CameraFrame.model_construct(
                    time=float(self._times[index]),
                    rgb=rgb,
                    depth=self._depth(top, index, size),
                    intrinsics=Lens.of(self._lenses[index], self.path).scaled(self._full, size),
                    pose=None if self._poses is None else poses.known(self._poses[index]),
                )
                yield poses.turned(frame, turns)

    def _depth(self, top: Member, index: int, size: Size) -> pictures.Metres:
        file, grades = top / f"rgbd/{index}.depth", top / f"rgbd/{index}.conf"
        data, (width, height) = _unpacked(file), self._depth_size
        if min(width, height) < 1:  # Older files do not say, but depth has the colour's shape.
            scale = math.sqrt(len(data) / 4 / math.prod(self._full))
            width, height = (round(side * scale) for side in self._full)
        if not data or len(data) != 4 * width * height:
            raise Damaged(f"{short_name(file)} does not hold {width} x {height} 32-bit depths")
        pictures.check_same_view((width, height), self._full, file)
        depth = np.frombuffer(data, "<f4").reshape(height, width)
        if grades.exists():
            depth = pictures.confident(depth, np.frombuffer(_unpacked(grades), np.uint8), grades)
        return pictures.metres(np.where(np.isfinite(depth) & (depth > 0), depth, 0), 1, size)


def _times(facts: dict[str, Any], top: Member) -> Floats:
    if facts.get("frameTimestamps"):
        times = np.array(facts["frameTimestamps"], float).ravel()
    else:
        count = len(facts.get("poses") or [])
        while (top / f"rgbd/{count}.jpg").exists():
            count += 1
        times = np.arange(count) / (float(facts["fps"]) or math.nan)
    if not (times.size and np.isfinite(times).all() and (np.diff(times) >= 0).all()):
        raise Damaged("its metadata does not give its frames rising times")
    return times - times[0]


def _per_frame(facts: dict[str, Any], key: str, count: int, width: int) -> Floats | None:
    if not facts.get(key):
        return None
    rows = np.array(facts[key], float)
    if rows.shape != (count, width):
        raise Damaged(f"in its metadata, {key} is not {width} numbers for each of {count} frames")
    return rows


def _unpacked(file: Member) -> bytes:
    data = read_member(file)
    try:
        if _unpacked_size(data) > MAX_BYTES:
            raise TooLarge(f"{file} unpacks to more than the limit of {MAX_BYTES >> 20} MB.")
        return lzfse.decompress(data)
    except (lzfse.error, struct.error):
        raise Damaged(f"{short_name(file)} is not whole LZFSE data") from None


def _unpacked_size(data: bytes) -> int:
    """The sum of what LZFSE's blocks declare. The library itself would take any amount."""
    offset = total = 0
    while (kind := data[offset : offset + 4]) != b"bvx$":
        (length,) = struct.unpack_from("<I", data, offset + 4)
        total += length
        if kind == b"bvx-":
            offset += 8 + length
        elif kind == b"bvxn":
            offset += 12 + struct.unpack_from("<I", data, offset + 8)[0]
        elif kind == b"bvx2":
            literals, matches, header = struct.unpack_from("<QQI", data, offset + 8)
            offset += max(header, 32) + (literals >> 20 & 0xFFFFF) + (matches >> 40 & 0xFFFFF)
        else:
            raise struct.error
    return total
