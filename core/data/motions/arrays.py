"""Motions in `.npy` files, iPhUMI's JSON and UMI's zarr."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from motorium.core.data.files import read_json
from motorium.core.data.motions.table import EXAMPLE, moment
from motorium.core.data.motions.text import from_angles
from motorium.core.data.motions.track import GRIPPER_WIDTH, Track
from motorium.core.errors import InvalidInput, TooLarge
from motorium.core.fields import Floats

MAX_POSES = 5_000_000

_UMI_RATE = 59.94
_Z_UP_FROM_ARKIT = np.array([[0, 0, -1, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
_LOOKING_ALONG_Z = np.diag([1, -1, -1, 1])
_SAFE_CODECS = {"blosc", "zstd", "zlib", "gzip", "lz4", "bz2", "bytes", "crc32c", "transpose"}
"""Another of zarr's codecs would run code from the file."""


def read_npy(path: Path, rate: float | None) -> Track:
    try:
        array = np.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError):
        raise InvalidInput(f"{path} is empty, cut off, or not a NumPy array of numbers.") from None
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "fiu":
        raise InvalidInput(f"{path} is not a NumPy array of numbers.")
    if array.shape[1:] not in ((4, 4), (1, 4, 4), (2, 4, 4)):
        raise InvalidInput(
            f"{path} has shape {array.shape}, which does not say what its numbers are. Save 4 x 4 "
            f"matrices as (N, 4, 4), or (N, 2, 4, 4) for left and right, or CSV: {EXAMPLE}."
        )
    if len(array) > MAX_POSES:
        raise TooLarge(f"{path} holds more than the limit of {MAX_POSES} poses.")
    if not rate:
        raise InvalidInput(
            f"{path} has no clock. Add --rate with its poses a second, as in --rate 60."
        )
    hands = np.array(array, float).reshape(
        len(array), array.shape[1] if array.ndim > 3 else 1, 4, 4
    )
    names = ("tool_left", "tool_right") if hands.shape[1] == 2 else ("tool",)
    poses = {name: _poses(hands[:, index], path) for index, name in enumerate(names)}
    return Track(str(path), np.arange(len(array)) / rate, poses)


def read_iphumi(path: Path) -> Track:
    content = read_json(path)
    try:
        stamps, matrices = content["poseTimes"], np.array(content["poseTransforms"], float)
        times = np.array(
            [moment(each) if isinstance(each, str) else each for each in stamps], float
        )
        matrices = matrices.reshape(len(times), 4, 4)
    except (KeyError, TypeError, ValueError):
        raise InvalidInput(
            f"{path} is not an iPhUMI recording, which has poseTimes, and a 4 x 4 matrix in "
            "poseTransforms for each."
        ) from None
    poses = _poses(_Z_UP_FROM_ARKIT @ matrices @ _LOOKING_ALONG_Z, path)
    return Track(str(path), times, {"tool": poses}, of_camera=True)


def read_umi_zarr(path: Path, rate: float | None, most: int, notes: list[str]) -> dict[int, Track]:
    """Some episodes, by number. Of two grippers, UMI counts the right one first."""
    import zarr

    try:
        store: Any = path if path.is_dir() else zarr.storage.ZipStore(path, mode="r")
        names = zipfile.ZipFile(path).namelist() if path.is_file() else []
        inside = next(
            (n.partition("meta/episode_ends")[0] for n in names if "meta/episode_ends" in n), ""
        )
        group = zarr.open_group(store, mode="r", path=inside, use_consolidated=False)
        ends = _array(group, "meta/episode_ends").astype(int)
        sides = ("_right", "_left") if "data/robot1_eef_pos" in group else ("",)
        poses, grippers = {}, {}
        for index, side in enumerate(sides):
            turns = from_angles(_array(group, f"data/robot{index}_eef_rot_axis_angle"))
            poses[f"tool{side}"] = np.hstack([_array(group, f"data/robot{index}_eef_pos"), turns])
            if (width := f"data/robot{index}_gripper_width") in group:
                opening = _array(group, width).reshape(len(turns))
                grippers[f"gripper{side}"] = opening / GRIPPER_WIDTH
        if not len(ends) or ends.max() > len(turns) or np.diff(ends, prepend=0).min() < 0:
            raise ValueError("its episode_ends do not fit its poses")
    except (KeyError, ValueError, TypeError, OSError, RuntimeError, zipfile.BadZipFile) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InvalidInput(f"{path} is not a whole UMI zarr dataset: {reason}.") from None
    if len(ends) > most:
        notes.append(f"{path}: took {most} of its {len(ends)} episodes. --episodes changes that.")
    tracks = {}
    for number in np.linspace(0, len(ends) - 1, min(most, len(ends))).round().astype(int).tolist():
        span = slice(ends[number - 1] if number else 0, ends[number])
        times = np.arange(span.stop - span.start) / (rate or _UMI_RATE)
        parts = ({name: each[span] for name, each in kind.items()} for kind in (poses, grippers))
        tracks[number] = Track(f"episode {number} of {path}", times, next(parts), next(parts))
    return tracks


def _array(group: Any, name: str) -> Floats:
    array = group[name]
    metadata = json.loads(json.dumps(array.metadata.to_dict(), default=lambda c: c.get_config()))
    codecs = [
        metadata.get("compressor"),
        *(metadata.get("filters") or ()),
        *metadata.get("codecs", ()),
    ]
    if unknown := {c.get("id") or c.get("name") for c in codecs if c} - _SAFE_CODECS:
        raise ValueError(f"{name} uses the codec {unknown.pop()}, which is not read")
    if max(array.size, np.prod(array.chunks)) > 3 * MAX_POSES:
        raise ValueError(f"{name} is past the limit of {MAX_POSES} poses")
    return np.asarray(array[:], float)


def _poses(matrices: Floats, path: Path) -> Floats:
    from scipy.spatial.transform import Rotation

    known = np.isfinite(matrices).all(axis=(1, 2)) & matrices[:, :3, :3].any(axis=(1, 2))
    turns = matrices[known, :3, :3]
    skew = np.abs(turns @ turns.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2), initial=0)
    bad = (skew > 0.02) | (np.linalg.det(turns) < 0) | matrices[known, 3, :3].any(axis=1)
    if bad.any():
        raise InvalidInput(
            f"In {path}, pose {np.flatnonzero(known)[bad.argmax()]} is not a rigid transform. Each "
            "needs a rotation at its top left and the position in its last column."
        )
    poses = np.full((len(matrices), 7), np.nan)
    if known.any():
        quaternions = Rotation.from_matrix(turns).as_quat(scalar_first=True)
        poses[known] = np.hstack([matrices[known, :3, 3], quaternions])
    if (largest := np.abs(poses[known, :3]).max(initial=0)) > 100:
        raise InvalidInput(f"In {path}, the positions reach {largest:g}. Save them in metres.")
    return poses
