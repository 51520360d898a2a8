"""The network as a controller: given a body, its state and the targets, it gives the next step.

It stands in for the reference controller's inverse kinematics, from the same starting posture.
Its plan then goes to the same servos. It holds a robot's legs still.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from motorium.core.fields import Floats
from motorium.core.learning.processor import Processor
from motorium.plugins.codesign.model import rows
from motorium.plugins.codesign.model.network import Context, Groups, Network
from motorium.plugins.codesign.simulation.course import KNOT, Course
from motorium.plugins.codesign.simulation.episode import take_start
from motorium.plugins.codesign.simulation.planning import Solver, linearise
from motorium.plugins.codesign.simulation.rig import Mechanism, Rig


def sense(m: Mechanism, solver: Solver, goals: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The arguments of `control_rows`, at the present posture."""
    count = 6 * len(solver.sites)
    linearise(m, solver, goals)
    positions = m.qpos[m.positions]
    room = np.stack([positions - m.lower, m.upper - positions], axis=-1)
    jacobian = solver.jacobian[:count, m.free :].copy()
    return solver.error[:count].copy(), jacobian, room, m.top_speed * KNOT


def learned_plans(
    network: Network,
    processor: Processor,
    space: str,
    rigs: Sequence[Rig],
    bodies: Tensor,
    course: Course,
) -> list[Floats]:
    """A plan for each rig. `bodies` are their standardised rows."""
    joints, tensor = network.architecture.spaces[space].joints, network.parts_of(space).tensor
    solvers = [take_start(rig, course) for rig in rigs]
    slots = [rows.slots_of(rig.joint_names, joints) for rig in rigs]
    plans = [[rig.data.qpos.copy()] for rig in rigs]
    states, ones = np.zeros((*bodies.shape[:2], rows.STATE)), bodies.new_ones(len(rigs))
    blank = bodies.new_zeros(*bodies.shape[:2], rows.LOAD)
    unknown = Groups(bodies, blank, bodies.new_zeros(len(rigs), 1, rows.ERROR), blank[..., :1])
    for goals in course.knots[1:]:
        sensed = [sense(rig.mechanism, s, goals) for rig, s in zip(rigs, solvers, strict=True)]
        seen = [rows.control_rows(*each) for each in sensed]
        for index, (state, _, _) in enumerate(seen):
            states[index, slots[index]] = state
        context = Context(states=tensor(states), aim=tensor([aim for _, aim, _ in seen])[:, None])
        with torch.no_grad(), processor.autocast():  # One step from pure noise gives the mean.
            velocity = network(space, unknown, Groups(0 * ones, ones, ones, ones), context).actions
        actions = -velocity[..., 0].cpu().numpy() / rows.ACTION_SCALE
        for index, rig in enumerate(rigs):
            (_, _, room, strides), change = (
                sensed[index],
                actions[index, slots[index]] * seen[index][2],
            )
            back, forth = np.minimum(0.6 * room, strides[:, None]).T
            useful = np.any([rig.moves[site] for site in solvers[index].sites], axis=0)
            rig.data.qpos[rig.mechanism.positions] += useful * change.clip(-back, forth)
            plans[index].append(rig.data.qpos.copy())
    return [np.array(plan) for plan in plans]
