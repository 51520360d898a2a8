"""Finds recordings, and tells their formats."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from motorium.core.errors import InvalidInput
from motorium.plugins.rplusx.recordings.faults import naming
from motorium.plugins.rplusx.recordings.lenses import Lens
from motorium.plugins.rplusx.recordings.members import is_hidden
from motorium.plugins.rplusx.recordings.recording import Recording
from motorium.plugins.rplusx.recordings.seven_scenes import COLOUR, SevenScenesFolder
from motorium.plugins.rplusx.recordings.tum import TumFolder
from motorium.plugins.rplusx.recordings.video import Video

_Reader = Callable[[Path, Lens | None], Recording]

_VIDEOS = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif")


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
        return Video(path, lens)


def _reader(path: Path) -> _Reader | None:
    if path.is_dir():
        if (path / "rgb.txt").is_file():
            return TumFolder
        return SevenScenesFolder if any(COLOUR.fullmatch(f.name) for f in path.iterdir()) else None
    return Video if path.suffix.lower() in _VIDEOS else None


def _search(path: Path, seen: set[Path]) -> Iterator[Path]:
    if _reader(path):
        yield path
    elif path.is_dir() and path.resolve() not in seen:
        seen.add(path.resolve())
        for child in sorted(path.iterdir()):
            if not is_hidden(child.name):
                yield from _search(child, seen)
