"""Turns a few poses of the tool into smooth setpoints for every servo."""

import math
from dataclasses import dataclass

import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.hand import Hand
from motorium.plugins.l2r.manipulation.items import UP, Frame, between
from motorium.plugins.l2r.manipulation.kinematics import Kinematics
from motorium.plugins.l2r.manipulation.model import ArmModel, State

FLYING, SLIDING = 0.6, 0.28
"""The tool's speeds in reaches a second: between things, and near them."""
_TURNING = 2.0
"""The same in rad/s."""
_JOINT_SPEED = 0.62
"""Of each joint's limit, which leaves room for the fastest pace."""
_STRIDE = 0.04
"""Reaches between the points at which a straight line is solved."""
_SMOOTHING = 0.3
"""Seconds over which corners are rounded."""
_JUMP = 0.9
"""Radians. Along a line, a larger step in one joint is a change of elbow or wrist."""


class Unreachable(Exception):
    """The arm cannot follow a path."""


@dataclass(frozen=True)
class Arm:
    """All that the planner knows of one robot."""

    model: ArmModel
    kinematics: Kinematics
    hand: Hand

    @property
    def reach(self) -> float:
        return self.model.reach.length


class Path:
    """Begins and ends at rest. Each move adds to it, or raises `Unreachable`."""

    def __init__(self, arm: Arm, start: State, tool: Frame, pace: float) -> None:
        self._arm, self._pace, self._ctrl = arm, pace, start.ctrl
        self.tool, self.joints = tool, start.qpos[arm.kinematics.addresses]
        self._fingers = start.ctrl[arm.hand.servos]
        self._knots: list[tuple[float, Floats | None, Floats]] = [(0.0, None, self._fingers)]
        """Times, the arm's joints unless they are as at the start, and the fingers' setpoints."""

    @property
    def seconds(self) -> float:
        return self._knots[-1][0]

    def fly(
        self, frame: Frame, joints: Floats | None = None, fingers: Floats | None = None
    ) -> None:
        """Straight in joint space, with the tool turned as near as the arm can have it."""
        if joints is None:
            solve, home = self._arm.kinematics.solve, self._arm.kinematics.home
            ways = (
                solve(frame, seed, loose) for loose in (False, True) for seed in (self.joints, home)
            )
            joints = next((way for way in ways if way is not None), None)
        self._fingers = self._fingers if fingers is None else fingers
        self._go(frame, joints, FLYING, least=0.3 * (fingers is not None))

    def slide(self, position: Floats, loose: bool = False, speed: float = SLIDING) -> None:
        """Along a straight line, without turning."""
        start = self.tool.position
        count = math.ceil(math.dist(start, position) / (_STRIDE * self._arm.reach))
        for step in range(1, count + 1):
            self.follow(
                Frame(start + (position - start) * step / count, self.tool.axes), loose, speed
            )

    def follow(self, frame: Frame, loose: bool = False, speed: float = SLIDING) -> None:
        """To a frame close by."""
        joints = self._arm.kinematics.solve(frame, self.joints, loose)
        if joints is not None and np.abs(joints - self.joints).max() > _JUMP:
            raise Unreachable
        self._go(frame, joints, speed)

    def rise(self, height: float, speed: float = FLYING) -> None:
        """Straight up, if the tool is lower than this."""
        if (lacking := height - self.tool.position[2]) > 0:
            self.slide(self.tool.position + UP * lacking, loose=True, speed=speed)

    def close(self, fingers: Floats, seconds: float) -> None:
        """Move the fingers, once the arm has all but stopped."""
        self.pause(0.6 * _SMOOTHING)
        self._fingers = fingers
        self.pause(seconds)

    def pause(self, seconds: float) -> None:
        time, joints, _ = self._knots[-1]
        self._knots.append((time + seconds, joints, self._fingers))

    def _go(self, frame: Frame, joints: Floats | None, speed: float, least: float = 0.0) -> None:
        if joints is None:
            raise Unreachable
        seconds = max(
            math.dist(frame.position, self.tool.position) / (speed * self._arm.reach),
            between(frame.axes, self.tool.axes) / _TURNING,
            (np.abs(joints - self.joints) / self._arm.kinematics.max_speed).max() / _JOINT_SPEED,
        )
        time = self._knots[-1][0] + max(seconds / self._pace, least, 1e-3)
        self._knots.append((time, joints, self._fingers))
        self.tool, self.joints = frame, joints

    def rows(self) -> Floats:
        """The setpoints of all the model's servos, a row for each control step."""
        arm, row_time = self._arm, self._arm.model.row_time
        knots = np.tile(self._ctrl, (len(self._knots), 1))
        for knot, (_, joints, fingers) in zip(knots, self._knots, strict=True):
            knot[arm.hand.servos] = fingers
            if joints is not None:
                knot[arm.kinematics.servos] = arm.kinematics.setpoints(joints)
        times = [time for time, _, _ in self._knots]
        window = np.hanning(round(_SMOOTHING / row_time) + 2)[1:-1]
        steps = np.arange(2 - len(window), math.ceil(times[-1] / row_time) + len(window))
        index = np.interp(steps * row_time, times, np.arange(len(times)))
        low = np.minimum(index.astype(int), len(times) - 2)
        sharp = knots[low] + (index - low)[:, None] * (knots[low + 1] - knots[low])
        return (
            np.lib.stride_tricks.sliding_window_view(sharp, len(window), 0) @ window / window.sum()
        )
