"""The encoder that DINOv2, SigLIP and OWL-ViT share, run straight from their weights."""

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


def attend(query: Tensor, key: Tensor, value: Tensor, *, causal: bool = False) -> Tensor:
    """With heads of 64 numbers."""
    q, k, v = (x.unflatten(-1, (-1, 64)).transpose(1, 2) for x in (query, key, value))
    return (
        functional.scaled_dot_product_attention(q, k, v, is_causal=causal)
        .transpose(1, 2)
        .flatten(2)
    )


@dataclass(frozen=True)
class FeedForward:
    before: Pair
    up: Pair
    down: Pair
    gelu: str
    """How it is approximated: `none`, `tanh` or `sigmoid`."""

    def __call__(self, x: Tensor) -> Tensor:
        wide = functional.linear(norm(x, self.before), *self.up)
        if self.gelu == "sigmoid":
            return x + functional.linear(wide * torch.sigmoid(1.702 * wide), *self.down)
        return x + functional.linear(functional.gelu(wide, approximate=self.gelu), *self.down)


@dataclass(frozen=True)
class Block:
    before: Pair
    into: Pair
    out: Pair
    feed_forward: FeedForward


def feed_forward(weights: Weights, layer: str, before: str, gelu: str) -> FeedForward:
    first, up, down = (weights.pair(f"{layer}.{name}") for name in (before, "mlp.fc1", "mlp.fc2"))
    return FeedForward(first, up, down, gelu)


def clip_blocks(weights: Weights, layers: int, gelu: str) -> list[Block]:
    """Of a tower whose weights are named as CLIP's are."""
    return [
        Block(
            weights.pair(f"{layer}.layer_norm1"),
            weights.pair(*(f"{layer}.self_attn.{part}_proj" for part in "qkv")),
            weights.pair(f"{layer}.self_attn.out_proj"),
            feed_forward(weights, layer, "layer_norm2", gelu),
        )
        for layer in (f"encoder.layers.{index}" for index in range(layers))
    ]


def encode(
    blocks: Sequence[Block], x: Tensor, lengths: Sequence[int] | None = None, causal: bool = False
) -> Tensor:
    """`lengths` split the tokens into sequences that do not see each other."""
    for block in blocks:
        mixed = functional.linear(norm(x, block.before), *block.into)
        runs = (run.chunk(3, dim=-1) for run in mixed.split(list(lengths or x.shape[1:2]), dim=1))
        seen = torch.cat([attend(q, k, v, causal=causal) for q, k, v in runs], dim=1)
        x = block.feed_forward(x + functional.linear(seen, *block.out))
    return x
