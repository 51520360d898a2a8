"""Where and which way up a fixed robot is bolted."""

import math

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import compose
from motorium.plugins.codesign.spaces.choices import Between, Choice, OneOf, Values
from motorium.plugins.codesign.spaces.parts import SHELL
from motorium.plugins.codesign.spaces.space import Setting

_TILTS = {"floor": 0.0, "pedestal": 0.0, "wall": math.pi / 2, "ceiling": math.pi}
MOUNTS = tuple(_TILTS)
LOWEST_HUNG = 0.15
"""Metres above the floor, for a mount that does not stand on it."""

MOUNT_CHOICES: dict[str, Choice] = {
    "mount": OneOf(*MOUNTS),
    "mount_x": Between(-0.9, 0.9),
    "mount_y": Between(-0.9, 0.9),
    "mount_z": Between(-0.7, 0.9),
    "mount_turn": Between(-1.2, 1.2),
}
"""From the middle of the motions. With no turn, the robot faces that."""


def mount_pose(values: Values, setting: Setting) -> Floats:
    """The base's pose in the world."""
    x, y, kind = values["mount_x"], values["mount_y"], values["mount"]
    z = 0.0 if kind == "floor" else max(setting.height + values["mount_z"], LOWEST_HUNG)
    facing = math.atan2(-y, -x) + values["mount_turn"] + (math.pi if kind == "ceiling" else 0)
    half = _TILTS[kind] / 2
    tilt = np.array([0, 0, 0, math.cos(half), 0, math.sin(half), 0])
    return compose(setting.mount(x, y, z, facing), tilt)


def pedestal(values: Values, pose: Floats) -> str:
    """The shape, if any, that stands between an upright base and the floor."""
    if _TILTS[values["mount"]] or (half := pose[2] / 2) < 0.001:
        return ""
    return (
        f'<geom type="box" size="0.045 0.045 {half:.7g}" pos="0 0 {-half:.7g}" mass="0" '
        f'rgba="{SHELL}" contype="1" conaffinity="1" group="0"/>'
    )
