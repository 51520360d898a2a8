"""What may be asked of a body. Past these limits it would fall or do something else."""

import math

from motorium.plugins.l2r.language.dialect import MAX_DURATION, within
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import Stage

MAX_COORDINATE = 1000.0


def check_stage(stage: Stage, body: Body) -> None:
    """Raise ValueError for the first target that this body cannot meet."""
    torso, leg = stage.torso, body.leg
    within("the duration", stage.duration, 0, MAX_DURATION, " s")
    within("the torso's pitch", math.degrees(torso.pitch), -45, 90, " degrees")
    if (roll := abs(math.degrees(torso.roll))) < 80:  # Beyond that it lies on its side or back.
        within("on its feet, the torso's roll", roll, 0, 35, " degrees")
    tallest = body.height_on_hind_legs(max(torso.pitch, 0), extension=0.92)
    within("the torso's height", torso.height, 0.1 * leg, tallest, " m")
    for coordinate in torso.location or ():
        within("a coordinate", coordinate, -MAX_COORDINATE, MAX_COORDINATE, " m")

    agility = 0.5 if stage.lifted else 1.0
    on = " with a foot lifted" if stage.lifted else ""
    forward, leftward = torso.velocity or (0, 0)
    speed, turning = agility * body.speed, math.degrees(agility * 0.65 / body.scale.time)
    within(f"the forward speed{on}", forward, -0.5 * speed, 0.75 * speed, " m/s")
    within(f"the sideways speed{on}", leftward, -0.3 * speed, 0.3 * speed, " m/s")
    turning_speed = math.degrees(torso.turning_speed or 0)
    within(f"the turning speed{on}", turning_speed, -turning, turning, " degrees/s")
    if torso.location is not None:
        within(f"the speed that the steps imply{on}", stage.stride_speed, 0, 0.75 * speed, " m/s")

    if len(stage.lifted) > 2:
        raise ValueError("at least two feet must stay on the floor")
    for foot, position in stage.feet.items():
        within(f"{foot}'s lift", position.lift, 0, torso.height + 0.6 * leg, " m")
        within(f"{foot}'s reach", position.forward, -0.8 * leg, 0.8 * leg, " m")
        within(f"{foot}'s inward shift", position.inward, -0.5 * leg, 0.5 * leg, " m")
    for foot, step in stage.stepping.items():
        within(f"{foot}'s frequency", step.frequency, 0.1, 1.0 / body.scale.time, " Hz")
        within(f"{foot}'s air ratio", step.air_ratio, 0, 1, "")
        within(f"{foot}'s step height", step.up_down, 0, 0.5 * leg, " m")
        within(f"{foot}'s swing", step.forward_back, -leg, leg, " m")
