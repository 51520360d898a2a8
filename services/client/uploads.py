"""A multipart form that is read from disk as it is sent.

httpx's own wants every file open at once, and a recording may be a folder of 100,000.
"""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from pydantic_core import to_json

from motorium.core import InvalidInput, TooLarge
from motorium.services.client.messages import MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from motorium.services.client.progress import Show

_CHUNK = 1 << 20


@dataclass(frozen=True)
class _File:
    heading: bytes
    path: Path
    size: int

    def chunks(self) -> Iterator[bytes]:
        yield self.heading
        try:
            with self.path.open("rb") as file:
                for start in range(0, self.size, _CHUNK):
                    wanted = min(_CHUNK, self.size - start)
                    if len(chunk := file.read(wanted)) < wanted:
                        raise InvalidInput(f"{self.path} shrank while it was sent. Try again.")
                    yield chunk
        except OSError as error:
            _unreadable(error)


class Form:
    def __init__(self, fields: Mapping[str, object], uploads: Mapping[str, Sequence[Path]]) -> None:
        self._boundary = secrets.token_hex(16)
        self._text = b"".join(
            self._heading(f"name={_quoted(name)}\r\nContent-Type: application/json")
            + to_json(value)
            for name, value in fields.items()
        )
        self._files = [
            _File(self._heading(f"name={_quoted(field)}; filename={_quoted(name)}"), path, size)
            for field, paths in uploads.items()
            for name, path, size in _files_in(paths)
        ]
        self._end = f"\r\n--{self._boundary}--\r\n".encode()
        self._size = len(self._text + self._end) + sum(len(f.heading) + f.size for f in self._files)
        if self._size > MAX_UPLOAD_BYTES or len(self._files) > MAX_UPLOAD_FILES:
            raise TooLarge(
                f"A request may upload {MAX_UPLOAD_BYTES >> 30} GB in {MAX_UPLOAD_FILES} files. "
                "Send fewer at a time."
            )

    @property
    def headers(self) -> dict[str, str]:
        kind = f"multipart/form-data; boundary={self._boundary}"
        return {"content-type": kind, "content-length": str(self._size)}

    def chunks(self, show: Show) -> Iterator[bytes]:
        yield self._text
        sent = len(self._text)
        for file in self._files:
            for chunk in file.chunks():
                show("Uploading", (sent := sent + len(chunk)) / self._size)
                yield chunk
        yield self._end

    def _heading(self, about: str) -> bytes:
        return f"\r\n--{self._boundary}\r\nContent-Disposition: form-data; {about}\r\n\r\n".encode()


def _files_in(paths: Sequence[Path]) -> Iterator[tuple[str, Path, int]]:
    """Each file's name in the form, its path and its size."""
    folders: dict[str, Path] = {}
    for path in paths:
        name, files = Path(os.path.normpath(path.absolute())).name, [path]
        if path.is_dir():
            if (other := folders.setdefault(name, path)) is not path:
                raise InvalidInput(f"{other} and {path} would share a name. Send them one by one.")
            try:
                files = sorted(_walk(path))
            except OSError as error:
                _unreadable(error)
            if not files:
                raise InvalidInput(f"{path} holds no files, so there is nothing to upload.")
        for file in files:
            if not file.is_file():
                raise InvalidInput(f"Cannot upload {file}: there is no such file.")
            yield (name / file.relative_to(path)).as_posix(), file, file.stat().st_size


def _walk(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Follows links, but not one that leads back to a folder on the way here."""
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in above:
        for child in path.iterdir():
            yield from _walk(child, (*above, real))


def _quoted(name: str) -> str:
    plain = "".join(each if each.isprintable() and each != "\\" else "_" for each in name)
    return '"' + plain.replace('"', '\\"') + '"'


def _unreadable(error: OSError) -> NoReturn:
    raise InvalidInput(f"Cannot read {error.filename}: {error.strerror}.") from None
