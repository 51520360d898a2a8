"""Puts a Perceiver in front of a policy that needs objects, where they must be seen."""

import math
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from motorium.core import (
    Action,
    Assignment,
    Embodiment,
    MotoriumError,
    Needs,
    Observation,
    Options,
    Perceiver,
    Policy,
    Refused,
    Scene,
    Session,
)
from motorium.core.action import MAX_DURATION
from motorium.core.control.loop import FIRST_PATIENCE
from motorium.core.errors import caught
from motorium.core.observation import Part
from motorium.core.policy import command_space

MakePerceiver = Callable[[Embodiment, Scene], Perceiver]

_SEEN: tuple[Part, ...] = ("objects", "object_joints")
_SEEN_WITH: tuple[Part, ...] = ("joint_positions", "cameras")
_HELPFUL: tuple[Part, ...] = ("grippers", "base_pose")


def _camera_perceiver(robot: Embodiment, scene: Scene) -> Perceiver:
    from motorium.hardware.perception.perceiver import CameraPerceiver

    return CameraPerceiver(robot, scene)


def perceiving(
    policy: Policy, robot: Embodiment, scene: Scene, perceiver: MakePerceiver = _camera_perceiver
) -> Policy:
    """The policy, fed from cameras if it needs objects and the scene says that they must be seen.

    A policy on a gateway is sent the pictures, since the gateway has a Perceiver of its own.
    """
    if scene.perception is None or "objects" not in policy.needs.of(robot).parts:
        return policy
    return _PerceivingPolicy(policy, robot, perceiver)


def act_together(
    policy: Policy, turns: Sequence[tuple[Session, Observation]]
) -> list[Action | MotoriumError]:
    """The policy's `act_together`, for sessions of which some have a Perceiver in front."""
    plain = [turn for turn in turns if not isinstance(turn[0], _PerceivingSession)]
    answers = iter(policy.act_together(plain) if plain else ())
    return [
        caught(session.act, seen) if isinstance(session, _PerceivingSession) else next(answers)
        for session, seen in turns
    ]


class _CameraNeeds(Needs):
    """The camera may stand in the room, so the robot needs none of its own."""

    def lacking(self, robot: Embodiment) -> str | None:
        rest = tuple(part for part in self.observation if part != "cameras")
        return Needs.model_validate(dict(self) | {"observation": rest}).lacking(robot)


class _PerceivingPolicy(Policy):
    def __init__(self, policy: Policy, robot: Embodiment, perceiver: MakePerceiver) -> None:
        self._policy, self._perceiver = policy, perceiver
        own = policy.needs.of(robot)
        needed = [part for part in (*own.observation, *_SEEN_WITH) if part not in _SEEN]
        optional = [part for part in (*own.optional, *_HELPFUL) if part not in (*_SEEN, *needed)]
        parts = {"observation": dict.fromkeys(needed), "optional": dict.fromkeys(optional)}
        self.needs = _CameraNeeds.model_validate(
            dict(own) | {key: tuple(it) for key, it in parts.items()}
        )
        self.options = getattr(policy, "options", Options)
        self.concurrent = getattr(policy, "concurrent", False)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._policy, name)

    def open(self, assignment: Assignment) -> Session:
        if getattr(self._policy, "is_remote", False):
            return self._policy.open(assignment)
        perceiver = self._perceiver(assignment.embodiment, assignment.scene)
        return _PerceivingSession(self._policy, assignment, perceiver)


class _PerceivingSession(Session):
    """The policy's own session opens at the first observation, so its refusal comes then."""

    def __init__(self, policy: Policy, assignment: Assignment, perceiver: Perceiver) -> None:
        self._policy, self._assignment, self._perceiver = policy, assignment, perceiver
        self._needs = policy.needs.of(assignment.embodiment)
        self.concurrent = getattr(policy, "concurrent", False)
        self.unhurried = True
        self._session: Session | None = None
        self._corrections: list[str] = []
        self._refused = False
        self._found = ""
        self._opening = threading.Lock()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self._session is None:
            raise AttributeError(name)
        return getattr(self._session, name)

    def act(self, observation: Observation) -> Action:
        started, first = time.perf_counter(), self._session is None
        with self._opening:
            session = self._session = self._session or self._open(observation)
        while self._corrections:
            session.instruct(self._corrections.pop(0))
        robot = self._assignment.embodiment
        if first and command_space(self._needs.action_space, robot) == "joint_position":
            return _hold(robot, observation, time.perf_counter() - started)
        seen = self._perceiver.locate(observation)
        update = {"objects": seen.objects, "object_joints": seen.object_joints}
        return session.act(self._needs.select(observation.model_copy(update=update)))

    def _open(self, observation: Observation) -> Session:
        said = [it for it in (self._assignment.goal, *self._corrections) if isinstance(it, str)]
        scene = self._perceiver.survey(observation, "\n".join(said))
        self._found = ", ".join(scene.objects) or "nothing"
        try:
            return self._policy.open(replace(self._assignment, scene=scene))
        except Refused as error:
            self._refused = True
            if self._found in str(error):
                raise
            raise Refused(f"{error} The camera found: {self._found}.") from None

    def instruct(self, instruction: str) -> None:
        if self._session:
            self._session.instruct(instruction)
        elif self._refused:
            self._assignment = replace(self._assignment, goal=instruction)
            self._refused, self._corrections = False, []
        else:
            self._corrections.append(instruction)

    def explain(self) -> Mapping[str, str]:
        return {**self._session.explain(), "seen": self._found} if self._session else {}

    def report(self) -> str:
        return self._session.report() if self._session else super().report()

    def close(self) -> None:
        # A program crashes if it ends while another thread is in PyTorch or MuJoCo.
        if self._opening.acquire(timeout=FIRST_PATIENCE):
            self._opening.release()
        if self._session:
            self._session.close()


def _hold(robot: Embodiment, observation: Observation, seconds: float) -> Action:
    """Outlasts the first look, whose picture is by then too old for a robot on the clock."""
    assert observation.joint_positions is not None
    return Action(
        space="joint_position",
        names=robot.joint_names,
        observed_at=observation.time,
        dt=min(math.ceil(seconds) + 1, MAX_DURATION),
        values=observation.joint_positions[None],
        ask_after=robot.control_period,
    )
