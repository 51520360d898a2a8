"""A chest with an arm on each side."""

import math

import numpy as np

from motorium.core.geometry import compose
from motorium.plugins.codesign.spaces.choices import Between, Choice, OneOf, Values
from motorium.plugins.codesign.spaces.limbs import ARM_JOINTS, add_arm, arm_choices
from motorium.plugins.codesign.spaces.parts import Part
from motorium.plugins.codesign.spaces.space import Setting

TORSO_JOINTS = tuple(joint + side for side in ("_left", "_right") for joint in ARM_JOINTS)
TORSO_CHOICES: dict[str, Choice] = {
    "shoulder_width": Between(0.2, 0.5),
    "shoulder_forward": Between(0.0, 0.15),
    "shoulder_droop": Between(-0.7, 0.7),
    **arm_choices(longest=0.45, strongest=65),
    "joints": OneOf(6, 7),
    "riser": Between(0.08, 0.16),
}

_ARMS_FORWARD = (1.0, 1.3, -0.6)


def add_torso(chest: Part, height: float, values: Values, setting: Setting) -> None:
    """Shoulders at `height` up the part, whose first joints turn about the line between them."""
    half, forward = values["shoulder_width"] / 2, values["shoulder_forward"]
    for side, sign in (("_left", 1), ("_right", -1)):
        at = (forward, sign * half, height)
        chest.tube(at, values["pan_motor"].torque, (0, 0, height))
        outward, down = -sign * (math.pi / 2 + values["shoulder_droop"]) / 2, sign * 0.35
        turn = compose(
            np.array([0, 0, 0, math.cos(outward), math.sin(outward), 0, 0]),
            np.array([0, 0, 0, math.cos(down), 0, 0, math.sin(down)]),
        )
        add_arm(chest, at, turn[3:].tolist(), values, setting, side, _ARMS_FORWARD)
    if setting.detailed:
        chest.trim("ellipsoid", (0.06, 0.08, 0.055), (0, 0, height + 0.08))
