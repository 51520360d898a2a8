"""Turns a stage's rewards into targets for every step of the horizon.

It says where the torso and feet should be. How the joints get them there is the planner's work.
"""

import math

import numpy as np

from motorium.core import FEET
from motorium.core.fields import Floats
from motorium.core.geometry import heading, wrap_angle
from motorium.core.physics.servos import GRAVITY
from motorium.plugins.l2r.planning.dynamics import Dynamics
from motorium.plugins.l2r.quadruped import cost, posture, weights
from motorium.plugins.l2r.quadruped.body import Body
from motorium.plugins.l2r.quadruped.course import Course, turned
from motorium.plugins.l2r.quadruped.footfall import Footfalls, Rhythm
from motorium.plugins.l2r.quadruped.footing import Footing
from motorium.plugins.l2r.quadruped.rewards import Stage, Stepping

_UPSET = (0.2, 0.3, 0.2)
"""A standing robot steps past this Froude speed, this many leg lengths between a foot and its
place, or this many radians off its heading."""
_IN_POSTURE = (0.3, 0.45)
"""Leg lengths of height and radians of pitch within which a posture counts as held."""
_CALMING_TIME = 1.5
"""How long it goes on stepping after that, in the body's time."""


class Guide:
    """Follows one robot through its stages. `resting` is a planted foot's height."""

    def __init__(self, body: Body, dynamics: Dynamics, resting: float, state: Floats) -> None:
        self._body, self._resting = body, resting
        self._home, self._joints = dynamics.world.embodiment.home, dynamics.servos.positions
        self._velocity = slice(dynamics.world.model.nq, dynamics.world.model.nq + 2)
        self._layout = weights.Layout(body, dynamics.servos.stiffness)
        self._widths = self._layout.widths()
        self._stage = Stage(body.standing_torso)
        self.course, self._rhythm = Course(body, _floor_pose(state)), Rhythm()
        self._blend = posture.Blend(body, posture.observed_posture(state), self._stage)
        self._calm_for = math.inf
        self.footing, self.arrived, self.in_posture = Footing(), False, True

    def begin(self, stage: Stage) -> None:
        """Move on to new targets, smoothly."""
        self._stage = stage
        self.course.aim(stage)
        self._blend = posture.Blend(self._body, self._postures(np.zeros(1))[0], stage)

    def advance(self, seconds: float, state: Floats, points: Floats) -> None:
        """Let time pass, and take in where the robot has got to."""
        self._blend.age += seconds
        actual, was_tumbling = _floor_pose(state), self.footing.tumbling
        self.footing.update(state[3:7], state[self._joints] - self._home, self._stage.torso.roll)
        if self.footing.tumbling:
            self.course.rest_at(actual)
        else:
            self.course.advance(seconds, actual)
            if was_tumbling:
                self._blend = posture.Blend(
                    self._body, posture.observed_posture(state), self._stage
                )
        restless = self.course.is_moving or self._is_upset(state, points)
        self._calm_for = 0.0 if restless and not self.footing.tumbling else self._calm_for + seconds
        self._rhythm.advance(seconds, self._stepping())
        self.arrived = self.course.has_arrived(actual)
        height, pitch = np.abs(posture.observed_posture(state) - self._postures(np.zeros(1))[0])[:2]
        near = height < _IN_POSTURE[0] * self._body.leg and pitch < _IN_POSTURE[1]
        self.in_posture = near and not self.footing.rolling

    def targets(self, times: Floats) -> cost.Targets:
        """The targets at evenly spaced times from now."""
        poses, twists = self.course.preview(times)
        postures, steps = self._postures(times), self._rhythm.preview(times)
        velocities = turned(twists[:, :2], poses[:, 2])
        fall_time = math.sqrt(postures[0, posture.HEIGHT].clip(0.1 * self._body.leg) / GRAVITY)

        values = np.zeros((len(times), len(self._widths)))
        values[:, cost.POSITION : cost.POSITION + 2] = poses[:, :2]
        values[:, cost.POSITION + 2] = postures[:, posture.HEIGHT]
        values[:, cost.VELOCITY : cost.VELOCITY + 2] = velocities
        values[:, cost.SPIN + 2] = twists[:, 2]
        values[:, cost.FOOT : cost.BALANCE] = self._feet(postures, steps, poses[:, 2:], twists)
        values[:, cost.BALANCE : cost.JOINT] = fall_time * velocities
        values[:, cost.JOINT : cost.JOINT + len(self._home)] = self._home

        rows = self._layout.weights(self._stage, self.footing, self._rhythm.feet)
        by_step = np.tile(rows, (len(times), 1))
        by_step[:, cost.FOOT + 2 : cost.BALANCE : 3] *= np.where(steps.height, weights.SWINGING, 1)
        orientations = posture.orientations(postures, poses[:, 2])
        support = self._support(postures)
        return cost.Targets(values, orientations, support, by_step, self._widths, fall_time)

    def _postures(self, times: Floats) -> Floats:
        if self.footing.tumbling:  # Rolling takes a swing, which a slow target would damp.
            return np.tile(self._blend.goal, (len(times), 1))
        return self._blend.preview(times)

    def _feet(self, postures: Floats, steps: Footfalls, headings: Floats, twists: Floats) -> Floats:
        feet = postures[:, posture.OFFSETS :].reshape(-1, 4, 3).copy()
        places = posture.under_hips(self._body, postures) + feet[..., :2]
        ground_speed = twists[:, None, :2] + twists[:, None, 2:] * places[..., ::-1] * [-1, 1]
        stride = ground_speed * steps.stance_time[:, None]
        if self._stage.torso.location is None:  # On the way to a location, it sets the speed.
            # Planted feet do not slide, so a swing against the way of travel is made in the air.
            against = steps.forward_back * (self._stage.torso.velocity or (0, 0))[0] < 0
            swing = steps.forward_back * ~against
            stride[..., 0] = np.where(swing, swing, stride[..., 0])
            places[..., 0] += against * steps.forward_back * steps.arc
        feet[..., :2] = turned(places + stride * steps.sweep[..., None], headings)
        feet[..., 2] += self._resting + steps.height
        return feet.reshape(-1, 12)

    def _support(self, postures: Floats) -> Floats:
        """The weight leaves a foot before it rises, and returns once it is down."""
        down = postures[:, posture.OFFSETS + 2 :: 3] < 0.02 * self._body.leg
        shares = np.where(down & [foot not in self._stage.lifted for foot in FEET], 1.0, 1e-6)
        return shares / shares.sum(axis=1, keepdims=True)

    def _stepping(self) -> dict[str, Stepping]:
        """The stage's stepping rewards. Without any, a trot's apply while there is a way to go."""
        stage = self._stage
        if self.footing.tumbling:
            return {}
        needed = self._calm_for < _CALMING_TIME * self._body.scale.time
        if needed and not stage.steps_about:
            return self._body.gait("trot", stage.lifted) | dict(stage.stepping)
        return dict(stage.stepping)

    def _is_upset(self, state: Floats, points: Floats) -> bool:
        """Whether a robot that should just be standing has been pushed."""
        body, stage, course_heading = self._body, self._stage, self.course.pose[2]
        if stage.feet or not body.can_walk(stage.torso) or self._blend.age < self._blend.duration:
            return False
        astray = turned(points[:4, :2] - state[:2], -course_heading) - body.feet[:, :2]
        measures = (
            math.hypot(*state[self._velocity]) / body.speed,
            np.abs(astray).max() / body.leg,
            abs(wrap_angle(course_heading - heading(state[3:7]))),
        )
        return any(measure > limit for measure, limit in zip(measures, _UPSET, strict=True))


def _floor_pose(state: Floats) -> Floats:
    return np.array([state[0], state[1], heading(state[3:7])])
