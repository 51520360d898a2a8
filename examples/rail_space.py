"""A design space of your own: an arm that hangs from a rail above the work."""

from motorium.plugins.codesign.spaces import (
    Between,
    Motors,
    Part,
    Setting,
    Space,
    Values,
    add_arm,
    arm_choices,
)


def build(values: Values, setting: Setting) -> str:
    pose = setting.mount(values["set_back"], 0, setting.height + values["clearance"])
    half, motor = values["rail_length"] / 2, values["rail_motor"]
    rail = Part("rail", pose[:3], pose[3:])
    rail.shape("box", (0.03, half, 0.02), (0, 0, 0.05), mass=8 * half)
    carriage = rail.part("carriage")
    carriage.joint("carriage", motor, "y", (-half, half), kind="slide")
    carriage.shape("box", (0.05, 0.06, 0.02), (0, 0, 0), mass=motor.mass + 0.5)
    add_arm(carriage, (0, 0, -0.08), (0, 1, 0, 0), values, setting)
    return rail.mjcf()


RAIL = Space(
    summary="An arm that hangs from a rail.",
    choices={
        "rail_length": Between(0.5, 3.0),
        "rail_motor": Motors(least=5, most=65),
        "set_back": Between(-0.6, 0.0),
        "clearance": Between(0.3, 1.2),
        **arm_choices(),
    },
    build=build,
    joints=("carriage", "pan", "lift", "twist", "elbow", "wrist_1", "wrist_2", "wrist_3"),
)
