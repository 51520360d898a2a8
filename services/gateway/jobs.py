"""The routes under /v1/jobs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, StreamingResponse

from motorium.core import NotFound
from motorium.services.client.messages import Job
from motorium.services.gateway.openapi import PROBLEMS
from motorium.services.jobs.store import Store

_LOOK_EVERY = 0.2
_APART = {"content-security-policy": "sandbox allow-scripts", "x-content-type-options": "nosniff"}
"""A report's script runs, but not as a page of the gateway's own."""


def job_routes(store: Store) -> APIRouter:
    router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=PROBLEMS)

    @router.get("", response_model_exclude_none=True)
    def list_jobs() -> list[Job]:
        """Every job, newest first."""
        return store.all()[::-1]

    @router.get("/{id}", response_model_exclude_none=True)
    def read_job(id: str) -> Job:
        """The job's state and progress and, once it is done, its scores and files."""
        return store.get(id)

    @router.delete("/{id}", response_model_exclude_none=True)
    def cancel_job(id: str, forget: bool = False) -> Job:
        """Cancel the job. One that has finished keeps its files, unless `forget` removes it all."""
        job = store.update(id, state="cancelled")
        if forget:
            store.forget(id)
        return job

    @router.get("/{id}/events", response_class=StreamingResponse)
    def follow_job(id: str) -> Response:
        """Server-sent events: the job each time it changes, until it finishes."""
        first = store.get(id)

        async def changes() -> AsyncIterator[str]:
            job, sent = first, None
            with suppress(NotFound):
                while not (sent and sent.finished):
                    if job != sent:
                        yield f"data: {(sent := job).model_dump_json(exclude_none=True)}\n\n"
                        continue
                    await asyncio.sleep(_LOOK_EVERY)
                    job = await asyncio.to_thread(store.get, id)

        return StreamingResponse(changes(), media_type="text/event-stream")

    @router.get("/{id}/files/{name:path}", response_class=FileResponse)
    def read_file(id: str, name: str) -> Response:
        """One of the files that the job lists."""
        job = store.get(id)
        if job.state != "done":
            raise NotFound(f"The job is {job.state}, so it has no files.")
        if name not in job.files or not (path := store.files_of(id) / name).is_file():
            raise NotFound.among("file", name, set(job.files) - {name})
        return FileResponse(path, headers=_APART)

    return router
