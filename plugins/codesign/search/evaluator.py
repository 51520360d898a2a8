"""Scores points of a space by simulating them."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.episode import coarse_steps, perform
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import encode

_BENEFIT_OF_DOUBT = 0.002
"""How much better than the best seen a design might do on a motion not yet tried."""
_ALIKE = 0.04


@dataclass(frozen=True)
class Trial:
    point: Floats
    reward: float
    """An estimate, if the trial was cut short."""
    rewards: Floats
    """By motion. NaN for one that was not tried."""
    position_error: float
    seconds: float
    """Into the search, when it ended."""
    feasible: bool = False

    @property
    def complete(self) -> bool:
        return not np.isnan(self.rewards).any()


class Evaluator:
    """Tries the hardest motions first, and gives up on a design once it cannot reach a bar."""

    def __init__(self, problem: Problem, threads: Executor, started: float, seconds: float) -> None:
        self.problem, self._threads = problem, threads
        self._started, self._seconds = started, seconds
        self.trials: list[Trial] = []
        self.best: Trial | None = None
        self.repeats = 0
        """How many of the latest trials were of designs that had been tried before."""
        self._known: dict[int, Trial] = {}

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    def leaders(self, count: int) -> list[Trial]:
        """The best designs, feasible ones first, but for any that is much like a better one."""
        complete, kept = (trial for trial in self._known.values() if trial.complete), list[Trial]()
        for trial in sorted(complete, key=lambda trial: (not trial.feasible, -trial.reward)):
            if all(np.abs(trial.point - other.point).mean() > _ALIKE for other in kept):
                kept.append(trial)
            if len(kept) == count:
                break
        return kept

    def evaluate(self, points: Sequence[Floats], bar: float | None = None) -> list[Trial]:
        """The bar is by default the best reward so far. Past the time limit, fewer come back."""
        choices, best = self.problem.choices, self.best
        bar = bar if bar is not None else best.reward if best else -math.inf
        exact = [encode(choices, self.problem.values(point)) for point in points]
        models = [self.problem.mjcf(point) for point in exact]
        fresh = {
            model: self._threads.submit(self._try, model, point, best, bar)
            for model, point in dict(zip(models, exact, strict=True)).items()
            if hash(model) not in self._known
        }
        self.repeats = 0 if fresh else self.repeats + len(points)
        for model, trying in fresh.items():
            if trial := trying.result():
                self._known[hash(model)] = trial
                if trial.complete and (not self.best or trial.reward > self.best.reward):
                    self.best = trial
        trials = [self._known[key] for key in map(hash, models) if key in self._known]
        self.trials += trials
        return trials

    def _try(self, model: str, point: Floats, best: Trial | None, bar: float) -> Trial | None:
        courses = self.problem.courses
        if best and self.elapsed > self._seconds:
            return None
        rig, rewards, errors = Rig(model), np.full(len(courses), np.nan), []
        feasible = True
        for index in np.argsort(best.rewards) if best else range(len(courses)):
            course = courses[index]
            performance = Performance.of(rig, perform(rig, course, coarse_steps(rig, course)))
            rewards[index] = self.problem.reward(performance)
            feasible = feasible and performance.follows(rig)
            errors.append(performance.position_error.mean())
            if best and len(errors) < len(courses):
                hope = max(best.rewards.max(), np.nanmax(rewards)) + _BENEFIT_OF_DOUBT
                if np.nan_to_num(rewards, nan=hope).mean() < bar or self.elapsed > self._seconds:
                    guess = min(best.reward + np.nanmean(rewards - best.rewards), bar - 1e-9)
                    return Trial(point, float(guess), rewards, math.nan, self.elapsed)
        return Trial(
            point, float(rewards.mean()), rewards, float(np.mean(errors)), self.elapsed, feasible
        )
