"""The paths that an errand is made of: to a grasp, and on from it. Each raises `Unreachable`."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from motorium.core.fields import Floats
from motorium.plugins.l2r.manipulation.errands import Errand
from motorium.plugins.l2r.manipulation.grasps import Grasp
from motorium.plugins.l2r.manipulation.items import UP, Frame, Snapshot, between, turn
from motorium.plugins.l2r.manipulation.model import State
from motorium.plugins.l2r.manipulation.path import SLIDING, Arm, Path, Unreachable

_CLEARANCE = 0.025
_SKIN = 0.002
_FALL = 0.035
"""In reaches: the room left over the skyline and around the fingers, and the longest drop."""
_CLOSING, _SETTLING = 0.3, 0.4
"""Seconds."""


class Moves:
    """From one state, which need only have the right geometry."""

    def __init__(
        self, arm: Arm, errand: Errand, state: State, seen: Snapshot, headroom: float
    ) -> None:
        """`headroom` adds to the height at which the hand travels, in reaches."""
        self._arm, self._errand, self._state, self._seen = arm, errand, state, seen
        self._headroom = (_CLEARANCE + headroom) * arm.reach

    def _path(self) -> Path:
        return Path(self._arm, self._state, self._seen.tool, self._errand.cost.goal.pace)

    def _cruising(self, tool: Frame, carried: tuple[str, ...] = ()) -> float:
        """The height at which the tool, turned so, passes over everything."""
        arm, seen = self._arm, self._seen
        hanging = arm.hand.overhang + 0.6 * arm.hand.widest * math.hypot(*tool.axes[:2, 2])
        for name in carried:
            frame = tool @ seen.tool.inverse @ seen.frames[name]
            hanging = max(hanging, tool.position[2] - arm.model.items[name].bottom(frame))
        return arm.model.skyline(seen, carried) + hanging + self._headroom

    def _posed(self, joints: Floats, fingers: Floats) -> Floats:
        qpos = self._state.qpos.copy()
        qpos[self._arm.kinematics.addresses], qpos[self._arm.hand.addresses] = joints, fingers
        return qpos

    def fit(self, grasp: Grasp) -> tuple[Grasp, State]:
        """The grasp, drawn back until the open hand is clear of everything, and the state there."""
        arm, ahead = self._arm, grasp.tool.axes[:, 2]
        fingers, skin = grasp.synergy.posture(grasp.opening), _SKIN * arm.reach
        joints = arm.kinematics.home
        back = -skin
        if not grasp.opening:
            return self._touching(grasp)
        while back < grasp.play:
            joints = _solved(arm.kinematics.solve(grasp.tool.shifted(-back * ahead), joints))
            qpos = self._posed(joints, fingers)
            if not (depth := arm.model.overlap(qpos)):
                tool = grasp.tool.shifted(-(back + skin) * ahead)
                return replace(grasp, tool=tool), self._state._replace(qpos=qpos)
            back += max(depth, 2 * skin) + skin / 2
        raise Unreachable

    def _touching(self, grasp: Grasp) -> tuple[Grasp, State]:
        """Shut fingers, brought down until they just press on whatever is first."""
        arm, tool = self._arm, grasp.tool.shifted(UP * self._arm.hand.overhang)
        joints, fingers = arm.kinematics.home, grasp.synergy.posture(0.0)
        for _ in range(round(2 * _FALL / _SKIN)):
            joints = _solved(arm.kinematics.solve(tool, joints))
            if depth := arm.model.overlap(qpos := self._posed(joints, fingers)):
                tool = tool.shifted(UP * (depth - _SKIN * arm.reach / 3))
                return replace(grasp, tool=tool), self._state._replace(qpos=qpos)
            tool = tool.shifted(-UP * _SKIN * arm.reach)
        raise Unreachable

    def reach(self, grasp: Grasp, there: State) -> Path:
        """Out of the clutter, over it, in along the approach, and shut."""
        arm, path, ahead = self._arm, self._path(), grasp.tool.axes[:, 2]
        before = grasp.tool.shifted(-ahead * (grasp.play + arm.hand.overhang + self._headroom))
        above = before.shifted(UP * max(self._cruising(before) - before.position[2], 0))
        near = _solved(arm.kinematics.solve(before, there.qpos[arm.kinematics.addresses], True))
        self._withdraw(path)
        path.fly(
            above,
            _solved(arm.kinematics.solve(above, near, True)),
            grasp.synergy.opened(grasp.opening),
        )
        path.fly(before, near)
        path.slide(grasp.tool.position, loose=True)
        if grasp.opening:
            path.close(grasp.synergy.gripping(grasp.width), _CLOSING)
        return path

    def carry(self, end: Frame, grasp: Grasp) -> tuple[Path, float]:
        """Bring the first of the things in hand to a frame. Also gives how far it will fall."""
        arm, seen, names = self._arm, self._seen, self._errand.names
        path, start = self._path(), seen.tool
        tool = end @ seen.frames[names[0]].inverse @ start
        aloft = names[0] in self._errand.cost.goal.heights and self._errand.keeps
        turning = between(tool.axes, start.axes)
        swing = max(arm.model.items[name].radius for name in names) * min(turning, 0.5)
        cruising = max(self._cruising(start, names), self._cruising(tool, names)) + swing
        direct = (
            math.dist(start.position[:2], tool.position[:2]) < _CLEARANCE * arm.reach
            and turning < 0.2
        )
        if not direct:
            path.rise(min(cruising, start.position[2] + _CLEARANCE * arm.reach), SLIDING)
            path.rise(cruising)
            path.fly(tool.shifted(UP * max(cruising - tool.position[2], 0)))
        if aloft:
            path.slide(tool.position, loose=True)
            path.pause(_SETTLING)
            return path, 0.0
        fall = self._fall(tool, path.joints, grasp)
        path.slide(tool.position + UP * (fall + arm.hand.overhang), loose=True, speed=1.5 * SLIDING)
        path.follow(tool.shifted(UP * fall), speed=SLIDING / 2)
        return path, fall

    def _fall(self, tool: Frame, joints: Floats, grasp: Grasp) -> float:
        """How far above its landing the hand must stop, for it and its load to be clear."""
        arm, seen, names = self._arm, self._seen, self._errand.names
        fall = skin = _SKIN * arm.reach
        while fall < _FALL * arm.reach:
            raised = tool.shifted(UP * fall)
            joints = _solved(arm.kinematics.solve(raised, joints))
            qpos = self._posed(joints, grasp.synergy.posture((grasp.width + grasp.opening) / 2))
            for name in names:
                arm.model.put(qpos, name, raised @ seen.tool.inverse @ seen.frames[name])
            if not (depth := arm.model.overlap(qpos, names)):
                return fall
            fall += depth + 2 * skin
        raise Unreachable

    def work(self, grasp: Grasp) -> Path:
        """Take a jointed thing to its opening, with the hand fixed to it."""
        arm, (name,) = self._arm, self._errand.names
        model, joint, path = arm.model, arm.model.items[name].joint, self._path()
        model.load(self._state)
        axis, anchor = model.data.xaxis[joint].copy(), model.data.xanchor[joint].copy()
        wanted = min(max(self._errand.cost.goal.openings[name], 0.005), 0.985)
        change = (wanted - self._seen.openings[name]) * model.travel(name)
        start = self._seen.tool
        for part in np.linspace(0, change, 7)[1:]:
            if model.model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_SLIDE.value:
                path.follow(start.shifted(axis * part), loose=True, speed=0.7 * SLIDING)
            else:
                axes = turn(axis, part)
                path.follow(
                    Frame(anchor - axes @ anchor, axes) @ start, loose=True, speed=0.5 * SLIDING
                )
        qpos = self._posed(path.joints, grasp.synergy.posture((grasp.width + grasp.opening) / 2))
        qpos[model.address(name)] += change
        for other, item in model.objects.items():
            if item.loose and self._errand.cost.supports(name, other, self._seen) > 0:
                model.put(qpos, other, path.tool @ start.inverse @ self._seen.frames[other])
        if model.overlap(qpos) > _SKIN * arm.reach:
            raise Unreachable
        return path

    def stay(self) -> Path:
        path = self._path()
        path.pause(0.05)
        return path

    def let_go(self, path: Path, grasp: Grasp) -> None:
        """Open the hand at the end of a path, and take it out of the way."""
        path.close(grasp.synergy.opened(grasp.opening), _CLOSING)
        path.pause(0.1)
        self._withdraw(path, always=True)

    def go(self, position: Floats, home: bool) -> Path:
        """Move the hand itself, with whatever it holds."""
        arm, path, held = self._arm, self._path(), self._seen.held
        end = arm.model.rest if home else Frame(position, path.tool.axes)
        if home or math.dist(position[:2], path.tool.position[:2]) > 4 * _CLEARANCE * arm.reach:
            if not held:
                self._withdraw(path)
            path.rise(cruising := self._cruising(path.tool, held))
            above = end.shifted(UP * max(cruising - end.position[2], 0))
            path.fly(above, arm.kinematics.solve(above, arm.kinematics.home) if home else None)
        path.slide(end.position, loose=True)
        return path

    def _withdraw(self, path: Path, always: bool = False) -> None:
        arm, cruising = self._arm, self._cruising(path.tool)
        if always or path.tool.position[2] < cruising - self._headroom:
            back = 0.6 * arm.hand.widest + arm.hand.overhang
            path.slide(path.tool.position - back * path.tool.axes[:, 2], loose=True)
        path.rise(cruising)


def _solved(joints: Floats | None) -> Floats:
    if joints is None:
        raise Unreachable
    return joints
