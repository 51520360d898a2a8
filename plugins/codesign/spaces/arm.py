"""One arm, bolted down."""

from motorium.plugins.codesign.spaces.choices import Values
from motorium.plugins.codesign.spaces.limbs import ARM_JOINTS, UPRIGHT, add_arm, arm_choices
from motorium.plugins.codesign.spaces.mounts import MOUNT_CHOICES, mount_pose, pedestal
from motorium.plugins.codesign.spaces.parts import DARK, Part
from motorium.plugins.codesign.spaces.space import Setting, Space


def _build(values: Values, setting: Setting) -> str:
    pose = mount_pose(values, setting)
    base = Part("base", pose[:3].tolist(), pose[3:].tolist())
    base.shape("box", (0.07, 0.07, 0.008), (0, 0, 0.008), 0.4, DARK)
    base.add(pedestal(values, pose))
    add_arm(base, (0, 0, 0.016 + values["pan_motor"].radius), UPRIGHT, values, setting)
    return base.mjcf()


SPACE = Space(
    summary="An arm of 5 to 7 joints, on the floor, a pedestal, a wall or the ceiling.",
    choices=MOUNT_CHOICES | arm_choices(),
    build=_build,
    joints=ARM_JOINTS,
)
