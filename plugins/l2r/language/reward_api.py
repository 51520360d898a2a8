"""The calls that reward code may make, with the names and arguments of the paper's API."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from motorium.core import FEET
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.limits import check_stage, within
from motorium.plugins.l2r.rewards import FootPosition, Stage, Stepping, Torso

MAX_STAGES = 100


class QuadrupedRewards:
    """Collects stages. A bad argument raises ValueError."""

    def __init__(self, body: Body, current: Stage) -> None:
        self._body, self._targets = body, replace(current, unfinished=False)
        self.stages: list[Stage] = []

    @property
    def calls(self) -> dict[str, Callable[..., None]]:
        methods: tuple[Callable[..., None], ...] = (
            self.reset_reward,
            self.set_torso_targets,
            self.set_foot_pos_parameters,
            self.set_foot_stepping_parameters,
            self.execute_plan,
        )
        return {method.__name__: method for method in methods}

    @property
    def has_unused_targets(self) -> bool:
        return not self.stages or self._targets is not self.stages[-1]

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
        """Where the torso should be, or how it should move."""
        location = _pair("location", target_torso_location_xy)
        velocity = _pair("velocity", target_torso_velocity_xy)
        heading = _number("heading", target_torso_heading)
        turning = _number("turning speed", target_turning_speed)
        if location is not None and velocity is not None:
            raise ValueError("give the torso a location or a velocity, and None for the other")
        if heading is not None and turning is not None:
            raise ValueError("give the torso a heading or a turning speed, and None for the other")
        roll = _number("roll", target_torso_roll) or 0.0
        for name, angle in (("roll", roll), ("heading", heading)):
            within(f"the {name}", angle, -6.3, 6.3, " radians")
        height = _number("height", target_torso_height)
        forward, leftward = velocity or (0.0, 0.0)
        torso = Torso(
            height=self._body.standing_height if height is None else height,
            pitch=_number("pitch", target_torso_pitch) or 0.0,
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
        """Where a foot should be held."""
        position = FootPosition(
            _number("lift_height", lift_height),
            _number("extend_forward", extend_forward),
            _number("move_inward", move_inward),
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
                _required("stepping_frequency", stepping_frequency),
                _required("air_ratio", air_ratio),
                _required("phase_offset", phase_offset) % 1,
                _required("swing_up_down", swing_up_down),
                _required("swing_forward_back", swing_forward_back),
            )
        self._targets = replace(self._targets, stepping=stepping)

    def execute_plan(self, plan_duration: Any = 2.0) -> None:
        """Pursue the targets for this many seconds."""
        within("a plan's number of steps", len(self.stages) + 1, 1, MAX_STAGES, "")
        self._targets = replace(self._targets, duration=_required("plan_duration", plan_duration))
        check_stage(self._targets, self._body)
        self.stages.append(self._targets)


def _required(name: str, value: Any) -> float:
    if not isinstance(value, float) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number")
    return value


def _number(name: str, value: Any) -> float | None:
    return None if value is None else _required(name, value)


def _pair(name: str, value: Any) -> tuple[float | None, float | None] | None:
    if value is None:
        return None
    if not isinstance(value, tuple) or len(value) != 2:
        raise ValueError(f"the torso's {name} must be a pair (x, y), or None")
    return _number(name, value[0]), _number(name, value[1])


def _foot(name: Any) -> str:
    # The paper's own prompts call the hind feet both back_ and rear_.
    foot = name.replace("rear_", "back_") if isinstance(name, str) else None
    if foot is None or foot not in FEET:
        raise ValueError(f"the foot must be one of {', '.join(map(repr, FEET))}")
    return foot
