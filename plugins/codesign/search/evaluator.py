"""Scores points of a space by simulating them."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.search.sizing import Sizing
from motorium.plugins.codesign.simulation.episode import coarse_steps, perform
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import encode

_USUAL_SPREAD = 0.002
"""By how much the rewards of motions differ when all are followed well."""
_WORTH_HAVING = 2e-5
"""A gain smaller than this does not pay for trying the other motions."""
_LANES = 4
"""Motions tried at once. It is the same on every machine, so that a search is too."""
_ALIKE = 0.04


@dataclass(frozen=True)
class Trial:
    point: Floats
    reward: float
    """An estimate, if the trial was cut short."""
    rewards: Floats
    """By motion. NaN for one that was not tried."""
    seconds: float
    """Into the search, when it ended."""
    position_error: float = math.nan
    feasible: bool = False
    peak_torques: dict[str, float] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return not np.isnan(self.rewards).any()


class Evaluator:
    """Tries the hardest motions first, and gives up on a design once it cannot reach a bar."""

    def __init__(self, problem: Problem, threads: Executor, started: float, seconds: float) -> None:
        self.problem, self._threads = problem, threads
        self._started, self._seconds = started, seconds
        self.sizing = Sizing(problem)
        self.trials: list[Trial] = []
        self.best: Trial | None = None
        self.repeats = 0
        """How many of the latest trials were of designs that had been tried before."""
        self._undoings = np.zeros(len(problem.courses))
        """How often each motion was the end of a design that had passed others."""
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
        """The bar is by default just over the best so far. Past the time limit, fewer come back.

        The designs try the first motion side by side. Then each that is still in the running, the
        most hopeful first, has all the threads to itself.
        """
        problem, blame = self.problem, self._undoings
        exact = [encode(problem.choices, problem.values(point)) for point in points]
        models = [problem.mjcf(point) for point in exact]
        fresh = {
            m: point for m, point in zip(models, exact, strict=True) if hash(m) not in self._known
        }
        self.repeats = 0 if fresh else self.repeats + len(points)
        order = np.lexsort([self.best.rewards, -blame]) if self.best else np.arange(len(blame))
        begun = filter(None, self._threads.map(partial(self._begin, order[0]), fresh))
        for attempt in sorted(begun, key=lambda each: -each.rewards[order[0]]):
            trial = self._known[hash(attempt.model)] = self._finish(
                attempt, fresh[attempt.model], order, bar
            )
            if trial.complete and (not self.best or trial.reward > self.best.reward):
                self.best = trial
        trials = [self._known[key] for key in map(hash, models) if key in self._known]
        self.trials += trials
        return trials

    def _begin(self, motion: int, model: str) -> "_Attempt | None":
        if self.best and self.elapsed > self._seconds:
            return None
        attempt = _Attempt(self.problem, model)
        attempt.simulate(0, motion)
        return attempt

    def _finish(
        self, attempt: "_Attempt", point: Floats, order: np.ndarray, bar: float | None
    ) -> Trial:
        best, rewards, latest = self.best, attempt.rewards, order[:0]
        bar = bar if bar is not None else best.reward + _WORTH_HAVING if best else -math.inf
        for start in range(1, len(order), _LANES):
            if best and (_at_most(rewards, best.rewards) < bar or self.elapsed > self._seconds):
                gains = rewards - best.rewards
                self._undoings[latest[np.argsort(gains[latest])[:1]]] += 1
                return Trial(
                    point,
                    min(best.reward + float(np.nanmean(gains)), bar - 1e-9),
                    rewards,
                    self.elapsed,
                )
            latest = order[start : start + _LANES]
            list(self._threads.map(attempt.simulate, range(_LANES), latest))
        rig, done = attempt.rigs[0], attempt.performances.values()
        peaks = np.max([each.peak_torque for each in done], axis=0)
        return Trial(
            *(point, float(rewards.mean()), rewards, self.elapsed),
            position_error=float(np.mean([each.position_error.mean() for each in done])),
            feasible=all(each.follows(rig) for each in done),
            peak_torques=dict(zip(rig.joint_names, peaks.tolist(), strict=True)),
        )


class _Attempt:
    """A design under test. Each lane has a rig of its own, so that lanes can run at once."""

    def __init__(self, problem: Problem, model: str) -> None:
        self._problem, self.model = problem, model
        self.rigs, self.performances = dict[int, Rig](), dict[int, Performance]()
        self.rewards = np.full(len(problem.courses), np.nan)

    def simulate(self, lane: int, motion: int) -> None:
        rig = self.rigs[lane] = self.rigs.get(lane) or Rig(self.model)
        course = self._problem.courses[motion]
        self.performances[motion] = Performance.of(
            rig, perform(rig, course, coarse_steps(rig, course))
        )
        self.rewards[motion] = self._problem.reward(self.performances[motion])


def _at_most(rewards: Floats, leaders: Floats) -> float:
    """A hopeful mean: on each motion still to come, the design gains as much on the leader as it
    ever has, and makes good whatever the leader did badly there."""
    shortfalls = (leaders.max() - leaders - _USUAL_SPREAD).clip(min=0)
    hopes = leaders + np.nanmax(rewards - leaders) + shortfalls
    return float(np.where(np.isnan(rewards), hopes, rewards).mean())
