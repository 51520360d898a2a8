"""Asks the network for bodies, and for how a body would do."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from motorium.core.fields import Floats
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.model.framing import problem_body, problem_targets
from motorium.plugins.codesign.model.network import (
    BODY_COLUMNS,
    USUAL_ERROR,
    Context,
    Groups,
    Network,
    signal_and_noise,
)
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import decode, encode

_VIEWS_KEPT = 24


@dataclass(frozen=True)
class Sampling:
    steps: int = 5
    guidance: float = 0.5
    """How hard Dynamics Self-Guidance pushes. With none, sampling is plain."""
    views: int = 2
    """How many views of several motions are composed at each step."""
    daring: float = 2.5
    """Guidance discounts a sample's predicted errors by up to so many powers of ten. The simulator
    catches the samples that fail, so it pays for some to cut their margins fine."""


class Sampler:
    """Bodies are standardised rows. With no motions in the problem, it generates freely."""

    def __init__(
        self,
        network: Network,
        processor: Processor,
        space: str,
        problem: Problem,
        random: np.random.Generator,
    ) -> None:
        self._network, self._processor, self._space = network, processor, space
        self._own, self._problem, self._random = network.parts_of(space), problem, random
        self._tensor = self._own.tensor
        self._varies = self._own.spread[:, BODY_COLUMNS] > 0
        self._targets = problem_targets(problem)
        self._hands = max((len(course.tools) for course in problem.courses), default=1)
        self._mixed = np.empty(0)
        if len(self._targets) > 1:
            flat = self._targets.reshape(-1, rows.TARGET)
            self._mixed = flat[[rows.view_of_all(flat, random) for _ in range(_VIEWS_KEPT)]]
            self._mixed[..., -1] = rows.OUT_OF_ORDER
        whole, narrowed = problem.space.choices, problem.choices
        ends = [[whole[name].coordinate(v) for v in narrowed[name].extremes] for name in whole]
        self._narrowed = self._tensor([narrowed[name] is not whole[name] for name in whole])
        self._lowest, self._highest = (self._tensor(list(map(f, ends))) for f in (min, max))

    def body(self, rig: Rig) -> Tensor:
        return self._own.standard(self._tensor(problem_body(self._problem, rig)), BODY_COLUMNS)

    def points(self, bodies: Tensor) -> list[Floats]:
        """The members of the space, as it was narrowed, that are nearest to the bodies."""
        with torch.no_grad():
            whole = self._own.points(bodies).double().cpu().numpy()
        problem = self._problem
        return [encode(problem.choices, decode(problem.space.choices, point)) for point in whole]

    def foresee(self, bodies: Tensor, views: int = 2) -> Performance:
        """The dynamics that the network expects, by body and by view."""
        with torch.no_grad():
            return self._expected(
                bodies, 0.0, self._views(1, views).expand(len(bodies), -1, -1, -1)
            )

    def predict(self, bodies: Tensor) -> Floats:
        """The reward of each body."""
        return self._problem.reward(self.foresee(bodies)).mean(1).double().cpu().numpy()

    def sample(
        self, count: int, how: Sampling, around: Tensor | None = None, level: float = 1.0
    ) -> Tensor:
        """Denoise from `level`: from nothing, or from a noised copy of `around`."""
        signal, spread = self._schedule(level)
        x = spread * self._noise(count) + (0 if around is None else signal * around)
        trust = self._tensor(10 ** (-how.daring * self._random.random((count, 1, 1, 1))))
        levels = level * np.linspace(1, 0.0, how.steps + 1) ** 0.7
        for now, after in itertools.pairwise(levels.tolist()):
            (signal, spread), (next_signal, next_spread) = (
                self._schedule(now),
                self._schedule(after),
            )
            views = self._views(count, how.views if len(self._mixed) else 1)
            with torch.no_grad():
                velocity = self._ask(x, now, views, wish=len(self._targets) > 0).body.mean(1)
            clean = signal * x - spread * velocity
            noise = spread * x + signal * velocity
            if self._narrowed.any():
                clean = self._within_limits(clean)
            fresh = next_spread / spread * (1 - (signal / next_signal) ** 2) ** 0.5
            kept = max(next_spread**2 - fresh**2, 0) ** 0.5
            x = next_signal * clean + kept * noise + fresh * self._noise(count)
            if how.guidance and after:
                x = x + how.guidance * next_spread * self._uphill(x, after, views, trust)
        return x

    def _uphill(self, x: Tensor, level: float, views: Tensor, trust: Tensor) -> Tensor:
        """The way in which the predicted reward rises, as long as the noise."""
        x = x.detach().requires_grad_()
        p = self._expected(x, level, views)
        misses = {"position_error": p.position_error * trust, "angle_error": p.angle_error * trust}
        rewards = self._problem.reward(replace(p, touching=p.touching * trust[..., 0], **misses))
        (slope,) = torch.autograd.grad(rewards.sum(), x)
        slope = slope * self._varies
        length = slope.square().sum((1, 2), keepdim=True).sqrt() + 1e-20
        return slope / length * self._varies.sum().sqrt()

    def _within_limits(self, clean: Tensor) -> Tensor:
        """Bodies moved toward the part of the space that is allowed."""
        for _ in range(3):
            clean = clean.detach().requires_grad_()
            points = self._own.points(clean)
            outside = (points - points.clamp(self._lowest, self._highest)) * self._narrowed
            excess = outside.square().sum(1)
            slope = torch.autograd.grad(excess.sum(), clean)[0] * self._varies
            newton = 2 * excess / (slope.square().sum((1, 2)) + 1e-3)
            clean = clean - (newton[:, None, None] * slope).clamp(-1.5, 1.5)
        return clean.detach()

    def _expected(self, x: Tensor, level: float, views: Tensor) -> Performance:
        velocities = self._ask(x, level, views, wish=False)
        errors, loads = USUAL_ERROR - velocities.errors, self._own.loads(-velocities.loads)
        return rows.predicted_performance(errors, loads, self._hands)

    def _ask(self, x: Tensor, level: float, views: Tensor, wish: bool) -> Groups:
        """Velocities by body and by view. A wish gives the errors as nothing."""
        count, each = views.shape[:2]
        body, ones = x.repeat_interleave(each, 0), x.new_ones(count * each)
        blank = body.new_zeros(*body.shape[:2], rows.LOAD)
        errors = body.new_full((len(body), rows.MOMENTS, rows.ERROR), 0.02 - USUAL_ERROR)
        levels = Groups(ones * level, ones, ones * (not wish), ones)
        with self._processor.autocast():
            noisy = Groups(body, blank, errors, blank[..., :1])
            velocities = self._network(self._space, noisy, levels, Context(views.flatten(0, 1)))
        return Groups(*(velocity.unflatten(0, (count, each)) for velocity in velocities))

    def _views(self, count: int, each: int) -> Tensor:
        if len(self._mixed):
            starts = self._random.integers(_VIEWS_KEPT, size=(count, 1))
            return self._tensor(self._mixed[(starts + np.arange(each)) % _VIEWS_KEPT])
        if len(self._targets):
            return self._tensor(self._targets[0][rows.view_of_one(self._random, (count, each))])
        return self._tensor(np.zeros((count, each, rows.MOMENTS, rows.TARGET)))

    def _noise(self, count: int) -> Tensor:
        return self._tensor(self._random.normal(size=(count, *self._varies.shape))) * self._varies

    @staticmethod
    def _schedule(level: float) -> tuple[float, float]:
        signal, spread = signal_and_noise(torch.tensor([level]))
        return signal.item(), spread.item()
