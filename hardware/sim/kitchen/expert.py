"""Scripted experts. Each step depends on the present state alone, so any state can be labelled."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from motorium.core.fields import Floats
from motorium.hardware.sim.kitchen import furniture, goals
from motorium.hardware.sim.kitchen.layout import NEIGHBOURLY
from motorium.hardware.sim.kitchen.state import CARRY, Body, State, grip_height, pointing_down
from motorium.hardware.sim.kitchen.tasks import Task

RATE = 4
"""Steps a second."""
STRIDE, TURN = 0.08, 0.5
"""The most metres and radians in a step."""

_GAIN = 0.85
"""The tool trails its command, so a whole correction would overshoot."""
_ROOM = 0.09
_CLEAR = CARRY - 0.035
_LEVEL = 0.04
"""Radians of tilt that are left alone, since no camera could see them."""


@dataclass(frozen=True)
class Move:
    """One step, along the counter's axes."""

    delta: Floats
    """A translation and a rotation vector."""
    gripper: float
    done: bool = False


class Expert:
    """What to do for one task in one state."""

    def __init__(self, task: Task, state: State) -> None:
        self._task, self._state, self._tool = task, state, state.tool
        self._body = state[task.thing]

    def move(self) -> Move:
        task, state = self._task, self._state
        if task.skill == "knock_over":
            return self._knock()
        if state.held != task.thing:
            return self._withdraw() if self._finished() else self._fetch()
        match task.skill:
            case "pick" | "pull_napkin" | "open_jar":
                return self._lift()
            case "open_drawer" | "close_drawer":
                return self._slide()
            case "place_upright":
                return self._stand()
            case _:
                return self._deliver()

    def grip_point(self) -> Floats:
        body, thing = self._body, self._task.thing
        if thing in furniture.DRAWERS:
            return body.position + furniture.KNOB
        height = 0.032 if thing == "lid" else grip_height(body.height)
        return np.array([*body.position[:2], body.foot + height])

    def destination(self) -> Floats | None:
        """The point under which the thing is to be set down, or the landmark."""
        task, state = self._task, self._state
        match task.skill:
            case "move_near":
                return state[str(task.place)].position
            case "put_in":
                return furniture.drawer_centre(str(task.place), state.opening(str(task.place)))
            case "take_out":
                return furniture.landing(furniture.DRAWERS[str(task.place)])
            case "put_down":
                return self._free_spot()
        return None

    def _free_spot(self) -> Floats:
        """Straight below if there is room, since a bare table has no marks to aim at."""
        state = self._state
        others = [state[name].position for name in state.names if name != self._task.thing]
        below = np.array([*self._tool[:2].clip(*furniture.AREA), 0.0])
        spots = [below, *map(furniture.landing, furniture.LANDINGS)]
        room = [min([math.dist(s[:2], o[:2]) for o in others] + [_ROOM]) for s in spots]
        return spots[int(np.argmax(room))]

    def _finished(self) -> bool:
        """As `goals.achieved`, with a margin, though the fingers may still be letting go."""
        task, body, state = self._task, self._body, self._state
        match task.skill:
            case "open_drawer":
                return state.opening(task.thing) > 0.85
            case "close_drawer":
                return state.opening(task.thing) < 0.06
            case "move_near":
                apart = math.dist(body.position[:2], state[str(task.place)].position[:2])
                return apart < goals.NEAR - 0.005 and body.foot > -0.01
            case "place_upright":
                return body.tilt < 0.45
            case "put_in":
                return state.drawer_holding(task.thing) == task.place
            case "take_out" | "put_down":
                return body.foot > -0.01
        return False

    def _step(self, goal: Floats, gripper: float, yaw: float = 0.0, pitch: float = 0.0) -> Move:
        """Toward a pose, with the level and the upward parts limited separately."""
        shift = _GAIN * (goal - self._tool)
        shift[:2] /= max(1.0, math.hypot(*shift[:2]) / STRIDE)
        shift[2] = min(max(shift[2], -STRIDE), STRIDE)
        wanted = Rotation.from_rotvec([0, -pitch, 0]) * Rotation.from_quat(
            pointing_down(yaw), scalar_first=True
        )
        turn = Rotation.from_matrix(wanted.as_matrix() @ self._state.tool_axes.T).as_rotvec()
        turn[:2] *= np.abs(turn[:2]) > _LEVEL
        turn *= _GAIN / max(1.0, _GAIN * float(np.linalg.norm(turn)) / TURN)
        return Move(np.concatenate([shift, turn]), gripper)

    def _approach(self, goal: Floats, gripper: float, yaw: float, slope: float = 3.0) -> Move:
        """Down a funnel: the further the tool is from the goal's line, the higher it keeps."""
        tool, state = self._tool, self._state
        off = math.dist(goal[:2], tool[:2])
        error = off + 0.04 * abs(yaw - state.tool_yaw) + 0.1 * max(state.tool_pitch - 0.1, 0)
        height = min(CARRY, goal[2] + slope * max(error - 0.014, 0))
        too_low = height - tool[2]
        onward = min(max(1.5 - too_low / 0.06, 0.0), 1.0)
        aim = np.array([*(tool[:2] + onward * (goal - tool)[:2]), height])
        if off > 0.04:  # A long move is limited after it is scaled, so scale it here too.
            aim[:2] = tool[:2] + (aim - tool)[:2] * min(1.0, STRIDE / _GAIN / off)
        yaw = yaw if off < 0.09 else state.tool_yaw * (1 - onward)
        return self._step(aim, gripper, yaw, state.tool_pitch * (1 - onward))

    def _fetch(self) -> Move:
        goal, yaw, state = self.grip_point(), self._grip_yaw(self._body), self._state
        off, above = math.dist(goal[:2], self._tool[:2]), self._tool[2] - goal[2]
        poised = off < 0.014 and abs(above) < 0.014 and abs(yaw - state.tool_yaw) < 0.25
        if poised and state.gripper > 0.12:
            return self._step(goal, 0.0, yaw)
        if state.gripper < 0.7:  # It missed, so it opens before it comes down again.
            goal[2] = max(goal[2], self._tool[2])
        return self._approach(goal, 1.0, yaw)

    def _grip_yaw(self, body: Body) -> float:
        """The nearest yaw at which the fingers close across the thing's narrow side."""
        shape, size, now = body.thing.shape, body.thing.size, self._state.tool_yaw
        standing = body.tilt < math.pi / 4
        if shape == "sphere" or (shape == "cylinder" and standing):
            return 0.0
        tall = size[-1] > max(size[:-1]) and self._task.thing != "napkin"
        axis = body.axes[:, 2 if tall and not standing else 0]
        period = math.pi / 2 if tall and standing else math.pi
        yaw = now / 2 + math.remainder(math.atan2(axis[1], axis[0]) - now / 2, period)
        return yaw - math.copysign(period, yaw) * (abs(yaw) > 2.0)

    def _rise(self, gripper: float, pitch: float = 0.0) -> Move:
        tool, state = self._tool, self._state
        yaw = state.tool_yaw if tool[2] < 0.12 else 0.0
        move = self._step(np.array([*tool[:2], CARRY + 0.01]), gripper, yaw, pitch)
        return Move(move.delta, gripper, done=bool(tool[2] > _CLEAR))

    def _lift(self) -> Move:
        return self._rise(0.0)

    def _withdraw(self) -> Move:
        return self._rise(1.0, math.pi / 2 if self._state.tool_pitch > 1.0 else 0.0)

    def _slide(self) -> Move:
        opening = self._state.opening(self._task.thing)
        left = (1.03 if self._task.skill == "open_drawer" else -0.04) - opening
        goal = self._tool - [left * furniture.TRAVEL, 0, 0]
        return self._step(goal, 0.0) if abs(left) > 0.08 else self._step(self._tool, 1.0)

    def _deliver(self) -> Move:
        body, spot = self._body, self.destination()
        assert spot is not None
        if self._task.skill == "move_near":
            away = (body.position - spot)[:2]
            spot = np.array([*(spot[:2] + away * NEIGHBOURLY / max(np.hypot(*away), 1e-6)), 0])
        goal = np.array([*spot[:2], self._tool[2] - body.foot + spot[2] + 0.004])
        arrived = math.dist(goal[:2], self._tool[:2]) < 0.03 and body.foot - spot[2] < 0.016
        if arrived:
            return self._step(np.array([*self._tool[:2], goal[2]]), 1.0, self._state.tool_yaw)
        slack = (goal - self._tool)[:2]  # It need not be set down as exactly as it is gripped.
        goal[:2] -= slack * min(1.0, 0.008 / max(np.hypot(*slack), 1e-6))
        return self._approach(goal, 0.0, 0.0 if self._tool[2] > 0.1 else self._state.tool_yaw, 4.0)

    def _stand(self) -> Move:
        """Lift it, face forward, swing the tool up to level, and lower it."""
        tool, state, body = self._tool, self._state, self._body
        aloft = np.array([min(max(tool[0], 0.55), 0.68), tool[1], 0.15])
        if state.tool_pitch < 0.25 and (tool[2] < 0.09 or abs(state.tool_yaw) > 0.4):
            aloft[0] = tool[0]
            return self._step(aloft, 0.0, 0.0 if tool[2] > 0.06 else state.tool_yaw)
        if state.tool_pitch < 1.3:
            return self._step(aloft, 0.0, 0.0, math.pi / 2)
        goal = np.array([*tool[:2], max(tool[2] - body.foot + 0.002, 0.046)])
        return self._step(goal, float(tool[2] - goal[2] < 0.012), 0.0, math.pi / 2)

    def _knock(self) -> Move:
        """Push its top away from the robot with shut fingers."""
        body, tool = self._body, self._tool
        if body.tilt > 0.8:
            return self._rise(0.0)
        x, y = body.position[:2]
        behind = -0.085 < tool[0] - x < 0.02 and abs(tool[1] - y) < 0.016
        if behind and tool[2] < 0.098:
            return self._step(np.array([tool[0] + 0.06, y, 0.085]), 0.0)
        return self._approach(np.array([x - 0.06, y, 0.085]), 0.0, 0.0)
