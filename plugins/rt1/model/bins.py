"""Actions to bins and back. Zero is the centre of a bin, so a still robot stays still."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from motorium.core.data.channels import TERMINATE
from motorium.core.fields import Floats

MODES = 3

_MARGIN = 0.08
"""Of a range, added at each end so that a blurred target is not cut off."""
_BLUR = 1 / 64
"""The standard deviation of a target, as a part of the range."""


class Bins(nn.Module):
    """The last dimension is the mode, which takes the first three bins."""

    first: Tensor
    """The index of each dimension's first bin, counted from the bin of zero."""
    step: Tensor

    def __init__(self, dimensions: int, count: int) -> None:
        super().__init__()
        self.count = count
        self.register_buffer("first", torch.zeros(dimensions))
        self.register_buffer("step", torch.ones(dimensions))

    def span(self, lowest: Floats, highest: Floats) -> None:
        """Cover these ranges. A dimension that never varies gets ±1 about its value."""
        still = highest - lowest < 1e-9
        lowest, highest = lowest - still, highest + still
        step = (highest - lowest) * (1 + 2 * _MARGIN) / (self.count - 1)
        first = np.round((lowest + highest) / 2 / step - (self.count - 1) / 2)
        self.step[:-1], self.first[:-1] = torch.tensor(step[:-1]), torch.tensor(first[:-1])

    def covers(self, lowest: Floats, highest: Floats) -> bool:
        places = self.place(torch.tensor(np.array([lowest, highest])))
        return bool(places.min() >= 0 and places.max() <= self.count - 1)

    def place(self, actions: Tensor) -> Tensor:
        """Where values fall, in bins."""
        return actions / self.step - self.first

    def loss(self, outputs: Tensor, actions: Tensor) -> Tensor:
        """For each step: the cross-entropy, or for plain numbers the Huber loss."""
        places = self.place(actions).clamp(0, self.count - 1)
        if outputs.shape[-1] == 1:
            error = functional.smooth_l1_loss(
                outputs[..., 0], places / self._half - 1, reduction="none", beta=0.1
            )
            return 8 * error.mean(dim=-1)
        distance = torch.arange(self.count, device=places.device) - places[..., None]
        blur = torch.full_like(self.step, _BLUR * self.count)
        blur[-1] = 0.1
        # The clamp keeps exp away from denormal numbers, which are very slow.
        targets = (-0.5 * (distance / blur[:, None]).square()).clamp(min=-30).softmax(dim=-1)
        return -(targets * outputs.log_softmax(dim=-1)).sum(dim=-1).mean(dim=-1)

    def decode(self, outputs: Tensor) -> Tensor:
        """Each dimension's median bin, as a value.

        A mean would fall between two good actions, and the likeliest bin stalls a robot wherever
        standing still is likely but most of the chance lies in moving on.
        """
        if outputs.shape[-1] == 1:
            places = (outputs[..., 0].clamp(-1, 1) + 1) * self._half
            # A number halfway between going on and ending does not mean the base's mode.
            mode = TERMINATE * (outputs[..., -1:, 0] > 0)
        else:
            places = (outputs.softmax(dim=-1).cumsum(dim=-1) < 0.5).sum(dim=-1).to(outputs.dtype)
            mode = outputs[..., -1:, :MODES].argmax(dim=-1)
        places = torch.cat([places[..., :-1], mode.to(places.dtype)], dim=-1)
        return (places.round() + self.first) * self.step

    @property
    def _half(self) -> Tensor:
        half = torch.full_like(self.step, (self.count - 1) / 2)
        half[-1] = (MODES - 1) / 2
        return half
