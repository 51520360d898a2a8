"""Makes training data: short searches on made-up motions, with every trial kept."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.model.framing import problem_body, problem_targets
from motorium.plugins.codesign.model.steering import sense
from motorium.plugins.codesign.reward import DEFAULT, USUAL, Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.search.refinement import mutated
from motorium.plugins.codesign.simulation import planning
from motorium.plugins.codesign.simulation.course import KNOT, Course
from motorium.plugins.codesign.simulation.episode import Episode, coarse_steps, perform, sites_of
from motorium.plugins.codesign.simulation.performance import Performance
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.spaces.choices import encode, levels
from motorium.plugins.codesign.spaces.space import Space
from motorium.plugins.codesign.training.motions import random_motions

Shard = dict[str, np.ndarray]
Proposals = Callable[[Problem, int, np.random.Generator], Sequence[Floats]]

RANDOM, PROPOSED, MUTATED = 1, 6, 3
"""The trials of each search."""
TRIALS, VIEWS = RANDOM + PROPOSED + MUTATED, 4


def random_problem(space: Space, random: np.random.Generator, motions: int = 0) -> Problem:
    hands = space.hands if random.random() < 0.88 else 1
    courses = [Course(motion) for motion in random_motions(random, hands, motions)]
    weights = dict(DEFAULT)
    if random.random() < 0.4:
        for term in random.choice(list(USUAL)[1:], 2):
            weights[term] = USUAL[term] * random.uniform(0, 1) * (0.3 if space.travels else 1)
    payload = np.exp(random.uniform(np.log(0.1), np.log(3))) * (random.random() < 0.2)
    return Problem(space, courses, Reward(weights), payload=round(float(payload), 2))


def collect(space: Space, searches: int, seed: Sequence[int], propose: Proposals | None) -> Shard:
    """Without `propose`, a search starts from the winners of those before it."""
    random, notes = np.random.default_rng(seed), _Notes(space)
    steps, winners = levels(space.choices), list[Floats]()
    for _ in range(searches):
        problem = random_problem(space, random)
        notes.begin(problem, random)
        points = list(random.random((RANDOM + (0 if propose or winners else PROPOSED), len(steps))))
        if propose:
            points += propose(problem, PROPOSED, random)
        elif winners:
            earlier = random.choice(winners[-60:], PROPOSED)
            points += [mutated(point, steps, random) for point in earlier]
        rewards = [notes.trial(problem, point, random) for point in points]
        for _ in range(MUTATED):
            points.append(mutated(points[np.argmax(rewards)], steps, random))
            rewards.append(notes.trial(problem, points[-1], random))
        winners.append(points[np.argmax(rewards)])
        notes.end(rewards)
    return notes.shard()


def survey(space: Space, motions: int, seed: Sequence[int]) -> Shard:
    """Random designs alone. Searches soon leave bad bodies behind, and prediction needs them."""
    random, notes = np.random.default_rng(seed), _Notes(space)
    for _ in range(motions):
        notes.begin(problem := random_problem(space, random, 1), random)
        points = random.random((TRIALS, len(space.choices)))
        notes.end([notes.trial(problem, point, random) for point in points])
    return notes.shard()


class _Notes:
    """Columns by motion, by search, by trial, by episode and by moment of control."""

    def __init__(self, space: Space) -> None:
        self._space, self.columns = space, defaultdict[str, list[object]](list)
        self._first_motion = 0

    def begin(self, problem: Problem, random: np.random.Generator) -> None:
        targets = problem_targets(problem)
        self._first_motion = len(self.columns["targets"])
        self.columns["targets"] += list(targets)
        everything = targets.reshape(-1, rows.TARGET)
        self.columns["views"].append([rows.view_of_all(everything, random) for _ in range(VIEWS)])

    def end(self, rewards: Sequence[float]) -> None:
        self.columns["rank"] += list(np.argsort(np.argsort(rewards)[::-1]))
        self.columns["reward"] += rewards

    def trial(self, problem: Problem, point: Floats, random: np.random.Generator) -> float:
        rig, joints, columns = problem.rig(point), self._space.joints, self.columns
        slots = rows.slots_of(rig.joint_names, joints)
        columns["body"].append(problem_body(problem, rig))
        columns["point"].append(encode(problem.choices, problem.values(point)))
        search, first_episode = len(columns["views"]) - 1, len(columns["errors"])
        columns["trial"].append([search, self._first_motion, first_episode, len(problem.courses)])
        rewards = []
        for course in problem.courses:
            episode = perform(rig, course, coarse_steps(rig, course))
            performance = Performance.of(rig, episode)
            rewards.append(problem.reward(performance))
            columns["errors"].append(rows.error_rows(performance))
            columns["loads"].append(rows.load_rows(performance, slots, 1 + len(joints)))
        for _ in range(2):
            self._control(rig, course, episode, slots, random)
        return float(np.mean(rewards))

    def _control(
        self,
        rig: Rig,
        course: Course,
        episode: Episode,
        slots: list[int],
        random: np.random.Generator,
    ) -> None:
        """What the reference controller does when pushed off its plan, with its legs held still."""
        m, knot = rig.mechanism, random.integers(len(episode.plan) - 1)
        m.qpos[:] = episode.plan[knot]
        push = random.normal(0, np.exp(random.uniform(-7, -2.5)), len(slots))
        m.qpos[m.positions] = (m.qpos[m.positions] + push).clip(m.lower, m.upper)
        m = m._replace(feet=m.feet[:0], foot_radii=m.foot_radii[:0], weights=m.weights.copy())
        m.weights[: m.free] = 1e12
        solver, goals = planning.make_solver(m, sites_of(rig, course)), course.knots[knot + 1]
        states, aim, unit = rows.control_rows(*sense(m, solver, goals))
        planning.step(m, solver, goals, KNOT, 0.0, 0.005 + solver.misses.mean() / 2)
        padded = np.zeros((1 + len(self._space.joints), rows.STATE + 1))
        padded[slots] = np.column_stack([states, solver.change[m.free :] / unit])
        self.columns["control"].append(padded)
        self.columns["aim"].append(aim)

    def shard(self) -> Shard:
        arrays = {name: np.array(column) for name, column in self.columns.items()}
        return {
            name: array.astype(np.int32 if array.dtype.kind == "i" else np.float16)
            for name, array in arrays.items()
        }
