"""Proposers that have learnt nothing beforehand."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from motorium.plugins.codesign.search.evaluator import Evaluator
from motorium.plugins.codesign.spaces.choices import levels

_AT_ONCE = 8


def at_random(evaluator: Evaluator, random: np.random.Generator) -> Iterator[None]:
    while True:
        yield from _drawn(evaluator, random, _AT_ONCE)


def _drawn(evaluator: Evaluator, random: np.random.Generator, count: int) -> Iterator[None]:
    points = random.random((count, len(evaluator.problem.choices)))
    for start in range(0, count, _AT_ONCE):
        evaluator.evaluate(list(points[start : start + _AT_ONCE]))
        yield


@dataclass(frozen=True)
class CmaEs:
    """CMA-ES over every choice, with a floor under the spread of the discrete ones.

    It starts from the best of some random designs, and starts again when it has converged.
    """

    population: int
    spread: float
    scouts: int
    patience: float
    """A trial is cut short once it is under this quantile of the last generation."""

    def __call__(self, evaluator: Evaluator, random: np.random.Generator) -> Iterator[None]:
        import cma

        steps = levels(evaluator.problem.choices)
        # A discrete choice is an integer to the library, and the rest run from 0 to 1.
        scale, shift = np.maximum(steps, 1), 0.5 * (steps > 1)
        options = {
            **{"popsize": self.population, "CMA_stds": scale, "verbose": -9, "verb_log": 0},
            **{"bounds": [list(-shift + 1e-9), list(scale - shift - 1e-9)], "seed": math.nan},
            "integer_variables": np.flatnonzero(steps > 1).tolist(),
            "randn": lambda *shape: random.normal(size=shape),
            "signals_filename": "",
        }
        yield from _drawn(evaluator, random, self.scouts)
        assert evaluator.best
        start = evaluator.best.point
        while True:
            inside = start.clip(0.02, 0.98) * scale - shift
            strategy, bar = cma.CMAEvolutionStrategy(inside, self.spread, options), -math.inf
            while not strategy.stop():
                asked = strategy.ask()
                trials = evaluator.evaluate([(x + shift) / scale for x in asked], bar)
                yield
                rewards = [trial.reward for trial in trials]
                strategy.tell(asked, [-reward for reward in rewards])
                bar = float(np.quantile(rewards, self.patience)) if self.patience else -math.inf
            start = random.random(len(steps))
