"""Goes through a plan with the arm's own model, before any of it is begun."""

from collections.abc import Mapping

import numpy as np

from motorium.core.fields import Floats
from motorium.core.scene import Solid
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.execution.legs import FAST, Leg

_STRAYS, _GRAZE = 3, 0.002
"""So many points may be in the arm by so many metres, which is the depth camera's noise."""


def fault_of(
    legs: list[Leg],
    arm: Arm,
    joints: Floats,
    thing: Floats,
    others: Floats,
    keep_out: Mapping[str, Solid],
) -> str | None:
    """`thing` is the points of what is to be touched, and `others` all the rest."""
    everything, sunk = np.vstack([thing, others]), 0.0
    for leg in legs:
        for name, volume in keep_out.items():
            if any(map(volume.contains, leg.poses[:, :3])):
                return f"the path enters the keep-out volume {name}"
        rows = arm.follow(joints, leg.poses[1:], exact=leg.speed < FAST)
        if rows is None:
            return "the path is out of its reach"
        # From a leg that feels for the ground, the plan runs deeper than the gripper will.
        sunk = leg.overshoot or sunk * leg.touches
        points = (others if leg.touches or leg.name == "return" else everything) - [0, 0, sunk]
        for row in rows[:0:-2]:
            if arm.holds(points, row, leg.width, -_GRAZE).sum() > _STRAYS:
                return "it would hit something"
            if arm.strikes_itself(row):
                return "it would hit itself"
        joints = rows[-1]
    return None
