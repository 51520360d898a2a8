"""DINOv2's descriptors, for only those patches of a picture that matter."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch.nn import functional

from motorium.core.data.episodes import Pixels
from motorium.core.language.encoder import Vectors
from motorium.core.vision.clouds import Mask
from motorium.core.vision.transformer import (
    Block,
    FeedForward,
    Pair,
    Weights,
    encode,
    norm,
)

MODEL = "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056"
PATCH = 14

_LAYERS, _TRAINED_GRID, _LEAST_GRID = 12, 37, 16
_MEAN, _SPREAD = np.array([[123.7, 116.3, 103.5], [58.4, 57.1, 57.4]], np.float32)


def _block(weights: Weights, layer: str) -> Block:
    def scaled(name: str, scale: str) -> Pair:
        (weight, bias), by = weights.pair(f"{layer}.{name}"), weights[f"{layer}.{scale}.lambda1"]
        return weight * by[:, None], bias * by

    into = weights.pair(*(f"{layer}.attention.attention.{it}" for it in ("query", "key", "value")))
    before, up = weights.pair(f"{layer}.norm2"), weights.pair(f"{layer}.mlp.fc1")
    feed_forward = FeedForward(before, up, scaled("mlp.fc2", "layer_scale2"), "none")
    out = scaled("attention.output.dense", "layer_scale1")
    return Block(weights.pair(f"{layer}.norm1"), into, out, feed_forward)


class Dino:
    def __init__(self) -> None:
        weights = Weights(MODEL)
        self._blocks = [_block(weights, f"encoder.layer.{index}") for index in range(_LAYERS)]
        kernel, self._bias = weights.pair("embeddings.patch_embeddings.projection")
        self._kernel, self._last = kernel.permute(0, 2, 3, 1).flatten(1), weights.pair("layernorm")
        places = weights["embeddings.position_embeddings"][0]
        self._first = weights["embeddings.cls_token"][0] + places[:1]
        self._places = places[1:].T.reshape(1, -1, _TRAINED_GRID, _TRAINED_GRID).float()
        self._grid = cache(self._resized)

    def _resized(self, side: int) -> torch.Tensor:
        grid = functional.interpolate(self._places, (side, side), mode="bicubic")
        return grid[0].permute(1, 2, 0).to(self._kernel)

    @torch.inference_mode()
    def describe(self, pictures: Sequence[tuple[Pixels, Mask]]) -> list[Vectors]:
        """For each picture, a unit vector for every patch that is marked in its grid."""
        runs = []
        for picture, marked in pictures:
            (rows, columns), side = marked.shape, max(*marked.shape, _LEAST_GRID)
            patches = picture.reshape(rows, PATCH, columns, PATCH, 3).swapaxes(1, 2)[marked]
            given = torch.from_numpy((patches - _MEAN) / _SPREAD).flatten(1).to(self._kernel)
            places = self._grid(side)[(side - rows) // 2 :, (side - columns) // 2 :][
                np.nonzero(marked)
            ]
            runs.append(
                torch.cat(
                    [self._first, functional.linear(given, self._kernel, self._bias) + places]
                )
            )
        if not runs:
            return []
        lengths = list(map(len, runs))
        tokens = norm(encode(self._blocks, torch.cat(runs)[None], lengths)[0], self._last)
        return [
            run[1:].cpu().numpy() for run in functional.normalize(tokens.float()).split(lengths)
        ]


dino = cache(Dino)
