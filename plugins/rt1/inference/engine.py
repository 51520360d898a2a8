"""Runs control steps for any number of sessions at once."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.language.encoder import Vectors
from motorium.plugins.rt1.model.network import Network, fit_picture
from motorium.plugins.rt1.model.reader import pad

Stage = Callable[..., Tensor]


@dataclass(frozen=True)
class Memory:
    """What is kept for one instruction in one session."""

    conditioning: Tensor
    frames: deque[Tensor]


@dataclass(frozen=True)
class Answer:
    vector: Floats
    """The action, in the checkpoint's channels."""
    affordance: float


Request = tuple[Memory, Sequence[Pixels]]


class Engine:
    def __init__(self, network: Network, see: Stage, think: Stage) -> None:
        self._network, self._see, self._think = network, see, think
        self._device = network.bins.step.device

    @torch.inference_mode()
    def begin(self, words: Vectors) -> Memory:
        """Start on the instruction that has these word vectors."""
        conditioning = self._network.condition(torch.from_numpy(pad(words))[None].to(self._device))
        return Memory(conditioning[0], deque(maxlen=self._network.design.history))

    @torch.inference_mode()
    def step(self, requests: Sequence[Request]) -> list[Answer]:
        """Answer each session's newest pictures, and remember them."""
        if not requests:
            return []
        memories = [memory for memory, _ in requests]
        pictures = [
            torch.from_numpy(np.stack([fit_picture(seen[camera], size) for _, seen in requests]))
            for camera, size in enumerate(self._network.design.image_sizes)
        ]
        conditioning = torch.stack([memory.conditioning for memory in memories])
        tokens = self._see(conditioning, *(batch.to(self._device) for batch in pictures))
        for memory, frame in zip(memories, tokens, strict=True):
            memory.frames.append(frame)
        answers: dict[int, Answer] = {}
        for length in {len(memory.frames) for memory in memories}:
            alike = [i for i, memory in enumerate(memories) if len(memory.frames) == length]
            history = torch.stack([torch.stack(tuple(memories[i].frames)) for i in alike])
            rows = self._network.answer(self._think(history)).cpu().numpy().astype(float)
            answers |= {i: Answer(row[:-1], row[-1]) for i, row in zip(alike, rows, strict=True)}
        return [answers[index] for index in range(len(requests))]
