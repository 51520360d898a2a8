"""Turns a brief into a problem, or says why it cannot be one."""

import numpy as np

from motorium.core import Brief, Embodiment, Incompatible, InvalidInput, Motion, registry
from motorium.core.physics.embody import TOOLS
from motorium.plugins.codesign.reward import Reward
from motorium.plugins.codesign.search.problem import Problem
from motorium.plugins.codesign.simulation.course import Course
from motorium.plugins.codesign.spaces.choices import Choice, OneOf
from motorium.plugins.codesign.spaces.limits import Box, Limits, narrow
from motorium.plugins.codesign.spaces.owned import AS_GIVEN, owned_space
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
    if (box := limits.mount_within or limits.envelope) and "mount" in choices:
        choices = {**choices, "mount": _mounts_within(box, choices["mount"], brief.robot)}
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


def _mounts_within(box: Box, mounts: Choice, robot: Embodiment | None) -> Choice:
    """Without those whose place is settled, and is outside the box."""
    ruled_out = {"floor", "table"} if box.min[2] > 0 else set()
    if robot and ((place := robot.home_base_pose[:3]) != place.clip(box.min, box.max)).any():
        ruled_out.add(AS_GIVEN)
    if not (left := [mount for mount in mounts.extremes if mount not in ruled_out]):
        raise InvalidInput(f"The mount {mounts} lies outside the box that the limits give.")
    return OneOf(*left) if len(left) < len(mounts.extremes) else mounts


def _check(name: str, motion: Motion, space: Space, subject: str, limits: Limits) -> None:
    tools = sorted(motion.end_effectors)
    if not (tools == list(TOOLS[1:]) or (len(tools) == 1 and tools[0] in TOOLS)):
        raise InvalidInput(f"{name} must move `tool`, or `tool_left` and `tool_right`.")
    grippers = [tool.replace("tool", "gripper") for tool in tools]
    for gripper, opening in motion.grippers.items():
        if gripper not in grippers or not 0 <= opening.min() <= opening.max() <= 1:
            raise InvalidInput(
                f"The grippers of {name} must be {' or '.join(grippers)}, from 0 to 1."
            )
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
            f"z = 0. If it is lower, take {0.1 - lowest:.2f} or so from --floor (0 by default)."
        )
    if (box := limits.envelope) and ((points <= box.min) | (points >= box.max)).any():
        span = " to ".join(str(end.round(3).tolist()) for end in (points.min(0), points.max(0)))
        raise InvalidInput(f"No robot can follow {name} inside the envelope: it runs from {span}.")
