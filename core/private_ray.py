"""A Ray cluster of one machine that listens on loopback and contacts nothing.

Left to its defaults, Ray binds every interface, and asks cloud metadata addresses who it is even
with usage statistics off.
"""

import logging
import os
import secrets
import signal
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from motorium.core.errors import Unavailable

_BEFORE_IMPORT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    # Makes Ray take 127.0.0.1 as its address, on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # Otherwise a call that outlives the block would start another Ray, with the defaults.
    "RAY_ENABLE_AUTO_CONNECT": "0",
    # Other users of this machine can reach loopback.
    "RAY_AUTH_MODE": "token",
    # Camera frames travel in the call itself, and not through the object store.
    "RAY_max_direct_call_object_size": "4000000",
}
_OBJECT_STORE_BYTES = 400 << 20


@contextmanager
def private_ray(actors: int, quiet: bool = False) -> Iterator[None]:
    """Run Ray for the length of the block, and leave no process or file behind.

    `quiet` drops what its processes print.
    """
    if "ray" in sys.modules and any(os.environ.get(k) != v for k, v in _BEFORE_IMPORT.items()):
        raise Unavailable("Ray was imported with its own network settings. Use a new process.")
    os.environ.update(_BEFORE_IMPORT)
    import ray

    # Ray's sockets live in this folder, and a socket's path may have only about 100 bytes.
    short = None if len(tempfile.gettempdir()) < 20 or os.name != "posix" else "/tmp"
    with tempfile.TemporaryDirectory(prefix="mr-", dir=short, ignore_cleanup_errors=True) as folder:
        # Finding this file in its home stops Ray from asking the metadata addresses.
        (Path(folder) / "ray_bootstrap_config.yaml").write_text("{}")
        token = Path(folder) / ".ray" / "auth_token"  # Ray would make one, but noisily.
        token.parent.mkdir(mode=0o700)
        token.touch(mode=0o600)
        token.write_text(secrets.token_hex(32))
        earlier = set(psutil.Process().children(recursive=True))
        # Off the main thread Ray installs no signal handler of its own, and cannot be interrupted
        # half started. The thread must outlive Ray, whose processes die with it.
        with ThreadPoolExecutor(1) as thread:
            try:
                with _signals_deferred(), patch.dict(os.environ, HOME=folder):
                    thread.submit(
                        ray.init,
                        address="local",
                        num_cpus=actors,
                        include_dashboard=False,
                        object_store_memory=_OBJECT_STORE_BYTES,
                        logging_level=logging.ERROR,
                        log_to_driver=not quiet,
                        _temp_dir=folder,
                    ).result()
                yield
            finally:
                with _signals_deferred():
                    started = set(psutil.Process().children(recursive=True)) - earlier
                    thread.submit(ray.shutdown, wait_for_processes=True).result()
                    _end(started)


def _end(processes: set[psutil.Process]) -> None:
    """An agent that is still starting when Ray stops does not notice, and would live on."""
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(list(processes), timeout=1)


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Hold Ctrl-C and its like until the end of the block."""
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    caught: list[int] = []
    handlers = {
        number: signal.signal(number, lambda received, _: caught.append(received))
        for number in (getattr(signal, name) for name in names)
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if caught:
        signal.raise_signal(caught[0])
