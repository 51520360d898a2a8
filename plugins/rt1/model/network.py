"""The whole network, in its plain form."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn

from motorium.core.data.episodes import Pixels
from motorium.plugins.rt1.model.architecture import Architecture
from motorium.plugins.rt1.model.bins import Bins
from motorium.plugins.rt1.model.efficientnet import ConvNorm
from motorium.plugins.rt1.model.reader import Reader
from motorium.plugins.rt1.model.tokenizer import Tokenizer
from motorium.plugins.rt1.model.transformer import Regression, Transformer


def fit_picture(pixels: Pixels, size: int) -> Pixels:
    """The whole picture as a square, in training and in use alike."""
    if pixels.shape[:2] == (size, size):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((size, size), Image.Resampling.BILINEAR))


class Network(nn.Module):
    def __init__(self, design: Architecture, dimensions: int) -> None:
        super().__init__()
        self.design, self.dimensions = design, dimensions
        self.reader, self.tokenizer = Reader(design), Tokenizer(design)
        decoder = Transformer if design.decoder == "transformer" else Regression
        self.decoder: Transformer | Regression = decoder(design, dimensions)
        self.bins = Bins(dimensions, design.bins)

    def condition(self, words: Tensor) -> Tensor:
        return self.tokenizer.condition(self.reader(words))

    def forward(self, fronts: Sequence[Tensor], words: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Every frame's outputs, and each camera's attention logits.

        `fronts` holds `tokenizer.front` of each camera's pictures, as batch x frames x the rest.
        """
        batch, frames = fronts[0].shape[:2]
        conditioning = self.condition(words).repeat_interleave(frames, dim=0)
        seen = [self.tokenizer(x.flatten(0, 1), conditioning, i) for i, x in enumerate(fronts)]
        tokens = torch.cat([tokens for tokens, _ in seen], dim=1).unflatten(0, (batch, frames))
        return self.decoder(tokens).float(), [logits for _, logits in seen]

    def answer(self, outputs: Tensor) -> Tensor:
        """The action, followed by the chance that the instruction can be carried out."""
        action = self.bins.decode(outputs[..., :-1, :])
        return torch.cat([action, outputs[..., -1, :1].sigmoid()], dim=-1)

    def folded(self) -> "Network":
        """A copy for inference alone."""
        network = copy.deepcopy(self).eval()
        for module in network.modules():
            if isinstance(module, ConvNorm):
                module.fold()
        return network.requires_grad_(False).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
