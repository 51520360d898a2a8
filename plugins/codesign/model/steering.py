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

_GAIN = 0.85
"""Short of 1, so that a step that is too long does not start a tremor."""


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
    joints = network.architecture.spaces[space].joints
    solvers = [take_start(rig, course) for rig in rigs]
    slots = [rows.slots_of(rig.joint_names, joints) for rig in rigs]
    useful = [np.any([r.moves[site] for site in solvers[i].sites], 0) for i, r in enumerate(rigs)]
    plans = [[rig.data.qpos.copy()] for rig in rigs]
    states, aims = np.zeros((*bodies.shape[:2], rows.STATE)), np.zeros((len(rigs), 1, rows.AIM))
    units, bounds = np.zeros(len(rigs)), [np.empty(0)] * len(rigs)
    for goals in course.knots[1:]:
        for i, rig in enumerate(rigs):
            _, _, room, strides = sensed = sense(rig.mechanism, solvers[i], goals)
            states[i, slots[i]], aims[i], (units[i],) = rows.control_rows(*sensed)
            bounds[i] = np.minimum(0.6 * room, strides[:, None]).T * [[-1], [1]]
        actions = _actions(network, processor, space, bodies, states, aims)
        for i, rig in enumerate(rigs):
            change = (actions[i, slots[i]] * units[i]).clip(*bounds[i])
            rig.data.qpos[rig.mechanism.positions] += useful[i] * change
            plans[i].append(rig.data.qpos.copy())
    return [np.array(plan) for plan in plans]


def _actions(
    network: Network, processor: Processor, space: str, bodies: Tensor, states: Floats, aims: Floats
) -> Floats:
    """The opposite error asks for the opposite step. Averaging the two removes the network's bias,
    along which spare joints would drift."""
    opposite_states, opposite_aims = rows.opposite(states, aims)
    tensor, bodies = network.parts_of(space).tensor, bodies.repeat(2, 1, 1)
    both = tensor(np.vstack([states, opposite_states])), tensor(np.vstack([aims, opposite_aims]))
    blank, ones = bodies.new_zeros(*bodies.shape[:2], rows.LOAD), bodies.new_ones(len(bodies))
    unknown = Groups(bodies, blank, bodies.new_zeros(len(bodies), 1, rows.ERROR), blank[..., :1])
    with torch.no_grad(), processor.autocast():  # One step from pure noise gives the mean.
        answer = network(space, unknown, Groups(0 * ones, ones, ones, ones), Context(None, *both))
    forth, back = (-answer.actions[..., 0] / rows.ACTION_SCALE).chunk(2)
    return (_GAIN * (forth - back) / 2).double().cpu().numpy()
