"""The quadruped suite: nine tasks from Language to Rewards, and four ways of getting about."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from motorium.core import FEET, Incompatible, Robot
from motorium.hardware.sim.robot import SimRobot
from motorium.hardware.sim.suites.gauge import Gauge
from motorium.hardware.sim.suites.quadruped_tasks import TASKS, History, Trial

START_AREA = 0.4
"""Metres either way from the origin."""
START_JITTER = 0.1
"""Radians either way at each joint."""


class QuadrupedEpisode:
    def __init__(self, trial: Trial, robot: SimRobot) -> None:
        self.instructions, self.seconds = trial.instructions, trial.seconds
        self._passed, self._gauge = trial.passed, Gauge(robot)
        self._readings = [self._gauge.read()]

    def watch(self) -> None:
        self._readings.append(self._gauge.read())

    def succeeded(self) -> bool:
        return bool(self._passed(History(self._readings, self._gauge.leg)))


@dataclass(frozen=True)
class QuadrupedSuite:
    summary: str
    trials: Mapping[str, Callable[[np.random.Generator], Trial]]
    robot: str = "sim/quadruped"

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(self.trials)

    def begin(self, task: str, robot: Robot, seed: int) -> QuadrupedEpisode:
        if not isinstance(robot, SimRobot) or set(FEET) - set(robot.embodiment.end_effectors):
            raise Incompatible(
                f"The suite needs a simulated quadruped, such as {self.robot}, "
                f"and {robot.embodiment.name} is not one."
            )
        random = np.random.default_rng(seed)
        trial = self.trials[task](random)
        x, y = random.uniform(-START_AREA, START_AREA, 2)
        heading = random.uniform(-math.pi, math.pi) if trial.heading is None else trial.heading
        robot.place(random, (x, y), heading, START_JITTER)
        return QuadrupedEpisode(trial, robot)


SUITE = QuadrupedSuite(
    "Thirteen tasks for any simulated quadruped, from sitting to standing on two feet.", TASKS
)
