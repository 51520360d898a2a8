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


@dataclass(frozen=True)
class Diffusion:
    """Rounds of best-of-N. Every other one starts from the leading designs, noised in part."""

    network: Network
    processor: Processor
    space: str
    sampling: Sampling
    samples: int = 32
    keep: float = 0.5
    """The share of samples, best predicted first, that the simulator is given."""
    variation: float = 0.6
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
            order = np.argsort(-sampler.predict(bodies))[: max(round(self.keep * len(bodies)), 1)]
            points = sampler.points(bodies[order])
            for start in range(0, len(points), 4):
                evaluator.evaluate(points[start : start + 4])
                yield
