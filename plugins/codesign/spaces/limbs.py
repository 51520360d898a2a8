"""Arms, grippers and chains of joints, which the built-in spaces share."""

from collections.abc import Sequence
from typing import NamedTuple

from motorium.plugins.codesign.spaces.choices import Between, Choice, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.motors import Motor
from motorium.plugins.codesign.spaces.parts import DARK, Part, Triple, payload
from motorium.plugins.codesign.spaces.space import Setting

ARM_JOINTS = ("pan", "lift", "twist", "elbow", "wrist_1", "wrist_2", "wrist_3")
UPRIGHT, UPSIDE_DOWN = (1, 0, 0, 0), (0, 1, 0, 0)

_CLEARANCE = 0.012
"""Metres between the housings of neighbouring motors."""
_FINGER_TRAVEL, _FINGER_LENGTH, _PALM = 0.04, 0.07, 0.03
_BEND, _ROLL = (-2.0, 2.0), (-3.1, 3.1)


class Segment(NamedTuple):
    """A joint, and the link from it to the next one."""

    name: str
    motor: Motor
    axis: str
    travel: tuple[float, float]
    home: float = 0.0
    length: float = 0.0
    """Stretched as far as the motors at its ends need."""


def lengths(segments: Sequence[Segment]) -> list[float]:
    """How long each link comes out."""
    radii = [segment.motor.radius for segment in segments]
    pairs = zip(segments, radii, [*radii[1:], 0.0], strict=True)
    return [max(segment.length, near + far + _CLEARANCE) for segment, near, far in pairs]


def add_chain(
    base: Part,
    at: Triple,
    quat: Triple,
    segments: Sequence[Segment],
    detailed: bool,
    bare: float = 0.0,
) -> tuple[Part, float]:
    """Joints and links along +z of `quat`. Gives the last link and its length.

    The last tube stops `bare` metres short, to leave room for a foot.
    """
    base.shape("sphere", [segments[0].motor.radius], at, segments[0].motor.mass, DARK)
    part, length = base, 0.0
    following = [*segments[1:], None]
    for segment, after, length in zip(segments, following, lengths(segments), strict=True):
        part = part.part(segment.name, at, quat)
        if segment is segments[0]:
            part.never_touches(base)  # MuJoCo lets a link hit its parent, if that is fixed.
        part.joint(segment.name, segment.motor, segment.axis, segment.travel, segment.home)
        at, quat = (0, 0, length), UPRIGHT
        torque = min(segment.motor.torque, 6 * (after or segment).motor.torque)
        part.tube(at if after else (0, 0, length - bare), torque)
        if after:
            part.housing(after.motor, at, after.axis, detailed)
    return part, length


def arm_choices(longest: float = 0.6, strongest: float = 150) -> dict[str, Choice]:
    """The choices that `add_arm` reads."""
    return {
        "joints": OneOf(5, 6, 7),
        **{f"{joint}_axis": OneOf("x", "y", "z") for joint in ARM_JOINTS[4:]},
        "riser": Between(0.1, 0.3),
        "upper_arm": Between(0.18, longest),
        "forearm": Between(0.15, longest),
        "wrist_1_link": Between(0.06, 0.25),
        "wrist_2_link": Between(0.06, 0.18),
        **{f"{joint}_motor": Motors(5, strongest) for joint in ARM_JOINTS[:4]},
        **{f"{joint}_motor": Motors(2, 28) for joint in ARM_JOINTS[4:]},
    }


def add_arm(
    base: Part,
    at: Triple,
    quat: Triple,
    values: Values,
    setting: Setting,
    side: str = "",
    home: tuple[float, float, float] = (0.3, 1.4, 0.9),
) -> None:
    """An arm and its gripper, rising along +z of `quat` and bending toward its +x.

    `side` is `_left`, `_right` or nothing, and ends every name. `home` is the lift, the elbow and
    the wrist's bend.
    """
    count, upper = values["joints"], values["upper_arm"]
    lift, elbow, bend = home

    def segment(joint: str, axis: str, travel: Triple, rest: float, length: float) -> Segment:
        motor = values[f"{joint}_motor"]
        return Segment(joint + side, motor, axis, (travel[0], travel[1]), rest, length)

    segments = [
        segment("pan", "z", _ROLL, 0, values["riser"]),
        segment("lift", "y", (-2.1, 2.1), lift, upper / 2 if count == 7 else upper),
        *([segment("twist", "z", _ROLL, 0, upper / 2)] if count == 7 else []),
        segment("elbow", "y", (0.1, 2.6), elbow, values["forearm"]),
    ]
    for joint in ARM_JOINTS[5 if count == 5 else 4 :]:
        axis, length = values[f"{joint}_axis"], values.get(f"{joint}_link", 0.0)
        rest, bend = (bend, 0.0) if axis == "y" else (0.0, bend)
        segments.append(segment(joint, axis, _ROLL if axis == "z" else _BEND, rest, length))
    hand, length = add_chain(base, at, quat, segments, setting.detailed)
    _add_gripper(hand, length, side, setting)


def _add_gripper(hand: Part, start: float, side: str, setting: Setting) -> None:
    """Parallel fingers that open 80 mm."""
    hand.shape("box", (0.016, 0.05, _PALM / 2), (0, 0, start + _PALM / 2), 0.25, DARK)
    tip = start + _PALM + _FINGER_LENGTH - 0.01
    hand.add(f'<site name="tool{side}" pos="0 0 {tip:.7g}" size="0.004"/>')
    if setting.payload:
        hand.add(payload(setting.payload, (0, 0, tip)))
    size, fingers = (0.009, 0.004, _FINGER_LENGTH / 2), []
    for number, sign in ((1, 1), (2, -1)):
        at = (0, sign * (_FINGER_TRAVEL + size[1]), start + _PALM + size[2])
        if not setting.detailed:
            hand.shape("box", size, at, 0.03, DARK)
            continue
        fingers.append(finger := hand.part(f"finger_{number}{side}", at))
        finger.add(
            f'<joint name="{finger.name}" type="slide" axis="0 {sign} 0" '
            f'range="{-_FINGER_TRAVEL} 0" armature="0.3" damping="1"/>',
            [0],
        )
        finger.shape("box", size, (0, 0, 0), 0.03, DARK)
    if fingers:
        first, second = fingers
        first.never_touches(second)
        hand.add_section(
            f'<tendon><fixed name="fingers{side}"><joint joint="{first.name}" coef="0.5"/>'
            f'<joint joint="{second.name}" coef="0.5"/></fixed></tendon>'
            f'<equality><joint joint1="{first.name}" joint2="{second.name}"/></equality>'
            f'<actuator><position name="gripper{side}" tendon="fingers{side}" kp="3000" kv="60" '
            f'ctrlrange="{-_FINGER_TRAVEL} 0" forcerange="-30 30"/></actuator>'
        )
