"""Turns a brief into a problem, or says why it cannot be one."""

import numpy as np

from motorium.core import Brief, Incompatible, InvalidInput, Motion, registry
from motorium.core.physics.embody import TOOLS
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.spaces.limits import Limits, narrow
from motorium.plugins.codesign.spaces.owned import owned_space
from motorium.plugins.codesign.spaces.space import Space

SHORTEST = 0.1
"""Seconds."""
_FURTHEST = 1000.0
"""Metres from the origin. A model's numbers have seven digits."""


def named_space(name: str) -> Space:
    space = registry.load("space", name)
    if not isinstance(space, Space):
        raise InvalidInput(f"The design space {name} is not a codesign Space.")
    return space


def pose_problem(brief: Brief) -> Problem:
    space = owned_space(brief.robot) if brief.robot else named_space(brief.space or "")
    choices, limits = narrow(space.choices, brief.limits)
    if limits.mount_within and space.travels:
        raise InvalidInput(f"A robot of {brief.space} has no mount. Give it an envelope instead.")
    for name, motion in brief.motions.items():
        _check(name, motion, space, brief.space or "this robot", limits)
    return Problem(
        space,
        [Course(motion) for motion in brief.motions.values()],
        Reward.asked(brief.reward, brief.function),
        choices,
        limits.payload,
        limits.mount_within.corners if limits.mount_within else None,
        limits.envelope.corners if limits.envelope else None,
    )


def _check(name: str, motion: Motion, space: Space, subject: str, limits: Limits) -> None:
    tools = sorted(motion.end_effectors)
    if not (tools == list(TOOLS[1:]) or (len(tools) == 1 and tools[0] in TOOLS)):
        raise InvalidInput(f"{name} must move `tool`, or `tool_left` and `tool_right`.")
    if len(tools) > space.hands:
        raise Incompatible(
            f"{name} moves two hands, and {subject} has one. Try aloha, bimanual or humanoid."
        )
    if (length := motion.times[-1] - motion.times[0]) < SHORTEST:
        raise InvalidInput(f"{name} lasts {length:.3g} s, and a motion needs {SHORTEST} s.")
    points = np.concatenate([poses[:, :3] for poses in motion.end_effectors.values()])
    if (furthest := np.abs(points).max()) > _FURTHEST:
        raise InvalidInput(f"{name} is {furthest:g} m from the origin. Move it within 1 km.")
    if (lowest := points[:, 2].min()) < 0:
        raise InvalidInput(
            f"No robot can follow {name}: it goes {-lowest:.3g} m below the floor, which is at "
            f"z = 0. If the floor is lower, say where, as in --floor {lowest - 0.1:.2f}."
        )
    if (box := limits.envelope) and ((points <= box.min) | (points >= box.max)).any():
        span = " to ".join(str(end.round(3).tolist()) for end in (points.min(0), points.max(0)))
        raise InvalidInput(f"No robot can follow {name} inside the envelope: it runs from {span}.")
