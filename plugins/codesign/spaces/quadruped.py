"""A quadruped that stands and leans while its arm works."""

import math

from motorium.core.embodiment import FEET
from motorium.plugins.codesign.spaces.choices import Between, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.legs import GRIP, STANCE_CHOICES, fold, standing
from motorium.plugins.codesign.spaces.limbs import (
    ARM_JOINTS,
    UPRIGHT,
    UPSIDE_DOWN,
    Segment,
    add_arm,
    add_chain,
    arm_choices,
    lengths,
)
from motorium.plugins.codesign.spaces.motors import CATALOGUE
from motorium.plugins.codesign.spaces.parts import ACCENT, DARK
from motorium.plugins.codesign.spaces.space import Setting, Space

_LEG_JOINTS = ("spread", "hip", "knee")
_HALF_DEPTH, _PAW, _BATTERY = 0.045, 0.018, 2.5
_RAIL_MOTOR = CATALOGUE[3]


def _leg(foot: str, values: Values) -> tuple[list[Segment], float]:
    """A leg, and how far below its first joint it holds the ground."""
    end, _, side = foot.partition("_")
    knee = values["crouch"] * (1 if values[f"{end}_knees"] == "backward" else -1)
    splay = values["splay"] * (1 if side == "left" else -1)
    thigh, shank, hip_motor = values["thigh"], values["shank"], values["hip_motor"]
    hip, reach = fold(thigh, shank, knee)
    bends = (0.25, 2.5) if knee > 0 else (-2.5, -0.25)
    segments = [
        Segment(f"spread_{foot}", hip_motor, "x", (-0.7, 0.7), splay),
        Segment(f"hip_{foot}", hip_motor, "y", (-1.7, 1.7), hip, thigh),
        Segment(f"knee_{foot}", values["knee_motor"], "y", bends, knee, shank),
    ]
    return segments, (lengths(segments)[0] + reach) * math.cos(splay) + _PAW


def _build(values: Values, setting: Setting) -> str:
    x, y = values["body_length"] / 2, values["body_width"] / 2
    legs = {foot: _leg(foot, values) for foot in FEET}
    trunk = standing("trunk", values, legs[FEET[0]][1])
    trunk.shape("box", (x, y - 0.04, _HALF_DEPTH), (0, 0, 0), 1.5 + 80 * x * y)
    battery = (values["battery_place"] * (x - 0.08), 0, -_HALF_DEPTH)
    trunk.shape("box", (0.08, 0.04, 0.025), battery, _BATTERY, DARK)
    for foot, (segments, _) in legs.items():
        corner = (x if "front" in foot else -x, y if "left" in foot else -y, 0)
        shank, length = add_chain(trunk, corner, UPSIDE_DOWN, segments, setting.detailed, 0.04)
        paw = f'name="foot_{foot}" size="{_PAW}" pos="0 0 {length:.7g}"'
        shank.add(f'<geom {paw} mass="0.04" rgba="{DARK}" {GRIP}/><site {paw} group="4"/>')
    deck, at = trunk, (values["arm_place"] * x, 0.0, _HALF_DEPTH)
    if values["rail"]:
        deck = trunk.part("rail", at)
        travel = (-x - at[0] - 0.02, x - at[0] + 0.02)
        deck.joint("rail", _RAIL_MOTOR, "x", travel, kind="slide")
        deck.shape("box", (0.06, 0.05, 0.01), (0, 0, 0.01), _RAIL_MOTOR.mass + 0.4, ACCENT)
        at = (0, 0, 0.02)
    add_arm(deck, (at[0], 0, at[2] + values["pan_motor"].radius), UPRIGHT, values, setting)
    return trunk.mjcf()


SPACE = Space(
    summary="A quadruped with an arm on its back, perhaps on a rail. It works standing.",
    choices={
        **STANCE_CHOICES,
        "body_length": Between(0.25, 0.8),
        "body_width": Between(0.16, 0.45),
        "thigh": Between(0.15, 0.35),
        "shank": Between(0.15, 0.35),
        "splay": Between(0.0, 0.35),
        "front_knees": OneOf("backward", "forward"),
        "back_knees": OneOf("backward", "forward"),
        "hip_motor": Motors(12, 150),
        "knee_motor": Motors(12, 150),
        "battery_place": Between(-1, 1),
        "arm_place": Between(-0.9, 0.9),
        "rail": OneOf(False, True),
        **arm_choices(strongest=65),
        "joints": OneOf(6, 7),
    },
    build=_build,
    travels=True,
    joints=(*(f"{joint}_{foot}" for foot in FEET for joint in _LEG_JOINTS), "rail", *ARM_JOINTS),
)
