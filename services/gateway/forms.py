"""Reads a multipart form, and writes its files to disk as they arrive."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from fastapi import Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from motorium.core import InvalidInput, TooLarge, Unavailable
from motorium.services.client.messages import MAX_SESSION_BYTES
from motorium.services.gateway.bodies import chunks, media_type

MAX_FIELDS, MAX_NAME_BYTES, MAX_DEPTH = 1000, 200, 16

Place = Callable[[str, tuple[str, ...]], Path]
"""Takes a field's name and the safe parts of its file's name. Gives a new path, or refuses."""


@dataclass
class Text:
    """A field that is not a file."""

    name: str
    is_json: bool = False
    content: bytearray = field(default_factory=bytearray)

    def __str__(self) -> str:
        return self.content.decode(errors="replace")


def is_multipart(request: Request) -> bool:
    return media_type(request) == "multipart/form-data"


async def read_form(request: Request, place: Place, max_bytes: int, max_files: int) -> list[Text]:
    """The fields other than files, in order."""
    boundary = parse_options_header(request.headers["content-type"])[1].get(b"boundary")
    if not boundary:
        raise InvalidInput("The form's Content-Type has no boundary. Let your client set it.")
    reader = _Reader(place, max_files)
    try:
        parser = reader.parser(boundary)
        async for chunk in chunks(request, max_bytes):
            await asyncio.to_thread(parser.write, chunk)
    except FormParserError:
        raise InvalidInput("The body is not valid multipart/form-data.") from None
    except (FileExistsError, NotADirectoryError):
        raise InvalidInput(f"Two of the form's files claim {reader.latest}. Rename one.") from None
    except OSError as error:
        raise Unavailable(f"The gateway cannot store {reader.latest}: {error.strerror}.") from None
    finally:
        reader.abandon()
    if not reader.whole:
        raise InvalidInput("The form is cut off before its end.")
    return reader.texts


def _safe_parts(name: str) -> tuple[str, ...]:
    """Of a name that is absolute or climbs, only the last part is kept."""
    parts = re.split(r"[/\\]", "".join(filter(str.isprintable, name)))
    if not parts[0] or ".." in parts:
        parts = parts[-1:]
    parts = [part for part in parts if part not in ("", ".", "..")]
    if len(parts) > MAX_DEPTH or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise InvalidInput(
            f"A file's name may have {MAX_DEPTH} parts, of {MAX_NAME_BYTES} bytes each."
        )
    return tuple(parts) or ("upload",)


class _Reader:
    def __init__(self, place: Place, max_files: int) -> None:
        self._place, self._max_files = place, max_files
        self.texts: list[Text] = []
        self.whole, self.latest = False, "the form"
        self._headers: dict[bytes, bytes] = {}
        self._header, self._value = bytearray(), bytearray()
        self._files = self._text_bytes = 0
        self._file: IO[bytes] | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_part_begin": self._headers.clear,
                "on_header_field": lambda data, start, end: self._header.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._value.extend(data[start:end]),
                "on_header_end": self._keep_header,
                "on_headers_finished": self._begin_part,
                "on_part_data": lambda data, start, end: self._write(data[start:end]),
                "on_part_end": self._end_part,
                "on_end": self._end,
            },
        )

    def abandon(self) -> None:
        with suppress(OSError):  # A full disk has been reported already.
            self._end_part()

    def _keep_header(self) -> None:
        self._headers[bytes(self._header).lower()] = bytes(self._value)
        self._header, self._value = bytearray(), bytearray()

    def _begin_part(self) -> None:
        options = parse_options_header(self._headers.get(b"content-disposition"))[1]
        name, file = (options.get(k, b"").decode(errors="replace") for k in (b"name", b"filename"))
        if not file:
            kind = parse_options_header(self._headers.get(b"content-type"))[0]
            self.texts.append(Text(name, is_json=kind.endswith(b"json")))
        self._files += bool(file)
        if self._files > self._max_files or len(self.texts) > MAX_FIELDS:
            raise TooLarge(f"A form may have {self._max_files} files and {MAX_FIELDS} fields.")
        if file:
            parts = _safe_parts(file)
            path, self.latest = self._place(name, parts), "/".join(parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb")

    def _write(self, data: bytes) -> None:
        if self._file:
            self._file.write(data)
            return
        self._text_bytes += len(data)
        if self._text_bytes > MAX_SESSION_BYTES:
            raise TooLarge(f"The form's text is larger than {MAX_SESSION_BYTES >> 20} MB.")
        self.texts[-1].content += data

    def _end_part(self) -> None:
        file, self._file = self._file, None
        if file:
            file.close()

    def _end(self) -> None:
        self.whole = True
