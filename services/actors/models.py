"""The gateway's handles on its model actors. Import this only once Ray is running."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from motorium.core import MotoriumError, Needs, NotFound, Unavailable
from motorium.services.actors.host import ModelHost, Ticket, Turn, unknown_session

MAX_BATCH = 16
_FIRST_PAUSE, _LONGEST_PAUSE = 0.003, 0.1

_logger = logging.getLogger(__name__)


class Model:
    """One actor. If it dies it is restarted without its sessions, and no call is repeated."""

    def __init__(self, name: str, overrides: Sequence[str], tag: str) -> None:
        self.name, self.tag = name, tag
        self.needs: Needs | None = None
        """Known once the model has loaded."""
        self.failure: MotoriumError | None = None
        self._batches = False
        self._waiting: list[tuple[Turn, asyncio.Future[bytes]]] = []
        self._serving: asyncio.Task[None] | None = None
        host: Any = ray.remote(num_cpus=1, max_restarts=-1, max_task_retries=0)(ModelHost)
        self._actor = host.remote(name, list(overrides), str(Path.home()))

    async def call(self, method: str, *arguments: object) -> Any:
        """Run a method of ModelHost, and wait for any work that it has set aside."""
        result, pause = await self._call(method, *arguments), _FIRST_PAUSE
        while isinstance(result, Ticket):
            await asyncio.sleep(pause := min(1.2 * pause, _LONGEST_PAUSE))
            result = await self._call("collect", result)
        return result

    async def _call(self, method: str, *arguments: object) -> Any:
        try:
            return await getattr(self._actor, method).remote(*arguments)
        except RayTaskError as error:
            if isinstance(error.cause, MotoriumError):
                raise error.cause from None
            _logger.error("%s failed in %s:\n%s", self.name, method, error)
            raise PolicyFault(f"{self.name} failed. The gateway's log has the cause.") from None
        except RayError as error:
            _logger.error("The actor of %s is down: %s", self.name, error)
            raise Unavailable(
                f"{self.name} stopped and is restarting. Its sessions are lost; open new ones."
            ) from None

    async def act(self, turn: Turn) -> bytes:
        """Turns that arrive while the actor is busy go to it together. A lone one never waits."""
        if not self._batches:
            return await self.call("act", *turn)
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append((turn, reply))
        self._serving = self._serving or asyncio.create_task(self._serve())
        return await reply

    async def _serve(self) -> None:
        while self._waiting:
            firsts = {item[0][0]: item for item in reversed(self._waiting)}
            batch = [item for item in self._waiting if firsts[item[0][0]] is item][:MAX_BATCH]
            for item in batch:
                self._waiting.remove(item)
            try:
                results = await self.call("act_together", [turn for turn, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            for (_, reply), result in zip(batch, results, strict=True):
                if reply.cancelled():
                    continue
                if isinstance(result, Exception):
                    reply.set_exception(result)
                else:
                    reply.set_result(result)
        self._serving = None

    async def load(self) -> Needs:
        """Wait until the model has loaded, or raise the reason that it cannot."""
        try:
            needs: Needs = self.needs or await self.call("needs")
            self._batches = self._batches if self.needs else await self.call("batches")
        except MotoriumError as error:
            self.failure = error
            raise
        self.needs, self.failure = needs, None
        return needs


class PolicyFault(Unavailable):
    """A plugin raised something other than a MotoriumError."""

    http_status = 500


class Models:
    """All that a gateway serves. A session's id tells its model, so the gateway keeps no list."""

    def __init__(self, overrides_by_name: Mapping[str, Sequence[str]]) -> None:
        self.all = [
            Model(name, overrides, tag=f"{index:x}-")
            for index, (name, overrides) in enumerate(overrides_by_name.items())
        ]

    def named(self, name: str) -> Model:
        for model in self.all:
            if model.name == name:
                return model
        raise NotFound.among("policy", name, (model.name for model in self.all))

    def of_session(self, key: str) -> Model:
        for model in self.all:
            if key.startswith(model.tag):
                return model
        raise unknown_session(key)

    async def load(self) -> None:
        """Wait for every model to load or fail."""
        await asyncio.gather(*(model.load() for model in self.all), return_exceptions=True)
