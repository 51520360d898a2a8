"""The causal transformer over each frame's image tokens and empty action slots."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from motorium.plugins.rt1.model.architecture import Architecture


class Layer(nn.Module):
    def __init__(self, design: Architecture) -> None:
        super().__init__()
        width, inner, hidden = design.width, design.heads * design.head_width, design.feed_forward
        self._heads, self._head_width = design.heads, design.head_width
        self.norm1, self.norm2 = nn.LayerNorm(width, 1e-6), nn.LayerNorm(width, 1e-6)
        self.query, self.key, self.value = (nn.Linear(width, inner) for _ in range(3))
        self.out = nn.Linear(inner, width)
        self.feed_forward = (
            nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))
            if hidden
            else nn.Linear(width, width)
        )

    def forward(self, x: Tensor, mask: Tensor, asking: int, telling: Tensor | None) -> Tensor:
        """The last `asking` rows' next state. They attend only to the rows in `telling`."""
        normed = self.norm1(x)
        told = normed if telling is None else normed[:, telling]
        mask = mask[-asking:] if telling is None else mask[-asking:, telling]
        query, key, value = (
            part.reshape(*part.shape[:2], self._heads, self._head_width).transpose(1, 2)
            for part in (self.query(normed[:, -asking:]), self.key(told), self.value(told))
        )
        weights = (query @ key.transpose(-1, -2) / math.sqrt(self._head_width) + mask).softmax(
            dim=-1
        )
        x = x[:, -asking:] + self.out((weights @ value).transpose(1, 2).flatten(2))
        return x + self.feed_forward(self.norm2(x))


def attention_mask(frames: int, image_tokens: int, slots: int) -> Tensor:
    """What each position may see: the past, but for action slots no action slot."""
    is_slot = torch.arange(frames * (image_tokens + slots)) % (image_tokens + slots) >= image_tokens
    return torch.ones(len(is_slot), len(is_slot), dtype=torch.bool).tril() & ~(
        is_slot[:, None] & is_slot
    )


class Transformer(nn.Module):
    """Each dimension's logits are read one position before its slot.

    That leaves a frame's last slot spare, and its first logit is the affordance.
    """

    mask: Tensor

    def __init__(self, design: Architecture, dimensions: int) -> None:
        super().__init__()
        width, self._slots = design.width, dimensions
        self._images = design.tokens * len(design.image_sizes)
        allowed = attention_mask(design.history, self._images, dimensions)
        self.register_buffer("mask", torch.where(allowed, 0, -1e9), persistent=False)
        self.token_embedding = nn.Linear(width, width)
        self.positions = nn.Parameter(0.5 * torch.randn(len(allowed), width))
        self.position_bias = nn.Parameter(torch.zeros(width))
        self.layers = nn.ModuleList(Layer(design) for _ in range(design.layers))
        self.norm = nn.LayerNorm(width) if design.feed_forward else nn.Identity()
        self.logits = nn.Linear(width, design.bins)
        if design.feed_forward:  # Starting from smooth curves over the bins speeds learning.
            waves = torch.arange(1, width + 1) / 2
            angles = math.pi * waves * torch.linspace(0, 1, design.bins)[:, None]
            self.logits.weight.data = (
                0.5 * (angles + 2.4 * waves**2).cos() / waves.sqrt().clamp(min=2)
            )
        else:  # The release embeds past actions with this, and then sets the result to zero.
            self.action_embedding = nn.Linear(design.bins, width).requires_grad_(False)

    def forward(self, tokens: Tensor) -> Tensor:
        """Batch x frames x tokens x width, to batch x frames x (dimensions + 1) x bins."""
        x = self._embed(tokens)
        length = x.shape[1]
        # With one frame, nothing looks at a slot, so slots need no keys or values.
        telling = torch.arange(self._images, device=x.device) if tokens.shape[1] == 1 else None
        for layer in self.layers:
            x = layer(x, self.mask[:length, :length], length, telling)
        return self.logits(
            self.norm(x.unflatten(1, (tokens.shape[1], -1))[:, :, self._images - 1 :])
        )

    def newest(self, tokens: Tensor) -> Tensor:
        """`forward` for the last frame alone, skipping what cannot affect it."""
        x = self._embed(tokens)
        length = x.shape[1]
        mask, rows = (
            self.mask[:length, :length],
            torch.arange(length - self._slots, device=x.device),
        )
        for layer in self.layers[:-1]:
            x = layer(x, mask, length, rows)
        return self.logits(self.norm(self.layers[-1](x, mask, self._slots + 1, rows)))

    def _embed(self, tokens: Tensor) -> Tensor:
        slots = self.token_embedding.bias.expand(*tokens.shape[:2], self._slots, -1)
        x = torch.cat([self.token_embedding(tokens).float(), slots], dim=2).flatten(1, 2)
        return x + self.positions[: x.shape[1]] + self.position_bias


class Regression(nn.Module):
    """The baseline's decoder. It gives one number where the transformer gives logits."""

    def __init__(self, design: Architecture, dimensions: int) -> None:
        super().__init__()
        given, hidden = design.tokens * len(design.image_sizes) * design.width, 4 * design.width
        self.norm = nn.LayerNorm(design.width)
        sizes = [given] + [hidden] * design.layers
        self.hidden = nn.ModuleList(nn.Linear(size, hidden) for size in sizes[:-1])
        self.logits = nn.Linear(hidden, dimensions + 1)

    def forward(self, tokens: Tensor) -> Tensor:
        x = self.norm(tokens).flatten(2)
        for layer in self.hidden:
            x = functional.relu(layer(x))
        return self.logits(x)[..., None]

    def newest(self, tokens: Tensor) -> Tensor:
        return self(tokens)[:, -1]
