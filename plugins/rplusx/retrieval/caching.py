"""Vectors that take a while to make from one of the package's files, and so are kept on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from motorium.core.data.files import replacing


def cached_arrays(
    source: Path, recipe: str, make: Callable[[], dict[str, Any]]
) -> dict[str, np.ndarray]:
    """They are made again if the file or the `recipe` changes."""
    digest = hashlib.sha256(source.read_bytes() + recipe.encode()).hexdigest()[:16]
    path = platformdirs.user_cache_path("motorium") / f"{source.stem}-{digest}.npz"
    if not path.is_file():
        with replacing(path) as scratch:
            np.savez(scratch, **make())
    with np.load(path) as saved:
        return dict(saved)
