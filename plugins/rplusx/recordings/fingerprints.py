"""Digests of recordings, from samples so that their size does not matter."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.rplusx.recordings.members import Member, read_member

_SAMPLES = 64
_SAMPLE_BYTES = 1 << 16


def of_file(path: Path) -> str:
    """From the length and evenly spread blocks, which cover a small file wholly."""
    length = path.stat().st_size
    digest = hashlib.sha256(str(length).encode())
    with path.open("rb") as file:
        for offset in _spread(max(length - _SAMPLE_BYTES, 0)):
            file.seek(offset)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()


def of_frames(times: Floats, files: Callable[[int], Iterable[Member]]) -> str:
    """From every frame's time and the files of evenly spread frames."""
    digest = hashlib.sha256(np.rint(times * 1e3).astype("<i8").tobytes())
    for index in _spread(len(times) - 1):
        for file in files(index):
            if file.is_file():  # A missing one is reported when its time comes.
                digest.update(read_member(file))
    return digest.hexdigest()


def _spread(last: int) -> list[int]:
    return sorted({last * step // _SAMPLES for step in range(_SAMPLES + 1)})
