"""The torso's height and tilt and the feet's offsets, blended from one stage's to the next's."""

import math

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.core.geometry import rotation_matrix
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage

HEIGHT, PITCH, ROLL, OFFSETS = 0, 1, 2, 3
"""A posture is an array of these. The offsets are each foot's forward, leftward and upward."""
_PACE = (0.2, 0.4)
"""Leg lengths, and radians, per unit of the body's time. A foot may go twice as fast."""


def observed_posture(base_pose: Floats) -> Floats:
    forward_z, left_z, up_z = rotation_matrix(base_pose[3:7])[2]
    pitch = math.atan2(forward_z, math.hypot(left_z, up_z))
    roll = math.asin(min(max(left_z, -1), 1))
    return np.concatenate([[base_pose[2], pitch, roll], np.zeros(3 * len(FEET))])


class Blend:
    """All parts of a posture start and arrive together."""

    def __init__(self, body: Body, start: Floats, stage: Stage) -> None:
        feet = [stage.feet.get(foot, FootPosition()) for foot in FEET]
        offsets = np.array([[f.forward or 0.0, f.inward or 0.0, f.lift or 0.0] for f in feet])
        offsets[:, 1] *= -np.sign(body.feet[:, 1])
        torso = stage.torso
        self.goal = np.concatenate([[torso.height, torso.pitch, torso.roll], offsets.ravel()])
        self._start, self.age = start, 0.0
        change = np.abs(self.goal - start)
        lengths = max(change[HEIGHT], change[OFFSETS:].max() / 2) / body.leg
        self.duration = body.scale.time * max(1, lengths / _PACE[0], change[PITCH] / _PACE[1])

    def preview(self, times: Floats) -> Floats:
        done = np.minimum((self.age + times) / self.duration, 1)
        return self._start + np.outer(done * done * (3 - 2 * done), self.goal - self._start)


def under_hips(body: Body, postures: Floats) -> Floats:
    """Each foot's natural place on the floor, from the torso, with x along the heading."""
    x, _, z = body.hips.T
    pitch = postures[:, PITCH, None]
    places = np.tile(body.feet[:, :2], (len(postures), 1, 1))
    places[..., 0] += x * (np.cos(pitch) - 1) - z * np.sin(pitch)
    return places


def orientations(postures: Floats, headings: Floats) -> Floats:
    """Quaternions that turn, then raise the nose, then roll."""
    halves = np.array([headings, -postures[:, PITCH], postures[:, ROLL]]) / 2
    (cy, cp, cr), (sy, sp, sr) = np.cos(halves), np.sin(halves)
    return np.column_stack(
        [
            cy * cp * cr + sy * sp * sr,
            cy * cp * sr - sy * sp * cr,
            cy * sp * cr + sy * cp * sr,
            sy * cp * cr - cy * sp * sr,
        ]
    )
