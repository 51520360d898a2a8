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
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from motorium.core import Unavailable

_BEFORE_IMPORT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    # Makes Ray take 127.0.0.1 as its address, on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # Other users of this machine can reach loopback.
    "RAY_AUTH_MODE": "token",
    # Camera frames travel in the call itself, and not through the object store.
    "RAY_max_direct_call_object_size": "4000000",
}
_OBJECT_STORE_BYTES = 400 << 20


@contextmanager
def private_ray(actors: int) -> Iterator[None]:
    """Run Ray for the length of the block, and leave no process or file behind."""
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
        on_terminate = signal.getsignal(signal.SIGTERM)
        try:
            with patch.dict(os.environ, HOME=folder):
                ray.init(
                    address="local",
                    num_cpus=actors,
                    include_dashboard=False,
                    object_store_memory=_OBJECT_STORE_BYTES,
                    logging_level=logging.ERROR,
                    _temp_dir=folder,
                )
            signal.signal(signal.SIGTERM, on_terminate)  # Ray's own exits with an error code.
            yield
        finally:
            ray.shutdown(wait_for_processes=True)
