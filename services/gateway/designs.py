"""`POST /v1/designs`, from JSON, msgpack or a form with motion files."""

import asyncio
import re
import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.datastructures import FormData, UploadFile

from motorium.core import InvalidInput, wire
from motorium.core.data.files import parse_yaml
from motorium.core.data.motions import Reading, read_motions
from motorium.core.designer import MAX_MOTIONS
from motorium.services import catalogue
from motorium.services.client.messages import MAX_SESSION_BYTES, DesignRequest, Job
from motorium.services.designing import load_designer
from motorium.services.gateway.bodies import given_encoding, read_body, reply
from motorium.services.gateway.openapi import PROBLEMS, documented
from motorium.services.jobs.queue import Queue

_AS_YAML = ("limits", "tool_offset")


def design_routes(queue: Queue) -> APIRouter:
    router = APIRouter(tags=["jobs"], responses=PROBLEMS)

    def accept(asked: DesignRequest) -> Job:
        if isinstance(asked.robot, str):
            asked = asked.model_copy(update={"robot": catalogue.installed_embodiment(asked.robot)})
        load_designer(asked.designer).check(asked.brief())
        return queue.store.add("design", wire.encode(asked, "msgpack"))

    @router.post("/v1/designs", **documented(DesignRequest, Job, 202))
    async def start_design(request: Request) -> Response:
        """Start a job that designs a robot for some motions, or finds where to mount an arm.

        As `multipart/form-data`, each `motion` is a file, the other fields are text, and `rate`,
        `floor`, `tool_offset` and `episodes` say how to read the files.
        """
        body = await read_body(request, MAX_SESSION_BYTES)
        if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):

            async def again() -> dict[str, Any]:
                return {"type": "http.request", "body": body}

            async with Request(request.scope, again).form(max_files=MAX_MOTIONS) as form:
                asked = await asyncio.to_thread(_from_form, form)
        else:
            asked = await asyncio.to_thread(
                wire.decode, DesignRequest, body, given_encoding(request)
            )
        job = await asyncio.to_thread(accept, asked)
        queue.added.set()
        return reply(request, job, 202, location=f"/v1/jobs/{job.id}")

    return router


def _from_form(form: FormData) -> DesignRequest:
    items = form.multi_items()
    fields: dict[str, Any] = {
        name: parse_yaml(value, name) if name in _AS_YAML else value
        for name, value in items
        if isinstance(value, str)
    }
    uploads = [value for _, value in items if isinstance(value, UploadFile)]
    for name, value in items:
        if isinstance(value, UploadFile) and name in ("robot", "space", "limits", "reward"):
            raise InvalidInput(f"The form's {name} must be text. Only motions are sent as files.")
        if isinstance(value, str) and len(form.getlist(name)) > 1:
            raise InvalidInput(f"The form has {name[:40]} twice. Give all of it in one field.")
    if not uploads:
        raise InvalidInput("The form has no file. With curl, send one as -F motion=@FILE.")
    how = {name: fields.pop(name) for name in Reading.model_fields if name in fields}
    with tempfile.TemporaryDirectory() as folder:
        paths = [_saved(upload, Path(folder, str(n))) for n, upload in enumerate(uploads, 1)]

        def unplaced(text: str) -> str:
            for path in reversed(paths):
                text = text.replace(str(path), path.name)
            return re.sub(r"--(rate|floor|episodes)", r"the field \1", text)

        try:
            read = read_motions(paths, wire.validate(Reading, how, "The form"))
        except InvalidInput as error:
            raise type(error)(unplaced(str(error))) from None
    fields |= {"motions": read.motions, "notes": list(map(unplaced, read.notes))}
    return wire.validate(DesignRequest, fields, "The form")


def _saved(upload: UploadFile, folder: Path) -> Path:
    """Of the name that a client gives, only the last part's printable characters are used."""
    given = (upload.filename or "").replace("\\", "/").rpartition("/")[2]
    name = "".join(filter(str.isprintable, given)).lstrip(".")
    if len(name.encode()) > 200:
        raise InvalidInput("A file's name may have 200 bytes.")
    folder.mkdir()
    (path := folder / (name or "motion")).write_bytes(upload.file.read())
    return path
