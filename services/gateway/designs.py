"""`POST /v1/designs`, from JSON, msgpack or a form with motion files."""

import asyncio
import re
import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response

from motorium.core import Brief, InvalidInput, wire
from motorium.core.data import designs
from motorium.core.data.artifacts import artifact_path
from motorium.core.data.files import parse_yaml
from motorium.core.data.motions import Reading, read_motions
from motorium.core.designer import MAX_MOTIONS
from motorium.services.client.messages import MAX_SESSION_BYTES, DesignRequest, Job
from motorium.services.designing import load_designer
from motorium.services.gateway.bodies import given_encoding, read_body
from motorium.services.gateway.forms import Text, is_multipart, read_form
from motorium.services.gateway.jobs import started
from motorium.services.gateway.openapi import PROBLEMS, documented
from motorium.services.jobs import design_job
from motorium.services.jobs.queue import Queue
from motorium.services.jobs.robots import embodiment_of

_AS_YAML = ("limits", "tool_offset")


def design_routes(queue: Queue) -> APIRouter:
    router = APIRouter(tags=["jobs"], responses=PROBLEMS)

    def accept(asked: DesignRequest) -> Job:
        if asked.robot:
            asked = asked.model_copy(update={"robot": embodiment_of(asked.robot)})
        if asked.save_as:
            _check_saving(asked.save_as, asked.brief())
        load_designer(asked.designer).check(asked.brief())
        return queue.store.add(
            queue.store.new_key(), design_job.KIND, wire.encode(asked, "msgpack")
        )

    @router.post("/v1/designs", **documented(DesignRequest, Job, 202))
    async def start_design(request: Request) -> Response:
        """Start a job that designs a robot for some motions, or finds where to mount an arm.

        As `multipart/form-data`, each `motion` is a file, the other fields are text, and `rate`,
        `floor`, `tool_offset` and `episodes` say how to read the files.
        """
        if is_multipart(request):
            asked = await _read_form(request)
        else:
            encoding, body = given_encoding(request), await read_body(request, MAX_SESSION_BYTES)
            asked = await asyncio.to_thread(wire.decode, DesignRequest, body, encoding)
        return await started(await asyncio.to_thread(accept, asked), queue, request)

    return router


def _check_saving(name: str, brief: Brief) -> None:
    if artifact_path("design", name).exists():
        raise InvalidInput(f"There is a design {name} already. Choose another name.")
    # These two are trusted when the design is read back, so a client must not supply them.
    if brief.robot and {designs.MODEL, designs.ROBOT} & set(map(str.lower, brief.robot.assets)):
        raise InvalidInput(f"An asset may not be named {designs.MODEL} or {designs.ROBOT}.")


async def _read_form(request: Request) -> DesignRequest:
    paths: list[Path] = []

    def place(field: str, parts: tuple[str, ...]) -> Path:
        if field in ("robot", "space", "limits", "reward"):
            raise InvalidInput(f"The form's {field} must be text. Only motions are sent as files.")
        paths.append(Path(folder, str(len(paths) + 1), parts[-1].lstrip(".") or "motion"))
        return paths[-1]

    with tempfile.TemporaryDirectory() as folder:
        texts = await read_form(request, place, MAX_SESSION_BYTES, MAX_MOTIONS)
        return await asyncio.to_thread(_from_form, texts, paths)


def _from_form(texts: list[Text], paths: list[Path]) -> DesignRequest:
    fields: dict[str, Any] = {}
    for text in texts:
        if (name := text.name) in fields:
            raise InvalidInput(f"The form has {name[:40]} twice. Give all of it in one field.")
        fields[name] = parse_yaml(str(text), name) if name in _AS_YAML else str(text)
    if not paths:
        raise InvalidInput("The form has no file. With curl, send one as -F motion=@FILE.")
    how = {name: fields.pop(name) for name in Reading.model_fields if name in fields}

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
