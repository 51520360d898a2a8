"""The search that every designer runs. They differ only in what they propose."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.search.evaluator import Evaluator
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.search.refinement import mutated
from motorium.plugins.codesign.spaces.choices import levels

Proposer = Callable[[Evaluator, np.random.Generator], Iterator[None]]
"""Hands the evaluator a few points at a time, and yields after each few."""

THREADS = min(os.cpu_count() or 1, 8)
_MUTANTS = 6
_MARGINS = (1.05, 0.8)
"""On the torques of a new leader, for its motors. Lighter ones need less than it did."""
_EXHAUSTED = 200
"""So many designs in a row that were tried before mean that the space has no more."""


@dataclass(frozen=True)
class Budget:
    seconds: float
    trials: int | None
    """Stops a search at the same design on any machine, if there is time for so many."""
    refinement: float
    """The share of trials that go to small changes of the best design."""


def search(
    problem: Problem, propose: Proposer, budget: Budget, seed: int, first: Sequence[Floats] = ()
) -> Iterator[Evaluator]:
    """Yields the evaluator, with every trial so far, many times a second."""
    mine, theirs = np.random.default_rng(seed).spawn(2)
    steps, refined, resized = levels(problem.choices), 0, None
    with ThreadPoolExecutor(THREADS) as threads:
        evaluator = Evaluator(problem, threads, time.perf_counter(), budget.seconds)
        proposals, trials = propose(evaluator, theirs), evaluator.trials
        evaluator.evaluate(first)
        while True:
            if (best := evaluator.best) and best.feasible and best is not resized:
                resized, loads = best, best.peak_torques.items()
                needs = ({joint: margin * load for joint, load in loads} for margin in _MARGINS)
                evaluator.evaluate([evaluator.sizing.sized(best.point, each) for each in needs])
            elif best and refined + _MUTANTS <= budget.refinement * len(trials):
                evaluator.evaluate([mutated(best.point, steps, mine) for _ in range(_MUTANTS)])
                refined += _MUTANTS
            else:
                next(proposals)
            yield evaluator
            spent = evaluator.elapsed > budget.seconds or len(trials) >= (budget.trials or math.inf)
            if spent or evaluator.repeats > _EXHAUSTED:
                return
