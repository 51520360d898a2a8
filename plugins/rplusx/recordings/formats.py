"""Finds recordings, and tells their formats."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.faults import Damaged, naming
from motorium.plugins.rplusx.recordings.lenses import Lens
from motorium.plugins.rplusx.recordings.members import Member, contents, is_hidden
from motorium.plugins.rplusx.recordings.realsense import RealSense
from motorium.plugins.rplusx.recordings.record3d import Record3D
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.seven_scenes import COLOUR, SevenScenesFolder
from motorium.plugins.rplusx.recordings.stray import StrayScan
from motorium.plugins.rplusx.recordings.tum import TumFolder
from motorium.plugins.rplusx.recordings.video import Video

_Reader = Callable[[Path, Lens | None], Recording]

_BY_SUFFIX: dict[str, _Reader] = {
    **dict.fromkeys((".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif"), Video),
    ".bag": RealSense,
    ".db3": RealSense,
    ".r3d": Record3D,
}


def find_recordings(paths: Iterable[Path | str]) -> list[Path]:
    """The recordings at or under these paths. A path with none is kept, for its error."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        for each in list(_search(path, set())) or [path]:
            found.setdefault(os.path.realpath(each), each)
    return list(found.values())


def open_recording(path: Path | str, intrinsics: Sequence[float] | None = None) -> Recording:
    """`intrinsics` is [fx, fy, cx, cy] at full size, and serves if the recording has none."""
    path = Path(path)
    lens = None if intrinsics is None else Lens.of(intrinsics, f"--intrinsics for {path}")
    with naming(path):
        if not path.exists():
            raise InvalidInput(f"{path} does not exist. Check the path.")
        if reader := _reader(path):
            return reader(path, lens)
        if path.is_file() and path.suffix.lower() != ".zip":
            return Video(path, lens)
    raise InvalidInput(
        f"{path} is not a recording. Give a video, a .bag, .db3 or .r3d file, a Stray Scanner "
        "folder or zip file, or an unzipped TUM or 7-Scenes folder."
    )


def _reader(path: Path) -> _Reader | None:
    if path.is_dir():
        if (path / "rgb.txt").is_file():
            return TumFolder
        if any(COLOUR.fullmatch(file.name) for file in path.iterdir()):
            return SevenScenesFolder
        return _app_reader(path)
    if not path.is_file():
        return None
    if path.suffix.lower() == ".zip":
        with contents(path) as top:
            return _app_reader(top)
    return _BY_SUFFIX.get(path.suffix.lower())


def _app_reader(top: Member) -> _Reader | None:
    # Any two will do, so that a folder that has lost a file is not taken for a plain video.
    if sum((top / name).exists() for name in ("odometry.csv", "camera_matrix.csv", "rgb.mp4")) > 1:
        return StrayScan
    is_record3d = (top / "metadata").is_file() or (top / "rgbd/0.depth").exists()
    return Record3D if is_record3d and (top / "rgbd").exists() else None


def _search(path: Path, seen: set[Path]) -> Iterator[Path]:
    try:
        is_broken_link = path.suffix.lower() in _BY_SUFFIX and not path.exists()
        if is_broken_link or _reader(path):
            yield path
        elif path.is_dir() and path.resolve() not in seen:  # Links may run in a circle.
            seen.add(path.resolve())
            for child in sorted(path.iterdir()):
                if not is_hidden(child.name):
                    yield from _search(child, seen)
    except (OSError, Damaged):  # It may be a recording, so opening it must name the fault.
        yield path
