"""The files of a recording, which lie in a folder or in a zip file."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from motorium.core.errors import InvalidInput, TooLarge
from motorium.plugins.rplusx.recordings.faults import Damaged

Member = Path | zipfile.Path

MAX_BYTES = 256 << 20
"""For a picture or a table, once unzipped."""


@contextmanager
def contents(path: Path) -> Iterator[Member]:
    """A folder, or a zip file's top, or the one folder that the zip file wraps."""
    if path.is_dir():
        yield path
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Damaged("its list of contents is missing, as when a copy is cut short") from None
    with archive:
        top = zipfile.Path(archive)
        tops = {name.partition("/")[0] for name in archive.namelist()}
        shown = [name for name in tops if not is_hidden(name)]
        yield top / f"{shown[0]}/" if len(shown) == 1 else top


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def short_name(member: Member) -> str:
    return "/".join(Path(str(member)).parts[-2:])


def size(member: Member) -> int:
    if isinstance(member, Path):
        return member.stat().st_size
    return member.root.getinfo(member.at).file_size


def open_member(member: Member, max_bytes: int | None = MAX_BYTES) -> IO[bytes]:
    if not member.is_file():
        raise Damaged(f"{short_name(member)} is missing")
    if max_bytes and size(member) > max_bytes:
        raise TooLarge(f"{member} is larger than the limit of {max_bytes >> 20} MB.")
    try:
        return member.open("rb")
    except RuntimeError:
        raise InvalidInput(
            f"{member} is encrypted, or zipped in a way that is not read. Unzip it first."
        ) from None


def read_member(member: Member) -> bytes:
    with open_member(member) as file:
        return file.read(size(member))
