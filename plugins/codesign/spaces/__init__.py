"""Families of robots to design in, and the parts to write one with."""

from motorium.plugins.codesign.spaces.choices import Between, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.limbs import add_arm, arm_choices
from motorium.plugins.codesign.spaces.motors import Motor
from motorium.plugins.codesign.spaces.parts import Part
from motorium.plugins.codesign.spaces.space import Setting, Space

__all__ = [
    "Between",
    "Motor",
    "Motors",
    "OneOf",
    "Part",
    "Setting",
    "Space",
    "Values",
    "add_arm",
    "arm_choices",
]
