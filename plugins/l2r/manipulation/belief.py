"""What the planner takes the world's state to be: what is seen, and else what it predicted."""

import math

import numpy as np

from motorium.core import Observation
from motorium.plugins.l2r.manipulation.items import SPHERE, Snapshot, between
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.path import Arm

_FINGER_PLAY = 0.15
"""The part of its travel by which a gripper may differ from the prediction."""
_EMPTY = 0.4
"""Fingers this much closer than predicted have nothing between them."""


class Belief:
    """A camera loses sight of things, above all in the hand, so observations may leave them out."""

    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        self._last_seen = arm.model.home.qpos.copy()

    def first(self, observation: Observation) -> State:
        """With setpoints that keep the robot still, and keep hold of anything that it has."""
        arm, model = self._arm, self._arm.model
        state = self.update(model.home, observation, play=0.0)
        ctrl = state.ctrl.copy()
        ctrl[model.world.servos] = state.qpos[model.world.positions]
        arm.kinematics.stand_at(state.qpos)
        ctrl[arm.kinematics.servos] = arm.kinematics.setpoints(state.qpos[arm.kinematics.addresses])
        if model.snapshot(state).held:
            ctrl[arm.hand.servos] = arm.hand.synergies[0].gripping(arm.hand.gap(state.qpos))
        elif (control := self._gripper(observation)) is not None:
            ctrl[arm.hand.servos] = control
        return state._replace(ctrl=ctrl)

    def update(
        self, predicted: State, observation: Observation, play: float = _FINGER_PLAY
    ) -> State:
        hand, model = self._arm.hand, self._arm.model
        before = model.snapshot(predicted)
        model.world.set_state(model.data, observation)
        qpos, qvel, _ = state = model.state()
        if (control := self._gripper(observation)) is not None:
            posture, travel = hand.posture_at(control), np.ptp(hand.synergies[0].postures, axis=0)
            if (np.abs(posture - qpos[hand.addresses]) > play * travel).any():
                qpos[hand.addresses] = posture
        model.load(state)
        carried = model.tool() @ before.tool.inverse
        poses, openings = observation.objects or {}, observation.object_joints or {}
        for name, item in model.objects.items():
            at = slice(model.address(name), model.address(name) + (7 if item.loose else 1))
            if name in (poses if item.loose else openings):
                seen = poses[name] if item.loose else openings[name] * model.travel(name)
                if np.abs(qpos[at] - seen)[:3].max() > 0.02:
                    first = model.model.body_dofadr[item.body]
                    qvel[first : first + model.model.body_dofnum[item.body]] = 0
                qpos[at] = self._last_seen[at] = seen
            elif name in before.held and hand.gap(qpos) < _EMPTY * hand.gap(predicted.qpos):
                qpos[at] = self._last_seen[at]
            elif name in before.held and item.loose:
                model.put(qpos, name, carried @ before.frames[name])
        return state

    def _gripper(self, observation: Observation) -> float | None:
        """The setpoint at which the gripper would be as open as it is."""
        hand, opening = self._arm.hand, (observation.grippers or {}).get("gripper")
        if opening is None or not hand.is_gripper:
            return None
        shut, wide = self._arm.model.model.actuator_ctrlrange[hand.servos[0]]
        return shut + opening * (wide - shut)


def surprise(arm: Arm, predicted: Snapshot, seen: Snapshot) -> float:
    """The largest difference between two snapshots, in reaches."""
    errors = [math.dist(predicted.tool.position, seen.tool.position) / 2]
    for name, item in arm.model.objects.items():
        first, second = predicted.frames[name], seen.frames[name]
        turned = (item.shape != SPHERE) * between(first.axes, second.axes)
        errors.append(math.dist(first.position, second.position) + item.radius * turned)
    return max(errors) / arm.reach
