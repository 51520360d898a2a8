"""Two like arms that face each other across the work, as on an ALOHA station."""

import math

import numpy as np

from motorium.core.geometry import compose, flat_pose, invert
from motorium.plugins.codesign.spaces.choices import Between, Choice, Motors, OneOf, Values
from motorium.plugins.codesign.spaces.limbs import ARM_JOINTS, UPSIDE_DOWN, add_arm
from motorium.plugins.codesign.spaces.motors import Motor
from motorium.plugins.codesign.spaces.mounts import LOWEST_HUNG
from motorium.plugins.codesign.spaces.parts import DARK, Part
from motorium.plugins.codesign.spaces.space import Setting, Space

_JOINTS = tuple(joint for joint in ARM_JOINTS if joint != "twist")
_WRIST = {"joints": 6, "wrist_1_axis": "z", "wrist_2_axis": "y", "wrist_3_axis": "z"}

_CHOICES: dict[str, Choice] = {
    "mount": OneOf("table", "raised", "ceiling"),
    "separation": Between(0.3, 1.4),
    "mount_x": Between(-0.7, 0.5),
    "mount_z": Between(-0.5, 0.9),
    "toe_in": Between(0.0, math.pi / 2),
    "riser": Between(0.1, 0.3),
    "upper_arm": Between(0.2, 0.6),
    "forearm": Between(0.1, 0.5),
    "wrist_1_link": Between(0.06, 0.25),
    "wrist_2_link": Between(0.06, 0.18),
    **{f"{joint}_motor": Motors(5, 65) for joint in _JOINTS[:3]},
    **{f"{joint}_motor": Motors(2, 12) for joint in _JOINTS[3:]},
}

_SMALL = Motor(name="small", torque=4.1, speed=4.8, mass=0.082)
_LARGE = Motor(name="large", torque=10.6, speed=3.1, mass=0.165)
_PAIRED = Motor(name="paired", torque=21.2, speed=3.1, mass=0.33)

STOCK: Values = {
    **{"mount": "table", "separation": 0.94, "mount_x": 0.0, "mount_z": 0.0},
    **{"toe_in": math.pi / 2, "riser": 0.1, "upper_arm": 0.306, "forearm": 0.2},
    **{"wrist_1_link": 0.1, "wrist_2_link": 0.07},
    **{"pan_motor": _LARGE, "lift_motor": _PAIRED, "elbow_motor": _PAIRED},
    **{"wrist_1_motor": _LARGE, "wrist_2_motor": _LARGE, "wrist_3_motor": _SMALL},
}
"""The lengths, spacing and motors of the station as it is sold, with its table as the floor."""


def _build(values: Values, setting: Setting) -> str:
    frame, kind = setting.frame, values["mount"]
    station = Part("station", frame[:3].tolist(), frame[3:].tolist())
    height = 0.0 if kind == "table" else max(setting.height + values["mount_z"], LOWEST_HUNG)
    for side, sign in (("_left", 1), ("_right", -1)):
        y, yaw = sign * values["separation"] / 2, -sign * values["toe_in"]
        pose = compose(invert(frame), setting.mount(values["mount_x"], y, height, yaw))
        if kind == "ceiling":
            pose = compose(pose, np.array([0, 0, 0, *UPSIDE_DOWN], float))
        plate = compose(pose, flat_pose(0, 0, 0.008))[:3].tolist()
        station.shape("box", (0.06, 0.06, 0.008), plate, 0.4, DARK)
        if kind != "ceiling" and (half := pose[2] / 2) > 0.001:
            station.shape("box", (0.04, 0.04, half), (pose[0], pose[1], half), 0)
        shoulder = compose(pose, flat_pose(0, 0, 0.016 + values["pan_motor"].radius)).tolist()
        add_arm(station, shoulder[:3], shoulder[3:], {**values, **_WRIST}, setting, side)
    return station.mjcf()


SPACE = Space(
    summary="Two six-joint arms across a table, standing or hung.",
    choices=_CHOICES,
    build=_build,
    hands=2,
    joints=tuple(joint + side for side in ("_left", "_right") for joint in _JOINTS),
)
