"""One step of an instruction, built up clause by clause and then turned into stages."""

import math
from dataclasses import replace
from typing import Any

from motorium.plugins.l2r.language.builtin.frames import Unclear
from motorium.plugins.l2r.quadruped.body import DIAGONALS, Body
from motorium.plugins.l2r.quadruped.rewards import FootPosition, Stage, Stepping, Torso

POSE_TIME = 2.5
"""Seconds for a step that is given no time, distance or angle."""
MOVE_TIME = 3.0
LAST_MOVE_TIME = 6.0
_RISE_TIME = 1.0
_STOP_TIME = 1.2


def swing_of(stage: Stage) -> float:
    """The forward swing of the feet in a moonwalk, and otherwise zero."""
    backward = (stage.torso.velocity or (0, 0))[0] < 0
    return backward * max([0.0, *(step.forward_back for step in stage.stepping.values())])


class Draft:
    """Starts as standing still. `previous` is the stage before it."""

    def __init__(self, body: Body, previous: Stage) -> None:
        self.body, self.previous = body, previous
        self.torso = body.standing_torso
        self.feet: dict[str, FootPosition] = {}
        self.waving: dict[str, Stepping] = {}
        self.gait: str | None = None
        self.frequency: float | None = None
        self.speed: float | None = None
        """On the way to a location."""
        self.swing = 0.0
        """How far the feet swing forward, whichever way the body goes."""
        self.face_first: float | None = None
        self.seconds: float | None = None
        self.natural_seconds: float | None = None
        """How long it takes if nothing says otherwise, as one turn does for a spin."""
        self.keeps_posture = False
        self._claimed: set[str] = set()

    @property
    def is_empty(self) -> bool:
        return not self._claimed

    def has(self, aspect: str) -> bool:
        return aspect in self._claimed

    @property
    def lifted_paw(self) -> str | None:
        """The one paw that is up, or was in the previous stage."""
        lifted = {foot for foot, at in self.feet.items() if at.lift} or self.previous.lifted
        return next(iter(lifted)) if len(lifted) == 1 else None

    def claim(self, aspect: str) -> None:
        if aspect in self._claimed:
            raise Unclear(f"it gives the {aspect} twice; put 'then' between steps")
        self._claimed.add(aspect)

    def set(self, **targets: Any) -> None:
        self.torso = replace(self.torso, **targets)

    def last(self, seconds: float | None) -> None:
        if seconds is not None:
            self.claim("duration")
            self.seconds = seconds

    def repeat(self, times: float | None, frequency: float) -> None:
        """End just before the cycle after the last."""
        self.last(times and (math.ceil(times) - 0.2) / frequency)

    def amend(self) -> None:
        """Build on the previous stage, unless an earlier clause has begun something new."""
        if self.is_empty:
            self.claim("starting point")
            previous = self.previous
            if previous.unfinished:
                raise Unclear("the robot is partway to a set end, so give the whole instruction")
            self.torso, self.feet = previous.torso, dict(previous.feet)
            self.waving = {f: s for f, s in previous.stepping.items() if f in previous.lifted}
            if previous.steps_about:
                self.gait = self.body.name_of_gait(previous.stepping)
                self.swing = swing_of(previous)

    def stages(self, is_last: bool) -> list[Stage]:
        torso, before = self.torso, self.previous.torso
        moves = self.gait is not None
        if self.keeps_posture and not moves and not self._claimed & {"posture", "pitch", "roll"}:
            torso = Torso(before.height, before.pitch, before.roll)
        still = Stage(Torso(torso.height, torso.pitch, torso.roll), self.feet, self.waving)
        self._check_possible(still, moves)
        if not moves:
            held = [
                *self._facing(Stage(self.body.standing_torso)),
                replace(still, duration=self.seconds or POSE_TIME),
            ]
            if before.is_rearing and not torso.is_rearing and not self.body.can_walk(torso):
                held.insert(0, Stage(self.body.standing_torso, duration=_RISE_TIME))
            if torso.roll == math.pi != before.roll:  # Rolling from a height would be a fall.
                held.insert(-1, Stage(Torso(self.body.lying_height), duration=_RISE_TIME))
            return held + self._after_timed_pose(still) if is_last and self.seconds else held

        stepping = self._stepping(still)
        stages = []
        if torso.is_rearing:
            stages += [] if before.is_rearing else [replace(still, duration=POSE_TIME)]
        elif not self.body.can_walk(before) or still.lifted != self.previous.lifted:
            stages.append(replace(still, duration=_RISE_TIME))
        stages += self._facing(still)
        if torso.has_destination and not torso.keeps_moving:
            going = Stage(torso, self.feet, stepping, 0.0)
            return [*stages, going, replace(still, duration=self.seconds or _STOP_TIME)]
        usual = self.natural_seconds or MOVE_TIME
        usual = max(usual, LAST_MOVE_TIME) if is_last else usual
        stages.append(Stage(torso, self.feet, stepping, self.seconds or usual))
        if self.seconds is not None or (self.natural_seconds and not is_last):
            stages.append(replace(still, duration=_STOP_TIME))
        return stages

    def _facing(self, still: Stage) -> list[Stage]:
        if self.face_first is None:
            return []
        torso = replace(still.torso, heading=self.face_first, turning_speed=None)
        return [Stage(torso, still.feet, self._stepping(still), 0.0)]

    def _after_timed_pose(self, pose: Stage) -> list[Stage]:
        """The last stage stays in force, so a pose that was given a time must be left."""
        if "starting point" in self._claimed:
            return []
        torso = (
            self.body.standing_torso if "posture" in self._claimed or not pose.feet else pose.torso
        )
        return [] if pose == Stage(torso) else [Stage(torso, duration=POSE_TIME)]

    def _stepping(self, still: Stage) -> dict[str, Stepping]:
        stepping = self.body.gait(self.gait or "trot", still.lifted)
        for foot, step in stepping.items():
            step = replace(
                step, frequency=self.frequency or step.frequency, forward_back=self.swing
            )
            if self.speed is not None:
                step = replace(step, forward_back=self.speed * step.stance_time)
            stepping[foot] = step
        return stepping | self.waving

    def _check_possible(self, still: Stage, moves: bool) -> None:
        torso, lifted = still.torso, still.lifted
        if moves and torso.is_rearing:
            going = self.torso
            if going.has_destination or going.turning_speed or (going.velocity or (0, 0))[1]:
                raise Unclear("on two feet the robot goes only forward or backward")
        elif moves and not self.body.can_walk(torso):
            raise Unclear("the robot cannot move about in that posture")
        if len(lifted) > 1 and not torso.is_rearing and lifted not in DIAGONALS:
            raise Unclear("the robot can lift one paw or a diagonal pair, or stand on two feet")
        lying = torso.height < self.body.height_on_hind_legs(0, 0.4)
        if lifted and (lying or abs(torso.roll) > math.radians(15.1)):
            raise Unclear("the robot cannot lift a paw in that posture")
        low_end = "back" if torso.pitch > 0 else "front"
        if abs(torso.pitch) > math.radians(20) and any(f.startswith(low_end) for f in lifted):
            raise Unclear(f"the robot needs its {low_end} paws in that posture")
