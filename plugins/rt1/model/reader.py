"""Pools a frozen text encoder's word vectors into the sentence embedding."""

import numpy as np
import torch
from torch import Tensor, nn

from motorium.core.language.encoder import Vectors
from motorium.plugins.rt1.model.architecture import MAX_TOKENS, SLOTS, Architecture

_DROPOUT = 0.15


def pad(tokens: Vectors) -> Vectors:
    """Word vectors cut or padded with zeros to the length that the reader takes."""
    return np.pad(tokens[:MAX_TOKENS], ((0, max(MAX_TOKENS - len(tokens), 0)), (0, 0)))


class Reader(nn.Module):
    """An average would lose the order in "move A near B", so each slot picks its own words."""

    def __init__(self, design: Architecture) -> None:
        super().__init__()
        given = design.encoder_width
        self.order = nn.Parameter(torch.zeros(MAX_TOKENS, 32))
        self.key, self.choose = nn.Linear(given, 32), nn.Linear(32, SLOTS)
        self.value = nn.Linear(given, design.language_width // SLOTS)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, words: Tensor) -> Tensor:
        absent = (words[..., :1] == 0) & (words[..., 1:2] == 0)
        scores = 4 * self.choose(nn.functional.gelu(self.key(words) + self.order))
        weights = scores.masked_fill(absent, -torch.inf).softmax(dim=1)
        return 4 * self.value(self.dropout(weights.transpose(-1, -2) @ words)).flatten(1)
