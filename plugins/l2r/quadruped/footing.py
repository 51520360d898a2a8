"""Whether the body is on its feet, which decides the weights and the planner."""

import math

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix, wrap_angle

_ON_SIDE = 0.9
"""Past this roll in radians, the feet cannot carry the body."""
_NEARLY_THERE = 0.5
_OVER_BACKWARDS = -0.6
"""The height of the body's up axis at which rearing has become falling."""
_TANGLED = 1.2
"""Radians from home past which a leg cannot simply be stood on."""


class Footing:
    """It takes more to count as up again than it took to count as down."""

    def __init__(self) -> None:
        self.tumbling = False
        """The body is, or is asked to be, on its side or back."""
        self.fallen = False
        """It is there without being asked."""
        self.rolling = False
        """It has yet to roll to where it is asked to be."""
        self.upright = True

    def update(self, orientation: Floats, from_home: Floats, wanted_roll: float) -> None:
        _, left_z, up_z = rotation_matrix(orientation)[2]
        self.upright = up_z > math.cos(_NEARLY_THERE)
        if self.tumbling:
            tangled = bool(np.abs(from_home).max() > _TANGLED)
            down = abs(left_z) > math.sin(_NEARLY_THERE) or up_z < 0 or tangled
        else:
            down = abs(left_z) > math.sin(_ON_SIDE) or up_z < _OVER_BACKWARDS
        asked = abs(wanted_roll) > _ON_SIDE
        still_to_go = abs(wrap_angle(math.atan2(left_z, up_z) - wanted_roll))
        self.tumbling, self.fallen = down or asked, down and not asked
        self.rolling = self.fallen or (asked and still_to_go > _NEARLY_THERE)
