"""Episodes through the one control loop. The result does not depend on the number of workers."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from motorium.core import (
    Assignment,
    NotFound,
    Policy,
    Refused,
    Robot,
    SafetyStop,
    open_session,
    registry,
)
from motorium.core.background import worker_pool
from motorium.core.commands import ProgressBar, no_progress
from motorium.core.configuration import find_model, load_policy
from motorium.core.control.loop import ControlLoop
from motorium.core.suite import Episode, FilmedSuite, Student, Suite
from motorium.services import catalogue
from motorium.services.evaluation.report import Outcome, Report
from motorium.services.perceiving import perceiving

EPISODES_PER_TASK = 5


@dataclass(frozen=True)
class Evaluation:
    """What to evaluate. `episodes` is the total, dealt out to the tasks in turn."""

    policy: str
    suite: str
    robot: str | None = None
    episodes: int | None = None
    seed: int = 0
    tasks: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()

    @property
    def chosen_suite(self) -> Suite:
        suite: Suite = registry.load("suite", self.suite)
        studies = issubclass(registry.load("policy", find_model(self.policy).plugin), Student)
        return getattr(suite, "filmed", None) or suite if studies else suite

    @property
    def robot_name(self) -> str:
        return self.robot or self.chosen_suite.robot

    def schedule(self) -> list[tuple[str, int]]:
        """Each episode's task and seed. A task's seeds are the same whatever else is run."""
        known = list(self.chosen_suite.tasks)
        if unknown := [task for task in self.tasks if task not in known]:
            raise NotFound.among("task", unknown[0], known)
        tasks = list(dict.fromkeys(self.tasks)) or known
        plan = []
        for index in range(self.episodes or EPISODES_PER_TASK * len(tasks)):
            repeat, task = index // len(tasks), tasks[index % len(tasks)]
            seeds = np.random.SeedSequence([self.seed, known.index(task), repeat])
            plan.append((task, int(seeds.generate_state(1)[0])))
        return plan


def evaluate(evaluation: Evaluation, workers: int = 1, bar: ProgressBar = no_progress) -> Report:
    """Run every episode. With several workers, the calling script needs a `__main__` guard."""
    schedule = evaluation.schedule()
    policy = _policy(evaluation.policy, evaluation.overrides)
    robot = catalogue.open_robot(evaluation.robot_name)
    catalogue.require_fit(evaluation.policy, policy.needs, robot.embodiment)
    suite, options, outcomes = evaluation.chosen_suite, dict[str, object](), []
    if isinstance(policy, Student) and isinstance(suite, FilmedSuite):
        options |= policy.study(lambda: suite.recording(bar), bar)
    results = _outcomes(evaluation, options, schedule, min(workers, len(schedule)))
    with bar("Evaluating", len(schedule)) as advance, closing(results):
        for outcome in results:
            outcomes.append(outcome)
            advance()
    return Report.gather(evaluation.policy, evaluation.suite, robot.embodiment.name, outcomes)


def _outcomes(
    evaluation: Evaluation,
    options: Mapping[str, object],
    schedule: list[tuple[str, int]],
    workers: int,
) -> Generator[Outcome, None, None]:
    episode, arguments = partial(_run_episode, evaluation, options), zip(*schedule, strict=True)
    if workers == 1:
        yield from map(episode, *arguments)
        return
    pool = worker_pool(workers)
    try:
        yield from pool.map(episode, *arguments)
    finally:
        pool.shutdown(cancel_futures=True)


@lru_cache(maxsize=1)
def _policy(name: str, overrides: tuple[str, ...]) -> Policy:
    return load_policy(name, overrides)


def _run_episode(
    evaluation: Evaluation, options: Mapping[str, object], task: str, seed: int
) -> Outcome:
    with closing(catalogue.open_robot(evaluation.robot_name)) as robot:
        robot.connect()
        episode = evaluation.chosen_suite.begin(task, robot, seed)
        said = tuple(text for _, text in episode.instructions)
        try:
            _play(evaluation, options, episode, robot, seed)
        except (Refused, SafetyStop) as error:
            return Outcome(task=task, seed=seed, instructions=said, success=False, error=str(error))
        return Outcome(task=task, seed=seed, instructions=said, success=episode.succeeded())


def _play(
    evaluation: Evaluation, options: Mapping[str, object], episode: Episode, robot: Robot, seed: int
) -> None:
    policy, rate = _policy(evaluation.policy, evaluation.overrides), robot.embodiment.control_rate
    policy = perceiving(policy, robot.embodiment, robot.scene)
    (_, first), *later = episode.instructions
    corrections = {round(time * rate): text for time, text in later}
    assignment = Assignment(robot.embodiment, first, robot.scene, seed, options)
    session = open_session(evaluation.policy, policy, assignment)
    with closing(session), ControlLoop(robot, session, policy.needs) as loop:
        for step in range(round(episode.seconds * rate)):
            if step in corrections:
                loop.instruct(corrections[step])
            loop.step()
            episode.watch()
            if getattr(episode, "over", False):
                break
