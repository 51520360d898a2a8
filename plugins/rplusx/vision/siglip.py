"""SigLIP: pictures and texts as unit vectors, whose dot product says how well they go together."""

import re
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from motorium.core.data.downloads import pretrained_file
from motorium.core.data.episodes import Pixels
from motorium.core.language.encoder import Vectors
from motorium.core.vision.transformer import (
    Weights,
    attend,
    clip_blocks,
    encode,
    feed_forward,
    norm,
)

MODEL = "google/siglip-base-patch16-224@7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
SIDE = 224
SHARPNESS = 117.0
"""The model's own factor from a dot product to a logit."""

_LAYERS, _TOKENS, _END = 12, 64, 1
_AT_ONCE = 16


def _units(vectors: torch.Tensor) -> Vectors:
    return functional.normalize(vectors.float()).cpu().numpy()


class PictureTower:
    def __init__(self) -> None:
        weights = Weights(MODEL, "vision_model.")
        self._blocks, self._last = (
            clip_blocks(weights, _LAYERS, "tanh"),
            weights.pair("post_layernorm"),
        )
        self._patches = weights.pair("embeddings.patch_embedding")
        self._places = weights["embeddings.position_embedding.weight"]
        weight, bias = (weights[f"head.attention.in_proj_{part}"] for part in ("weight", "bias"))
        width = weight.shape[1]
        self._query = functional.linear(weights["head.probe"], weight[:width], bias[:width])
        self._into, self._out = (
            (weight[width:], bias[width:]),
            weights.pair("head.attention.out_proj"),
        )
        self._head = feed_forward(weights, "head", "layernorm", "tanh")

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[Pixels]) -> Vectors:
        squares = [
            cv2.resize(
                it,
                (SIDE, SIDE),
                interpolation=cv2.INTER_AREA if min(it.shape[:2]) > SIDE else cv2.INTER_CUBIC,
            )
            for it in pictures
        ]
        given = (torch.from_numpy(np.stack(squares)).permute(0, 3, 1, 2) / 127.5 - 1).to(
            self._places
        )
        tokens = functional.conv2d(given, *self._patches, stride=16).flatten(2).mT + self._places
        tokens = norm(encode(self._blocks, tokens), self._last)
        pooled = attend(
            self._query.expand(len(tokens), -1, -1),
            *functional.linear(tokens, *self._into).chunk(2, dim=-1),
        )
        return _units(self._head(functional.linear(pooled, *self._out))[:, 0])


class TextTower:
    def __init__(self) -> None:
        weights = Weights(MODEL, "text_model.")
        self._blocks, self._last = (
            clip_blocks(weights, _LAYERS, "tanh"),
            weights.pair("final_layer_norm"),
        )
        self._words = weights["embeddings.token_embedding.weight"]
        self._places = weights["embeddings.position_embedding.weight"]
        self._head = weights.pair("head")
        self._tokenizer = Tokenizer.from_file(str(pretrained_file(MODEL, "tokenizer.json")))

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> Vectors:
        """It reads 63 tokens of each."""
        ids = torch.full((len(texts), _TOKENS), _END)
        for row, text in zip(ids, texts, strict=True):
            plain = " ".join(re.sub(r"[^\w\s]", "", text.lower()).split())
            own = self._tokenizer.encode(plain, add_special_tokens=False).ids[: _TOKENS - 1]
            row[: len(own)] = torch.tensor(own)
        ends = [
            encode(self._blocks, self._words[some] + self._places)[:, -1]
            for some in ids.split(_AT_ONCE)
        ]
        return _units(functional.linear(norm(torch.cat(ends), self._last), *self._head))


picture_tower, text_tower = cache(PictureTower), cache(TextTower)
