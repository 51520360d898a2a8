"""The loss of a batch."""

import torch
from torch import Tensor

from motorium.plugins.codesign.model.network import (
    BODY_COLUMNS,
    LOAD_COLUMNS,
    Groups,
    Network,
    signal_and_noise,
)
from motorium.plugins.codesign.training.batches import Batch

_READER_NOISE = 0.12


def denoising_losses(network: Network, space: str, batch: Batch) -> Groups:
    """Each group's mean squared error in velocity, over the samples that do not give it."""
    varies = network.parts_of(space).spread > 0
    masks = varies[:, BODY_COLUMNS], varies[:, LOAD_COLUMNS], *varies.new_ones(2)
    noisy, wanted = [], []
    for clean, level, mask in zip(batch.clean, batch.levels, masks, strict=True):
        signal, spread = signal_and_noise(level)
        noise = torch.randn_like(clean) * mask
        noisy.append(signal * clean + spread * noise)
        wanted.append(signal * noise - spread * clean)
    velocities = network(space, Groups(*noisy), batch.levels, batch.context)
    losses = []
    for velocity, target, level, mask in zip(velocities, wanted, batch.levels, masks, strict=True):
        each = (velocity - target).square().mean((1, 2)) / mask.float().mean()
        losses.append((each * (level > 0)).sum() / (level > 0).sum().clamp(min=1))
    return Groups(*losses)


def reading_loss(network: Network, space: str, body: Tensor, points: Tensor) -> Tensor:
    own = network.parts_of(space)
    spread = _READER_NOISE * torch.rand(len(body), 1, 1, device=body.device)
    noise = torch.randn_like(body) * spread * (own.spread[:, BODY_COLUMNS] > 0)
    return (own.points(body + noise).float() - points).abs().mean()
