"""Hands unfinished jobs to Ray actors, and tells of their end. Import this once Ray is running."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from motorium.core import MotoriumError
from motorium.services.client.messages import Job, Problem
from motorium.services.jobs.store import Store
from motorium.services.jobs.worker import Worker

_MOST_CRASHES = 3
_LOOK_FOR_JOBS_EVERY, _LOOK_AT_PROGRESS_EVERY = 2.0, 0.2
_FORGET_EVERY = 60.0

_logger = logging.getLogger(__name__)


class Queue:
    """Quick jobs have one lane, and the rest another."""

    def __init__(self, store: Store) -> None:
        self.store, self._ended = store, asyncio.Event()
        self._lanes = {quick: _Lane(store, quick, self._wake_watchers) for quick in (False, True)}

    async def serve(self) -> None:
        """Runs until cancelled. It begins with whatever an earlier gateway left unfinished."""
        with suppress(MotoriumError, OSError):  # The lanes meet the same fault, and log it.
            await asyncio.to_thread(self.store.clear_up_all)
        lanes = (lane.serve() for lane in self._lanes.values())
        await asyncio.gather(*lanes, self._forget_old_answers())

    def notice(self, job: Job) -> None:
        """Start on a job that has just been added to the store."""
        self._lanes[job.quick].added.set()

    async def cancel(self, key: str) -> Job:
        job = await asyncio.to_thread(self.store.update, key, state="cancelled")
        await asyncio.to_thread(self.store.clear_up, key)
        self._wake_watchers()
        return job

    async def watch(self, key: str) -> AsyncIterator[Job]:
        """The job each time it changes, until it finishes. Its end is told at once."""
        told = None
        while not (told and told.finished):
            ended = self._ended
            if (job := await asyncio.to_thread(self.store.get, key)) != told:
                yield (told := job)
            if not job.finished:
                await _at_most(ended, _LOOK_AT_PROGRESS_EVERY)

    async def wait(self, job: Job, seconds: float) -> Job:
        """The job when it finishes, or as it last was when the time is up."""
        if seconds and not job.finished:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    async for latest in self.watch(job.id):
                        job = latest
        return job

    async def _forget_old_answers(self) -> None:
        while True:
            try:
                await asyncio.to_thread(self.store.forget_old_answers)
            except (MotoriumError, OSError) as error:
                _logger.error("%s", error)
            await asyncio.sleep(_FORGET_EVERY)

    def _wake_watchers(self) -> None:
        self._ended.set()
        self._ended = asyncio.Event()


class _Lane:
    """Runs its jobs one at a time, in an actor that lives on so that loaded models stay warm."""

    def __init__(self, store: Store, quick: bool, on_end: Callable[[], None]) -> None:
        self._store, self._quick, self._on_end = store, quick, on_end
        self.added, self._crashes = asyncio.Event(), Counter[str]()

    @cached_property
    def _actor(self) -> Any:
        """Started by the first job, so that a gateway with none does not pay for it."""
        worker: Any = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=0)(Worker)
        return worker.remote(str(self._store.folder.parent), str(Path.home()))

    async def serve(self) -> None:
        while True:
            self.added.clear()
            try:
                for job in await asyncio.to_thread(self._store.all, unfinished=True):
                    if job.quick == self._quick:
                        await self._run(job.id)
                        self._on_end()
            except (MotoriumError, OSError) as error:
                _logger.error("%s", error)
            await _at_most(self.added, _LOOK_FOR_JOBS_EVERY)

    async def _run(self, key: str) -> None:
        try:
            await self._actor.run.remote(key)
        except RayError as error:
            _logger.error("The actor of job %s is down: %s", key, error)
            self._crashes[key] += 1
            if self._crashes[key] >= _MOST_CRASHES:
                problem = Problem.of_status(500, f"The job's process died {_MOST_CRASHES} times.")
                await asyncio.to_thread(self._store.update, key, state="failed", error=problem)
            await asyncio.to_thread(self._store.clear_up, key)


async def _at_most(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
