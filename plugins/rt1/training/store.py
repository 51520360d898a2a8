"""A dataset made ready for training, as files of equal rows that are read at random.

Rows are read with `pread` and not mapped, so memory does not grow with the dataset.
"""

import os
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from motorium.core.data.files import read_json
from motorium.core.fields import Record, Vector
from motorium.core.wire import validate

Split = Literal["train", "validation"]
INDEX = "index.json"


class Index(Record):
    """Written last, so a folder that has one is whole."""

    fields: list[tuple[str, str, tuple[int, ...]]]
    """The name, type and shape of each part of a frame's row."""
    word_shape: tuple[int, int]
    instructions: tuple[str, ...]
    demonstrated: tuple[int, ...]
    """The instructions that come with actions, and not only as things that cannot be done."""
    lowest: Vector
    highest: Vector
    mean: Vector
    deviation: Vector
    """These four are of the training actions."""
    judges_affordance: bool
    notes: tuple[str, ...]


class Rows:
    def __init__(self, path: Path, kind: np.dtype[Any]) -> None:
        self._file, self.kind = path.open("rb", buffering=0), kind
        self._count = path.stat().st_size // kind.itemsize

    def __len__(self) -> int:
        return self._count

    def read(self, starts: NDArray[np.int64], into: NDArray[Any]) -> None:
        """Fill each line of `into` with the rows from a start. Past the end it is left as it is."""
        lines = into.reshape(len(starts), -1).view(np.uint8) if len(starts) else ()
        for start, line in zip(starts.tolist(), lines, strict=True):
            os.preadv(self._file.fileno(), [line.data], start * self.kind.itemsize)

    def close(self) -> None:
        self._file.close()


class Store:
    def __init__(self, folder: Path) -> None:
        self.index = validate(Index, read_json(folder / INDEX), str(folder / INDEX))
        kind = np.dtype(self.index.fields)
        self.frames: dict[Split, Rows] = {
            "train": Rows(folder / "train", kind),
            "validation": Rows(folder / "validation", kind),
        }
        self.words = Rows(folder / "words", np.dtype((np.float16, self.index.word_shape)))

    def close(self) -> None:
        for rows in (*self.frames.values(), self.words):
            rows.close()
