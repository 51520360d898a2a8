"""Proposes what the diffusion transformer makes of the motions."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model.network import Network
from motorium.plugins.codesign.model.sampling import Sampler, Sampling
from motorium.plugins.codesign.search.evaluator import Evaluator

_AT_ONCE, _MARGINS = 8, (0.75, 1.15)


@dataclass(frozen=True)
class Diffusion:
    """Rounds of best-of-N. Every other one starts from the leading designs, noised in part."""

    network: Network
    processor: Processor
    space: str
    sampling: Sampling
    samples: int
    keep: float
    """The share of samples, best predicted first, that the simulator is given."""
    variation: float
    """The noise level from which a leading design is made again."""

    def __call__(self, evaluator: Evaluator, random: np.random.Generator) -> Iterator[None]:
        problem = evaluator.problem
        sampler = Sampler(self.network, self.processor, self.space, problem, random)
        for turn in itertools.count():
            if turn % 2 and self.variation:
                leaders = evaluator.leaders(4)
                around = torch.stack([sampler.body(problem.rig(each.point)) for each in leaders])
                around = around[np.arange(self.samples) % len(around)]
                how = replace(self.sampling, steps=max(self.sampling.steps // 2, 1))
                bodies = sampler.sample(self.samples, how, around, self.variation)
            else:
                bodies = sampler.sample(self.samples, self.sampling)
            expected = sampler.foresee(bodies)
            order = problem.reward(expected).mean(1).argsort(descending=True)
            order = order[: max(round(self.keep * len(bodies)), 1)]
            points, torques = sampler.points(bodies[order]), expected.peak_torque.amax(1)[order]
            for index in range(0, len(points), 2) if _has_one_that_works(evaluator) else ():
                # With less at stake, half of the samples get just the motors that they should need.
                needs = torques[index].cpu().numpy() * random.uniform(*_MARGINS)
                loads = dict(zip(problem.space.joints, needs.tolist(), strict=True))
                points[index] = evaluator.sizing.sized(points[index], loads)
            for start in range(0, len(points), _AT_ONCE):
                evaluator.evaluate(points[start : start + _AT_ONCE])
                yield


def _has_one_that_works(evaluator: Evaluator) -> bool:
    return bool(evaluator.best and evaluator.best.feasible)
