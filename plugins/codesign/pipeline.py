"""From a brief to ranked designs: search, check the finalists closely, and write them up."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from motorium.core import Brief, Progress
from motorium.plugins.codesign.output.designs import as_designs
from motorium.plugins.codesign.output.finalist import Finalist, Search
from motorium.plugins.codesign.search.loop import THREADS, Budget, search
from motorium.plugins.codesign.search.posing import pose_problem
from motorium.plugins.codesign.simulation.episode import warm_up
from motorium.plugins.codesign.spaces.owned import AS_GIVEN

if TYPE_CHECKING:
    from motorium.plugins.codesign.designers import RandomSearch

_SECONDS, _SECONDS_A_MOTION = 4.5, 0.5
_FINALISTS = 4
_SEARCHING = 0.95
"""The part of the progress bar that the search takes."""


def run(brief: Brief, designer: "RandomSearch") -> Iterator[Progress]:
    problem = pose_problem(brief)
    yield Progress(fraction=0)
    warm_up(problem.rig(np.full(len(problem.choices), 0.5)), problem.courses[0])
    usual = np.inf if designer.trials else _SECONDS + _SECONDS_A_MOTION * len(brief.motions)
    seconds, started = brief.seconds or usual, time.perf_counter()
    propose, name = designer.proposer(brief, problem)
    # Loading the network is part of the budget, but may not leave too little of it to search.
    left = max(seconds - (time.perf_counter() - started), seconds / 2)
    mount = problem.choices.get("mount")
    given = [np.zeros(len(problem.choices))] if mount and AS_GIVEN in mount.extremes else []
    budget = Budget(left, designer.trials, designer.refinement)
    for evaluator in search(problem, propose, budget, brief.seed, given):
        assert evaluator.best
        done = max(evaluator.elapsed / left, len(evaluator.trials) / (designer.trials or np.inf))
        scores = {"reward": evaluator.best.reward, "position_error": evaluator.best.position_error}
        yield Progress(fraction=_SEARCHING * min(done, 1), scores=scores)
    record = Search(name, evaluator.elapsed, evaluator.trials)
    points = [trial.point for trial in evaluator.leaders(_FINALISTS)]
    with ThreadPoolExecutor(THREADS) as threads:
        checking = [threads.submit(Finalist.check, problem, brief, p) for p in (*given, *points)]
        finalists = []
        for each in checking:
            finalists.append(each.result())
            yield Progress(fraction=_SEARCHING, scores=scores)
    as_given = finalists.pop(0) if given else None
    finalists.sort(key=lambda finalist: (not finalist.feasible, -finalist.scores["reward"]))
    designs = as_designs(brief, problem, finalists, record, as_given)
    yield Progress(fraction=1, scores=designs[0].scores, designs=designs)
