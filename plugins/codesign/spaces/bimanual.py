"""Two arms on a spine, on a base that rolls in any direction."""

import itertools

from motorium.plugins.codesign.spaces.choices import Between, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.limbs import UPRIGHT, Segment, add_chain
from motorium.plugins.codesign.spaces.motors import Motor
from motorium.plugins.codesign.spaces.parts import ACCENT, Part
from motorium.plugins.codesign.spaces.space import Setting, Space
from motorium.plugins.codesign.spaces.torso import TORSO_CHOICES, TORSO_JOINTS, add_torso

_WHEELS = Motor(name="wheels", torque=6, speed=16, mass=4, rotor_inertia=0.005)
_STEERING = Motor(name="wheels, turning", torque=35, speed=1.5, mass=4, rotor_inertia=0.2)
_HALF_WIDTH, _DECK, _STANDOFF = 0.24, 0.2, 0.6
_DRIVES = ("drive_x", "drive_y", "drive_yaw")


def _build(values: Values, setting: Setting) -> str:
    base = Part("base")
    base.joint(_DRIVES[0], _WHEELS, "x", None, -_STANDOFF, "slide")
    base.joint(_DRIVES[1], _WHEELS, "y", None, 0, "slide")
    base.joint(_DRIVES[2], _STEERING, "z", None)
    base.shape("box", (_HALF_WIDTH, _HALF_WIDTH, 0.08), (0, 0, _DECK - 0.08), 35, ACCENT)
    if setting.detailed:
        for x, y in itertools.product((-0.17, 0.17), (-_HALF_WIDTH, _HALF_WIDTH)):
            base.trim("cylinder", (0.07, 0.02), (x, y, 0.07), (0, 1, 0))
    add_torso(*_add_spine(base, values, setting), values, setting)
    return base.mjcf()


def _add_spine(base: Part, values: Values, setting: Setting) -> tuple[Part, float]:
    """Gives the chest, and how far up it the shoulders are."""
    length, motor = values["spine_length"], values["spine_motor"]
    if values["spine"] == "bending":
        segments = [
            Segment("hip", motor, "y", (-0.9, 1.3), -0.35, length / 2),
            Segment("waist", motor, "y", (-0.5, 2.0), 0.6, length / 2),
        ]
        return add_chain(base, (0, 0, _DECK + motor.radius), UPRIGHT, segments, setting.detailed)
    base.tube((0, 0, _DECK + length), 100, (0, 0, _DECK))
    if values["spine"] == "fixed":
        return base, _DECK + length
    carriage = base.part("carriage", (0, 0, _DECK + length))
    carriage.joint("carriage", motor, "z", (0.15 - length, 0), -0.3 * length, "slide")
    carriage.shape("box", (0.05, 0.05, 0.06), (0, 0, 0), motor.mass + 0.5, ACCENT)
    return carriage, 0.0


SPACE = Space(
    summary="Two arms on wheels, with a fixed, sliding or bending spine.",
    choices={
        "spine": OneOf("fixed", "sliding", "bending"),
        "spine_length": Between(0.3, 1.3),
        "spine_motor": Motors(12, 150),
        **TORSO_CHOICES,
    },
    build=_build,
    hands=2,
    travels=True,
    joints=(*_DRIVES, "carriage", "hip", "waist", *TORSO_JOINTS),
)
