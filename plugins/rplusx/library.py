"""A library on disk: a folder for each recording, with a file for each clip.

Files appear whole, so a search may run during an ingest, and an ingest may be killed at any moment.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from motorium.core import InvalidInput, NotFound
from motorium.core.data.files import read_json, replacing, require_empty
from motorium.core.fields import Record
from motorium.core.wire import validate
from motorium.plugins.rplusx.clip import Clip

VERSION = 1

_INDEX, _PROGRESS = "library.json", "recording.json"


class Progress(Record):
    """How far a recording has been ingested."""

    video: str
    until: float = 0.0
    """Seconds."""
    finished: bool = False
    intrinsics: tuple[float, ...] | None = None
    """Any that the user gave."""


class Shelf:
    """One recording's part of a library."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def progress(self) -> Progress | None:
        path = self.folder / _PROGRESS
        return validate(Progress, read_json(path), str(path)) if path.is_file() else None

    def note(self, progress: Progress) -> None:
        with replacing(self.folder / _PROGRESS) as scratch:
            scratch.write_text(progress.model_dump_json(indent=1), encoding="utf-8")

    def clip_path(self, start: float) -> Path:
        return self.folder / f"{round(1000 * start):09}.safetensors"

    def clip_paths(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*.safetensors"))


def _same(one: Clip, other: Clip) -> bool:
    alike = (
        one.looks[role] @ other.looks.get(role, 0 * one.looks[role]) > 0.99 for role in one.looks
    )
    return one.facts.video == other.facts.video and all(alike)


class Library:
    def __init__(self, folder: Path) -> None:
        if not (folder / _INDEX).is_file():
            raise NotFound(
                f"{folder} is not a library. Make one with `motorium rplusx ingest VIDEO --library "
                f"{folder}`."
            )
        if (version := read_json(folder / _INDEX).get("version")) != VERSION:
            raise InvalidInput(
                f"{folder} has format version {version}. This release reads {VERSION}."
            )
        self.folder, self._read = folder, dict[tuple[Path, int], Clip]()

    @classmethod
    def create(cls, folder: Path) -> "Library":
        """Or open the one that is there."""
        if not (folder / _INDEX).exists():
            require_empty(folder)
            with replacing(folder / _INDEX) as scratch:
                scratch.write_text(json.dumps({"version": VERSION}) + "\n", encoding="utf-8")
        return cls(folder)

    @contextmanager
    def shelf(self, fingerprint: str) -> Iterator[Shelf]:
        """A second ingest of the same recording waits here for the first."""
        folder = self.folder / "recordings" / fingerprint[:24]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / ".lock").acquire()
        except OSError as error:
            raise InvalidInput(f"Cannot write to {self.folder}: {error.strerror}.") from None
        with lock:
            for scrap in folder.glob(".*.partial.*"):
                scrap.unlink()
            yield Shelf(folder)

    def drop_copies_of(self, whole: Shelf) -> None:
        """A damaged recording has another fingerprint once it is mended."""
        for folder in (self.folder / "recordings").iterdir():
            progress = Shelf(folder).progress() if folder != whole.folder else None
            for path in Shelf(folder).clip_paths() if progress and not progress.finished else ():
                if (twin := whole.folder / path.name).exists() and _same(
                    *map(Clip.read, (path, twin))
                ):
                    path.unlink()

    def clips(self) -> list[Clip]:
        """As they are now. A file that has not changed gives the same object as before."""
        shelves, read = map(Shelf, sorted((self.folder / "recordings").glob("*"))), {}
        for path in (path for shelf in shelves for path in shelf.clip_paths()):
            with suppress(FileNotFoundError):  # An ingest is making it again.
                key = path, path.stat().st_mtime_ns
                read[key] = self._read.get(key) or Clip.read(path)
        self._read = read
        return list(read.values())
