"""A humanoid that stands, squats and leans while its arms work."""

from motorium.plugins.codesign.spaces.choices import Between, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.legs import GRIP, STANCE_CHOICES, fold, standing
from motorium.plugins.codesign.spaces.limbs import (
    UPRIGHT,
    UPSIDE_DOWN,
    Segment,
    add_chain,
    lengths,
)
from motorium.plugins.codesign.spaces.parts import DARK, numbers
from motorium.plugins.codesign.spaces.space import Setting, Space
from motorium.plugins.codesign.spaces.torso import TORSO_CHOICES, TORSO_JOINTS, add_torso

_LEG_JOINTS = ("hip_yaw", "hip_roll", "hip", "knee", "ankle", "ankle_roll")
_SOLE, _HALF_FOOT_WIDTH = 0.024, 0.055


def _leg(side: str, values: Values) -> tuple[list[Segment], float]:
    """A leg, and how far below its first joint it holds the ground."""
    knee, hip_motor, ankle_motor = -values["crouch"], values["hip_motor"], values["ankle_motor"]
    hip, reach = fold(values["thigh"], values["shank"], knee)
    segments = [
        Segment(f"hip_yaw{side}", hip_motor, "z", (-0.8, 0.8)),
        Segment(f"hip_roll{side}", hip_motor, "x", (-0.6, 0.6)),
        Segment(f"hip{side}", hip_motor, "y", (-0.6, 2.0), hip, values["thigh"]),
        Segment(f"knee{side}", values["knee_motor"], "y", (-2.4, -0.2), knee, values["shank"]),
        Segment(f"ankle{side}", ankle_motor, "y", (-0.7, 1.4), -hip - knee),
        Segment(f"ankle_roll{side}", ankle_motor, "x", (-0.6, 0.6)),
    ]
    yaw, roll, _, _, ankle, foot = lengths(segments)
    return segments, yaw + roll + reach + ankle + foot + _SOLE + 0.01


def _build(values: Values, setting: Setting) -> str:
    half_width, legs = values["hip_width"] / 2, [_leg(side, values) for side in ("_left", "_right")]
    pelvis = standing("pelvis", values, legs[0][1])
    pelvis.shape("box", (0.07, half_width, 0.04), (0, 0, 0.04), 5)
    for (segments, _), sign, side in zip(legs, (1, -1), ("left", "right"), strict=True):
        at = (0, sign * half_width, 0)
        foot, length = add_chain(pelvis, at, UPSIDE_DOWN, segments, setting.detailed, 0.02)
        size, toes = (values["foot_length"] / 2, _HALF_FOOT_WIDTH, _SOLE / 2), 0.03
        foot.add(
            f'<geom name="sole_{side}" type="box" size="{numbers(size)}" mass="{3 * size[0]:.4g}" '
            f'pos="{toes} 0 {length + 0.01 + _SOLE / 2:.7g}" rgba="{DARK}" {GRIP}/>'
            f'<site name="sole_{side}" pos="{toes} 0 {length + 0.01 + _SOLE:.7g}" group="4"/>'
        )
    chest, height, motor = pelvis, 0.08 + values["torso_length"], values["waist_motor"]
    if values["waist"] == "rigid":
        pelvis.tube((0, 0, height), 100, (0, 0, 0.08))
    else:
        axis, travel = ("z", (-1.5, 1.5)) if values["waist"] == "turning" else ("y", (-0.4, 1.2))
        waist = Segment("waist", motor, axis, travel, 0, values["torso_length"] - motor.radius)
        at = (0, 0, 0.08 + motor.radius)
        chest, height = add_chain(pelvis, at, UPRIGHT, [waist], setting.detailed)
    add_torso(chest, height, values, setting)
    return pelvis.mjcf()


SPACE = Space(
    summary="A humanoid with a rigid, turning or bending waist. It works standing.",
    choices={
        **STANCE_CHOICES,
        "hip_width": Between(0.18, 0.36),
        "thigh": Between(0.2, 0.45),
        "shank": Between(0.2, 0.45),
        "foot_length": Between(0.16, 0.34),
        "hip_motor": Motors(28, 150),
        "knee_motor": Motors(28, 150),
        "ankle_motor": Motors(28, 150),
        "waist": OneOf("rigid", "turning", "bending"),
        "waist_motor": Motors(28, 150),
        "torso_length": Between(0.2, 0.55),
        **TORSO_CHOICES,
    },
    build=_build,
    hands=2,
    travels=True,
    joints=(
        *(joint + side for side in ("_left", "_right") for joint in _LEG_JOINTS),
        "waist",
        *TORSO_JOINTS,
    ),
)
