"""What training minimises."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from motorium.core.learning.processor import Processor
from motorium.plugins.rt1.model.network import Network
from motorium.plugins.rt1.model.tokenizer import cell_centres
from motorium.plugins.rt1.training.batches import Batch

_FOCUS_WEIGHT, _AFFORDANCE_WEIGHT = 0.5, 0.3


@dataclass(frozen=True)
class Losses:
    """Means over the windows, so that workers' parts of a batch add up to the whole."""

    action: Tensor
    focus: Tensor
    affordance: Tensor
    outputs: Tensor

    @property
    def total(self) -> Tensor:
        return self.action + _FOCUS_WEIGHT * self.focus + _AFFORDANCE_WEIGHT * self.affordance


def losses(network: Network, batch: Batch, processor: Processor) -> Losses:
    fronts = [x.to(processor.dtype) if x.is_floating_point() else x for x in batch.fronts]
    with processor.autocast():
        outputs, attention = network(fronts, batch.words)
    action = network.bins.loss(outputs[..., :-1, :], batch.action)
    judged = functional.binary_cross_entropy_with_logits(
        outputs[..., -1, 0], batch.feasible.clamp(0, 1), reduction="none"
    )
    points = batch.focus.flatten(0, 1)
    focus = torch.stack([_focus(logits, points[:, i]) for i, logits in enumerate(attention)])
    return Losses(
        action=(action * batch.valid).mean(),
        focus=(focus.mean(dim=0) * batch.present.flatten()).mean(),
        affordance=(judged * (batch.present & (batch.feasible >= 0))).mean(),
        outputs=outputs,
    )


def _focus(logits: Tensor, points: Tensor) -> Tensor:
    """How far the first tokens' attention is from the marked points.

    The target spreads over the four nearest cells so that its mean is the point itself.
    """
    count, side = min(logits.shape[1], points.shape[1]), math.isqrt(logits.shape[2])
    logits, points = logits[:, :count], points[:, :count, None]
    offsets = points.clamp(0.5 / side, 1 - 0.5 / side) - cell_centres(side).to(points.device)
    target = (1 - side * offsets.abs()).clamp(min=0).prod(dim=-1)
    divergence = functional.kl_div(logits.log_softmax(dim=-1), target, reduction="none").sum(dim=-1)
    return (divergence * (points[..., 0, 0] >= 0)).mean(dim=1)
