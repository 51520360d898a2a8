"""Where the torso should be on the floor plan: speeds and destinations turned into a path."""

import math

import numpy as np

from motorium.core.fields import Floats
from motorium.core.geometry import wrap_angle
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import Stage

_EASING = 1.2
"""The time constant of a change of speed, in the body's time. Being linear, easing keeps
distance equal to speed times duration."""
_LEASH = (0.45, 0.45)
"""How far the path may run ahead of the robot, in leg lengths and radians."""
_STALLED, _PATIENCE = 0.5, 2.0
"""A robot that loses this part of its motion to the leash for this many seconds is blocked."""
_ARRIVED = (0.15, 0.1)
_CREEP = (0.02, 0.1)
"""The Froude speed, and the rad/s, below which the path counts as still."""
_WORTH_TURNING = 1.0
"""A location nearer than this many leg lengths is reached without turning towards it."""


def turned(vectors: Floats, angles: Floats | float) -> Floats:
    """Plane vectors, along the last axis, turned anticlockwise."""
    cos, sin = np.cos(angles), np.sin(angles)
    x, y = vectors[..., 0], vectors[..., 1]
    return np.stack([cos * x - sin * y, sin * x + cos * y], axis=-1)


class Course:
    """A point that moves as the torso is asked to, and that the torso is rewarded for following.

    A pose here is [x, y, heading], and a twist is [forward, leftward, turning].
    """

    def __init__(self, body: Body, pose: Floats) -> None:
        self._body, self._easing = body, _EASING * body.scale.time
        self.pose, self.twist, self.wanted = pose.copy(), np.zeros(3), np.zeros(3)
        self.is_held_back, self._stalled_for = False, 0.0
        self.aim(Stage(body.standing_torso))

    def aim(self, stage: Stage) -> None:
        """Take new targets."""
        self._torso = torso = stage.torso
        self._speed = stage.stride_speed or self._body.cruising_speed / (1 + bool(stage.lifted))
        self._turning = self._body.turning_speed * (0.7 if stage.lifted else 1)
        pairs = zip(torso.location or (None, None), self.pose[:2], strict=True)
        self._location = np.array([here if there is None else there for there, here in pairs])

    def rest_at(self, pose: Floats) -> None:
        self.pose, self.twist, self.is_held_back = pose.copy(), np.zeros(3), False

    def advance(self, seconds: float, actual: Floats) -> None:
        poses, twists = self.preview(np.array([0.0, seconds]))
        self.twist, lead = twists[-1], poses[-1] - actual
        free = lead.copy()
        lead[:2] /= max(1.0, math.hypot(*lead[:2]) / (_LEASH[0] * self._body.leg))
        lead[2] = min(max(wrap_angle(lead[2]), -_LEASH[1]), _LEASH[1])
        self.pose = actual + lead
        lost = math.dist(free[:2], lead[:2]) / self._body.leg + abs(wrap_angle(free[2] - lead[2]))
        asked = seconds * (math.hypot(*self.twist[:2]) / self._body.leg + abs(self.twist[2]))
        self.is_held_back = asked > 0.02 * seconds and lost > _STALLED * asked
        self._stalled_for = max(
            0.0, self._stalled_for + (seconds if self.is_held_back else -seconds)
        )
        self.wanted = self._steer()

    def preview(self, times: Floats) -> tuple[Floats, Floats]:
        """The poses and twists at evenly spaced times from now."""
        twists = self.wanted + np.outer(np.exp(-times / self._easing), self.twist - self.wanted)
        moves = np.zeros_like(twists)
        moves[1:] = (twists[1:] + twists[:-1]) * (times[1] / 2)
        headings = self.pose[2] + np.cumsum(moves[:, 2])
        moves[:, :2] = turned(moves[:, :2], headings - moves[:, 2] / 2)
        return self.pose + np.cumsum(moves, axis=0), twists

    @property
    def is_blocked(self) -> bool:
        return self._stalled_for > _PATIENCE

    @property
    def is_moving(self) -> bool:
        forward, leftward, turning = np.abs([self.twist, self.wanted]).max(axis=0)
        return max(forward, leftward) > _CREEP[0] * self._body.speed or turning > _CREEP[1]

    def has_arrived(self, actual: Floats) -> bool:
        torso = self._torso
        away = (
            torso.location and math.dist(actual[:2], self._location) > _ARRIVED[0] * self._body.leg
        )
        askew = (
            torso.heading is not None and abs(wrap_angle(actual[2] - torso.heading)) > _ARRIVED[1]
        )
        return not (away or askew) and not (torso.has_destination and self._still_steering())

    def _still_steering(self) -> bool:
        torso, body = self._torso, self._body
        sliding = (
            torso.location is not None and math.hypot(*self.twist[:2]) > _CREEP[0] * body.speed
        )
        return sliding or (torso.heading is not None and abs(self.twist[2]) > _CREEP[1])

    def _steer(self) -> Floats:
        """Steering aims the place at which the point would come to rest, so never overshoots."""
        torso, body, gain = self._torso, self._body, 1 / self._easing
        coast = self.twist * self._easing
        way = turned(self._location - self.pose[:2], -self.pose[2]) - coast[:2]
        distance, bearing = math.hypot(*way), math.atan2(way[1], way[0])
        velocity = np.array(torso.velocity or (0.0, 0.0))
        if torso.location is not None:
            velocity = way * min(gain, self._speed / max(distance, 1e-9))
        if torso.turning_speed is not None:
            return np.append(velocity, torso.turning_speed)
        if torso.heading is not None:
            turn = wrap_angle(torso.heading - self.pose[2])
        elif distance > _WORTH_TURNING * body.leg:
            turn = bearing
            velocity *= max(0.0, math.cos(bearing)) ** 2
        else:
            turn = coast[2]
        turning = min(max(gain * (turn - coast[2]), -self._turning), self._turning)
        return np.append(velocity, turning)
