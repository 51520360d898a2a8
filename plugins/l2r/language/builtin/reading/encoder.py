"""MiniLM in NumPy, so that its weights can be amended as they are loaded."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from motorium.core.data.downloads import pretrained_file

BASE = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
LAYERS, HEADS, WIDTH, MAX_PIECES = 6, 12, 384, 512
EPSILON = 1e-12
_REMEMBERED_MEANINGS = 1024

Array = NDArray[np.float32]
Weights = Mapping[str, Array]


class Pretrained:
    """The published model: its word pieces and its weights."""

    def __init__(self, model: str = BASE) -> None:
        self._tokenizer = Tokenizer.from_file(str(pretrained_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._file = pretrained_file(model, "model.safetensors")
        self.meaning = lru_cache(_REMEMBERED_MEANINGS)(self._meaning)

    @cached_property
    def weights(self) -> Weights:
        with safe_open(self._file, "np") as file:
            names = [name for name in list(file.keys()) if name.endswith(("weight", "bias"))]
            return {name: file.get_tensor(name) for name in names if "pooler" not in name}

    def is_word(self, text: str) -> bool:
        return self._tokenizer.token_to_id(text) is not None

    def pieces(self, words: Iterable[str]) -> tuple[list[int], list[int]]:
        """The ids of the words' pieces, and where each word starts and the last one ends."""
        ids, starts = [self._tokenizer.token_to_id("[CLS]")], []
        for word in words:
            starts.append(len(ids))
            found = self._tokenizer.encode(word, add_special_tokens=False).ids
            ids += found or [self._tokenizer.token_to_id("[UNK]")]
        return [*ids, self._tokenizer.token_to_id("[SEP]")], [*starts, len(ids)]

    def _meaning(self, text: str) -> Array:
        """A unit vector. The dot product of two says how alike they are."""
        total = encode(self.weights, self.pieces([text])[0][:MAX_PIECES]).sum(axis=0)
        return total / np.linalg.norm(total)


def encode(weights: Weights, ids: Sequence[int]) -> Array:
    """A vector for each piece, in its context."""

    def dense(name: str, x: Array) -> Array:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name: str, x: Array) -> Array:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + EPSILON)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = weights["embeddings.word_embeddings.weight"][list(ids)]
    x = x + weights["embeddings.position_embeddings.weight"][: len(ids)]
    x = norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        query, key, value = (
            dense(f"{layer}.attention.self.{part}", x).reshape(len(ids), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.swapaxes(1, 2) * (WIDTH / HEADS) ** -0.5)
        mixed = (attention @ value).swapaxes(0, 1).reshape(len(ids), WIDTH)
        x = norm(f"{layer}.attention.output", x + dense(f"{layer}.attention.output.dense", mixed))
        wide = _gelu(dense(f"{layer}.intermediate.dense", x))
        x = norm(f"{layer}.output", x + dense(f"{layer}.output.dense", wide))
    return x


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def _gelu(x: Array) -> Array:
    return 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
