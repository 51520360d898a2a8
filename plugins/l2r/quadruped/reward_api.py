"""The calls that reward code may make, with the names and arguments of the paper's API."""

import math
from dataclasses import replace
from typing import Any

from motorium.core import FEET
from motorium.plugins.l2r.language.dialect import RewardApi, optional, required, within
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.limits import check_stage
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage, Stepping, Torso


class QuadrupedRewards(RewardApi[Stage]):
    names = (
        "reset_reward",
        "set_torso_targets",
        "set_foot_pos_parameters",
        "set_foot_stepping_parameters",
        "execute_plan",
    )

    def __init__(self, body: Body, current: Stage) -> None:
        super().__init__(replace(current, unfinished=False))
        self._body = body

    def reset_reward(self) -> None:
        """Go back to standing still. Without this, calls amend the targets in force."""
        self._targets = Stage(self._body.standing_torso)

    def set_torso_targets(
        self,
        target_torso_height: Any = None,
        target_torso_pitch: Any = None,
        target_torso_roll: Any = None,
        target_torso_location_xy: Any = None,
        target_torso_velocity_xy: Any = None,
        target_torso_heading: Any = None,
        target_turning_speed: Any = None,
    ) -> None:
        """Where the torso should be, in metres and radians. Give a location (x, y) or a velocity
        (forward, left), and a heading or a turning speed.
        """
        location = _pair("location", target_torso_location_xy)
        velocity = _pair("velocity", target_torso_velocity_xy)
        heading = optional("heading", target_torso_heading)
        turning = optional("turning speed", target_turning_speed)
        if location is not None and velocity is not None:
            raise ValueError("give the torso a location or a velocity, and None for the other")
        if heading is not None and turning is not None:
            raise ValueError("give the torso a heading or a turning speed, and None for the other")
        roll = optional("roll", target_torso_roll) or 0.0
        for name, angle in (("roll", roll), ("heading", heading)):
            within(f"the {name}", angle, -6.3, 6.3, " radians")
        height = optional("height", target_torso_height)
        forward, leftward = velocity or (0.0, 0.0)
        torso = Torso(
            height=self._body.standing_height if height is None else height,
            pitch=optional("pitch", target_torso_pitch) or 0.0,
            roll=math.remainder(roll, math.tau),
            location=location,
            velocity=None if location else (forward or 0.0, leftward or 0.0),
            heading=heading,
            turning_speed=0.0 if (location, heading, turning) == (None, None, None) else turning,
        )
        self._targets = replace(self._targets, torso=torso)

    def set_foot_pos_parameters(
        self,
        foot_name: Any,
        lift_height: Any = None,
        extend_forward: Any = None,
        move_inward: Any = None,
    ) -> None:
        """Where to hold "front_left", "front_right", "back_left" or "back_right", in metres."""
        position = FootPosition(
            optional("lift_height", lift_height),
            optional("extend_forward", extend_forward),
            optional("move_inward", move_inward),
        )
        feet = {**self._targets.feet, _foot(foot_name): position}
        self._targets = replace(
            self._targets, feet={foot: at for foot, at in feet.items() if at != FootPosition()}
        )

    def set_foot_stepping_parameters(
        self,
        foot_name: Any,
        stepping_frequency: Any,
        air_ratio: Any,
        phase_offset: Any,
        swing_up_down: Any,
        swing_forward_back: Any,
        should_activate: Any = True,
    ) -> None:
        """The rhythm in which a foot should step."""
        if should_activate not in (True, False):
            raise ValueError("should_activate must be True or False")
        foot, stepping = _foot(foot_name), dict(self._targets.stepping)
        stepping.pop(foot, None)
        if should_activate:
            stepping[foot] = Stepping(
                required("stepping_frequency", stepping_frequency),
                required("air_ratio", air_ratio),
                required("phase_offset", phase_offset) % 1,
                required("swing_up_down", swing_up_down),
                required("swing_forward_back", swing_forward_back),
            )
        self._targets = replace(self._targets, stepping=stepping)

    def execute_plan(self, plan_duration: Any = 2.0) -> None:
        """End a step: pursue the targets for this many seconds."""
        self._targets = replace(self._targets, duration=required("plan_duration", plan_duration))
        check_stage(self._targets, self._body)
        self._end_stage()


def _pair(name: str, value: Any) -> tuple[float | None, float | None] | None:
    if value is None:
        return None
    if not isinstance(value, tuple) or len(value) != 2:
        raise ValueError(f"the torso's {name} must be a pair (x, y), or None")
    return optional(name, value[0]), optional(name, value[1])


def _foot(name: Any) -> str:
    # The paper's own prompts call the hind feet both back_ and rear_.
    foot = name.replace("rear_", "back_") if isinstance(name, str) else None
    if foot is None or foot not in FEET:
        raise ValueError(f"the foot must be one of {', '.join(map(repr, FEET))}")
    return foot
