"""Turns what goes wrong inside a recording into a message that names it."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from motorium.core.errors import InvalidInput


class Damaged(Exception):
    """Holds the cause, as a clause. `naming` adds the recording and the time."""


@dataclass
class Progress:
    time: float | None


@contextmanager
def naming(path: Path, time: float | None = None) -> Iterator[Progress]:
    """Reports damage met in the block, with the time that the block last noted."""
    progress = Progress(time)
    try:
        yield progress
    except (Damaged, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        where = "" if progress.time is None else f" after {progress.time:.1f} s"
        if isinstance(error, OSError):
            file, reason = error.filename or path, error.strerror or error
            raise InvalidInput(f"Cannot read {file}{where}: {reason}.") from None
        cause = error if isinstance(error, Damaged) else f"it does not unzip ({error})"
        raise InvalidInput(
            f"{path} is damaged{where}: {cause}. Copy it again from its source, or record it again."
        ) from None
