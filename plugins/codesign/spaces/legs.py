"""What the legged spaces share."""

import math

from motorium.plugins.codesign.spaces.choices import Between, Choice, Values
from motorium.plugins.codesign.spaces.parts import Part

STANCE_CHOICES: dict[str, Choice] = {
    "stand_back": Between(0.1, 0.9),
    "stand_aside": Between(-0.3, 0.3),
    "crouch": Between(0.6, 1.8),
}
"""Where the robot stands, from the middle of a motion, and how far its knees bend."""
GRIP = 'friction="1" priority="1" solref="0.016 1" solimp="0.98 0.995 0.001"'


def fold(thigh: float, shank: float, knee: float) -> tuple[float, float]:
    """The hip angle that puts the ankle in line with the hip, and their distance."""
    along, across = thigh + shank * math.cos(knee), shank * math.sin(knee)
    return -math.atan2(across, along), math.hypot(along, across)


def standing(name: str, values: Values, height: float) -> Part:
    """A free body in its stance."""
    at = (-values["stand_back"], values["stand_aside"], height)
    body = Part(name, at)
    body.add("<freejoint/>", [*at, 1, 0, 0, 0])
    return body
