"""Turns a stage's rewards into targets for every step of the horizon.

It says where the torso and feet should be. How the joints get them there is the planner's work.
"""

import math

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.core.geometry import heading, rotation_matrix, wrap_angle
from motorium.core.physics.servos import GRAVITY
from motorium.plugins.l2r.planning.dynamics import Dynamics
from motorium.plugins.l2r.quadruped import cost, weights
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.course import Course, turned
from motorium.plugins.l2r.quadruped.footfall import Rhythm
from motorium.plugins.l2r.rewards import FootPosition, Stage, Stepping

_HEIGHT, _PITCH, _ROLL, _FEET = 0, 1, 2, 3
"""A posture is these, then each foot's forward, leftward and upward offset."""
_POSTURE_PACE = (0.2, 0.4)
"""Leg lengths, and radians, per unit of the body's time."""
_ON_SIDE = 0.9
"""Past this roll in radians, the feet cannot carry the body."""
_UPRIGHT_AGAIN = 0.5
_TANGLED = 1.2
"""Radians from home past which a leg cannot simply be stood on."""


class Guide:
    """Follows one robot through its stages."""

    def __init__(self, body: Body, dynamics: Dynamics, resting: float, state: Floats) -> None:
        embodiment, self._joints = dynamics.world.embodiment, dynamics.servos.positions
        self._body, self._home = body, embodiment.home
        layout = weights.Layout(body, dynamics.servos.stiffness)
        self._rows, self._widths = layout.rows, layout.widths()
        self._resting = resting
        """The height of a foot's centre when it is on the floor."""
        self._course, self._rhythm = Course(body, _floor_pose(state)), Rhythm()
        self._stage = Stage(body.standing_torso)
        self._start = self._goal = self._observed_posture(state)
        self._blend_time, self._age = 1.0, 0.0
        self._calm_for = math.inf
        self.arrived, self._upright = False, True
        self.fallen = False
        """The body is on its side or back, and is not asked to be."""
        self.rolling = False
        """It has yet to roll to where it is asked to be."""
        self.tumbling = False
        """The body is, or is asked to be, on its side or back."""

    def begin(self, stage: Stage) -> None:
        """Move on to new targets, smoothly."""
        self._stage = stage
        self._course.aim(stage)
        self._blend_from(self._postures(np.zeros(1))[0])

    def advance(self, seconds: float, state: Floats, points: Floats) -> None:
        """Let time pass, and take in where the robot has got to."""
        self._age += seconds
        actual, was_tumbling = _floor_pose(state), self.tumbling
        _, left_z, up_z = rotation_matrix(state[3:7])[2]
        limit = _UPRIGHT_AGAIN if was_tumbling else _ON_SIDE
        fallen = abs(left_z) > math.sin(limit) or up_z < (0.0 if was_tumbling else -0.6)
        self._upright = up_z > math.cos(_UPRIGHT_AGAIN)
        fallen |= was_tumbling and np.abs(state[self._joints] - self._home).max() > _TANGLED
        self.tumbling = fallen or abs(self._goal[_ROLL]) > _ON_SIDE
        if self.tumbling:
            self._course.rest_at(actual)
        else:
            self._course.advance(seconds, actual)
        if was_tumbling and not self.tumbling:
            self._blend_from(self._observed_posture(state))
        self._rhythm.advance(seconds, self._stepping(seconds, state, points))
        self.fallen = fallen and abs(self._goal[_ROLL]) <= _ON_SIDE
        off_target = abs(wrap_angle(math.atan2(left_z, up_z) - self._goal[_ROLL]))
        self.rolling = self.tumbling and (self.fallen or off_target > _UPRIGHT_AGAIN)
        self.arrived = self._course.has_arrived(actual)

    def targets(self, times: Floats) -> cost.Targets:
        """The targets at evenly spaced times from now."""
        count, body = len(times), self._body
        poses, twists = self._course.preview(times)
        postures = self._postures(times)
        steps = self._rhythm.preview(times)
        offsets = postures[:, _FEET:].reshape(count, 4, 3)

        places = self._under_hips(postures) + offsets[..., :2]
        ground_speed = twists[:, None, :2] + twists[:, None, 2:] * places[..., ::-1] * [-1, 1]
        stride = ground_speed * steps.stance_time[:, None]
        if self._stage.torso.location is None:  # On the way to a location, it sets the speed.
            stride[..., 0] = np.where(steps.forward_back, steps.forward_back, stride[..., 0])
        feet = np.empty((count, 4, 3))
        feet[..., :2] = turned(places + stride * steps.sweep[..., None], poses[:, 2:])
        feet[..., 2] = self._resting + offsets[..., 2] + steps.height

        values = np.zeros((count, len(self._widths)))
        values[:, cost.POSITION : cost.POSITION + 2] = poses[:, :2]
        values[:, cost.POSITION + 2] = postures[:, _HEIGHT]
        values[:, cost.VELOCITY : cost.VELOCITY + 2] = turned(twists[:, :2], poses[:, 2])
        values[:, cost.SPIN + 2] = twists[:, 2]
        values[:, cost.FOOT : cost.BALANCE] = feet.reshape(count, 12)
        values[:, cost.JOINT : cost.JOINT + len(self._home)] = self._home
        fall_time = math.sqrt(max(postures[0, _HEIGHT], 0.1 * body.leg) / GRAVITY)
        values[:, cost.BALANCE : cost.JOINT] = fall_time * values[:, cost.VELOCITY :][:, :2]

        support = np.where((offsets[..., 2] < 0.02 * body.leg) & ~self._held_up, 1.0, 1e-6)
        support /= support.sum(axis=1, keepdims=True)
        orientation = _quaternions(poses[:, 2], postures[:, _PITCH], postures[:, _ROLL])
        by_row = np.tile(self._weights(), (count, 1))
        by_row[:, cost.FOOT + 2 : cost.BALANCE : 3] *= np.where(steps.height, weights.SWINGING, 1)
        return cost.Targets(values, orientation, support, by_row, self._widths, fall_time)

    def _blend_from(self, start: Floats) -> None:
        body, stage = self._body, self._stage
        feet = [stage.feet.get(foot, FootPosition()) for foot in FEET]
        offsets = np.array([[f.forward or 0.0, f.inward or 0.0, f.lift or 0.0] for f in feet])
        offsets[:, 1] *= -np.sign(body.feet[:, 1])
        torso = stage.torso
        self._goal = np.concatenate([[torso.height, torso.pitch, torso.roll], offsets.ravel()])
        self._start, self._age = start, 0.0
        change = np.abs(self._goal - start)
        lengths = max(change[_HEIGHT], change[_FEET:].max() / 2) / (_POSTURE_PACE[0] * body.leg)
        self._blend_time = body.scale.time * max(1, lengths, change[_PITCH] / _POSTURE_PACE[1])
        self._held_up = offsets[:, 2] > 0

    def _weights(self) -> Floats:
        stage = self._stage
        if self.tumbling:
            getting_up = weights.UNTANGLING if self._upright else weights.RIGHTING
            return self._rows(getting_up if self.fallen else weights.TUMBLING)
        if not stage.lifted:
            rows = self._rows(weights.ON_FEET)
        elif self._rhythm.feet - stage.lifted:
            rows = self._rows(weights.LIMPING)
        else:
            rows = self._rows(weights.REARING if stage.torso.is_rearing else weights.BALANCING)
        for i, foot in enumerate(FEET):
            position, step = stage.feet.get(foot, FootPosition()), stage.stepping.get(foot)
            swings = step and step.forward_back and stage.torso.location is None
            if swings or position.forward is not None or position.inward is not None:
                rows[cost.FOOT + 3 * i :][:2] = weights.STATED_PLACE
        return rows

    def _postures(self, times: Floats) -> Floats:
        done = np.minimum((self._age + times) / self._blend_time, 1)
        postures = self._start + np.outer(done * done * (3 - 2 * done), self._goal - self._start)
        if self.tumbling:  # Rolling takes a swing, which a slow target would damp.
            postures[:] = self._goal
        return postures

    def _observed_posture(self, state: Floats) -> Floats:
        forward_z, left_z, up_z = rotation_matrix(state[3:7])[2]
        posture = np.zeros(_FEET + 12)
        pitch = math.atan2(forward_z, math.hypot(left_z, up_z))
        posture[:_FEET] = state[2], pitch, math.asin(min(max(left_z, -1), 1))
        return posture

    def _under_hips(self, postures: Floats) -> Floats:
        """Each foot's natural place on the floor, from the torso, with x along the heading."""
        x, _, z = self._body.hips.T
        pitch = postures[:, _PITCH, None]
        places = np.tile(self._body.feet[:, :2], (len(postures), 1, 1))
        places[..., 0] += x * (np.cos(pitch) - 1) - z * np.sin(pitch)
        return places

    def _stepping(self, seconds: float, state: Floats, points: Floats) -> dict[str, Stepping]:
        """The stage's stepping rewards. Without any, a trot's apply while there is a way to go."""
        body, stage, course = self._body, self._stage, self._course
        if self.tumbling:
            return {}
        if stage.stepping.keys() - stage.lifted:
            return dict(stage.stepping)
        motion = np.abs([course.twist, course.wanted]).max(axis=0)
        asked = motion[:2].max() > 0.02 * body.speed or motion[2] > 0.1
        speed = math.hypot(*state[-len(self._home) - 6 :][:2])
        spread = turned(points[:4, :2] - state[:2], -course.pose[2]) - body.feet[:, :2]
        level = not stage.feet and abs(self._goal[_PITCH]) < 0.25 and self._age > self._blend_time
        upset = level and (
            speed > 0.2 * body.speed
            or np.abs(spread).max() > 0.3 * body.leg
            or abs(wrap_angle(course.pose[2] - heading(state[3:7]))) > 0.2
        )
        self._calm_for = 0.0 if asked or upset else self._calm_for + seconds
        needed = self._calm_for < 1.5 * body.scale.time
        return (body.gait("trot", stage.lifted) if needed else {}) | dict(stage.stepping)


def _floor_pose(state: Floats) -> Floats:
    return np.array([state[0], state[1], heading(state[3:7])])


def _quaternions(yaw: Floats, pitch: Floats, roll: Floats) -> Floats:
    """Turn, then raise the nose, then roll."""
    halves = np.array([yaw, -pitch, roll]) / 2
    (cy, cp, cr), (sy, sp, sr) = np.cos(halves), np.sin(halves)
    return np.column_stack(
        [
            cy * cp * cr + sy * sp * sr,
            cy * cp * sr - sy * sp * cr,
            cy * sp * cr + sy * cp * sr,
            sy * cp * cr - cy * sp * sr,
        ]
    )
