"""`POST /v1/plugins/{name}/{command}`: a served command as a job."""

import asyncio
import json
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response

from motorium.core import InvalidInput, TooLarge, wire
from motorium.services.client.messages import MAX_SESSION_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from motorium.services.gateway.bodies import declared_length, given_encoding, media_type, read_body
from motorium.services.gateway.forms import MAX_FIELDS, Text, is_multipart, read_form
from motorium.services.gateway.jobs import started
from motorium.services.jobs.queue import Queue
from motorium.services.jobs.served import AnyValue, Call, ServedCommand, served_command


def command_routes(queue: Queue) -> APIRouter:
    router, store = APIRouter(), queue.store

    # Each command has an entry of its own in the OpenAPI document.
    @router.post("/v1/plugins/{plugin}/{name}", include_in_schema=False)
    async def start_command(plugin: str, name: str, request: Request) -> Response:
        command = await asyncio.to_thread(served_command, f"{plugin}.{name}")
        key = await asyncio.to_thread(store.new_key)
        try:
            with store.lock(key):
                call = await _read_call(request, command, store.uploads_of(key))
                await asyncio.to_thread(command.arguments, call, store.uploads_of(key))
                kept = wire.encode(call, "msgpack")
                job = await asyncio.to_thread(store.add, key, command.name, kept, command.quick)
        except Exception:
            await asyncio.to_thread(store.clear_up, key)
            raise
        return await started(job, queue, request)

    return router


async def _read_call(request: Request, command: ServedCommand, folder: Path) -> Call:
    if is_multipart(request):
        free = shutil.disk_usage(folder.parent).free
        if free < declared_length(request) <= MAX_UPLOAD_BYTES:
            raise TooLarge(f"The gateway's disk has room for only {free >> 20} MB. Send less.")
        uploads = _Uploads(command, folder)
        texts = await read_form(request, uploads.place, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES)
        return Call(body=await asyncio.to_thread(_as_json, texts, command), uploads=uploads.given)
    encoding, body = given_encoding(request), await read_body(request, MAX_SESSION_BYTES)
    # `curl -d` says that JSON is a form too.
    if not body or (media_type(request).endswith("urlencoded") and body.lstrip()[:1] != b"{"):
        return Call(body=await asyncio.to_thread(_as_json, _url_encoded(body), command))
    return Call(body=body, encoding=encoding)


def _url_encoded(body: bytes) -> list[Text]:
    try:
        pairs = parse_qsl(body.decode(errors="replace"), True, max_num_fields=MAX_FIELDS)
    except ValueError:
        raise TooLarge(f"A form may have {MAX_FIELDS} fields.") from None
    return [Text(name, content=bytearray(value.encode())) for name, value in pairs]


def _as_json(texts: list[Text], command: ServedCommand) -> bytes:
    """A list is a repeated field, unless it is given whole as JSON."""
    fields: dict[str, Any] = {}
    lists: dict[str, list[str]] = {}
    for text in texts:
        parameter = command.parameters.get(text.name)
        if parameter and parameter.role == "upload" and not text.content:
            continue  # A browser sends this for a file that was not chosen.
        if parameter and parameter.repeats and not text.is_json and text.name not in fields:
            lists.setdefault(text.name, []).append(str(text))
        elif text.name in fields or text.name in lists:
            raise InvalidInput(f"The form has {text.name[:40]} twice. Give it once.")
        elif text.is_json:
            fields[text.name] = wire.decode(AnyValue, bytes(text.content), "json").root
        else:
            fields[text.name] = str(text)
    return json.dumps(fields | lists).encode()


class _Uploads:
    """Gives each file or folder a numbered folder of its own, so that it can keep its name."""

    def __init__(self, command: ServedCommand, folder: Path) -> None:
        self._takers, self._folder = [each.name for each in command.having("upload")], folder
        self.given: dict[str, list[str]] = {}
        self._numbers: dict[object, int] = {}

    def place(self, field: str, parts: tuple[str, ...]) -> Path:
        if field not in self._takers:
            takers = ", ".join(self._takers) or "none"
            raise InvalidInput(f"{field[:40]} takes no file. The fields that do: {takers}.")
        # Files that begin with the same folder belong together, and a lone file never does.
        group = (field, parts[0]) if len(parts) > 1 else object()
        if group not in self._numbers:
            self._numbers[group] = len(self._numbers)
            self.given.setdefault(field, []).append(f"{self._numbers[group]}/{parts[0]}")
        return self._folder.joinpath(str(self._numbers[group]), *parts)
