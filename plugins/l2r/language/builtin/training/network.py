"""The tagger in torch. `reading.encoder` and `reading.tagger` compute the same in NumPy."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from motorium.plugins.l2r.language.builtin.frames import ROLES, SLOTS
from motorium.plugins.l2r.language.builtin.reading.encoder import (
    EPSILON,
    HEADS,
    LAYERS,
    WIDTH,
    Weights,
)
from motorium.plugins.l2r.language.builtin.reading.tagger import COLUMNS
from motorium.plugins.l2r.language.builtin.training.examples import UNSCORED, Example

_OUTPUTS = {"starts": 2, "roles": len(ROLES), "attention": len(SLOTS), "choices": COLUMNS[-1].stop}
_FROZEN = ("embeddings", "encoder.layer.0.", "encoder.layer.1.")
_DROPOUT = 0.08


class Network:
    """The lowest layers stay as published, so that words which training lacks keep their places."""

    def __init__(self, base: Weights) -> None:
        self._weights = {name: torch.tensor(weight) for name, weight in base.items()}
        for head, size in _OUTPUTS.items():
            self._weights.setdefault(f"{head}.weight", 0.02 * torch.randn(size, WIDTH))
            self._weights.setdefault(f"{head}.bias", torch.zeros(size))
        self.tuned = {
            name: weight.requires_grad_()
            for name, weight in self._weights.items()
            if not name.startswith(_FROZEN)
        }

    def encode(self, ids: Tensor, dropout: float = 0.0) -> Tensor:
        """A vector for each piece of a batch that is padded with zeros."""
        weights, visible = self._weights, (ids > 0)[:, None, None]
        x = weights["embeddings.word_embeddings.weight"][ids]
        x = x + weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x = self._norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
        x = functional.dropout(x, dropout)
        for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
            query, key, value = (
                self._dense(f"{layer}.attention.self.{part}", x)
                .unflatten(2, (HEADS, -1))
                .transpose(1, 2)
                .float()
                for part in ("query", "key", "value")
            )
            with torch.autocast("cpu", enabled=False):
                scores = query @ key.transpose(2, 3) * (WIDTH / HEADS) ** -0.5
                mixed = scores.masked_fill(~visible, -1e9).softmax(-1) @ value
            change = self._dense(
                f"{layer}.attention.output.dense", mixed.transpose(1, 2).flatten(2)
            )
            x = self._norm(f"{layer}.attention.output", x + change)
            wide = functional.gelu(self._dense(f"{layer}.intermediate.dense", x))
            x = self._norm(f"{layer}.output", x + self._dense(f"{layer}.output.dense", wide))
        return functional.dropout(x, dropout)

    def losses(self, batch: Sequence[Example]) -> Tensor:
        """For each instruction, the cross-entropy summed over its decisions."""
        with torch.autocast("cpu", torch.bfloat16):
            vectors = self.encode(_padded([it.ids for it in batch], 0), _DROPOUT)
        starts, roles, attention, choices = (self._dense(head, vectors) for head in _OUTPUTS)
        total = _entropy(starts, _padded([it.starts for it in batch], UNSCORED)).sum(1)
        total = total + _entropy(roles, _padded([it.roles for it in batch], UNSCORED)).sum(1)

        spans = [(row, *span) for row, it in enumerate(batch) for span in it.clauses]
        rows, firsts, ends = torch.tensor(spans).T
        pieces = torch.arange(vectors.shape[1])
        outside = (pieces < firsts[:, None]) | (pieces >= ends[:, None])
        shares = attention[rows].masked_fill(outside[..., None], -1e9).softmax(1)
        pooled = shares.transpose(1, 2) @ choices[rows]
        wanted = torch.tensor([clause for it in batch for clause in it.choices])
        for slot, columns in enumerate(COLUMNS):
            total = total.index_add(0, rows, _entropy(pooled[:, slot, columns], wanted[:, slot]))
        return total

    def _dense(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _norm(self, name: str, x: Tensor) -> Tensor:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), scale, shift, EPSILON)


def _padded(rows: Sequence[list[int]], filler: int) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows])


def _entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(logits.movedim(-1, 1), wanted, reduction="none")
