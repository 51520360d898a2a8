"""Batches that hold a fixed number of windows from each dataset, and depend only on the step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from motorium.core import InvalidInput
from motorium.plugins.rt1.training.settings import Settings
from motorium.plugins.rt1.training.store import Split, Store

MOST_VALIDATION_WINDOWS = 1024
"""Of each dataset."""


@dataclass(frozen=True)
class Batch:
    """Windows x frames x the rest. Frames past the end of a window's episode are not `present`."""

    fronts: list[Tensor]
    words: Tensor
    action: Tensor
    focus: Tensor
    present: Tensor
    valid: Tensor
    feasible: Tensor


def shares(weights: Sequence[float], batch: int) -> list[int]:
    """Whole numbers that sum to the batch, as near as can be to the weights, and none zero."""
    if batch < len(weights):
        raise InvalidInput(f"A batch of {batch} cannot hold {len(weights)} datasets.")
    wanted, counts = np.array(weights) / sum(weights) * batch, np.ones(len(weights), int)
    for _ in range(batch - len(weights)):
        counts[np.argmax(wanted - counts)] += 1
    return counts.tolist()


class Batches:
    def __init__(self, stores: Sequence[Store], settings: Settings, device: torch.device) -> None:
        self._stores, self._settings, self._device = stores, settings, device
        sizes = [len(store.frames["train"]) for store in stores]
        self.counts = shares(settings.mix or sizes, settings.batch)

    def training(self, step: int, part: slice = slice(None)) -> Batch:
        """A step's batch, or the part of it that is one worker's."""
        random = np.random.default_rng([self._settings.seed, step])
        sources = np.repeat(np.arange(len(self._stores)), self.counts)
        stores = [self._stores[source] for source in sources.tolist()]
        starts = random.integers([len(store.frames["train"]) for store in stores])
        sayings = None
        if self._settings.shuffle_instructions:
            sayings = random.integers([len(store.words) for store in stores])[part]
        return self._read("train", sources[part], starts[part], sayings)

    def validation(self, at_once: int) -> Iterator[Batch]:
        for source, store in enumerate(self._stores):
            count = len(store.frames["validation"])
            starts = np.linspace(0, count - 1, min(count, MOST_VALIDATION_WINDOWS)).astype(int)
            for first in range(0, len(starts), at_once):
                some = starts[first : first + at_once]
                yield self._read("validation", 0 * some + source, some, None)

    def _read(
        self,
        split: Split,
        sources: NDArray[np.int64],
        starts: NDArray[np.int64],
        sayings: NDArray[np.int64] | None,
    ) -> Batch:
        first = self._stores[0]
        rows = np.zeros((len(starts), self._settings.model.history), first.frames[split].kind)
        words = np.zeros(len(starts), first.words.kind)
        for index, store in enumerate(self._stores):
            own = slice(*np.searchsorted(sources, [index, index + 1]))
            store.frames[split].read(starts[own], rows[own])
            said = rows["instruction"][own, 0] if sayings is None else sayings[own]
            store.words.read(said, words[own])

        def tensor(values: np.ndarray) -> Tensor:
            return torch.from_numpy(np.ascontiguousarray(values)).to(self._device)

        present = rows["episode"] == rows["episode"][:, :1]
        cameras = range(len(self._settings.model.image_sizes))
        return Batch(
            fronts=[tensor(rows[f"front{camera}"]) for camera in cameras],
            words=tensor(words).float(),
            action=tensor(rows["action"]),
            focus=tensor(rows["focus"]),
            present=tensor(present),
            valid=tensor(present * rows["valid"]),
            feasible=tensor(rows["feasible"]),
        )
