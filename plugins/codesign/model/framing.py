"""A problem's motions and robots, as rows in the problem's frame."""

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import flat_pose
from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.rig import Rig
from motorium.plugins.codesign.tokens.reading import Reading


def problem_targets(problem: Problem) -> Floats:
    """By motion. A robot that travels meets each motion from that motion's own frame."""
    targets = []
    for course in problem.courses:
        frame = (course.frame if problem.space.travels else problem.frame).copy()
        frame[2] = problem.frame[2]
        targets.append(rows.target_rows(course, frame, problem.payload))
    return np.array(targets)


def problem_body(problem: Problem, rig: Rig) -> Floats:
    frame = flat_pose(0, 0, problem.frame[2]) if problem.space.travels else problem.frame
    return rows.body_rows(Reading(rig.model, rig.data).tokens, problem.space.joints, frame)
