"""OWL-ViT, an open-vocabulary detector, run straight from its weights."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from torch.nn import functional

from motorium.core.data.downloads import pretrained_file
from motorium.core.data.episodes import Pixels
from motorium.core.fields import Floats
from motorium.core.vision.transformer import Weights, clip_blocks, encode, norm

MODEL = "google/owlvit-base-patch32@cbc355fb364588351c5d51c7f74465e8e7ec6f72"
SIDE = 768

_PATCH, _LAYERS, _TOKENS = 32, 12, 16
_START, _END = 49406, 49407
_MEAN = 255 * torch.tensor([0.48145466, 0.4578275, 0.40821073])
_DEVIATION = 255 * torch.tensor([0.26862954, 0.26130258, 0.27577711])
_REMEMBERED = 4096


class _Reader:
    """The text tower."""

    def __init__(self) -> None:
        weights = Weights(MODEL, "owlvit.text_model.")
        self._blocks = clip_blocks(weights, _LAYERS, "sigmoid")
        self._words = weights["embeddings.token_embedding.weight"]
        self._places = weights["embeddings.position_embedding.weight"]
        self._last = weights.pair("final_layer_norm")
        self._head = Weights(MODEL)["owlvit.text_projection.weight"]
        files = (str(pretrained_file(MODEL, name)) for name in ("vocab.json", "merges.txt"))
        self._tokenizer = Tokenizer(models.BPE.from_file(*files, end_of_word_suffix="</w>"))
        self._tokenizer.normalizer = normalizers.Lowercase()
        self._tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [pre_tokenizers.Whitespace(), pre_tokenizers.ByteLevel(add_prefix_space=False)]
        )

    def __call__(self, texts: Sequence[str]) -> torch.Tensor:
        tokens = [[_START, *self._tokenizer.encode(it).ids[: _TOKENS - 2], _END] for it in texts]
        lengths = [len(each) for each in tokens]
        given = torch.cat([self._words[each] + self._places[: len(each)] for each in tokens])
        ends = encode(self._blocks, given[None], lengths, causal=True)[0, np.cumsum(lengths) - 1]
        return functional.normalize(functional.linear(norm(ends, self._last), self._head).float())


class Detector:
    def __init__(self) -> None:
        weights, heads = Weights(MODEL, "owlvit.vision_model."), Weights(MODEL)
        self._blocks = clip_blocks(weights, _LAYERS, "sigmoid")
        self._patches = weights["embeddings.patch_embedding.weight"]
        self._first = weights["embeddings.class_embedding"]
        self._places = weights["embeddings.position_embedding.weight"]
        self._norms = weights.pair("pre_layernorm"), weights.pair("post_layernorm")
        self._merged = heads.pair("layer_norm")
        self._box_head = [heads.pair(f"box_head.dense{index}") for index in range(3)]
        self._class_head = [
            tuple(part.float() for part in heads.pair(f"class_head.{name}"))
            for name in ("dense0", "logit_shift", "logit_scale")
        ]
        self._reader, self._queries = _Reader(), dict[str, torch.Tensor]()
        cells = SIDE // _PATCH
        steps = torch.arange(1, cells + 1) / cells
        centres = torch.cartesian_prod(steps, steps).flip(1)
        grid = torch.cat([centres, torch.full_like(centres, 1 / cells)], dim=1)
        self._box_bias = torch.log(grid + 1e-4) - torch.log1p(1e-4 - grid)

    @torch.inference_mode()
    def __call__(self, picture: Pixels, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """For a square of `SIDE` pixels: boxes as two corners, and their logits for each text."""
        given = ((torch.from_numpy(picture) - _MEAN) / _DEVIATION).permute(2, 0, 1)[None]
        patches = functional.conv2d(given.to(self._places), self._patches, stride=_PATCH)
        tokens = torch.cat([self._first[None], patches[0].flatten(1).T]) + self._places
        tokens = norm(encode(self._blocks, norm(tokens, self._norms[0])[None])[0], self._norms[1])
        features = boxes = norm(tokens[1:] * tokens[0], self._merged)
        for layer in self._box_head[:2]:
            boxes = functional.gelu(functional.linear(boxes, *layer))
        boxes = functional.linear(boxes, *self._box_head[2]).float().cpu() + self._box_bias
        centres, sizes = (SIDE * boxes.sigmoid()).chunk(2, dim=1)
        kinds, shift, scale = (functional.linear(features.float(), *it) for it in self._class_head)
        likeness = functional.normalize(kinds) @ self._read(texts).T
        logits = (likeness + shift) * (functional.elu(scale) + 1)
        corners = torch.cat([centres - sizes / 2, centres + sizes / 2], dim=1)
        return corners.double().numpy(), logits.cpu().double().numpy()

    def _read(self, texts: Sequence[str]) -> torch.Tensor:
        if len(self._queries) > _REMEMBERED:
            self._queries = {}
        if new := [text for text in texts if text not in self._queries]:
            self._queries.update(zip(new, self._reader(new), strict=True))
        return torch.stack([self._queries[text] for text in texts])


detector = cache(Detector)
