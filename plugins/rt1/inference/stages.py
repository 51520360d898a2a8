"""A control step in two parts, between which a session keeps each frame's tokens."""

import torch
from torch import Tensor, nn

from motorium.plugins.rt1.model.network import Network


class See(nn.Module):
    """The conditioning and each camera's newest picture, to that frame's tokens."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.tokenizer = network.tokenizer

    def forward(self, conditioning: Tensor, *pictures: Tensor) -> Tensor:
        tokenizer = self.tokenizer
        seen = [tokenizer(tokenizer.front(x), conditioning, i)[0] for i, x in enumerate(pictures)]
        return torch.cat(seen, dim=1).float()


class Think(nn.Module):
    """The tokens of the frames so far, to the newest one's logits."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.decoder = network.decoder

    def forward(self, tokens: Tensor) -> Tensor:
        return self.decoder.newest(tokens).float()
