"""Starts Ray, the models and the web server, and stops them all."""

import asyncio
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import uvicorn

from motorium.core import InvalidInput, Unavailable
from motorium.core.data.files import home
from motorium.core.private_ray import private_ray
from motorium.services.client.messages import MAX_BODY_BYTES
from motorium.services.gateway.local_only import is_loopback
from motorium.services.jobs.store import Store

if TYPE_CHECKING:
    from motorium.services.actors.models import Models


def serve(
    overrides_by_model: Mapping[str, Sequence[str]],
    host: str,
    port: int,
    *,
    all_required: bool,
    on_ready: Callable[[str], None],
) -> None:
    """Serve until interrupted. `on_ready` is given the URL once the models have loaded."""
    with _listen(host, port) as listener, private_ray(actors=len(overrides_by_model)):
        from motorium.services.actors.models import Models
        from motorium.services.gateway.app import create_app
        from motorium.services.jobs.queue import Queue

        models, queue = Models(overrides_by_model), Queue(Store(home().absolute() / "jobs"))
        config = uvicorn.Config(
            create_app(models, queue),
            lifespan="off",
            log_level="warning",
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,  # Compression costs 30 ms a camera frame.
            timeout_graceful_shutdown=2,
        )
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
            server = uvicorn.Server(config)
            jobs = runner.get_loop().create_task(queue.serve())
            runner.run(_run(server, listener, models, all_required, lambda: on_ready(url)))
            jobs.cancel()


def _listen(host: str, port: int) -> socket.socket:
    if not is_loopback(host):
        raise InvalidInput(
            f"The gateway has no authentication, so it listens only on loopback, not on {host}. "
            f"From another machine, use a tunnel: ssh -L {port}:127.0.0.1:{port} THIS_MACHINE"
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise Unavailable(
            f"Cannot listen on {host}:{port}: {reason}. Try another --port."
        ) from None


async def _run(
    server: uvicorn.Server,
    listener: socket.socket,
    models: "Models",
    all_required: bool,
    on_ready: Callable[[], None],
) -> None:
    async def announce() -> None:
        await models.load()
        failures = [model.failure for model in models.all if model.failure]
        if failures and (all_required or len(failures) == len(models.all)):
            server.should_exit = True
            raise failures[0]
        for failure in failures:
            print(f"Not served: {failure}", file=sys.stderr)
        on_ready()

    loading = asyncio.create_task(announce())
    await server.serve([listener])
    if not loading.cancel():
        loading.result()
