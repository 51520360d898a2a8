"""The encoder that DINOv2 and both of SigLIP's towers share, run straight from their weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from motorium.core.data.downloads import pretrained_file
from motorium.core.learning.processor import Processor

Pair = tuple[Tensor, Tensor]
"""A weight and a bias."""


@cache
def processor() -> Processor:
    return Processor.choose("auto", "auto")


def use_threads(count: int) -> None:
    torch.set_num_threads(count)
    cv2.setNumThreads(count)


class Weights:
    def __init__(self, model: str, prefix: str = "") -> None:
        self._path, self._prefix = pretrained_file(model, "model.safetensors"), prefix

    def __getitem__(self, name: str) -> Tensor:
        # Opened each time, so that the file's pages do not stay in memory beside their copies.
        with safe_open(self._path, "pt") as file:
            return file.get_tensor(self._prefix + name).to(processor().device, processor().dtype)

    def pair(self, *names: str) -> Pair:
        """Of several layers side by side."""
        weight, bias = (
            torch.cat([self[f"{n}.{part}"] for n in names]) for part in ("weight", "bias")
        )
        return weight, bias


def norm(x: Tensor, pair: Pair) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:], *pair, eps=1e-6)


def attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """With heads of 64 numbers."""
    heads = (x.unflatten(-1, (-1, 64)).transpose(1, 2) for x in (query, key, value))
    return functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)


@dataclass(frozen=True)
class FeedForward:
    before: Pair
    up: Pair
    down: Pair
    gelu: str

    def __call__(self, x: Tensor) -> Tensor:
        wide = functional.linear(norm(x, self.before), *self.up)
        return x + functional.linear(functional.gelu(wide, approximate=self.gelu), *self.down)


@dataclass(frozen=True)
class Block:
    before: Pair
    into: Pair
    out: Pair
    feed_forward: FeedForward


def encode(blocks: Sequence[Block], x: Tensor, lengths: Sequence[int] | None = None) -> Tensor:
    """`lengths` split the tokens into sequences that do not see each other."""
    for block in blocks:
        mixed = functional.linear(norm(x, block.before), *block.into)
        runs = mixed.split(list(lengths or x.shape[1:2]), dim=1)
        seen = torch.cat([attend(*run.chunk(3, dim=-1)) for run in runs], dim=1)
        x = block.feed_forward(x + functional.linear(seen, *block.out))
    return x
