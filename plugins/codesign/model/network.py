"""The diffusion transformer.

Four groups of numbers can be diffused, each at a noise level of its own: the body, the loads on
it, the tools' errors and the actions. At level 0 a group is given, and at level 1 it is unknown.
Which are given is all that tells the network's jobs apart.
"""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.model.architecture import Architecture, Layout

USUAL_ERROR = 0.6
"""Taken from the error rows, to centre them."""


class Groups(NamedTuple):
    """Standardised rows, or something of each: a level, a noise or a loss."""

    body: Tensor
    loads: Tensor
    errors: Tensor
    actions: Tensor


class Context(NamedTuple):
    """What is given or left out, and never diffused."""

    targets: Tensor | None = None
    states: Tensor | None = None
    aim: Tensor | None = None


def signal_and_noise(level: Tensor) -> tuple[Tensor, Tensor]:
    """The cosine schedule, shaped to multiply a batch of rows."""
    angle = level[:, None, None] * (math.pi / 2)
    return angle.cos().clamp(min=0), angle.sin()


class Block(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.attend, self.mix = nn.Linear(width, 3 * width, False), nn.Linear(width, width, False)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width, False)
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.narrow.weight)

    def forward(self, x: Tensor) -> Tensor:
        batch, length, width = x.shape
        split = self.attend(_normal(x)).view(batch, length, 3, self.heads, -1)
        query, key, value = split.permute(2, 0, 3, 1, 4).reshape(3, batch * self.heads, length, -1)
        # On so few rows, plain products are quicker than the fused attention.
        weights = (query @ key.mT * (width / self.heads) ** -0.5).softmax(-1)
        heard = (weights @ value).view(batch, self.heads, length, -1).transpose(1, 2)
        x = x + self.mix(heard.reshape(batch, length, width))
        return x + self.narrow(functional.relu(self.widen(_normal(x))).square())


def _normal(x: Tensor) -> Tensor:
    return functional.layer_norm(x, x.shape[-1:])


class SpaceParts(nn.Module):
    """What each space has for itself: its rows' identities and scales, and a reader of choices."""

    mean: Tensor
    spread: Tensor
    """Of the body rows, then the load rows. It is zero for a number that never varies."""

    def __init__(self, layout: Layout, width: int) -> None:
        super().__init__()
        count = 1 + len(layout.joints)
        self.identities = nn.Parameter(torch.randn(count + 1, width) * 0.5)
        self.register_buffer("mean", torch.zeros(count, rows.BODY + rows.LOAD))
        self.register_buffer("spread", torch.ones(count, rows.BODY + rows.LOAD))
        self.reader = nn.Sequential(
            *(nn.Linear(count * rows.BODY, 192), nn.GELU(), nn.Linear(192, 192), nn.GELU()),
            nn.Linear(192, len(layout.choices)),
        )

    def tensor(self, values: object) -> Tensor:
        """An array, where the weights are."""
        return torch.as_tensor(np.asarray(values, np.float32), device=self.mean.device)

    def standard(self, values: Tensor, columns: slice) -> Tensor:
        spread = self.spread[:, columns]
        return torch.where(spread > 0, (values - self.mean[:, columns]) / spread, 0).clamp(-8, 8)

    def loads(self, standard: Tensor) -> Tensor:
        return standard * self.spread[:, rows.BODY :] + self.mean[:, rows.BODY :]

    def points(self, body: Tensor) -> Tensor:
        """The point of the space that is most like each body."""
        return self.reader(body.flatten(1)) / 4 + 0.5


BODY_COLUMNS, LOAD_COLUMNS = slice(rows.BODY), slice(rows.BODY, None)


class Network(nn.Module):
    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture, width = architecture, architecture.width
        self.spaces = nn.ModuleList(SpaceParts(s, width) for s in architecture.spaces.values())
        self.into_part = nn.Linear(rows.BODY + rows.LOAD + 1, width)
        self.into_error = nn.Linear(rows.ERROR, width)
        self.into_target = nn.Linear(rows.TARGET, width, False)
        self.into_state = nn.Linear(rows.STATE, width)
        self.into_aim = nn.Linear(rows.AIM, width)
        self.into_levels = nn.Sequential(nn.Linear(12, width), nn.GELU(), nn.Linear(width, width))
        blocks = (Block(width, architecture.heads) for _ in range(architecture.layers))
        self.blocks = nn.Sequential(*blocks)
        self.out_of_part = nn.Linear(width, rows.BODY + rows.LOAD + 1)
        self.out_of_moment = nn.Linear(width, rows.ERROR)

    def parts_of(self, space: str) -> SpaceParts:
        parts = self.spaces[list(self.architecture.spaces).index(space)]
        assert isinstance(parts, SpaceParts)
        return parts

    def forward(self, space: str, noisy: Groups, levels: Groups, context: Context) -> Groups:
        """Each group's velocity: signal times its noise, less noise times its clean rows."""
        own, count = self.parts_of(space), noisy.body.shape[1]
        scaled = Groups(*(x * signal_and_noise(t)[0] for x, t in zip(noisy, levels, strict=True)))
        parts = self.into_part(torch.cat([scaled.body, scaled.loads, scaled.actions], -1))
        moments = self.into_error(scaled.errors)
        if context.targets is not None:
            moments = moments + self.into_target(context.targets)
        if context.states is not None:
            parts = parts + self.into_state(context.states)
            moments = moments + self.into_aim(context.aim)
        level = torch.stack(levels, -1)
        told = self.into_levels(torch.cat([level * 2 - 1, level.sqrt(), level**4], -1))
        x = torch.cat([parts + own.identities[:-1], moments + own.identities[-1]], 1)
        x = _normal(self.blocks((x + told[:, None]).to(told.dtype)))
        body, loads, actions = (
            self.out_of_part(x[:, :count]).float().split([rows.BODY, rows.LOAD, 1], -1)
        )
        varies = own.spread > 0
        errors = self.out_of_moment(x[:, count:]).float()
        return Groups(
            body * varies[:, BODY_COLUMNS], loads * varies[:, LOAD_COLUMNS], errors, actions
        )
