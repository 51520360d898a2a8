"""Hands unfinished jobs to a Ray actor, one at a time. Import this only once Ray is running."""

import asyncio
import logging
from collections import Counter
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from motorium.core import MotoriumError
from motorium.services.client.messages import Problem
from motorium.services.jobs.store import Store
from motorium.services.jobs.worker import Worker

_MOST_CRASHES, _LOOK_EVERY = 3, 2.0

_logger = logging.getLogger(__name__)


class Queue:
    def __init__(self, store: Store) -> None:
        self.store, self.added = store, asyncio.Event()
        self._crashes = Counter[str]()

    @cached_property
    def _actor(self) -> Any:
        """Started by the first job, so that a gateway with none does not pay for it."""
        worker: Any = ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=0)(Worker)
        return worker.remote(str(self.store.folder), str(Path.home()))

    async def serve(self) -> None:
        """Runs until cancelled. It begins with whatever an earlier gateway left unfinished."""
        while True:
            self.added.clear()
            try:
                for job in await asyncio.to_thread(self.store.all, unfinished=True):
                    await self._run(job.id)
            except (MotoriumError, OSError) as error:
                _logger.error("%s", error)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.added.wait(), _LOOK_EVERY)

    async def _run(self, key: str) -> None:
        try:
            await self._actor.run.remote(key)
        except RayError as error:
            _logger.error("The actor of job %s is down: %s", key, error)
            self._crashes[key] += 1
            if self._crashes[key] >= _MOST_CRASHES:
                problem = Problem.of_status(500, f"The job's process died {_MOST_CRASHES} times.")
                await asyncio.to_thread(self.store.update, key, state="failed", error=problem)
