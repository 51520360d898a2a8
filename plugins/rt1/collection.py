"""Records the kitchen's scripted experts as a dataset."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from motorium.core import Assignment, NotFound, RobotSetup, Session, open_session, registry
from motorium.core.background import worker_pool
from motorium.core.commands import ProgressBar
from motorium.core.data.lerobot_writer import DatasetWriter
from motorium.hardware.sim.kitchen.demonstrations import CHANNELS, Demonstration, Teacher
from motorium.hardware.sim.kitchen.tasks import SKILLS


@dataclass(frozen=True)
class Course:
    """What to demonstrate."""

    robot: str
    skills: tuple[str, ...]
    impossible: float
    seed: int
    pupil: Path | None


def record(
    course: Course, out: Path, episodes: int, workers: int, bar: ProgressBar
) -> tuple[int, int]:
    """Add episodes to a dataset. Gives the episodes and frames that it then holds."""
    _teacher(course)  # Refuses a bad course before the folder is made.
    with DatasetWriter(out, CHANNELS, course.robot) as writer, bar("Collecting", episodes) as tick:
        indices = range(writer.episodes, writer.episodes + episodes)
        for demonstration in _demonstrations(course, indices, workers):
            with writer.episode(demonstration.instruction) as take:
                for row in demonstration.rows:
                    take.add(*row)
            tick()
        return writer.episodes, writer.frames


def _demonstrations(course: Course, indices: range, workers: int) -> Iterator[Demonstration]:
    if workers == 1:
        yield from (_demonstrate(course, index) for index in indices)
        return
    with worker_pool(workers) as pool:
        waiting = deque[Future[Demonstration]]()
        for index in indices:
            waiting.append(pool.submit(_demonstrate, course, index))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _demonstrate(course: Course, index: int) -> Demonstration:
    return _teacher(course).demonstrate(course.seed, index)


@lru_cache(maxsize=1)
def _teacher(course: Course) -> Teacher:
    if unknown := [skill for skill in course.skills if skill not in SKILLS]:
        raise NotFound.among("skill", unknown[0], SKILLS)
    skills = [skill for skill in SKILLS if skill in course.skills or not course.skills]
    robot = registry.load("robot", course.robot)(RobotSetup())
    if course.pupil is None:
        return Teacher(robot, skills, course.impossible)
    from motorium.plugins.rt1.policy import RT1

    policy = RT1(checkpoint=course.pupil, familiarity=0, affordance=0, repertoire=None, threads=1)

    def pupil(instruction: str) -> Session:
        return open_session("rt1", policy, Assignment(robot.embodiment, instruction))

    return Teacher(robot, skills, course.impossible, pupil)
