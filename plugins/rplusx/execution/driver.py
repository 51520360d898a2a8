"""Takes an arm through the legs of a plan, feeling for contact in those that ask for it."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from motorium.core import Action, Observation, Refused
from motorium.core.fields import Floats
from motorium.plugins.rplusx.execution.arm import Arm
from motorium.plugins.rplusx.execution.legs import FAST, Leg, lengths

Driving = Generator[Action, Observation, None]

_ACCELERATION = 1.2
_JOINT_SHARE = 0.7
"""Of a joint's top speed."""
_EMPTY = 0.015
"""A gripper that shuts further than this holds nothing."""
_CHUNK, _SPARE, _THINKING = 2.0, 0.5, 5.0
"""Seconds: of motion in one action; of holding still after it, in case the next is late; and of
holding still while a plan is made."""


class Driver:
    def __init__(self, arm: Arm, observation: Observation) -> None:
        assert observation.joint_positions is not None
        self._arm, self._now, self.joints = arm, observation, observation.joint_positions
        self._period, self.leg = arm.body.control_period, ""
        self.touching, self._asked = False, observation.time

    def pause(self, opening: float | None = None) -> Action:
        """Hold still, and be asked again at once."""
        return self._action(self.joints[None], opening, _THINKING)

    def begin_again_at(self, time: float) -> None:
        """None of the last action was carried out."""
        self._asked = time

    def drive(self, legs: list[Leg]) -> Driving:
        # On the clock, rows whose time passed during the planning would be skipped.
        self._now, shift = (yield self.pause()), np.zeros(3)
        for leg in legs:
            self.leg, self.touching = leg.name, leg.touches
            # Off the thing, the shift fades, so that the arm comes back to where it started.
            fading = np.ones(len(leg.poses)) if leg.touches else np.linspace(1, 0, len(leg.poses))
            leg = replace(leg, poses=leg.poses + np.outer(fading, np.append(shift, np.zeros(4))))
            shift = shift * fading[-1]
            rows = self._timed(leg)
            if leg.force is None:
                yield from self._send(rows, leg.opening)
            else:
                yield from self._feel(rows, leg, leg.force)
                shift = shift + self._arm.tool_at(self.joints)[:3] - leg.poses[-1, :3]
            yield from self._send(
                np.tile(self.joints, (round(leg.dwell / self._period), 1)), leg.opening
            )
            if leg.holding and self._arm.opening(self._now) < _EMPTY:
                self.touching = False
                raise Refused("The gripper is empty, so the robot stopped. Give the command again.")
        self.leg = "done"
        while True:
            still = np.tile(self.joints, (round(1 / self._period), 1))
            self._now = yield self._action(still, legs[-1].opening).model_copy(
                update={"done": True}
            )

    def _timed(self, leg: Leg) -> Floats:
        """A row for each control period, easing in and out."""
        rows = self._arm.follow(self.joints, leg.poses[1:], exact=leg.speed < FAST)
        if rows is None:
            raise Refused("The rest of the path is out of reach, so the robot stopped.")
        turning = (
            np.abs(np.diff(rows, axis=0) / self._arm.joints.max_speed).max(axis=1) / _JOINT_SHARE
        )
        seconds = np.append(
            0, np.maximum(np.diff(lengths(leg.poses)) / leg.speed, turning).cumsum()
        )
        cruise = seconds[-1]
        ramp = min(leg.speed / _ACCELERATION, np.sqrt(cruise * leg.speed / _ACCELERATION))
        count = int(np.ceil((cruise + ramp) / self._period))
        middles = (np.arange(count) + 0.5) * self._period
        pace = np.minimum(np.minimum(middles, count * self._period - middles), ramp + 1e-9)
        at = pace.cumsum() / pace.sum() * cruise
        return np.transpose([np.interp(at, seconds, column) for column in rows.T])

    def _send(self, rows: Floats, opening: float) -> Driving:
        size = max(round(_CHUNK / self._period), 1)
        while len(rows):
            self._asked = self._now.time
            self._now = yield self._action(rows[:size], opening)
            # A client may ask again before the chunk has run out, and then gets the rest.
            passed = round((self._now.time - self._asked) / self._period)
            done = min(max(passed, 0), len(rows[:size]))
            self.joints, rows = rows[done - 1] if done else self.joints, rows[done:]

    def _feel(self, rows: Floats, leg: Leg, limit: float) -> Driving:
        at_rest, last = self._force(), self._arm.tool_at(self.joints)[:3]
        for row in rows:
            before = self.joints
            yield from self._send(row[None], leg.opening)
            way = (point := self._arm.tool_at(row)[:3]) - last
            if (self._force() - at_rest) @ way > limit * np.linalg.norm(way):
                yield from self._send((before + row)[None] / 2, leg.opening)
                return
            last = point

    def _force(self) -> Floats:
        positions, efforts = self._now.joint_positions, self._now.joint_efforts
        assert positions is not None
        if efforts is None:
            efforts = self._arm.joints.stiffness * (self.joints - positions)
        return self._arm.push(positions, efforts)

    def _action(self, rows: Floats, opening: float | None, spare: float = _SPARE) -> Action:
        values = np.pad(rows, ((0, round(spare / self._period)), (0, 0)), "edge")
        grippers = {} if opening is None else {self._arm.gripper: np.full(len(values), opening)}
        return Action(
            space="joint_position",
            names=self._arm.body.joint_names,
            observed_at=self._now.time,
            dt=self._period,
            values=values,
            grippers=grippers or None,
            ask_after=len(rows) * self._period,
        )
