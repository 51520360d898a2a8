"""A design as it will be delivered, simulated in the short steps that its model file states."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from motorium.core import Brief
from motorium.core.fields import Floats
from motorium.plugins.codesign.search.evaluator import Trial
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.simulation.episode import FINE, Episode, perform
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import Values


@dataclass(frozen=True)
class Search:
    designer: str
    seconds: float
    trials: Sequence[Trial]


@dataclass(frozen=True)
class Run:
    course: Course
    episode: Episode
    performance: Performance
    reward: float

    @property
    def scores(self) -> dict[str, float]:
        p = self.performance
        return {
            "reward": self.reward,
            "position_error": float(p.position_error.mean()),
            "angle_error": float(p.angle_error.mean()),
            "peak_position_error": float(p.position_error.max()),
            "peak_angle_error": float(p.angle_error.max()),
            "mean_torque": float(np.abs(self.episode.record.efforts * self.episode.levers).mean()),
            "peak_speed": float(p.peak_speed.max()),
            "touching": float(p.touching.mean()),
        }


@dataclass(frozen=True)
class Finalist:
    values: Values
    mjcf: str
    rig: Rig
    runs: dict[str, Run]

    @classmethod
    def check(cls, problem: Problem, brief: Brief, point: Floats) -> Self:
        mjcf, runs = problem.mjcf(point, detailed=True), {}
        rig = Rig(mjcf)
        for name, course in zip(brief.motions, problem.courses, strict=True):
            episode = perform(rig, course, FINE)
            performance = Performance.of(rig, episode)
            runs[name] = Run(course, episode, performance, float(problem.reward(performance)))
        return cls(problem.values(point), mjcf, rig, runs)

    @property
    def feasible(self) -> bool:
        return all(run.performance.follows(self.rig) for run in self.runs.values())

    @cached_property
    def scores(self) -> dict[str, float]:
        """Means over the motions, but for the peaks."""
        each = [run.scores for run in self.runs.values()]
        overall = {
            name: float((np.max if name.startswith("peak") else np.mean)([s[name] for s in each]))
            for name in each[0]
        }
        return overall | {"mass": self.rig.mass, "size": self.rig.size}
