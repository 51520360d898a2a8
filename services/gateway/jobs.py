"""The routes under /v1/jobs."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, StreamingResponse

from motorium.core import NotFound
from motorium.services.client.messages import Job
from motorium.services.gateway.bodies import reply
from motorium.services.gateway.openapi import PREFER, PROBLEMS
from motorium.services.jobs.queue import Queue

MAX_WAIT_SECONDS = 60

_WAIT = re.compile(r'(?:^|,)\s*wait\s*=\s*"?([0-9]+\.?[0-9]*)', re.IGNORECASE)
_APART = {"content-security-policy": "sandbox allow-scripts", "x-content-type-options": "nosniff"}
"""A report's script runs, but not as a page of the gateway's own."""


def _preferred_wait(request: Request) -> float:
    """The seconds in RFC 7240's `Prefer: wait=N`."""
    found = _WAIT.search(",".join(request.headers.getlist("prefer")))
    return min(float(found[1]), MAX_WAIT_SECONDS) if found else 0


async def started(job: Job, queue: Queue, request: Request) -> Response:
    """The reply to the request that added a job."""
    queue.notice(job)
    job = await queue.wait(job, _preferred_wait(request))
    return reply(request, job, 200 if job.finished else 202, location=f"/v1/jobs/{job.id}")


def job_routes(queue: Queue) -> APIRouter:
    router, store = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=PROBLEMS), queue.store

    @router.get("", response_model_exclude_none=True)
    def list_jobs() -> list[Job]:
        """Every job, newest first."""
        return store.all()[::-1]

    @router.get("/{id}", response_model_exclude_none=True, openapi_extra=PREFER)
    async def read_job(id: str, request: Request) -> Job:
        """The job's state and progress and, once it is done, its result and files."""
        return await queue.wait(await asyncio.to_thread(store.get, id), _preferred_wait(request))

    @router.delete("/{id}", response_model_exclude_none=True)
    async def cancel_job(id: str, forget: bool = False) -> Job:
        """Cancel the job. One that has finished keeps its files, unless `forget` removes it all."""
        job = await queue.cancel(id)
        if forget:
            await asyncio.to_thread(store.forget, id)
        return job

    @router.get("/{id}/events", response_class=StreamingResponse)
    def follow_job(id: str) -> Response:
        """Server-sent events: the job each time it changes, until it finishes."""
        store.get(id)  # Once the stream has begun, it is too late for a 404.

        async def changes() -> AsyncIterator[str]:
            with suppress(NotFound):
                async for job in queue.watch(id):
                    yield f"data: {job.model_dump_json(exclude_none=True)}\n\n"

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
